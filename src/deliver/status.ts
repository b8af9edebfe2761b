/** The status line of a command's reply, and the one place that decides a verdict. */
import { constants } from "node:os";
import type { RunChange } from "../reduce/history.ts";
import type { TestRun } from "../reduce/tests/test-run.ts";
import type { Ending } from "../system/run-command.ts";

export type Verdict = "PASSED" | "FAILED" | "NO TESTS" | "INCOMPLETE";

/** PASSED needs exit 0, a recognised summary, no failure and at least one test run. */
export function verdictOf(run: TestRun | undefined, ending: Ending): Verdict {
  if (run && (run.failed || run.failures.length > 0 || run.hasProblem)) return "FAILED";
  if (ending.kind !== "exit") return "INCOMPLETE";
  if (!run) return ending.code === 0 ? "INCOMPLETE" : "FAILED";
  if (!run.hasSummary) return "INCOMPLETE";
  if (run.passed === 0) return "NO TESTS";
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

function describeChange({ added, fixedCount }: RunChange, run: TestRun): string {
  if (added.length > 0 || fixedCount > 0) return ` (${added.length} new, ${fixedCount} fixed)`;
  return run.failures.length > 0 ? " (0 new, 0 fixed)" : "";
}

export function describeTests(run: TestRun | undefined, ending: Ending, change?: RunChange): string {
  const verdict = verdictOf(run, ending);
  if (!run) return `${verdict}: no test summary recognised`;
  const counts = [run.failed && `${run.failed} failed`, run.passed && `${run.passed} passed`, ...run.otherCounts]
    .filter(Boolean)
    .join(", ");
  return `${run.runner} ${verdict}${counts && `: ${counts}`}${change ? describeChange(change, run) : ""}`;
}
