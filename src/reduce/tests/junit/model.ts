/** What a JUnit XML report tells, as plain data. `parse.ts` makes it, and nothing else needs the XML library. */
import type { Line, LineRange } from "../../../text/lines.ts";

export interface JUnitCase {
  name: string;
  /** The class, or else the suite, that holds the test. */
  owner: string;
  outcome: "passed" | "failed" | "skipped" | "flaky";
  file?: string;
  line?: number;
  /** For a failed test, its error with the stack, and what it printed. */
  error: string[];
  output: string[];
  /** The number of the line that names a failed test in the stored copy. Its error and its output follow. */
  storedAt?: number;
}

export interface JUnitReport {
  /** The file's path from the command's folder. Absent for a report that the command printed. */
  path?: string;
  printedAt?: LineRange;
  cases: JUnitCase[];
  durationSeconds?: number;
  /** When the last suite started, as written. */
  timestamp?: string;
  /** The XML is broken or too large, or its totals tell of failures that no case has. */
  isIncomplete: boolean;
}

export const failedCases = (report: JUnitReport) => report.cases.filter(({ outcome }) => outcome === "failed");

/** The lines that stand for a failed test in the stored copy, after the command's own output, for markers to point at. */
export function storedLines({ name, owner, error, output, storedAt = 1 }: JUnitCase, report: JUnitReport): Line[] {
  const head = `[from ${report.path ?? "the printed report"}] ${owner} ${name}`.replaceAll("\n", " ");
  return [head, ...error, ...output].map((text, index) => ({ number: storedAt + index, text }));
}

/** The text to add to the stored copy. It opens with a line end, since the output may lack its last one. */
export function storedFailures(reports: readonly JUnitReport[]): string {
  const lines = reports.flatMap((report) => failedCases(report).flatMap((each) => storedLines(each, report)));
  return lines.length > 0 ? `\n${lines.map(({ text }) => text).join("\n")}\n` : "";
}
