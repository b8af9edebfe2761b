/** `cargo nextest run`. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, reachBack, seek, textAt, textsOf } from "../../scan.ts";
import { type Failure, newFailure, newReport, type Report, type Runner, readCounts, type Sighting } from "../report.ts";
import { findSummary, type OutputSection, splitSections } from "../sections.ts";
import { readRustFailure } from "../traces/rust.ts";
import { countRustWarnings, FINISHED, qualifyTwins } from "./cargo.ts";
import { rustCaseOf } from "./libtest.ts";

const STARTING = /^ +Starting \d+ tests? across \d+ binar|^ Nextest run ID /;
const SUMMARY = /^ +Summary \[ *([\d.]+)s\] \d+(\/\d+)? tests? run: (.*)/;
const STATUS = /^ *(?:TRY \d+ )?([A-Z][A-Z+-]+(?: SIG \d+| \d+\/\d+)?) \[[ >\d.s]*\] (?:\([ \d/─]+\) )?(\S+) +(.+)$/;
const PASSED = /^(?:PASS|FLAKY)/;
const NOT_FAILED = /^(?:PASS|SKIP|SLOW|LEAK|START|FLAKY|DELAY|RETRY|TERMINATING|TRMNTG|SETUP)\b(?!-FAIL)/;
/** What libtest prints around the one test that nextest gave it. */
const FRAMING =
  /^\s*(?:(?:stdout|stderr|output) ─+|-+ STD(?:OUT|ERR): .*|─+(?: STD(?:OUT|ERR): .*)?|running 1 test|test .* \.\.\. \w*|failures:|---- .* ----|test result: .*|Cancell?ing due to .*)$/;
const CLOSING = /^error: (?:test run failed|no tests to run)|^warning: \d+\/\d+ tests? w|^\(hint: |^$/;

const WORDS = {
  passed: "passed",
  failed: "failed",
  "timed out": "failed",
  "exec failed": "failed",
  skipped: "skipped",
};

function readFailure(lines: readonly Line[], status: string, name: string, scope: string): Failure {
  const block = lines.filter(({ text }) => !CLOSING.test(text));
  const texts = textsOf(block.slice(1)).filter((text) => !FRAMING.test(text) && text.trim() !== name);
  const details = readRustFailure(dedent(texts));
  // stdout comes before stderr, so libtest's note on a wrong panic is read before the panic.
  const note = details.output.findIndex((text) => text.startsWith("note: panic did not contain"));
  if (note !== -1) append(details.message, details.output.splice(note));
  if (status !== "FAIL" && !details.message.join().includes(status)) details.message.push(status);
  return newFailure(name, block, { ...details, scope, caseOf: rustCaseOf(name) });
}

const isPrinted = ({ text }: Line) => !FRAMING.test(text) && !STARTING.test(text) && !CLOSING.test(text);

/** Each status line has the test's output under it. A test may have several: slow, failed, then passed on a retry. */
function readStatuses(sections: readonly OutputSection<string>[], report: Report): void {
  const failures = new Map<string, Failure>();
  const latest = new Map<string, { name: string; status: string }>();
  for (const { head, body, lines } of sections) {
    const [, status = "", binary = "", name = ""] = STATUS.exec(head) ?? [];
    const key = `${binary} ${name}`;
    latest.set(key, { name, status });
    if (PASSED.test(status)) failures.delete(key);
    if (!status || NOT_FAILED.test(status)) append(report.stray, body.filter(isPrinted));
    // The closing list repeats failures without their output.
    else if (!failures.has(key) || body.some(isPrinted)) failures.set(key, readFailure(lines, status, name, binary));
  }
  const namesWith = (pattern: RegExp) =>
    [...latest.values()].flatMap(({ name, status }) => (pattern.test(status) ? [name] : []));
  report.failures = [...failures.values()];
  report.skipped = namesWith(/^SKIP/);
  report.running = report.hasSummary ? [] : namesWith(/^(?:SLOW|START|TERMINATING)/);
  report.counts = { passed: namesWith(PASSED).length, failed: failures.size };
}

function read(sighting: Sighting): Report {
  const { lines, at, floor, command } = sighting;
  const summary = findSummary(sighting, SUMMARY, /^ +PASS \[/);
  const start = reachBack(lines, at, floor, anyOf(FINISHED, /^─+$/));
  const end = seek(lines, summary + 1, (text) => !/^\s/.test(text) && !CLOSING.test(text));
  const report = newReport("nextest", start, end);
  const [, seconds, planned, counts] = SUMMARY.exec(textAt(lines, summary)) ?? [];
  report.hasSummary = counts !== undefined;

  const { lead, sections } = splitSections(lines.slice(at, end), { status: STATUS, summary: SUMMARY });
  report.stray = lead.filter(isPrinted);
  readStatuses(sections, report);
  qualifyTwins(report.failures, (failure) => failure.scope);
  if (counts !== undefined)
    Object.assign(report, { counts: readCounts(counts, WORDS), durationSeconds: Number(seconds) });
  report.counts.warning = countRustWarnings(lines.slice(floor, start));
  report.stoppedEarly = planned !== undefined;
  report.showsOutput = /--(?:no-?capture|success-output)/.test(command);
  return report;
}

export const nextest: Runner = {
  signature: anyOf(STARTING, SUMMARY, /^ +(?:PASS|FAIL) \[ +[\d.]+s\] /),
  read,
};
