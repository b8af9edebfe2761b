/** Reads what pytest prints while its tests run: the header, each result, prints, and a crash. */
import type { Line } from "../../../text/lines.ts";
import { anyOf, append, seek, splitAt, textAt, textsOf } from "../../scan.ts";
import { addCount, type Counts, chainOf, type Failure, newFailure, type Report } from "../report.ts";
import { classifyLines } from "../sections.ts";
import { readPythonFrame, readTraceback } from "../traces/python.ts";
import { type PytestListing, readListing } from "./pytest-names.ts";

/** A mark for each result, after the file's name where there is one. Marks such as `..s` are no file's name. */
export const PYTEST_DOTS = /^(?:(?![.FEsxXRu,-]+ )\S+\.\w+ )?([.FEsxXRu,-]*) *(?:\[ *\d+(?:%|\/\d+)\])?$/;
export const PYTEST_HEADER = anyOf(
  /^(?:platform \S+ -- |(?:cachedir|rootdir|configfile|testpaths|plugins|asyncio|benchmark|django|metadata|timeout[\w ]*): )/,
  /^(?:collect(?:ing|ed) |created: \d|\d+ workers? \[|gw\d+ [[I]|\[gw\d+\] |scheduling tests|bringing up nodes)/,
  /^(?:hypothesis profile|Using --random|run-last-failure: |stepwise: )/,
  // A host that shortens the output itself leaves these in place of the header and of the tests that passed.
  /^\[pytest (?:progress|session metadata): omitted \d+ (?:PASSED|non-diagnostic) /,
);
const CRASH = /Fatal Python error: .*|Windows fatal exception: .*|\+{3} Timeout \+{3}/;
/** With -v, a test's id is printed as it starts. Its outcome follows, or has a line of its own after a print. */
const STARTED = /^(\S+::[^\s[]+(?:\[.*?\](?= [A-Z]{4}| <- | ?$)|\[.*?\])?)(?: <- \S+)?(?: (.*))?$/;
const OUTCOME = /^(PASSED|FAILED|ERROR|SKIPPED|XFAIL|XPASS|RERUN|SUB[A-Z]+)(?:(?<!^FAILED) ?\(.*\))?(?: *\[.*\])*$/;
const WORKER_OUTCOME = /^\[gw\d+\] (?:\[[ \d/%]+\] )?([A-Z]+) (.+?)(?: <- \S+)? ?$/;

const WORDS: Record<string, string> = {
  ...{ ".": "passed", F: "failed", E: "error", s: "skipped", x: "xfailed", X: "xpassed" },
  ...{ PASSED: "passed", FAILED: "failed", ERROR: "error", SKIPPED: "skipped", XFAIL: "xfailed", XPASS: "xpassed" },
};

/** A fault handler lists frames deepest first, and pytest-timeout outermost first. */
function readCrash(all: readonly Line[], report: Report): void {
  const lines = all.slice(0, all.findLastIndex((line) => readPythonFrame(line.text) || CRASH.test(line.text)) + 1);
  const cause = CRASH.exec(textAt(lines, 0))?.[0].replace(/^\+.*/, "Timeout") ?? "";
  const [, ...threads] = splitAt(lines, (text) => /^(?:Current thread|Thread|~+ Stack of) /.test(text));
  const thread = threads.find((each) => each.some((line) => line.text.includes("_pytest"))) ?? threads[0] ?? lines;
  const frames = textsOf(thread).flatMap((text) => readPythonFrame(text) ?? []);
  if (cause !== "Timeout") frames.reverse();
  const inTest = frames.slice(frames.findLastIndex((frame) => /[\\/](?:_pytest|pluggy)[\\/]/.test(frame.file)) + 1);
  const test = inTest.find((frame) => frame.symbol?.startsWith("test"));
  const details: Partial<Failure> = { frames: inTest, message: [cause], kind: test ? "test" : "problem" };
  report.failures.push(newFailure(test?.symbol ?? "pytest crashed", lines, details));
  append(
    report.stray,
    all.slice(lines.length).filter((line) => !/^Extension modules: |^ {4}\S/.test(line.text)),
  );
  report.stoppedEarly = true;
  report.running = [];
}

/** The outcome of each test that a verbose run started. It is "" while the test runs. */
function readOutcomes(lines: readonly Line[]): Map<string, string> {
  const outcomes = new Map<string, string>();
  let current = "";
  for (const { text } of lines) {
    const [, workerWord = "", workerId] = WORKER_OUTCOME.exec(text) ?? [];
    const [, id, rest = ""] = STARTED.exec(text) ?? [];
    const word = OUTCOME.exec(id ? rest : text)?.[1];
    current = id ?? current;
    if (workerId) outcomes.set(workerId, workerWord);
    else if (id || (word && current)) outcomes.set(current, word ?? "");
  }
  return outcomes;
}

/** Dots name no test, so the one that has not ended is told by its position in its file. */
function findRunningDot(dots: readonly Line[]): string[] {
  const file = dots.findLastIndex(({ text }) => /^\S+\.py /.test(text));
  if (file === -1 || dots.at(-1)?.text.endsWith("%]")) return [];
  const ended = dots.slice(file).reduce((sum, { text }) => sum + (PYTEST_DOTS.exec(text)?.[1]?.length ?? 0), 0);
  return [`test ${ended + 1} of ${textAt(dots, file).split(" ")[0]}`];
}

/** Without a summary, the results that were seen give the counts and the test that was running. */
function readUnfinished(outcomes: ReadonlyMap<string, string>, dots: readonly Line[], report: Report): void {
  // With -s, results and prints share lines, so dots cannot be counted.
  const countable = report.showsOutput ? [] : dots;
  const marks = countable.flatMap(({ text }) => [...(PYTEST_DOTS.exec(text)?.[1] ?? "")]);
  const counts: Counts = {};
  for (const word of [...marks, ...outcomes.values()].flatMap((mark) => WORDS[mark] ?? [])) addCount(counts, word);
  report.counts = counts;
  report.running = [...[...outcomes].flatMap(([id, word]) => (word ? [] : [id])), ...findRunningDot(countable)];
  const failing = dots.filter(({ text }) => /[FE]/.test(PYTEST_DOTS.exec(text)?.[1] ?? ""));
  report.sawFailure ||= failing.length > 0;
  append(report.stray, failing);
}

function isVerboseResult(text: string): boolean {
  const [, id, rest = ""] = STARTED.exec(text) ?? [];
  return OUTCOME.test(text) || (id !== undefined && /^$|^(?:PASSED|SKIPPED|XFAIL|XPASS|RERUN|SUB[A-Z]+)\b/.test(rest));
}

/** Gives the failed tests that the progress names. */
export function readPytestProgress(all: readonly Line[], report: Report): PytestListing[] {
  const crash = seek(all, 0, CRASH);
  const lines = all.slice(0, crash);
  // In a run whose summary has no failure, a line that lists one is a test's print.
  const mayFail =
    !report.hasSummary || Object.keys(report.counts).some((word) => /\bfailed|error/.test(word) && report.counts[word]);
  const { failed, internal, missing, dots, other } = classifyLines(lines, {
    failed: (_, index) => mayFail && readListing(lines[index] as Line)?.id.includes("::") === true,
    internal: /^INTERNALERROR>/,
    missing: /^ERROR: (?:file or directory )?not found/,
    dots: PYTEST_DOTS,
    header: PYTEST_HEADER,
    result: isVerboseResult,
  });
  const outcomes = readOutcomes(lines);
  report.skipped = [...outcomes].flatMap(([id, word]) => (word === "SKIPPED" ? [id] : []));
  append(report.problems, missing);
  append(report.stray, other);
  if (!report.hasSummary)
    readUnfinished(
      outcomes,
      dots.filter(({ text }) => text !== ""),
      report,
    );
  if (internal.length > 0) {
    const traces = readTraceback(internal.map((line) => line.text.replace(/^INTERNALERROR> ?/, "")));
    report.failures.push(newFailure("INTERNALERROR", internal, { kind: "problem", ...chainOf(traces) }));
  }
  if (crash < all.length) readCrash(all.slice(crash), report);
  return failed.flatMap((line) => readListing(line) ?? []);
}
