/** CTest. It prints a failed test's output only when asked, and GoogleTest's failures in that output are read. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, listAt, reachBack, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
} from "../report.ts";
import { findSummary, splitSections } from "../sections.ts";
import { gtest, readGoogleTest } from "./gtest.ts";

const OPENING = /^Test project \S/;
const STARTED = /^ +Start +(\d+): (.*?)(?: +\(run \d+\/\d+\))?$/;
const RESULT = /^ *(?:\d+\/\d+)? +Test +#(\d+): (.*?) \.* *(Passed|\*{3}.*?|Subprocess .*?)(?: +[\d.]+ sec)?$/;
const SUMMARY = /^\d+% tests passed(?:, (\d+) tests? failed)? out of (\d+)$/;
const NO_TESTS = /^No tests were found!!!$/;
const LISTED = /^\t *(\d+) - (.*) \(([^()]+)\)(?: +\S.*)?$/;
const TIME = /^Total Test time \(real\) = (.*)$/;
const ADVICE = /^(?:Output from these tests are in: |Use "--rerun-failed)/;
const CLOSING = anyOf(
  LISTED,
  TIME,
  ADVICE,
  /^(?:|The following tests .*:|\w+ Time Summary:|.* sec\*proc \(\d+ tests?\)|Errors while running CTest)$/,
);
/** With -V, every line of a test's output starts with the test's number. */
const VERBOSE = /^(\d+): ?/;
const FILLER = anyOf(
  OPENING,
  /^(?:Looked in the following places:|(?:Release|Debug|MinSizeRel|RelWithDebInfo|Deployment|Development)\/\S+)$/,
  /^(?:|test \d+|Running tests\.\.\.|Internal ctest changing .*|UpdateCTestConfiguration .*|(?:Done c|C)onstructing a list of tests)$/,
  /^(?:Updating test list for fixtures|Added \d+ tests to meet .*|Checking test dependency graph.*|Parse Config file:.*)$/,
  /^(?:Test command: |Working Directory: |Test timeout computed to be: |Environment variables: )/,
);

/** The last attempt at one test. */
interface CTestResult {
  name: string;
  /** As printed, without the stars. Absent while the test runs. */
  status?: string;
  line: Line;
  output: Line[];
}

const isSkipped = (status = "") => /^(?:Skipped|Disabled|Not Run \(Disabled\))$/.test(status);
const isFailed = ({ status }: CTestResult) => status !== undefined && status !== "Passed" && !isSkipped(status);

/** The failures in a test's output, where it is GoogleTest's. `gtest_discover_tests` makes each of those a test. */
function readGoogleTestFailures({ name, status = "", line, output }: CTestResult): Failure[] {
  if (seek(output, 0, gtest.signature) === output.length) return [];
  const { failures, running, stray } = readGoogleTest(output, 0);
  const died = running.map((test) => newFailure(test, [line, ...output], { message: [status, ...textsOf(stray)] }));
  const all = [...failures, ...died];
  const isDiscovered = output.some(({ text }) => text.startsWith("[==========] Running 1 test from"));
  if (isDiscovered && all.length === 1)
    return all.map((failure) => ({
      ...failure,
      name,
      caseOf: name.startsWith(`${failure.caseOf}/`) ? failure.caseOf : undefined,
    }));
  return all.map((failure) => ({
    ...failure,
    name: `${name} › ${failure.name}`,
    scope: name,
    caseOf: failure.caseOf && `${name} › ${failure.caseOf}`,
  }));
}

/** The failures of one test. Its output need not come from the console: CTest's JUnit report has it too. */
export function readCTestFailures(result: CTestResult): Failure[] {
  const failures = readGoogleTestFailures(result);
  if (failures.length > 0) return failures;
  const { name, status = "Failed", line, output } = result;
  const message = [...(status === "Failed" ? [] : [status]), ...textsOf(output).filter((text) => !isBlank(text))];
  return [newFailure(name, [line, ...output], { message })];
}

/** With -V, gives each test its numbered lines. Gives back the lines that have no number. */
function takeNumbered(lines: readonly Line[], outputs: Map<string, Line[]>): Line[] {
  return lines.filter((line) => {
    const number = VERBOSE.exec(line.text)?.[1];
    if (number) listAt(outputs, number).push({ ...line, text: line.text.replace(VERBOSE, "") });
    return !number;
  });
}

/** The results by test number. The output of `--output-on-failure` follows a result, and that of -V precedes it. */
function readResults(body: readonly Line[], report: Report): Map<string, CTestResult> {
  const results = new Map<string, CTestResult>();
  const outputs = new Map<string, Line[]>();
  const { lead, sections } = splitSections(body, { started: STARTED, result: RESULT });
  report.showsOutput = body.some(({ text }) => /^\d+: Test command: /.test(text));
  append(report.stray, lead);
  for (const { kind, head, body: after, lines } of sections) {
    const [, number = "", name = "", status] = (kind === "started" ? STARTED : RESULT).exec(head) ?? [];
    if (kind === "started") outputs.delete(number);
    const result = {
      name,
      status: status?.replaceAll("***", ""),
      line: lines[0] as Line,
      output: listAt(outputs, number),
    };
    results.set(number, result);
    append(isFailed(result) ? result.output : report.stray, report.showsOutput ? takeNumbered(after, outputs) : after);
  }
  for (const result of results.values()) result.output = result.output.filter(({ text }) => !FILLER.test(text));
  return results;
}

/** The closing lists name the tests whose results a pipe cut off. */
function addListed(closing: readonly Line[], results: Map<string, CTestResult>): void {
  for (const line of closing) {
    const [, number = "", name, status] = LISTED.exec(line.text) ?? [];
    if (name && !results.get(number)?.status) results.set(number, { name, status, line, output: [] });
  }
}

function tally(result: CTestResult, report: Report): void {
  const { name, status, output } = result;
  if (status === undefined) report.running.push(name);
  else if (isFailed(result)) append(report.failures, readCTestFailures(result));
  else if (isSkipped(status)) report.skipped.push(name);
  const isGoogleTest = seek(output, 0, gtest.signature) < output.length;
  if (!isFailed(result)) append(report.stray, isGoogleTest ? readGoogleTest(output, 0).stray : output);
  if (status === undefined) return;
  const skipWord = status === "Skipped" ? "skipped" : "disabled";
  addCount(report.counts, isSkipped(status) ? skipWord : isFailed(result) ? "failed" : "passed");
}

function read(sighting: Sighting): Report {
  const { lines, at, floor, command, isAlone } = sighting;
  const isClosingAlone = /^The following tests FAILED:$/.test(textAt(lines, at));
  const summary = isClosingAlone ? at : findSummary(sighting, anyOf(SUMMARY, NO_TESTS), RESULT);
  const end = seek(lines, summary + 1, (text) => !CLOSING.test(text));
  const report = newReport("ctest", isAlone ? floor : reachBack(lines, at, floor, FILLER), end);
  const closing = lines.slice(summary + 1, end);
  const results = readResults(
    lines.slice(report.start, seek(lines, at, /^The following tests passed:$/, summary)),
    report,
  );
  addListed(closing, results);
  for (const result of results.values()) tally(result, report);

  report.hasSummary = summary < lines.length && !isClosingAlone;
  if (report.hasSummary) {
    // The total has the skipped tests in it, but not the disabled ones.
    const [, failed = 0, total = 0] = SUMMARY.exec(textAt(lines, summary))?.map((each) => Number(each ?? 0)) ?? [];
    report.counts = { ...report.counts, failed, passed: total - failed - (report.counts.skipped ?? 0) };
  }
  report.durationSeconds = readSeconds(TIME.exec(textAt(closing, seek(closing, 0, TIME)))?.[1] ?? "");
  const isUnexplained = report.failures.some(({ message }) => message.length === 0);
  const advice = isUnexplained ? closing.filter(({ text }) => ADVICE.test(text)) : [];
  report.stray = [...report.stray.filter(({ text }) => !FILLER.test(text)), ...advice];
  report.stoppedEarly = /\s--stop-on-failure\b/.test(command);
  return report;
}

export const ctest: Runner = {
  signature: anyOf(
    OPENING,
    /^ {4,}Start +\d+: \S/,
    /^ *\d+\/\d+ Test +#\d+: /,
    SUMMARY,
    /^The following tests FAILED:$/,
  ),
  read,
};
