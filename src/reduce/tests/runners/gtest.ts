/** GoogleTest. What stands between a test's start and its result is the test's, whatever it looks like. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, seek, textAt, textsOf } from "../../scan.ts";
import {
  addCount,
  type Failure,
  newFailure,
  newReport,
  type Report,
  type Runner,
  readSeconds,
  type Sighting,
  type Trace,
} from "../report.ts";
import { splitSections } from "../sections.ts";
import { joinTraces } from "../traces/join.ts";

const OPENING = /^(?:Running main\(\) from |\[==========\] Running \d+ tests? from )/;
const RAN = /^\[==========\] (\d+) tests? from \d+ test \w+ ran\.(.*)$/;
const STARTED = /^\[ RUN {6}\] (\S+)$/;
/** A result follows a print that has no line end on the same line. */
const RESULT = /\[ +(OK|FAILED|SKIPPED) +\] ([^\s.]+\.[^\s,]+)(?:, where (.*?))?(?: \(\d+ ms\))?$/;
const EVENT = anyOf(STARTED, RESULT, RAN);
const NEXT_START = anyOf(OPENING, STARTED);
const SUITE = /^\[-{10}\] \d+ tests? from ([\w/]+)/;
const ASSERTION = /^(?:unknown file|(.+?)(?::(\d+)|\((\d+)\))): (?:Failure|error: (.*))$/;
const SKIP = /^.+:\d+: Skipped$/;
const CLOSING =
  /^(?:|\[ {2}(?:PASSED|FAILED|SKIPPED) +\] .*| ?\d+ FAILED TEST.*| {2}YOU HAVE \d+ DISABLED TESTS?|\[ DISABLED \] .*)$/;
const FILLER = anyOf(
  OPENING,
  /^(?:|\[-{10}\] .*|\[ DISABLED \] .*|Note: (?:Google Test filter|Randomizing|This is test shard).*|Repeating all tests .*)$/,
);

const WORDS: Record<string, string> = { OK: "passed", FAILED: "failed", SKIPPED: "skipped" };

/** Each failed assertion has a place and a message. What comes before the first one was printed. */
function readFailure(name: string, lines: readonly Line[], body: readonly Line[]): Failure {
  const { lead, sections } = splitSections(body, { assertion: ASSERTION });
  const traces = sections.map(({ head, body: message }): Trace => {
    const [, file, gccLine, line = gccLine, opening] = ASSERTION.exec(head) ?? [];
    return {
      frames: file ? [{ file, line: Number(line) }] : [],
      message: [...(opening ? [opening] : []), ...textsOf(message)],
    };
  });
  const caseOf = /^(.*\..*)\/\w+$/.exec(name)?.[1];
  return newFailure(name, lines, { ...joinTraces(traces), output: textsOf(lead), scope: name.split(".")[0], caseOf });
}

/** Reads the test whose result is the last of `lines`. */
function readTest(lines: readonly Line[], report: Report): void {
  const [, word = "", name = "", parameter] = RESULT.exec(textAt(lines, lines.length - 1)) ?? [];
  const body = lines.slice(STARTED.test(textAt(lines, 0)) ? 1 : 0, -1);
  addCount(report.counts, WORDS[word] ?? word);
  if (word === "SKIPPED") report.skipped.push(name);
  if (word === "OK") append(report.stray, body);
  if (word !== "FAILED") return;
  const failure = readFailure(name, lines, body);
  report.failures.push(parameter ? { ...failure, output: [...failure.output, parameter] } : failure);
}

/** An assertion outside any test failed in the set-up or tear-down of a suite, or of the whole program. */
function readBetweenTests(lines: readonly Line[], report: Report): void {
  const { lead, sections } = splitSections(lines, { suite: SUITE, other: /^\[[-=]{10}\] / });
  for (const { head, body } of [{ head: "", body: lead }, ...sections]) {
    const own = body.slice(0, seek(body, 0, SKIP)).filter(({ text }) => !FILLER.test(text));
    const name = `${SUITE.exec(head)?.[1] ?? "test program"} set-up or tear-down`;
    if (own.some(({ text }) => /: Failure$/.test(text)))
      report.failures.push({ ...readFailure(name, own, own), kind: "suite" });
    else append(report.stray, own);
  }
}

/** The index of the result of the test that starts at `start`, or -1. Other tests start before it only in a run that it prints. */
function findResult(lines: readonly Line[], start: number): number {
  const name = STARTED.exec(textAt(lines, start))?.[1];
  let depth = 0;
  const next = seek(lines, start + 1, (text) => {
    if (text.startsWith("[==========] ")) depth += RAN.test(text) ? -1 : 1;
    const isLater = depth > 1 || text === textAt(lines, start) || (depth <= 0 && STARTED.test(text));
    return isLater || RESULT.exec(text)?.[2] === name;
  });
  return RESULT.test(textAt(lines, next)) ? next : -1;
}

/** A test with no result crashed or hangs, unless the next one started. Gives the index after its lines. */
function readUnfinished(lines: readonly Line[], start: number, report: Report): number {
  const end = seek(lines, start + 1, NEXT_START);
  const name = STARTED.exec(textAt(lines, start))?.[1] ?? "";
  const body = lines.slice(start + 1, end);
  if (!STARTED.test(textAt(lines, end))) report.running = [name];
  if (body.some(({ text }) => /: Failure$/.test(text)))
    report.failures.push(readFailure(name, lines.slice(start, end), body));
  else append(report.stray, body);
  return end;
}

/** Reads the test that starts at `start`, and gives the index after its lines. */
function readStarted(lines: readonly Line[], start: number, report: Report): number {
  const result = findResult(lines, start);
  if (result === -1) return readUnfinished(lines, start, report);
  readTest(lines.slice(start, result + 1), report);
  return result + 1;
}

/** Reads test after test, and gives the index at which they end. */
function readTests(lines: readonly Line[], report: Report): number {
  let from = report.start;
  while (report.running.length === 0) {
    const at = seek(lines, from, EVENT);
    if (RESULT.test(textAt(lines, at))) {
      // With `--gtest_brief`, a test has no line for its start.
      readTest(
        lines.slice(from, at + 1).filter(({ text }) => !FILLER.test(text)),
        report,
      );
      from = at + 1;
      continue;
    }
    readBetweenTests(lines.slice(from, at), report);
    if (!STARTED.test(textAt(lines, at))) return at;
    from = readStarted(lines, at, report);
  }
  return from;
}

function readSummary(ran: string, closing: readonly Line[], report: Report): void {
  const text = textsOf(closing).join("\n");
  const count = (pattern: RegExp) => Number(pattern.exec(text)?.[1] ?? 0);
  const [, total, time = ""] = RAN.exec(ran) ?? [];
  const [passed, skipped] = [count(/PASSED +\] (\d+) test/), count(/SKIPPED +\] (\d+) test/)];
  report.hasSummary = text.includes("[  PASSED  ]");
  if (!report.hasSummary) return;
  report.counts = {
    passed,
    failed: Number(total) - passed - skipped,
    skipped,
    disabled: count(/YOU HAVE (\d+) DISABLED/),
  };
  report.sawFailure = text.includes("FAILED");
  report.durationSeconds = readSeconds(time);
}

/** Reads one run of a test program, from the line at `start` on. CTest prints such runs inside its own. */
export function readGoogleTest(lines: readonly Line[], start: number): Report {
  const report = newReport("gtest", start, lines.length);
  report.end = readTests(lines, report);
  const ran = report.end;
  if (RAN.test(textAt(lines, ran))) {
    report.end = seek(lines, ran + 1, (text) => !CLOSING.test(text));
    readSummary(textAt(lines, ran), lines.slice(ran + 1, report.end), report);
  }
  report.stray = report.stray.filter(({ text }) => !isBlank(text));
  return report;
}

function read({ lines, at, floor, command, isAlone }: Sighting): Report {
  const report = readGoogleTest(lines, isAlone ? floor : at);
  const showsOutput = /\s--gtest_filter=[\w./]+(?!\S)/.test(command);
  return { ...report, showsOutput, stoppedEarly: /--gtest_(?:fail_fast|break_on_failure)/.test(command) };
}

export const gtest: Runner = {
  signature: anyOf(
    OPENING,
    RAN,
    STARTED,
    /^\[ {2}FAILED {2}\] [\w/]+\.\w/,
    /^(?:unknown file|\S+\.(?:cc|cpp|cxx|h|hpp):\d+): Failure$/,
  ),
  read,
};
