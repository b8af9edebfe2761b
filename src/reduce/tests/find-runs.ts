/** Finds the runs in an output, in order. The first signature wins, so a run that a test prints stays inside its own. */
import type { Line } from "../../text/lines.ts";
import { anyAtStart, seek, textAt } from "../scan.ts";
import { countSureRuns, fansOut, hiddenByPipe, type Invocation } from "./invocation.ts";
import type { Report, Runner } from "./report.ts";
import { RUNNERS } from "./runners/index.ts";

const WRAPPER_FAILED = /^g?make(?:\[\d+\])?: \*{3}|^npm (?:error|ERR!) |^ ?ELIFECYCLE |^error Command failed/;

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
  let signatures = anyAtStart(runners.map((runner) => runner.signature));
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
      signatures = anyAtStart(runners.map((each) => each.signature));
    }
  }
  const [first] = reports;
  // The pipe may have taken a whole run.
  if (first && hiddenByPipe(command, lines.length) !== undefined) {
    const isWrapperFailed = seek(lines, floor, WRAPPER_FAILED) < lines.length;
    if (reports.length < countSureRuns(command) || fansOut(command) || isWrapperFailed) first.hasSummary = false;
  }
  return reports;
}
