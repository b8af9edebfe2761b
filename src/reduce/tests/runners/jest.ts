/** Jest's default, verbose and summary reporters. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, seek, textAt, textsOf } from "../../scan.ts";
import { placeOf } from "../frames.ts";
import {
  chainOf,
  type Failure,
  type Frame,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { classifyLines, findSummary, namesInTree, type OutputSection, splitSections } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { countWarnings } from "../warnings.ts";

const FILE = /^ ?(PASS|FAIL) +(?:\S+ +)??(\S.*\.\w+)(?: \([\d.]+ ?m?s(?:, \d+ MB heap size)?\))?$/;
const HEAD = /^ {2}● +(.+)$/;
const CONSOLE = /^ {2}(?: {2})?console\.(?:log|warn|error|info|debug|dir|table)$/;
const SUITES = /^Test Suites: .*\d+ total$/;
const TESTS = /^Tests: {7}.*\d+ total$/;
const CLOSING = /^(?:(?:Tests|Snapshots|Time|Seed): |Ran all test suites|Force exiting Jest|Test results written to)/;
const NO_TESTS = /^No tests found, exiting with code|^No tests found related to/;
const GATE = /^Jest: .*(?:threshold|Coverage data for)/;
const CHATTER = /^\s+[✓✕○✎√×] |^Snapshot Summary$|^ › \d+ snapshots? failed|^Summary of all failing tests$/;
const RESULT = /^\s+[✓✕○✎√×] /;
const ASKS_FOR_PRINTS = /\s(?:--verbose|--silent=false|-t|--testNamePattern)(?![\w-])/;
export const COVERAGE_ROW =
  /^[^|]*(?:\|[^|]*){5}$|^=+(?: Coverage summary =+)?$|^(?:Statements|Branches|Functions|Lines) +: /;

const WORDS = { passed: "passed", failed: "failed", skipped: "skipped", todo: "todo" };

/** Jest does not say which test logged a line. One at most this far above a failing line is taken as that test's. */
const MAX_LOG_DISTANCE = 15;

type Section = OutputSection<"file" | "console" | "consoleHeading" | "failure" | "other">;

/** One call of `console`. */
interface Logged {
  lines: Line[];
  message: string[];
  /** The place of the call, and the frames above it that Jest shows. */
  frames: Frame[];
  isOfPassedFile: boolean;
}

function readFailure({ head, body, lines }: Section, file: string): Failure {
  const title = HEAD.exec(head)?.[1] ?? "";
  const texts = textsOf(body);
  // A parse error comes after a page of advice.
  const from = texts[1]?.includes("Jest encountered an unexpected token") ? texts.indexOf("    Details:") + 1 : 0;
  const trace = chainOf(readJavaScriptError(texts.slice(from)));
  if (title === "Test suite failed to run")
    return newFailure(file || title, lines, { ...trace, kind: "suite", scope: file });
  if (/^(?:process\.exit called|Cannot log after tests|Validation Error)/.test(title)) {
    return newFailure(title, lines, { ...trace, kind: "problem" });
  }
  return newFailure(file ? `${file} › ${title}` : title, lines, { ...trace, scope: file });
}

/** The closing list repeats the failures. Before it, tests of one name may fail alike, and each counts. */
function readFailures(sections: readonly Section[]): Failure[] {
  const failures: Failure[] = [];
  const seen = new Set<string>();
  let [file, isClosingList] = ["", false];
  for (const section of sections) {
    file = FILE.exec(section.head)?.[2] ?? file;
    isClosingList ||= section.head === "Summary of all failing tests";
    if (section.kind !== "failure") continue;
    const failure = readFailure(section, file);
    const key = failure.name + failure.message.join();
    if (!isClosingList || !seen.has(key)) failures.push(failure);
    seen.add(key);
  }
  return failures;
}

function readLogs(sections: readonly Section[]): Logged[] {
  const hasPassed = (head = "") => head.trimStart().startsWith("PASS");
  // With only one file, Jest prints its logs before its result.
  let isOfPassedFile = hasPassed(sections.find(({ kind }) => kind === "file")?.head);
  return sections.flatMap(({ kind, head, body }) => {
    if (kind === "file") isOfPassedFile = hasPassed(head);
    const [trace] = kind === "console" ? readJavaScriptError(textsOf(body)) : [];
    return trace ? [{ ...trace, lines: body, isOfPassedFile }] : [];
  });
}

/** Gives each log to the failure nearest below it in the same file, and returns the logs of no failure. */
function attachLogs(logs: readonly Logged[], failures: readonly Failure[]): Logged[] {
  const byPlace = new Map<string, Failure>();
  for (const failure of failures.toReversed()) {
    const own = failure.frames.find((frame) => failure.scope?.endsWith(frame.file));
    if (own) byPlace.set(placeOf(own), failure);
  }
  const below = ({ file, line = 0 }: Frame) =>
    Array.from({ length: MAX_LOG_DISTANCE + 1 }, (_, distance) =>
      byPlace.get(placeOf({ file, line: line + distance })),
    );
  return logs.filter(({ frames, message }) => {
    const failure = frames.flatMap(below).find(Boolean);
    if (failure) append(failure.output, message);
    return !failure;
  });
}

/** A log as one line for each of its message, the first behind the place of the call. */
function printsOf({ lines, message, frames }: Logged): Line[] {
  const place = frames
    .slice(-1)
    .map((frame) => `${placeOf(frame)}: `)
    .join();
  const first = lines[0]?.number ?? 0;
  return message.map((text, index) => ({ number: first + index, text: index === 0 ? place + text : text }));
}

function readBody(lines: readonly Line[], report: Report): void {
  const { lead, sections } = splitSections(lines, {
    file: FILE,
    console: CONSOLE,
    consoleHeading: /^ {2}● Console$/,
    failure: HEAD,
    other: /^\S/,
  });
  report.failures = readFailures(sections);
  const logs = attachLogs(readLogs(sections), report.failures);
  const unplaced = [...lead, ...sections.flatMap((section) => (section.kind === "other" ? section.lines : []))];
  const { gate, coverage, other } = classifyLines(unplaced, {
    chatter: (text) => isBlank(text) || CHATTER.test(text),
    gate: GATE,
    coverage: COVERAGE_ROW,
  });
  Object.assign(report, { problems: gate, requested: coverage, stray: other });
  append(report.stray, logs.filter((log) => report.showsOutput || !log.isOfPassedFile).flatMap(printsOf));
  for (const { head, body } of sections.filter(({ kind }) => kind === "file")) {
    const [, outcome, file] = FILE.exec(head) ?? [];
    report.sawFailure ||= outcome === "FAIL";
    append(
      report.skipped,
      namesInTree(body, /^\s+○ skipped (.*)/, RESULT).map((name) => `${file} › ${name}`),
    );
  }
}

function readSummary(lines: readonly Line[], report: Report): void {
  const find = (pattern: RegExp) => textAt(lines, seek(lines, 0, pattern));
  const [suites, tests] = [find(SUITES), find(TESTS)];
  report.hasSummary = tests !== "";
  report.counts = report.hasSummary ? readCounts(tests, WORDS) : {};
  report.sawFailure ||= /^Test Suites: \d+ failed/.test(suites);
  report.stoppedEarly = /\d of \d+ total$/.test(suites) && !suites.includes("skipped");
  report.durationSeconds = readSeconds(find(/^Time: /).split(",")[0] ?? "");
}

function readNoTests({ lines, at }: Sighting): Report {
  const end = seek(lines, at + 1, (text) => !/^(?:Run with `--|In \S| {2}\S|Pattern: )/.test(text));
  return { ...newReport("jest", at, end), counts: { passed: 0 }, hasSummary: true };
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  if (NO_TESTS.test(textAt(lines, at))) return readNoTests(sighting);
  const opensSummary = (text: string, index: number) =>
    SUITES.test(text) || (TESTS.test(text) && !SUITES.test(textAt(lines, index - 1)));
  const summary = findSummary(sighting, opensSummary, FILE);
  const isJest = summary < lines.length || seek(lines, at, anyOf(FILE, /^ {2}● {2}process\.exit/)) < lines.length;
  if (!isJest) return undefined;

  const showsOutput = ASKS_FOR_PRINTS.test(command);
  const end = seek(lines, summary + 1, (text) => !CLOSING.test(text));
  const report = { ...newReport("jest", showsOutput && isAlone ? floor : at, end), showsOutput };
  const body = lines.slice(report.start, summary);
  readBody(body, report);
  readSummary(lines.slice(summary, end), report);
  const warned = body.filter(({ text }) => CONSOLE.test(text) && text.endsWith("warn"));
  report.counts.warning = warned.length + countWarnings(lines.slice(isAlone ? floor : at, summary));
  if (!report.hasSummary)
    append(
      report.stray,
      body.filter(({ text }) => /^\s+[✕×] /.test(text)),
    );
  return report;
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
