/** Vitest's default, verbose, dot, tree and agent reporters. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, listAt, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readCounts,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { classifyLines, findSummary, splitSections } from "../sections.ts";
import { readJavaScriptError } from "../traces/javascript.ts";
import { countWarnings } from "../warnings.ts";
import { COVERAGE_ROW } from "./jest.ts";

const RUN = /^ (?:RUN|DEV) {2}v\d+\.\d+\.\d/;
const SECTION = /^⎯+ (.+?) ⎯+$/;
const FAIL = /^ FAIL {2}(?:\|([^|]+)\| | (\S+) {2})?(.+?)( \[ .+ \])?$/;
const FILES = /^ Test Files {2}\S/;
const TESTS = /^ {6}Tests {2}(?:\d+ \w+.*\(\d+\)|no tests)$/;
const LOGGED = /^[x·*-]*std(?:out|err) \| (.+)$/;
const PROGRESS = /^\s+(?:[✓×❯↓□→] |Coverage enabled with|Snapshots {2})|^[x·*-]+$|^⎯+$/;
const SKIPPED = /^ ↓ (\S+ > .+?)(?: \[.*\])?$/;
const ASKS_FOR_PRINTS =
  /\s(?:--reporter[= ]verbose|--silent=false|--disable-?[cC]onsole-?[iI]ntercept|-t|--testNamePattern)(?![\w-])/;
const NO_FILES = /^No test files found, exiting with code/;
const GATE = /^ERROR: (?:Coverage for|Uncovered)/;
const CLOSING = anyOf(
  /^$|^ *(?:Test Files|Tests|Errors|Type Errors|Snapshots|Start at|Duration) {2}|^ % Coverage report from/,
  /^(?:filter|include|exclude|projects|watch exclude): /,
  COVERAGE_ROW,
  GATE,
);

const WORDS = { passed: "passed", failed: "failed", skipped: "skipped", todo: "todo", "expected fail": "xfailed" };

/** Gives what each test printed, by its full name. */
function readProgress(lines: readonly Line[], report: Report): Map<string, Line[]> {
  // The verbose reporter prints each error here as well as at the end, so an error's section is skipped.
  const { lead, sections } = splitSections(lines, { logged: LOGGED, error: /^\s+→ /, progress: anyOf(PROGRESS, RUN) });
  const printed = new Map<string, Line[]>();
  const loose = [...lead];
  for (const { kind, head, body } of sections) {
    if (kind === "logged") append(listAt(printed, LOGGED.exec(head)?.[1] ?? ""), body);
    else if (kind === "progress") append(loose, body);
  }
  const failing = report.hasSummary ? [] : lines.filter(({ text }) => /^\s+[×→] /.test(text));
  report.sawFailure ||= failing.length > 0;
  report.stray = [...failing, ...loose.filter(({ text }) => !isBlank(text))];
  report.skipped = lines.flatMap(({ text }) => SKIPPED.exec(text)?.[1] ?? []);
  return printed;
}

/** What the tests that did not fail printed, each under its name. */
function printsOf(printed: ReadonlyMap<string, Line[]>, failures: readonly Failure[]): Line[] {
  const failed = new Set(failures.map(({ name }) => name.replace(/^\[.+?\] /, "")));
  return [...printed].flatMap(([name, lines]) => {
    const said = failed.has(name) ? [] : lines.filter(({ text }) => !isBlank(text));
    return said.map((line, index) =>
      index === 0 ? { ...line, text: `${name.split(" > ").at(-1)}: ${line.text}` } : line,
    );
  });
}

/** Tests that failed with the same error are listed together, before it. */
function readFailures(lines: readonly Line[], isSuites: boolean, printed: Map<string, Line[]>, report: Report): void {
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
      const output = textsOf(printed.get(name) ?? []);
      report.failures.push(newFailure(prefix + name, block, { ...trace, kind, scope, output }));
    }
  }
}

/** An error that no test owns, such as an unhandled rejection. */
function readUnhandled(title: string, section: readonly Line[]): Failure {
  const origin = section.flatMap(({ text }) => /^This error originated in "(.+?)"/.exec(text)?.[1] ?? []);
  const trace = chainOf(readJavaScriptError(textsOf(section.slice(1))));
  return newFailure([title, ...origin].join(" in "), section, { ...trace, kind: "problem" });
}

function readBody(lines: readonly Line[], report: Report): void {
  const first = seek(lines, 0, anyOf(SECTION, FAIL));
  const printed = readProgress(lines.slice(0, first), report);
  for (const section of splitAt(lines.slice(first), (text) => SECTION.test(text))) {
    const title = SECTION.exec(textAt(section, 0))?.[1] ?? "Failed";
    if (title.startsWith("Failed")) readFailures(section, title.includes("Suites"), printed, report);
    else if (title !== "Unhandled Errors") report.failures.push(readUnhandled(title, section));
  }
  if (report.showsOutput) append(report.stray, printsOf(printed, report.failures));
  report.counts.warning = countWarnings(lines.slice(0, first));
}

/** The summary, and the coverage report after it. */
function readClosing(lines: readonly Line[], report: Report): void {
  const { tests, failed, duration, coverage, gate } = classifyLines(lines, {
    tests: anyOf(TESTS, NO_FILES),
    failed: /^ *(?:Test Files|Errors|Type Errors) {2}\d+ (?:failed|error)/,
    duration: /^ +Duration {2}/,
    coverage: COVERAGE_ROW,
    gate: GATE,
  });
  report.counts = readCounts(textAt(tests, 0), WORDS);
  report.durationSeconds = readSeconds(textAt(duration, 0).split("(")[0] ?? "");
  Object.assign(report, { hasSummary: true, sawFailure: failed.length > 0, requested: coverage, problems: gate });
}

function read(sighting: Sighting): Report {
  const { lines, at, command, isOnlyRun } = sighting;
  const isSummary = (text: string, index: number) =>
    NO_FILES.test(text) || (TESTS.test(text) && (index === at || FILES.test(textAt(lines, index - 1))));
  // A run that died ends where the next one begins.
  const next = isOnlyRun ? lines.length : seek(lines, at + 1, RUN);
  const summary = isOnlyRun ? findSummary(sighting, isSummary, /^ +[✓×] /) : seek(lines, at, isSummary, next);
  const report = newReport(
    "vitest",
    at,
    seek(lines, summary + 1, (text) => !CLOSING.test(text), next),
  );
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  if (summary < next) readClosing(lines.slice(Math.max(at, summary - 1), report.end), report);
  readBody(
    lines.slice(at, summary).filter(({ text }) => !FILES.test(text) && !/^ +Snapshots {2}/.test(text)),
    report,
  );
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
