/** The facts of a command's test runs. `deliver` turns them, with the exit status, into the verdict and the status line. */
export interface TestRun {
  /** `pytest`, `jest`; several joined by `+` when one command ran several. */
  runner: string;
  /** Counts as the runner classes them. Absent where the output does not tell. */
  passed?: number;
  failed?: number;
  /** The counts are of the tests that were seen, and more ran. */
  areCountsPartial?: boolean;
  /** Further counts, worded for the status line: `1 error`, `3 skipped`, `111 deselected`. */
  otherCounts: string[];
  /** No test passed, failed, or failed as expected. */
  isEmpty: boolean;
  /** A name for each failed or errored test and each suite that did not load, the same from run to run. */
  failures: string[];
  /** How many tests neither passed nor failed, as they were skipped or expected to fail, and the names that are known. */
  skipped: { count: number; names: string[] };
  /** The tests that had started and not ended when the output stopped. */
  running: string[];
  /** By the runners' own account. */
  durationSeconds?: number;
  /** Something other than a test failed: a build, a crash, a race, a coverage gate, an unhandled rejection. */
  hasProblem: boolean;
  /** Every run that started printed its closing summary. */
  hasSummary: boolean;
  /** Why a failure could have gone unseen, worded for the status line. */
  doubts: string[];
  /** The program whose exit code is the command's, where that is surely not a test runner's. */
  exitCodeOwner?: string;
  /** Some tests may not have run (fail-fast, a build or load error), so an absent failure is not a fixed one. */
  stoppedEarly: boolean;
}
