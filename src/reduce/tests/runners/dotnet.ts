/** `dotnet test` on VSTest, with its console logger or MSBuild's terminal logger. A solution's projects may interleave. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, dedent, isBlank, reachBack, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  chainOf,
  type Failure,
  type Frame,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { type OutputSection, splitSections } from "../sections.ts";
import { startFailure } from "../start-failure.ts";

const OPENING = /^Test run for .*\.(?:dll|exe) ?\(/;
const RESULT = /^ {2}(Passed|Failed|Skipped) (\S.*?)(?: \[(?:< )?\d[\w ]*\])?$/;
const TERMINAL_FAILURE = /^ {4}\S.*: error TESTERROR: ?$/;
const TERMINAL_TITLE = /^ +(.*?) \((?:< )?\d[\w ]*\): Error Message: ?(.*)$/;
const SHORT_SUMMARY = /^(?:(?:Passed|Failed|Skipped)! +- Failed: +\d+, Passed: |Test summary: total: \d+, )/;
const LONG_SUMMARY = /^Test Run (?:Successful|Failed)\.$/;
const LONG_SUMMARY_ROW = /^(?:Total tests| +(?:Passed|Failed|Skipped|Total time)): /;
const ABORTED = /^Test Run (?:Aborted|Canceled)(?: with error .*)?\.$/;
const CRASH = /^(?:The active test run was aborted\. Reason: |Testhost process for source\(s\) )/;
const NO_TESTS = /^No test (?:matches the given testcase filter|is available in) /;
const CLOSING = anyOf(SHORT_SUMMARY, LONG_SUMMARY, ABORTED, NO_TESTS);
const BUILD_STEP =
  /^(?:| {2}(?:Determining projects to restore\.\.\.|Restored .*|All projects are up-to-date for restore\.|\S+ -> \S.*))$/;
const WARNING = /: warning [A-Z]+\d+: /;
const FILLER = anyOf(
  OPENING,
  BUILD_STEP,
  LONG_SUMMARY_ROW,
  /^(?:A total of \d+ test files matched .*|Starting test execution, .*|VSTest version .*|Microsoft \(R\) Test .*|Copyright \(c\) Microsoft .*|\S+\.dll)$/,
  /^(?:Restore complete .*| {2}\S.* (?:succeeded|failed with \d+ error).* \([\d.]+s\).*|Build (?:succeeded|failed) .*in [\d.]+s)$/,
);
const FRAME = /^\s*at (\S.*?)(?: in (.+):line (\d+))?$/;
const LIBRARY = /^(?:System|Microsoft|NUnit|Xunit|FluentAssertions|Shouldly|Moq|NSubstitute|Castle)\./;
const INNER_EXCEPTION = /^\s*-{3,4}>? (?=[\w.]+ ?: )/;

const INNER_STACK = /^\s*(?:--\w+|-+ Inner Stack Trace -+)$/;

function readFrame(text: string): Frame[] {
  const [, method = "", file, line] = FRAME.exec(text) ?? [];
  return file ? [{ file, line: Number(line), isLibrary: LIBRARY.test(method) }] : [];
}

/** A framework calls a test by reflection, so the frames outside that call are not the project's. */
function withoutAdapterFrames(stack: readonly string[]): readonly string[] {
  const call = stack.findLastIndex((text) => /^\s*at System\.Reflection\./.test(text));
  return call === -1 || stack.slice(call).some((text) => INNER_STACK.test(text)) ? stack : stack.slice(0, call);
}

/** The exception, then its inner ones. Their messages come together, and so do their stacks. */
function readTraces(message: readonly string[], stack: readonly string[]): Trace[] {
  const traces: Trace[] = [{ frames: [], message: [] }];
  for (const text of message) {
    if (INNER_EXCEPTION.test(text)) traces.push({ frames: [], message: [] });
    traces.at(-1)?.message.push(text.replace(INNER_EXCEPTION, ""));
  }
  let link = 0;
  for (const text of withoutAdapterFrames(stack)) {
    if (INNER_STACK.test(text)) link = Math.min(link + 1, traces.length - 1);
    traces[link]?.frames.unshift(...readFrame(text));
  }
  return traces;
}

/** Gives the failure, and the lines after its last part, which are not its own. */
function readFailure(name: string, head: Line, body: readonly Line[]): { failure: Failure; after: Line[] } {
  const { lead, sections } = splitSections(body, {
    message: /^ +Error Message:$/,
    stack: /^ +Stack Trace:$/,
    output: /^ +(?:Standard (?:Output|Error) Messages|Debug Traces? Messages|TestContext Messages):$/,
  });
  const last = sections.at(-1);
  const after = last?.kind === "message" ? [] : (last?.body.splice(seek(last.body, 0, /^[^\s-]/)) ?? []);
  const textsIn = (kind: string) => sections.flatMap((section) => (section.kind === kind ? textsOf(section.body) : []));
  const [first = "", ...rest] = [...textsOf(lead), ...textsIn("message")];
  const traces = readTraces(
    [first.trimStart(), ...rest].filter((text) => !isBlank(text)),
    textsIn("stack"),
  );
  const details = { ...chainOf(traces), output: textsIn("output"), caseOf: /^(.+?) ?\(/.exec(name)?.[1] };
  return { failure: newFailure(name, [head, ...body.slice(0, body.length - after.length)], details), after };
}

function readResult({ head, body, lines }: OutputSection<string>, report: Report): Line[] {
  const [, word, name = ""] = RESULT.exec(head) ?? [];
  if (word === "Skipped") report.skipped.push(name);
  if (word !== "Failed") {
    const isPrint = word === "Passed" && /Messages:$/.test(textAt(body, 0));
    report.showsOutput ||= isPrint;
    return word === "Passed" ? body.slice(isPrint ? 1 : 0) : body.filter(({ text }) => /^\S/.test(text));
  }
  const { failure, after } = readFailure(name, lines[0] as Line, body);
  report.failures.push(failure);
  return after;
}

/** The terminal logger prints a failure as a build error, with its name and its message on one line. */
function readTerminalFailure({ body, lines }: OutputSection<string>, report: Report): Line[] {
  const end = seek(body, 0, (text) => !isBlank(text) && !text.startsWith("      "));
  const [, name = textAt(body, 0).trim(), opening = ""] = TERMINAL_TITLE.exec(textAt(body, 0)) ?? [];
  const texts = [
    opening,
    ...dedent(textsOf(body.slice(0, end)))
      .slice(1)
      .map((text) => text.replace(/^(?=Stack Trace:$)/, " ")),
  ];
  const own = body.slice(0, end).map((line, index) => ({ ...line, text: texts[index] ?? "" }));
  report.failures.push(readFailure(name, lines[0] as Line, own).failure);
  return body.slice(end);
}

function readSummary({ head, body, lines }: OutputSection<string>, report: Report): Line[] {
  const text = [head, ...textsOf(body).filter((row) => LONG_SUMMARY_ROW.test(row))].join();
  const count = (label: string) => Number(new RegExp(`(?:${label}): +(\\d+)`, "i").exec(text)?.[1] ?? 0);
  addCount(report.counts, "passed", count("passed|succeeded"));
  addCount(report.counts, "failed", count("failed"));
  addCount(report.counts, "skipped", count("skipped"));
  const time = /(?:duration|Total time): ([^-,]*)/i.exec(text)?.[1]?.toLowerCase();
  report.durationSeconds = Math.max(report.durationSeconds ?? 0, readSeconds(time ?? "") ?? 0);
  report.sawFailure ||= /^(?:Failed!|Test Run Failed)/.test(head) || ABORTED.test(head);
  report.stoppedEarly ||= ABORTED.test(head);
  if (NO_TESTS.test(head)) report.requested.push(lines[0] as Line);
  return body;
}

/** The test host died. Its stack is mostly the test platform's. */
function readCrash({ lines }: OutputSection<string>, report: Report): Line[] {
  append(
    report.problems,
    lines.filter(({ text }) => !isBlank(text) && !LIBRARY.test(FRAME.exec(text)?.[1] ?? "")),
  );
  return [];
}

const SECTION_READERS = { result: readResult, terminal: readTerminalFailure, closing: readSummary, crash: readCrash };

/** The index of the line that closes the last of the projects that are open, or the number of lines. */
function findClosing(lines: readonly Line[], at: number): number {
  let open = 0;
  return seek(lines, at, (text) => {
    if (OPENING.test(text)) open++;
    return CLOSING.test(text) && --open <= 0;
  });
}

function read({ lines, at, floor, isAlone }: Sighting): Report {
  const closing = findClosing(lines, at);
  const isOwnTail = (text: string) =>
    ABORTED.test(text) || isBlank(text) || LONG_SUMMARY_ROW.test(text) || /^Build (?:succeeded|failed) /.test(text);
  const end = seek(lines, closing + 1, (text) => !isOwnTail(text));
  const report = newReport("dotnet", isAlone ? floor : reachBack(lines, at, floor, BUILD_STEP), end);
  const { lead, sections } = splitSections(lines.slice(report.start, end), {
    result: RESULT,
    terminal: TERMINAL_FAILURE,
    closing: CLOSING,
    crash: CRASH,
  });
  const unplaced = [...lead, ...sections.flatMap((section) => SECTION_READERS[section.kind](section, report))];
  report.hasSummary = closing < lines.length;
  report.counts.warning = new Set(textsOf(unplaced).filter((text) => WARNING.test(text))).size;
  report.problems = report.problems.concat(unplaced.filter(({ text }) => /: error [A-Z]+\d+: /.test(text)));
  report.stray = unplaced.filter(({ text }) => !FILLER.test(text) && !/: (?:error|warning) [A-Z]+\d+: /.test(text));
  return report;
}

export const dotnet: Runner = {
  signature: anyOf(
    OPENING,
    SHORT_SUMMARY,
    LONG_SUMMARY,
    ABORTED,
    CRASH,
    TERMINAL_FAILURE,
    /^ {2}Failed \S.* \[(?:< )?\d+ m?s\]$/,
  ),
  read,
};

export const dotnetStartFailure = startFailure("dotnet", /^\S.* ?: error [A-Z]+\d+: /, /\bdotnet test\b/);
