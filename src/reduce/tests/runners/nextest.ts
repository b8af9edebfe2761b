/** `cargo nextest run`. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, reachBack, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { type Failure, newFailure, newReport, type Report, type Runner, readCounts, type Sighting } from "../report.ts";
import { readRustFailure } from "../traces/rust.ts";
import { FINISHED, qualifyTwins } from "./cargo.ts";

const STARTING = /^ +Starting \d+ tests? across \d+ binar|^ Nextest run ID /;
const SUMMARY = /^ +Summary \[ *[\d.]+s\] (\d+)(\/\d+)? tests? run: (.*)/;
const STATUS = /^ *(?:TRY \d+ )?([A-Z][A-Z+-]+(?: SIG \d+| \d+\/\d+)?) \[[ >\d.s]*\] (?:\([ \d/─]+\) )?(\S+) +(.+)$/;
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

function readFailure(block: readonly Line[], status: string, name: string, scope: string): Failure {
  const texts = textsOf(block.slice(1)).filter((text) => !FRAMING.test(text) && text.trim() !== name);
  const details = readRustFailure(dedent(texts));
  // stdout comes before stderr, so libtest's note on a wrong panic is read before the panic.
  const note = details.output.findIndex((text) => text.startsWith("note: panic did not contain"));
  if (note !== -1) append(details.message, details.output.splice(note));
  if (status !== "FAIL" && !details.message.join().includes(status)) details.message.push(status);
  return newFailure(name, block, { ...details, scope });
}

function read({ lines, at, floor, command }: Sighting): Report {
  const summary = seek(lines, at, SUMMARY);
  const start = reachBack(lines, at, floor, anyOf(FINISHED, /^─+$/));
  const end = seek(lines, summary, (text, index) => index > summary && !/^\s/.test(text) && !CLOSING.test(text));
  const report = newReport("nextest", start, end);
  const [before, ...blocks] = splitAt(lines.slice(at, end), (text) => STATUS.test(text) || SUMMARY.test(text));
  const failures = new Map<string, Failure>();
  const isStray = ({ text }: Line) => !FRAMING.test(text) && !STARTING.test(text) && !CLOSING.test(text);
  append(report.stray, before.filter(isStray));
  for (const block of blocks) {
    const [, status = "", binary = "", name = ""] = STATUS.exec(textAt(block, 0)) ?? [];
    const key = `${binary} ${name}`;
    // A retry that passes clears the failure, and the closing list repeats failures without their output.
    if (/^(?:PASS|FLAKY)/.test(status)) failures.delete(key);
    if (!status || NOT_FAILED.test(status)) append(report.stray, block.slice(1).filter(isStray));
    else if (!failures.has(key) || block.slice(1).some(isStray)) {
      failures.set(
        key,
        readFailure(
          block.filter(({ text }) => !CLOSING.test(text)),
          status,
          name,
          binary,
        ),
      );
    }
  }
  report.failures = [...failures.values()];
  qualifyTwins(report.failures, (failure) => failure.scope);
  const [, total, planned, counts = ""] = SUMMARY.exec(textAt(lines, summary)) ?? [];
  report.hasSummary = total !== undefined;
  report.counts = report.hasSummary ? readCounts(counts, WORDS) : {};
  report.stoppedEarly = planned !== undefined;
  report.showsOutput = /--(?:no-?capture|success-output)/.test(command);
  return report;
}

export const nextest: Runner = {
  signature: anyOf(STARTING, SUMMARY, /^ +(?:PASS|FAIL) \[ +[\d.]+s\] /),
  read,
};
