/** Compares a test run's failures with those of the run before it. */
import type { TestRun } from "./tests/test-run.ts";

export interface RunChange {
  added: string[];
  fixedCount: number;
  /** How many of the earlier failures are gone only because they were skipped. */
  skippedCount: number;
  /** False when that is inferred from the number of skipped tests alone. */
  areSkipsNamed: boolean;
  /** What the next run is compared with: the failing names, and a note of how many tests were skipped. */
  record: string[];
}

/** No test's name starts so. Records without this entry count as having had no skipped test. */
const SKIPPED_ENTRY = "\0skipped ";

/**
 * Only a run that reached every test can show a fix. After any other, unseen failures still count as failing.
 * Most runners do not name what they skip, so each new skip is taken to be one of the failures that are gone.
 */
export function compareRuns(
  record: readonly string[],
  { failures, skipped }: Pick<TestRun, "failures" | "skipped">,
  ranAll: boolean,
): RunChange {
  const skippedBefore = Number(
    record.find((entry) => entry.startsWith(SKIPPED_ENTRY))?.slice(SKIPPED_ENTRY.length) ?? 0,
  );
  const previous = new Set(record.filter((entry) => !entry.startsWith(SKIPPED_ENTRY)));
  const [current, skippedNames] = [new Set(failures), new Set(skipped.names)];
  const unseen = [...previous].filter((name) => !current.has(name));
  const named = unseen.filter((name) => skippedNames.has(name));
  const newSkips = skippedNames.size >= skipped.count ? 0 : skipped.count - skippedBefore;
  const skippedCount = ranAll ? Math.min(unseen.length, Math.max(named.length, newSkips)) : 0;
  const fixedCount = ranAll ? unseen.length - skippedCount : 0;

  const skipsOnRecord = ranAll ? skipped.count : Math.max(skipped.count, skippedBefore);
  return {
    added: [...current].filter((name) => !previous.has(name)),
    fixedCount,
    skippedCount,
    areSkipsNamed: skippedCount === named.length,
    record: [...current, ...(ranAll ? named : unseen), ...(skipsOnRecord > 0 ? [SKIPPED_ENTRY + skipsOnRecord] : [])],
  };
}
