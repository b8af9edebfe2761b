/** PHPUnit's default and TestDox formats. A run is progress, its time, lists of defects and a summary. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, isBlank, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import {
  type Counts,
  chainOf,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { findSummary, type OutputSection, splitSections } from "../sections.ts";
import { readPhpError } from "../traces/php.ts";

const ASKS_FOR_PRINTS = /\s--filter(?![\w-])/;
const BANNER = /^PHPUnit \d\S* .*by Sebastian Bergmann/;
const TIME = /^Time: (.*), Memory: /;
const TOTALS = /^(?:OK \(\d+ tests?, \d+ assertions?\)|Tests: \d+, Assertions: \d+.*\.)$/;
const NO_TESTS = /^No tests executed!$/;
const VERDICT = /^(?:FAILURES!|ERRORS!|WARNINGS!|OK, but .*!)$/;
const PROGRESS = /^[.FEWRSIDN]*(?: +\d+ \/ \d+ \( *\d+%\))?$/;
const FILLER = anyOf(
  BANNER,
  TIME,
  PROGRESS,
  /^(?:--|Summary of non-successful tests:|(?:Runtime|Configuration|Random Seed): .*)$/,
);
const FAILURE_LIST = /^There (?:was|were) \d+ (?:PHPUnit )?(?:error|failure)s?:$/;
const SKIPPED_LIST = /^There (?:was|were) \d+ (?:skipped|incomplete) tests?:$/;
const OTHER_LIST = /^(?:There (?:was|were) \d+ .*|\d+ tests? triggered \d+ .*):$/;
const ENTRY = /^\d+\) ([\w\\]+(?:::\w+)?)( with data set (?:#\d+|".*?"(?= \(|$)))?(.*)$/;
const TESTDOX_RESULT = /^ ([✔✘↩∅☢⚠]) (.*?)(?: +\[?[\d.]+ ?ms\]?)?$/;
const TESTDOX_DETAIL = /^ {3}[│┐├╵┴](?: |$)/;
const FATAL = /Fatal error: /;
const STARTUP_ERROR =
  /^(?:(?:PHP )?(?:Fatal|Parse) error: |An error occurred inside PHPUnit\.$|Error in bootstrap script: )/;
const STARTUP_DETAIL = /^(?:$|Stack trace:$|#\d+ |Next |Message: |Location: | {2}thrown in )/;
const STARTUP_FILLER =
  /^(?:$|Stack trace:$|#\d+ \{main\}$|(?:#\d+|Next PHPUnit.* in| {2}thrown in) \S*\/(?:PHPUnit\/|phpunit[/(]))/;

/** A list's entries are numbered in order and name a test, which tells them from a list inside a message. */
function entriesOf(list: readonly Line[]): Line[][] {
  let next = 1;
  const isEntry = (text: string, index: number) =>
    text.startsWith(`${next}) `) && (/^\S+ [\w\\]+::\w/.test(text) || isBlank(textAt(list, index - 1)));
  return splitAt(list, (text, index) => isEntry(text, index) && next++ > 0).slice(1);
}

const nameOf = (entry: readonly Line[]) => ENTRY.exec(textAt(entry, 0))?.slice(1, 3).join("") ?? textAt(entry, 0);

function readEntry(entry: readonly Line[]): Failure {
  const [, test = "", dataSet, values = ""] = ENTRY.exec(textAt(entry, 0)) ?? [];
  const texts = textsOf(entry.slice(1)).filter((text) => text !== "--");
  return newFailure(nameOf(entry), entry, {
    ...chainOf(readPhpError(texts)),
    scope: test.split("::")[0],
    caseOf: dataSet ? test : undefined,
    output: isBlank(values) ? [] : [`data set${values}`],
  });
}

/** TestDox words each test as a sentence under its class. PHPUnit 9 repeats the failed ones at the end. */
function readTestDox(lines: readonly Line[], report: Report): Line[] {
  const isClass = (text: string, index: number) =>
    /^\S.* \([\w\\]+\)$/.test(text) ||
    (/^\S/.test(text) && textAt(lines, index - 1) === "" && TESTDOX_RESULT.test(textAt(lines, index + 1)));
  const { lead, sections } = splitSections(lines, { result: TESTDOX_RESULT, class: isClass });
  if (!sections.some(({ kind }) => kind === "result")) return [...lines];
  const failures = new Map<string, Failure>();
  let scope = "";
  for (const { kind, head, body, lines: own } of sections) {
    if (kind === "class") scope = head.replace(/ \([\w\\]+\)$/, "");
    const [, mark, title = ""] = TESTDOX_RESULT.exec(head) ?? [];
    const name = `${scope} › ${title}`;
    if (mark === "↩") report.skipped.push(name);
    if (mark !== "✘" || failures.has(name)) continue;
    const details = textsOf(body).flatMap((text) => (TESTDOX_DETAIL.test(text) ? [text.slice(5)] : []));
    const caseOf = /^(.*) with data set /.exec(name)?.[1];
    failures.set(name, newFailure(name, own, { ...chainOf(readPhpError(details)), scope, caseOf }));
  }
  // Where the numbered lists are printed as well, they name the same failures exactly.
  if (report.failures.length === 0) report.failures = [...failures.values()];
  return [...lead, ...sections.flatMap(({ body }) => body)].filter(({ text }) => !TESTDOX_DETAIL.test(text));
}

function readTotals(text: string): Counts {
  const count = (label: string) =>
    [...text.matchAll(new RegExp(`${label}: (\\d+)`, "g"))].reduce((sum, [, each]) => sum + Number(each), 0);
  const [failed, error, skipped, incomplete] = [
    count("Failures"),
    count("Errors"),
    count("Skipped"),
    count("Incomplete"),
  ];
  const total = Number(/\d+/.exec(text)?.[0] ?? 0);
  const others = { risky: count("Risky"), warning: count("(?:Warnings|Deprecations|Notices)") };
  return {
    passed: Math.max(0, total - failed - error - skipped - incomplete),
    failed,
    error,
    skipped,
    incomplete,
    ...others,
  };
}

/** A test may print totals, but the run's own follow its time. Only a pipe can have cut the time and the banner off. */
function findTotals(sighting: Sighting): number {
  const { lines, at } = sighting;
  const time = BANNER.test(textAt(lines, at)) ? seek(lines, at, anyOf(TIME, NO_TESTS)) : at;
  return findSummary({ ...sighting, at: time }, anyOf(TOTALS, NO_TESTS), /^[.FEWRSIDN]+(?: +\d+ \/ \d+ .*)?$/);
}

function readBody(body: readonly Line[], report: Report): void {
  const { lead, sections } = splitSections(body, { failures: FAILURE_LIST, skipped: SKIPPED_LIST, other: OTHER_LIST });
  const ofKind = (kind: string): OutputSection<string>[] => sections.filter((section) => section.kind === kind);
  report.failures = ofKind("failures")
    .flatMap((list) => entriesOf(list.body))
    .map(readEntry);
  report.skipped = ofKind("skipped")
    .flatMap((list) => entriesOf(list.body))
    .map(nameOf);
  const unplaced = [...readTestDox(lead, report), ...ofKind("other").flatMap((list) => list.lines)];
  report.stray = unplaced.filter(({ text }) => !FILLER.test(text));
}

function read(sighting: Sighting): Report {
  const { lines, at, floor, command, isAlone } = sighting;
  const totals = findTotals(sighting);
  const hasSummary = totals < lines.length;
  const report = { ...newReport("phpunit", isAlone ? floor : at, Math.min(lines.length, totals + 1)), hasSummary };
  const verdict = hasSummary && VERDICT.test(textAt(lines, totals - 1)) ? textAt(lines, totals - 1) : "";
  const body = lines.slice(report.start, verdict ? totals - 1 : totals);
  readBody(body, report);
  if (hasSummary) report.counts = readTotals(textAt(lines, totals));
  report.durationSeconds = readSeconds(TIME.exec(body.findLast(({ text }) => TIME.test(text))?.text ?? "")?.[1] ?? "");
  const isFailedProgress = (text: string) => PROGRESS.test(text) && /[FE]/.test(text);
  report.sawFailure = hasSummary
    ? /^[FE]/.test(verdict)
    : body.some(({ text }) => FATAL.test(text) || isFailedProgress(text));
  report.showsOutput = ASKS_FOR_PRINTS.test(command);
  report.stoppedEarly = /\s--stop-on-/.test(command);
  return report;
}

export const phpunit: Runner = { signature: anyOf(BANNER, TIME, TOTALS, FAILURE_LIST), read };

/** PHP or PHPUnit gave up before the banner, as when a test's class does not load. The stack is mostly PHPUnit's own. */
function readStartFailure({ lines, at, command }: Sighting): Report | undefined {
  if (!/\bphpunit\b|\bcomposer (?:run(?:-script)? )?test\b/.test(command)) return undefined;
  const end = seek(lines, at + 1, (text) => !STARTUP_DETAIL.test(text));
  const problems = lines.slice(at, end).filter(({ text }) => !STARTUP_FILLER.test(text));
  return { ...newReport("phpunit", at, end), problems, stoppedEarly: true };
}

export const phpunitStartFailure: Runner = { signature: STARTUP_ERROR, read: readStartFailure };
