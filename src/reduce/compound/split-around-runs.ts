/** Separates test runs from the data that was shown before, between or after them, as in `cat a.py; pytest; git diff`. */
import { ECHOED_EXPANSION } from "../../command/echo.ts";
import { type CommandPart, isChosenOutput, reachesUs, showsContents } from "../../command/model.ts";
import { mayShowSavedRun } from "../../command/saved-output.ts";
import type { Line } from "../../text/lines.ts";
import type { OutputContext } from "../context.ts";
import { noiseRuleFor } from "../noise/rules.ts";
import { isBlank } from "../scan.ts";
import { type FoundReport, findRuns, type LinesWithRuns, type PrintedLines } from "../tests/find-runs.ts";

/** The indexes of a run's first line and of the line after its last. */
interface Extent {
  start: number;
  end: number;
}

/** Whether a part prints lines that must stay whole. A fixed `echo` is short, and outlives any reducer. */
export function printsData(part: CommandPart): boolean {
  const isFixedEcho = part.echoed !== undefined && !part.echoed.includes(ECHOED_EXPANSION);
  return reachesUs(part) && isChosenOutput(part) && !isFixedEcho;
}

export function mayRunTests(part: CommandPart): boolean {
  return reachesUs(part) && !showsContents(part);
}

/** A parser reaches back over lines that look like its runner's, and data may look so. Only known noise is left to it. */
function extentOf(report: FoundReport, { lines, isWrapperNoise }: LinesWithRuns, floor: number): Extent {
  const firstTold = Math.min(report.problems[0]?.number ?? Infinity, report.failures[0]?.range.startLine ?? Infinity);
  const isOwn = (line: Line, index: number) =>
    isBlank(line.text) ||
    isWrapperNoise(line) ||
    line.number >= firstTold ||
    (index >= report.start && noiseRuleFor(line.text) !== undefined);
  let start = report.sightedAt ?? report.start;
  while (start > floor && isOwn(lines[start - 1] as Line, start - 1)) start--;
  return { start, end: report.end };
}

/** The runs that this command made, as against those in a file that it showed. Undefined when they cannot be told apart. */
function chooseLiveReports(found: LinesWithRuns, runners: readonly number[]): FoundReport[] | undefined {
  const { parts, reports, lines } = found;
  const [before, after] = [parts.slice(0, runners.at(-1)), parts.slice((runners[0] ?? 0) + 1)];
  const [isSavedBefore, isSavedAfter] = [before.some(mayShowSavedRun), after.some(mayShowSavedRun)];
  const surplus = reports.length - runners.length;
  if (surplus > 0) {
    const isCountKnown = runners.every((at) => !parts[at]?.isScript && parts[at]?.runs === "once");
    if (!isCountKnown || (isSavedBefore === isSavedAfter && before.some(printsData) === after.some(printsData)))
      return undefined;
    const isDataFirst = isSavedBefore === isSavedAfter ? before.some(printsData) : isSavedBefore;
    return isDataFirst ? reports.slice(surplus) : reports.slice(0, -surplus);
  }
  // A saved run of `go test` reads as more packages of the live one. And where the file left no line, the run may be it.
  const isMerged = (isSavedBefore || isSavedAfter) && reports.some((report) => report.hasPartialSummaries);
  const isFileMissing =
    (isSavedBefore && reports[0]?.start === 0) || (isSavedAfter && reports.at(-1)?.end === lines.length);
  return isMerged || isFileMissing ? undefined : reports;
}

/** The indexes of the parts that printed the runs: those known to run tests, or else all that may. */
function findRunnerParts(parts: readonly CommandPart[]): number[] {
  const indexesOf = (test: (part: CommandPart) => boolean) =>
    parts.flatMap((part, index) => (test(part) ? [index] : []));
  const known = indexesOf((part) => part.role === "tests" && reachesUs(part));
  if (known.length > 0 || parts.some(mayShowSavedRun)) return known;
  return indexesOf(mayRunTests);
}

/** Cuts between the runs wherever a part that prints data stands between their parts. */
function cutAround(
  output: PrintedLines,
  runs: readonly (Extent & { firstPart: number; lastPart: number })[],
): PrintedLines[] {
  const { parts, lines } = output;
  const sections: PrintedLines[] = [];
  let [partFrom, lineFrom] = [0, 0];
  const close = (partEnd: number, lineEnd: number) => {
    sections.push({ parts: parts.slice(partFrom, partEnd), lines: lines.slice(lineFrom, lineEnd) });
    [partFrom, lineFrom] = [partEnd, lineEnd];
  };
  for (const [index, run] of runs.entries()) {
    if (parts.slice(partFrom, run.firstPart).some(printsData)) close(run.firstPart, run.start);
    const following = parts.slice(run.lastPart + 1, runs[index + 1]?.firstPart);
    if (following.some(printsData)) close(run.lastPart + 1, run.end);
  }
  close(parts.length, lines.length);
  return sections;
}

/** Gives the output back in one piece where no run can be separated from the data for sure. */
export function splitAroundRuns(output: PrintedLines, context: OutputContext): PrintedLines[] {
  const { parts } = output;
  const runners = findRunnerParts(parts);
  const [firstPart, lastPart] = [runners[0], runners.at(-1)];
  const hasData = parts.some((part, index) => printsData(part) && !runners.includes(index));
  if (firstPart === undefined || lastPart === undefined || !hasData) return [output];

  const found = findRuns(output, context);
  const live = chooseLiveReports(found, runners) ?? [];
  // A run without a summary has no end that can be trusted.
  if (live.length === 0 || live.some((report) => !report.hasSummary)) return [output];
  const extents = live.map((report) =>
    extentOf(report, found, found.reports[found.reports.indexOf(report) - 1]?.end ?? 0),
  );
  if (extents.length === runners.length) {
    return cutAround(
      output,
      runners.map((at, index) => ({ ...(extents[index] as Extent), firstPart: at, lastPart: at })),
    );
  }
  return cutAround(output, [{ start: extents[0]?.start ?? 0, end: extents.at(-1)?.end ?? 0, firstPart, lastPart }]);
}
