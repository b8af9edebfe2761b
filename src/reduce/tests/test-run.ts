/** The facts of a test run. `deliver` turns them, with the exit status, into the verdict and the status line. */
export interface TestRun {
  /** `pytest`, `jest`; several joined by `+` when one command ran several. */
  runner: string;
  /** Counts as the runner classes them. Absent where the output does not tell. */
  passed?: number;
  failed?: number;
  /** Further counts, worded for the status line: `1 error`, `3 skipped`, `111 deselected`. */
  otherCounts: string[];
  /** A name for each failed or errored test and each suite that did not load, the same from run to run. */
  failures: string[];
  /** Something other than a test failed: a build, a crash, a race, a coverage gate, an unhandled rejection. */
  hasProblem: boolean;
  /** Every run that started printed its closing summary. */
  hasSummary: boolean;
  /** Some tests may not have run (fail-fast, a build or load error), so an absent failure is not a fixed one. */
  stoppedEarly: boolean;
}
