/** Adds up the runs of one output into the facts of its status line. */
import { addCount, type Counts, hasFailed, type Report, ranNoTest } from "./report.ts";
import type { TestRun } from "./test-run.ts";

const NOUN = /^(?:error|warning|package|suite|subtest|rerun|benchmark)\b/;

/** The runners' words for a test that was there and neither passed nor failed. */
const SKIPPED_WORDS = ["skipped", "ignored", "pending", "todo", "xfailed", "disabled", "incomplete"];

function formatCount([word, count]: [string, number]): string {
  return `${count} ${count === 1 ? word : word.replace(NOUN, "$&s")}`;
}

function mayHaveStoppedEarly({ stoppedEarly, failures, counts }: Report): boolean {
  return stoppedEarly || failures.some((failure) => failure.kind === "suite") || failures.length < (counts.failed ?? 0);
}

export function summarise(reports: readonly Report[], doubts: readonly string[] = []): TestRun {
  const counts: Counts = {};
  for (const report of reports) {
    for (const [word, count] of Object.entries(report.counts)) addCount(counts, word, count);
  }
  const { passed, failed, ...others } = counts;
  const named = reports.flatMap((report) => report.failures).filter((failure) => failure.kind !== "problem");
  const isPassedKnown = passed !== 0 || reports.every((report) => report.counts.passed !== undefined);
  const durations = reports.flatMap((report) => report.durationSeconds ?? []);
  return {
    runner: [...new Set(reports.map((report) => report.runner))].join("+"),
    passed: isPassedKnown ? passed : undefined,
    failed,
    otherCounts: Object.entries(others)
      .filter(([, count]) => count > 0)
      .map(formatCount),
    isEmpty: isPassedKnown && ranNoTest(counts),
    failures: [...new Set(named.map((failure) => failure.name))],
    skipped: {
      count: SKIPPED_WORDS.reduce((total, word) => total + (counts[word] ?? 0), 0),
      names: reports.flatMap((report) => report.skipped),
    },
    running: reports.flatMap((report) => report.running),
    durationSeconds: durations.length > 0 ? durations.reduce((total, seconds) => total + seconds) : undefined,
    hasProblem: reports.some((report) => hasFailed(report) && !report.counts.failed),
    hasSummary: reports.every((report) => report.hasSummary),
    doubts: [...new Set(doubts)],
    stoppedEarly: reports.some(mayHaveStoppedEarly),
  };
}

/** `2 failed, 10 passed, 1 skipped`. */
export function formatCounts({ failed, passed, otherCounts }: TestRun): string {
  return [failed && `${failed} failed`, passed && `${passed} passed`, ...otherCounts].filter(Boolean).join(", ");
}
