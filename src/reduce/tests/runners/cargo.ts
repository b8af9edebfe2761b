/** `cargo test`: the build, then one run of libtest for each test binary, which `libtest.ts` reads. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, isBlank, listAt, reachBack, seek, textAt } from "../../scan.ts";
import { type Failure, newReport, type Report, type Runner, type Sighting } from "../report.ts";
import { LIBTEST_OUTPUT, LIBTEST_RESULT, LIBTEST_START, LIBTEST_STATUS, readLibtest } from "./libtest.ts";

const BINARY = /^ +(?:Running (?:unittests )?\S+ \(.*\)|Running \S*target\S*|Doc-tests \S+)$/;
const CLOSING = /^$|^error: (?:(?:doc)?test failed, to rerun|\d+ targets? failed)|^ {4}`.*`$/;
const FAILED = /^error: (?:(?:doc)?test|\d+ targets?) failed/;
export const FINISHED = /^ +Finished .* target\(s\) in /;
const BUILD_FAILED = /^error: could not compile /;

/** A binary's tests may print runs of their own, but not this many deep. The bound keeps the search linear. */
const MAX_NESTED_RUNS = 3;

/** A test's name holds no crate or file, so names that fail in several targets get their target's. */
export function qualifyTwins(failures: readonly Failure[], targetOf: (failure: Failure) => string | undefined): void {
  const byName = new Map<string, Failure[]>();
  for (const failure of failures) listAt(byName, failure.name).push(failure);
  for (const failure of [...byName.values()].filter((twins) => twins.length > 1).flat()) {
    const target = targetOf(failure);
    if (target) failure.name += ` (${target})`;
  }
}

/** A build that fails ends the run before any test. Its diagnostics go through the gate, as any build's do. */
function readFailedBuild({ lines, at, command }: Sighting): Report | undefined {
  const subcommand = /\bcargo +(?:\+\S+ +)?(t|test|nextest)\b/.exec(command)?.[1];
  const isTestBuild = subcommand !== undefined || /\((?:lib test|test ".*"|bin ".*" test)\)/.test(textAt(lines, at));
  if (!isTestBuild || /clippy|check/.test(command)) return undefined;
  const runner = subcommand === "nextest" ? subcommand : "cargo";
  return { ...newReport(runner, at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true };
}

/** A crate is built once for each target, and repeats its warnings. With -q, cargo prints no tally of them. */
export function countRustWarnings(build: readonly Line[]): number {
  const placed = build.flatMap(({ text }, index) => {
    const next = textAt(build, index + 1);
    return /^warning(?:\[\w+\])?: /.test(text) && /^ *--> /.test(next) ? [text + next] : [];
  });
  return new Set(placed).size;
}

function countTests(result: string): number {
  const counts = [...result.matchAll(/(\d+) (?:passed|failed|ignored|measured);/g)];
  return counts.reduce((total, [, count]) => total + Number(count), 0);
}

/**
 * Where the binary that starts at `from` ends: at its result, or at the next binary if it died. A test may print a
 * result too. The binary's own follows a blank line, closes no nested run, and counts the tests that were announced.
 */
function findResult(lines: readonly Line[], from: number): number {
  const planned = LIBTEST_START.exec(textAt(lines, from))?.[1];
  const isResult = (text: string, index: number) =>
    LIBTEST_RESULT.test(text) && (index === from || /^$|^test result: |^running /.test(textAt(lines, index - 1)));
  if (planned === undefined) return seek(lines, from, (text, index) => BINARY.test(text) || isResult(text, index));
  let depth = 0;
  const end = seek(lines, from + 1, (text) => {
    if (LIBTEST_START.test(text)) depth++;
    if (!LIBTEST_RESULT.test(text)) return BINARY.test(text) || depth > MAX_NESTED_RUNS;
    if (depth === 0) return countTests(text) === Number(planned);
    depth--;
    return false;
  });
  return LIBTEST_RESULT.test(textAt(lines, end)) ? end : seek(lines, from + 1, LIBTEST_START, end);
}

/** Reads the binary at `at` into the report, and gives the index after it. */
function readBinary(lines: readonly Line[], at: number, targets: Map<Failure, string>, report: Report): number {
  const from = seek(lines, at, (text) => !BINARY.test(text) && !isBlank(text));
  const result = findResult(lines, from);
  const hasResult = LIBTEST_RESULT.test(textAt(lines, result));
  const end = hasResult ? seek(lines, result + 1, (text) => !CLOSING.test(text)) : result;
  const own = lines.slice(from, end);
  const known = report.failures.length;
  // A binary with `harness = false` prints what it likes, and only cargo's own error says that it failed.
  if (hasResult || own.some(({ text }) => LIBTEST_START.test(text) || LIBTEST_STATUS.test(text))) {
    readLibtest(own, hasResult ? result - from : undefined, report);
  } else append(report.stray, own);
  const target = own.map(({ text }) => /to rerun pass `(.+)`/.exec(text)?.[1]).findLast(Boolean);
  for (const failure of report.failures.slice(known)) if (target) targets.set(failure, target);
  report.sawFailure ||= own.slice(hasResult ? result - from : 0).some(({ text }) => FAILED.test(text));
  return end;
}

function read(sighting: Sighting): Report | undefined {
  const { lines, at, floor, command } = sighting;
  if (BUILD_FAILED.test(textAt(lines, at))) return readFailedBuild(sighting);
  const start = reachBack(lines, at, floor, anyOf(/^$/, FINISHED, BINARY));
  const report = { ...newReport("cargo", start, at), hasSummary: true };
  report.showsOutput = /--(?:no-?capture|show-output)/.test(command);
  const targets = new Map<Failure, string>();
  do report.end = readBinary(lines, report.end, targets, report);
  while (BINARY.test(textAt(lines, report.end)) || LIBTEST_START.test(textAt(lines, report.end)));
  const hasResult = report.durationSeconds !== undefined;
  if (!hasResult && seek(lines, at, LIBTEST_START) === lines.length) return undefined;

  // With --no-fail-fast and `tail`, the closing list of targets may be all that is left of a failure.
  const failedTargets = lines.slice(seek(lines, at, /^error: \d+ targets? failed/, report.end), report.end);
  if (report.failures.length === 0)
    append(
      report.problems,
      failedTargets.filter(({ text }) => !isBlank(text)),
    );
  qualifyTwins(report.failures, (failure) => targets.get(failure));
  report.counts.warning = countRustWarnings(lines.slice(floor, start));
  report.hasSummary &&= hasResult;
  report.stoppedEarly ||= report.sawFailure && !command.includes("--no-fail-fast");
  return report;
}

export const cargo: Runner = {
  signature: anyOf(LIBTEST_START, LIBTEST_RESULT, LIBTEST_OUTPUT, BUILD_FAILED, /^test \S+ \.\.\. (?:ok|FAILED)$/),
  read,
  hasPartialSummaries: true,
};
