/** Vitest's default, verbose, dot, tree and agent reporters. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, listAt, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { chainOf, newFailure, newReport, type Report, type Runner, readCounts, type Sighting } from "../report.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { COVERAGE_ROW } from "./jest.ts";

const RUN = /^ (?:RUN|DEV) {2}v\d+\.\d+\.\d/;
const SECTION = /^⎯+ (.+?) ⎯+$/;
const FAIL = /^ FAIL {2}(?:\|([^|]+)\| | (\S+) {2})?(.+?)( \[ .+ \])?$/;
const FILES = /^ Test Files {2}\S/;
const TESTS = /^ {6}Tests {2}(?:\d+ \w+.*\(\d+\)|no tests)$/;
const LOGGED = /^[x·*-]*std(?:out|err) \| (.+)$/;
const PROGRESS = /^\s+(?:[✓×❯↓□→] |Coverage enabled with|Snapshots {2})|^[x·*-]+$|^⎯+$/;
const NO_FILES = /^No test files found, exiting with code/;
const GATE = /^ERROR: (?:Coverage for|Uncovered)/;
const CLOSING = anyOf(
  /^$|^ *(?:Test Files|Tests|Errors|Type Errors|Snapshots|Start at|Duration) {2}|^ % Coverage report from/,
  /^(?:filter|include|exclude|projects|watch exclude): /,
  COVERAGE_ROW,
  GATE,
);

const WORDS = { passed: "passed", failed: "failed", skipped: "skipped", todo: "todo", "expected fail": "xfailed" };

/** What each test printed, by its full name. */
function readProgress(lines: readonly Line[], report: Report): Map<string, string[]> {
  const output = new Map<string, string[]>();
  let speaker: string | undefined;
  let isEcho = false;
  for (const line of lines) {
    const logged = LOGGED.exec(line.text)?.[1];
    const isProgress = PROGRESS.test(line.text) || RUN.test(line.text);
    if (logged || isProgress) [speaker, isEcho] = [logged, /^\s+→ /.test(line.text)];
    else if (speaker) {
      listAt(output, speaker).push(line.text);
    }
    // The verbose reporter prints each error here as well as at the end.
    const isFailing = !report.hasSummary && /^\s+[×→] /.test(line.text);
    report.sawFailure ||= isFailing;
    if (isFailing || (!logged && !isProgress && !speaker && !isEcho && !isBlank(line.text))) report.stray.push(line);
  }
  return output;
}

/** Tests that failed with the same error are listed together, before it. */
function readFailures(lines: readonly Line[], isSuites: boolean, output: Map<string, string[]>, report: Report): void {
  const [, ...blocks] = splitAt(lines, (text, index) => FAIL.test(text) && !FAIL.test(textAt(lines, index - 1)));
  for (const block of blocks) {
    const heads = seek(block, 0, (text) => !FAIL.test(text));
    const trace = chainOf(readJavaScriptError(textsOf(block.slice(heads))));
    // A test that is retried is listed once for each try.
    for (const head of new Set(textsOf(block.slice(0, heads)))) {
      const [, plain, coloured, name = "", isFile] = FAIL.exec(head) ?? [];
      const project = plain ?? coloured;
      const prefix = project ? `[${project}] ` : "";
      const kind = isSuites || isFile ? "suite" : "test";
      const scope = prefix + name.split(" > ")[0];
      report.failures.push(newFailure(prefix + name, block, { ...trace, kind, scope, output: output.get(name) ?? [] }));
    }
  }
}

function read({ lines, at }: Sighting): Report {
  const isSummary = (text: string, index: number) =>
    TESTS.test(text) && (index === at || FILES.test(textAt(lines, index - 1)));
  const summary = seek(lines, at, (text, index) => isSummary(text, index) || NO_FILES.test(text));
  const report = newReport(
    "vitest",
    at,
    seek(lines, summary + 1, (text) => !CLOSING.test(text)),
  );
  const closing = lines.slice(Math.max(at, summary - 1), report.end);
  report.hasSummary = summary < lines.length;
  report.counts = report.hasSummary ? readCounts(textAt(lines, summary), WORDS) : {};
  report.sawFailure = closing.some(({ text }) =>
    /^ *(?:Test Files|Errors|Type Errors) {2}\d+ (?:failed|error)/.test(text),
  );
  append(
    report.requested,
    closing.filter(({ text }) => COVERAGE_ROW.test(text)),
  );
  append(
    report.problems,
    closing.filter(({ text }) => GATE.test(text)),
  );

  const body = lines.slice(at, summary).filter(({ text }) => !FILES.test(text) && !/^ +Snapshots {2}/.test(text));
  const first = seek(body, 0, anyOf(SECTION, FAIL));
  const output = readProgress(body.slice(0, first), report);
  for (const section of splitAt(body.slice(first), (text) => SECTION.test(text))) {
    const title = SECTION.exec(textAt(section, 0))?.[1] ?? "Failed";
    if (title.startsWith("Failed")) readFailures(section, title.includes("Suites"), output, report);
    else if (title !== "Unhandled Errors") {
      const origin = section.flatMap(({ text }) => /^This error originated in "(.+?)"/.exec(text)?.[1] ?? []);
      const trace = chainOf(readJavaScriptError(textsOf(section.slice(1))));
      report.failures.push(newFailure([title, ...origin].join(" in "), section, { ...trace, kind: "problem" }));
    }
  }
  return report;
}

export const vitest: Runner = {
  signature: anyOf(
    RUN,
    TESTS,
    /^⎯+ (?:Failed (?:Tests|Suites) \d+|Unhandled Errors) ⎯+$/,
    /^ FAIL {2}.+\.\w+ (?:> |\[ )/,
  ),
  read,
};
