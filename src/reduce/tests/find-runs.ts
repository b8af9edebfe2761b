/** Finds the runs in an output, in order. The first signature wins, so a run that a test prints stays inside its own. */
import type { Line } from "../../text/lines.ts";
import { anyOf, seek, textAt } from "../scan.ts";
import { countSureRuns, hiddenByPipe, type Invocation } from "./invocation.ts";
import type { Report, Runner } from "./report.ts";
import { RUNNERS } from "./runners/index.ts";

/** Whether the summary that was seen speaks for the whole run, given what a pipe may have hidden. */
function isSummaryWhole(report: Report, runner: Runner, lines: readonly Line[], command: string): boolean {
  const hidden = hiddenByPipe(command, lines.length);
  if (hidden === undefined) return true;
  // Another run may have followed. When stderr went round the pipe, the runner's own summary is all there is.
  if (!runner.hasPartialSummaries) return hidden !== "end" || !/2>&1|\|&/.test(command);
  // These runners close a failed run with a line that says so, which `tail` keeps.
  return hidden === "start" && report.counts.passed !== 0;
}

export function findRuns(lines: readonly Line[], { command, isRunnerAlone }: Invocation): Report[] {
  const reports: Report[] = [];
  let runners = RUNNERS;
  let signatures = anyOf(...runners.map((runner) => runner.signature));
  let floor = 0;
  for (let at = seek(lines, 0, signatures); at < lines.length; at = seek(lines, Math.max(at, floor), signatures)) {
    const runner = runners.find((each) => each.signature.test(textAt(lines, at)));
    if (!runner) break;
    const report = runner.read({ lines, at, floor, command, isAlone: isRunnerAlone });
    if (report) {
      report.hasSummary &&= isSummaryWhole(report, runner, lines, command);
      report.end = Math.max(report.end, at + 1);
      reports.push(report);
      floor = report.end;
    } else {
      runners = runners.filter((each) => each !== runner);
      signatures = anyOf(...runners.map((each) => each.signature));
    }
  }
  // The pipe may have taken a whole run.
  if (reports[0] && reports.length < countSureRuns(command) && hiddenByPipe(command, lines.length) !== undefined)
    reports[0].hasSummary = false;
  return reports;
}
