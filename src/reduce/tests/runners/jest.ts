/** Jest's default, verbose and summary reporters. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  type Sighting,
} from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";

const FILE = /^ ?(PASS|FAIL) +(?:\S+ +)??(\S.*\.\w+)(?: \([\d.]+ ?m?s(?:, \d+ MB heap size)?\))?$/;
const HEAD = /^ {2}● +(.+)$/;
const CONSOLE = /^ {2}(?: {2})?console\.(?:log|warn|error|info|debug)$/;
const SUITES = /^Test Suites: .*\d+ total$/;
const TESTS = /^Tests: {7}.*\d+ total$/;
const CLOSING = /^(?:(?:Tests|Snapshots|Time|Seed): |Ran all test suites|Force exiting Jest|Test results written to)/;
const NO_TESTS = /^No tests found, exiting with code|^No tests found related to/;
const GATE = /^Jest: .*(?:threshold|Coverage data for)/;
const CHATTER = /^\s+[✓✕○✎√×] |^Snapshot Summary$|^ › \d+ snapshots? failed|^Summary of all failing tests$/;
export const COVERAGE_ROW =
  /^[^|]*(?:\|[^|]*){5}$|^=+(?: Coverage summary =+)?$|^(?:Statements|Branches|Functions|Lines) +: /;

const WORDS = { passed: "passed", failed: "failed", skipped: "skipped", todo: "todo" };

function readFailure(block: readonly Line[], file: string): Failure {
  const title = HEAD.exec(textAt(block, 0))?.[1] ?? "";
  let texts = textsOf(block.slice(1));
  // A parse error comes after a page of advice.
  if (texts[1]?.includes("Jest encountered an unexpected token"))
    texts = texts.slice(texts.indexOf("    Details:") + 1);
  const trace = chainOf(readJavaScriptError(texts));
  if (title === "Test suite failed to run")
    return newFailure(file || title, block, { ...trace, kind: "suite", scope: file });
  if (/^(?:process\.exit called|Cannot log after tests|Validation Error)/.test(title)) {
    return newFailure(title, block, { ...trace, kind: "problem" });
  }
  return newFailure(file ? `${file} › ${title}` : title, block, { ...trace, scope: file });
}

/** What the file's tests logged, by the line that logged it. */
function readConsole(lines: readonly Line[]) {
  const [, ...calls] = splitAt(lines, (text) => CONSOLE.test(text));
  return calls.map((call) => readJavaScriptError(textsOf(call.slice(1)))[0]);
}

/** Jest does not say which test logged a line. One logged shortly above the failing line is taken as that test's. */
function attachOutput(failures: readonly Failure[], logged: ReturnType<typeof readConsole>): void {
  for (const failure of failures.slice(0, 200)) {
    const own = failure.frames.findLast((frame) => failure.scope?.endsWith(frame.file));
    failure.output = logged.slice(-500).flatMap((call) => {
      const frame = call?.frames.findLast((each) => each.file === own?.file);
      const distance = (own?.line ?? 0) - (frame?.line ?? Infinity);
      return call && distance >= 0 && distance <= 4 ? call.message : [];
    });
  }
}

function read({ lines, at }: Sighting): Report | undefined {
  if (NO_TESTS.test(textAt(lines, at))) {
    const end = seek(lines, at + 1, (text) => !/^(?:Run with `--|In \S| {2}\S|Pattern: )/.test(text));
    return { ...newReport("jest", at, end), counts: { passed: 0 }, hasSummary: true };
  }
  const summary = seek(lines, at, anyOf(SUITES, TESTS));
  const end = seek(lines, summary + 1, (text) => !CLOSING.test(text));
  const report = newReport("jest", at, end);
  const tests = textAt(lines, seek(lines, summary, TESTS, end));
  report.hasSummary = tests !== "";
  report.counts = report.hasSummary ? readCounts(tests, WORDS) : {};
  report.sawFailure = /^Test Suites: \d+ failed/.test(textAt(lines, summary));
  report.stoppedEarly = /\d of \d+ total$/.test(textAt(lines, summary)) && !textAt(lines, summary).includes("skipped");

  const isHead = (text: string) => FILE.test(text) || HEAD.test(text) || CONSOLE.test(text) || /^\S/.test(text);
  const failures = new Map<string, Failure>();
  const logs: Line[] = [];
  let [file, isRepeat, isJest] = ["", false, summary < lines.length];
  for (const block of splitAt(lines.slice(at, summary), isHead)) {
    const head = textAt(block, 0);
    const [, outcome, path] = FILE.exec(head) ?? [];
    isRepeat ||= head === "Summary of all failing tests";
    isJest ||= outcome !== undefined || /^ {2}● {2}process\.exit/.test(head);
    if (path) file = path;
    if (outcome === "FAIL") report.sawFailure = true;
    if (CONSOLE.test(head)) append(logs, block);
    else if (HEAD.test(head) && head !== "  ● Console") {
      const failure = readFailure(block, file);
      const key = failure.name + failure.message.join();
      // Tests of one name may fail alike. Only the closing list repeats a failure.
      if (!isRepeat || !failures.has(key))
        failures.set(failures.has(key) ? `${key} ${block[0]?.number}` : key, failure);
    } else if (!path && !HEAD.test(head)) {
      for (const line of block.filter(({ text }) => !isBlank(text) && !CHATTER.test(text))) {
        (GATE.test(line.text) ? report.problems : COVERAGE_ROW.test(line.text) ? report.requested : report.stray).push(
          line,
        );
      }
    }
  }
  report.failures = [...failures.values()];
  attachOutput(report.failures, readConsole(logs));
  if (!report.hasSummary)
    append(
      report.stray,
      lines.slice(at, end).filter(({ text }) => /^\s+[✕×] /.test(text)),
    );
  return isJest ? report : undefined;
}

export const jest: Runner = {
  signature: anyOf(
    /^(?:PASS|FAIL) (?:\S+ )?\S+\.[cm]?[jt]sx?(?: \([\d.]+ ?m?s.*\))?$|^ (?:PASS|FAIL) {2}(?: \S+ {2})?\S+\.[cm]?[jt]sx?(?: \([\d.]+ ?m?s.*\))?$/,
    /^ {2}● {2}process\.exit called|^ {2}● .+ › /,
    CONSOLE,
    SUITES,
    TESTS,
    NO_TESTS,
  ),
  read,
};
