/** The status line of a command's reply, and the one place that decides a verdict. */
import { constants } from "node:os";
import type { RunChange } from "../reduce/history.ts";
import { formatCounts } from "../reduce/tests/summarise.ts";
import type { TestRun } from "../reduce/tests/test-run.ts";
import type { Ending } from "../system/run-command.ts";
import { plural } from "../text/words.ts";

export type Verdict = "PASSED" | "FAILED" | "NO TESTS" | "INCOMPLETE";

/** PASSED needs exit 0, every run seen to its summary, no failure, a test that ran, and no way for a failure to hide. */
export function verdictOf(run: TestRun | undefined, ending: Ending): Verdict {
  if (run && (run.failed || run.failures.length > 0 || run.hasProblem)) return "FAILED";
  if (ending.kind !== "exit") return "INCOMPLETE";
  if (!run) return ending.code === 0 ? "INCOMPLETE" : "FAILED";
  if (!run.hasSummary) return "INCOMPLETE";
  if (run.doubts.length > 0) return ending.code === 0 ? "INCOMPLETE" : "FAILED";
  if (run.isEmpty) return "NO TESTS";
  return ending.code === 0 ? "PASSED" : "FAILED";
}

export function describeEnding(ending: Ending): string {
  switch (ending.kind) {
    case "exit":
      return `exit ${ending.code}`;
    case "signal":
      return `signal ${ending.name}`;
    case "timeout":
      return ending.seconds === undefined ? "timeout" : `timeout after ${ending.seconds}s`;
    case "overflow":
      return "signal SIGTERM (stopped: output passed the 256 MB limit)";
  }
}

/** The shell's conventions: 124 as `timeout` gives it, 128 plus a signal's number. */
export function exitCodeOf(ending: Ending): number {
  if (ending.kind === "exit") return ending.code;
  if (ending.kind === "timeout") return 124;
  return 128 + constants.signals[ending.kind === "signal" ? ending.name : "SIGTERM"];
}

function describeChange({ added, fixedCount, skippedCount }: RunChange, run: TestRun): string {
  const isWorthSaying = added.length + fixedCount + skippedCount + run.failures.length > 0;
  return isWorthSaying ? ` (${added.length} new, ${fixedCount} fixed)` : "";
}

export function describeTests(run: TestRun | undefined, ending: Ending, change?: RunChange): string {
  const verdict = verdictOf(run, ending);
  if (!run) return `${verdict}: no test summary recognised`;
  const counts = formatCounts(run);
  const opening = run.areCountsPartial ? ": at least " : ": ";
  return `${run.runner} ${verdict}${counts && opening + counts}${change ? describeChange(change, run) : ""}`;
}

/** A shorter run's time would only make equal replies differ. */
const MIN_TOLD_SECONDS = 10;

/** These keep the status line within the room that the body limit leaves for it. */
const MAX_RUNNING_NAMES = 2;
const MAX_NAME_CHARACTERS = 120;

function describeRunning(names: readonly string[]): string | undefined {
  if (names.length === 0) return undefined;
  const shown = names.slice(0, MAX_RUNNING_NAMES).map((name) => name.slice(-MAX_NAME_CHARACTERS));
  const more = names.length > shown.length ? [`${names.length - shown.length} more`] : [];
  return `running: ${[...shown, ...more].join(" and ")}`;
}

function describeSkips({ skippedCount, areSkipsNamed }: RunChange): string | undefined {
  if (skippedCount === 0) return undefined;
  return `${plural(skippedCount, "earlier failure")} ${areSkipsNamed ? "now" : "may now be"} skipped`;
}

/** Why a run in which no test failed is not PASSED. */
function explainVerdict(run: TestRun, ending: Ending): string | undefined {
  if (ending.kind !== "exit" || run.failed || run.failures.length > 0 || run.hasProblem) return undefined;
  const isOthersExit = ending.code !== 0 && run.exitCodeOwner;
  return run.doubts[0] ?? (isOthersExit ? `the exit code is that of ${run.exitCodeOwner}` : undefined);
}

/** What follows the counts in a test run's status line. `elapsedSeconds` is our own measure of the whole command. */
export function listTestNotes(
  run: TestRun | undefined,
  ending: Ending,
  { change, elapsedSeconds }: { change?: RunChange; elapsedSeconds?: number },
): string[] {
  const seconds = elapsedSeconds ?? run?.durationSeconds ?? 0;
  const isTimeout = ending.kind === "timeout";
  return [
    change && describeSkips(change),
    run && explainVerdict(run, ending),
    describeRunning(run?.running ?? []),
    !isTimeout && seconds >= MIN_TOLD_SECONDS ? `took ${Math.round(seconds)}s` : undefined,
    isTimeout ? "pass a larger timeout to allow more time" : undefined,
  ].filter((note) => note !== undefined);
}
