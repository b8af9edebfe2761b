/** Compares a test run's failures with those of the run before it. */

export interface RunChange {
  added: string[];
  fixedCount: number;
  /** What the next run is compared with. */
  failing: string[];
}

/** Only a run that reached every test can show a fix. After any other, unseen failures still count as failing. */
export function compareRuns(before: readonly string[], now: readonly string[], ranAll: boolean): RunChange {
  const [previous, current] = [new Set(before), new Set(now)];
  const unseen = [...previous].filter((name) => !current.has(name));
  return {
    added: [...current].filter((name) => !previous.has(name)),
    fixedCount: ranAll ? unseen.length : 0,
    failing: ranAll ? [...current] : [...current, ...unseen],
  };
}
