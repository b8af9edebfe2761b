/** Adds up the runs of one output into the facts of its status line. */
import { addCount, type Counts, hasFailed, type Report } from "./report.ts";
import type { TestRun } from "./test-run.ts";

const NOUN = /^(?:error|package|suite|subtest|rerun|benchmark)\b/;

function wordCount([word, count]: [string, number]): string {
  return `${count} ${count === 1 ? word : word.replace(NOUN, "$&s")}`;
}

export function summarise(reports: readonly Report[]): TestRun {
  const counts: Counts = {};
  for (const report of reports) {
    for (const [word, count] of Object.entries(report.counts)) addCount(counts, word, count);
  }
  const { passed, failed, ...others } = counts;
  const named = reports.flatMap((report) => report.failures).filter((failure) => failure.kind !== "problem");
  const isPassedKnown = passed !== 0 || reports.every((report) => report.counts.passed !== undefined);
  return {
    runner: [...new Set(reports.map((report) => report.runner))].join("+"),
    passed: isPassedKnown ? passed : undefined,
    failed,
    otherCounts: Object.entries(others)
      .filter(([, count]) => count > 0)
      .map(wordCount),
    failures: [...new Set(named.map((failure) => failure.name))],
    hasProblem: reports.some((report) => hasFailed(report) && !report.counts.failed),
    hasSummary: reports.every((report) => report.hasSummary),
    stoppedEarly: reports.some(
      (report) =>
        report.stoppedEarly ||
        report.failures.some((failure) => failure.kind === "suite") ||
        report.failures.length < (report.counts.failed ?? 0),
    ),
  };
}
