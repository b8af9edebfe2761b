/** Maven's Surefire and Failsafe, with JUnit 4, JUnit 5 or TestNG. One run is one module. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCounts,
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
import { type OutputSection, splitSections } from "../sections.ts";
import { readJavaError } from "../traces/java.ts";
import { countWarnings } from "../warnings.ts";

const BANNER = /^(?:\[INFO\] )? T E S T S$/;
const TALLY = /^(?:\[\w+\] )?Tests run: (\d+), Failures: (\d+), Errors: (\d+), Skipped: (\d+)(?:, Flakes: (\d+))?/;
const TOTAL = new RegExp(`${TALLY.source}$`);
const CLASS_STARTED = /^(?:\[\w+\] )?Running ([\w.$]+)$/;
const CLASS_ENDED = /^(?:\[\w+\] )?Tests run: \d+, .*Time elapsed/;
const FAILURE = /^(?:\[ERROR\] )?(?!Tests run: )(?=.*!$)(\S.*?)(?<! ) +(?:-- )?Time elapsed: .*<<< (?:FAILURE|ERROR)!$/;
const RESULTS = /^(?:\[INFO\] )?Results ?:$|^\[ERROR\] (?:Failures|Errors): $/;
const LISTED = /^\[ERROR\] {3}([\w$.]+(?:[([].*?[)\]])*)((?::\d+)?(?:->\S+)? .*)$/;
const MAVEN_LINE = /^\[(?:INFO|WARNING|ERROR)\]/;
const UNBUILT = /^\[ERROR\] (?:COMPILATION ERROR|Failed to execute goal \S+:(?:test)?[cC]ompile )/;
const NO_TESTS =
  /^\[INFO\] No tests to run\.$|^\[ERROR\] Failed to execute goal .*: No tests (?:were executed|matching)/;
const ADVICE =
  /^\[ERROR\] (?:Failed to execute goal .*There (?:are test failures|was a timeout)|(?:Please refer to|See) .*(?:surefire|failsafe|dump)|After correcting the| {2}mvn <args>|-> \[Help|\[Help|To see the full|Re-run Maven|For more information|\tat |$)/;
const ASKS_FOR_PRINTS = /\s-D(?:it\.)?test=\S*#|redirectTestOutputToFile=false/;

function readFailure({ head, body, lines }: OutputSection<string>): Failure {
  const title = FAILURE.exec(head)?.[1] ?? "";
  // Surefire 2 puts the class after the method.
  const name = title.replace(/^([\w$]+(?:\[.*\])?)\(([\w$]+\.[\w$.]+)\)$/, "$2.$1");
  return newFailure(name, lines, {
    ...chainOf(readJavaError(textsOf(body))),
    scope: /^([\w$.]+)\.\w/.exec(name)?.[1],
    caseOf: /^([^[]+)\[.*\]$/.exec(name)?.[1],
  });
}

function readTally(text: string): Counts {
  const numbers = (TALLY.exec(text) ?? []).map((each) => Number(each ?? 0));
  const [, run = 0, failed = 0, error = 0, skipped = 0, flaky = 0] = numbers;
  return { passed: run - failed - error - skipped, failed, error, skipped, flaky };
}

/** Reads what is printed while the test classes run. Their tallies are the counts until the total replaces them. */
function readClasses(lines: readonly Line[], report: Report): void {
  const { lead, sections } = splitSections(lines, {
    failure: FAILURE,
    started: CLASS_STARTED,
    ended: CLASS_ENDED,
    maven: MAVEN_LINE,
  });
  const isPrinted = ({ text }: Line) => !/^\[INFO\]|^-+$| T E S T S$/.test(text);
  append(report.stray, lead.filter(isPrinted));
  for (const section of sections) {
    const { kind, head } = section;
    if (kind === "failure") report.failures.push(readFailure(section));
    else append(report.stray, (kind === "maven" ? section.lines : section.body).filter(isPrinted));
    if (kind === "started") report.running.push(CLASS_STARTED.exec(head)?.[1] ?? "");
    if (kind !== "ended") continue;
    addCounts(report.counts, readTally(head));
    report.durationSeconds = (report.durationSeconds ?? 0) + (readSeconds(head.split("Time elapsed")[1] ?? "") ?? 0);
    const ended = / in ([\w.$]+)$/.exec(head)?.[1] ?? report.running.at(-1);
    report.running = report.running.filter((name) => name !== ended);
  }
}

/** The closing list has a line for each failure, which is all there is of one whose trace was cut off. */
function readUntraced(lines: readonly Line[], traced: readonly Failure[]): Failure[] {
  const known = traced.map(({ name }) => name).join("\n");
  return lines.flatMap((line) => {
    const [, name, reason = ""] = LISTED.exec(line.text) ?? [];
    const message = [reason.replace(/^:/, "line ").trim()];
    return name && !known.includes(name) ? [newFailure(name, [line], { message })] : [];
  });
}

/** Reads Maven's own lines before and after the tests. */
function readBuild(lines: readonly Line[], report: Report): void {
  report.problems = lines.filter(({ text }) => text.startsWith("[ERROR]") && !ADVICE.test(text));
  append(
    report.stray,
    lines.filter(({ text }) => !text.startsWith("[") && !isBlank(text)),
  );
  report.counts.warning = countWarnings(lines);
  report.stoppedEarly = lines.some(({ text }) => text.endsWith(" SKIPPED"));
}

/**
 * A total that is printed while a test class runs is that class's output. With -q, classes are not announced,
 * but Maven's own total has a level before it, as a test's print has not.
 */
function findTotal({ lines, at }: Sighting): number {
  const hasLevel = (text: string) => MAVEN_LINE.test(text) && TOTAL.test(text);
  const next = seek(lines, at + 1, (text) => BANNER.test(text) || /^Results ?:$/.test(text) || hasLevel(text));
  if (!hasLevel(textAt(lines, at)) && hasLevel(textAt(lines, next))) return next;
  let isInClass = false;
  return seek(lines, at, (text) => {
    if (CLASS_STARTED.test(text)) isInClass = true;
    else if (CLASS_ENDED.test(text) || RESULTS.test(text)) isInClass = false;
    return !isInClass && TOTAL.test(text);
  });
}

function readUnbuilt({ at, command }: Sighting): Report | undefined {
  if (!/\bmvnw?\b.*\b(?:test|verify)\b/.test(command)) return undefined;
  return { ...newReport("surefire", at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command, isAlone } = sighting;
  if (UNBUILT.test(textAt(lines, at))) return readUnbuilt(sighting);
  const total = NO_TESTS.test(textAt(lines, at)) ? at : findTotal(sighting);
  // Maven's own lines around the tests belong to the run, up to the next module's tests.
  const end = seek(lines, total + 1, (text) => BANNER.test(text) || (text !== "" && !MAVEN_LINE.test(text)));
  const report = newReport("surefire", isAlone ? floor : seek(lines, floor, /^\[INFO\] /, at), end);
  report.hasSummary = total < lines.length;
  report.showsOutput = ASKS_FOR_PRINTS.test(command);

  readClasses(lines.slice(at, seek(lines, at, RESULTS, total)), report);
  if (report.hasSummary) Object.assign(report, { counts: readTally(textAt(lines, total)), running: [] });
  const failing = (report.counts.failed ?? 0) + (report.counts.error ?? 0);
  // A test that passed when it was run again is no failure.
  if (report.hasSummary && failing === 0) report.failures = [];
  if (report.failures.length < failing) append(report.failures, readUntraced(lines.slice(at, total), report.failures));
  readBuild([...lines.slice(report.start, at), ...lines.slice(total + 1, end)], report);
  return report;
}

export const surefire: Runner = {
  signature: anyOf(
    BANNER,
    TOTAL,
    /^(?:\[\w+\] )?Tests run: \d+, Failures: \d+, .*Time elapsed/,
    /^\[ERROR\] (?:Failures|Errors): $/,
    UNBUILT,
    NO_TESTS,
  ),
  read,
  hasPartialSummaries: true,
};
