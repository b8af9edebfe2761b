/** Separates test runs from the data that was shown before, between or after them, as in `cat a.py; pytest; git diff`. */
import { ECHOED_EXPANSION } from "../../command/echo.ts";
import { type CommandPart, isChosenOutput, reachesUs, showsContents } from "../../command/model.ts";
import { mayShowSavedRun } from "../../command/saved-output.ts";
import type { Line } from "../../text/lines.ts";
import type { OutputContext } from "../context.ts";
import { noiseRuleFor } from "../noise/rules.ts";
import { isBlank, seek } from "../scan.ts";
import { type FoundReport, findRuns, type LinesWithRuns, type PrintedLines } from "../tests/find-runs.ts";
import { readWorkspace } from "../workspaces/tools.ts";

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

/**
 * A parser reaches back over lines that look like its runner's, and data may look so. Only known noise is left to it,
 * unless a script's banner shows where the run began. What the package manager says after the run goes with it too.
 */
function extentOf(report: FoundReport, { lines, isWrapperNoise }: LinesWithRuns, floor: number): Extent {
  const firstTold = report.failures.reduce(
    (first, { range }) => Math.min(first, range.startLine),
    report.problems[0]?.number ?? Infinity,
  );
  const isOwn = (line: Line, index: number) =>
    isBlank(line.text) ||
    isWrapperNoise(line) ||
    line.number >= firstTold ||
    (index >= report.start && noiseRuleFor(line.text) !== undefined);
  const followsBanner = report.start > floor && isWrapperNoise(lines[report.start - 1] as Line);
  let start = followsBanner ? report.start : (report.sightedAt ?? report.start);
  while (start > floor && isOwn(lines[start - 1] as Line, start - 1)) start--;
  const after = seek(lines, report.end, (text, index) => !isBlank(text) && !isWrapperNoise(lines[index] as Line));
  return { start, end: report.end + lines.slice(report.end, after).findLastIndex(isWrapperNoise) + 1 };
}

/** The side of the runners on which all the parts that pass `test` stand. */
function sideOf(parts: readonly CommandPart[], runners: readonly number[], test: (part: CommandPart) => boolean) {
  const isBefore = parts.slice(0, runners.at(-1)).some(test);
  const isAfter = parts.slice((runners[0] ?? 0) + 1).some(test);
  if (isBefore) return isAfter ? "both" : "before";
  return isAfter ? "after" : undefined;
}

/** With more runs than runners, either a script started several, or the extra ones are in the data. */
function dropShownReports({ parts, reports }: LinesWithRuns, runners: readonly number[]): FoundReport[] | undefined {
  const savedSide = sideOf(parts, runners, mayShowSavedRun);
  const isCountOpen = runners.some((at) => parts[at]?.isScript || parts[at]?.runs !== "once");
  if (isCountOpen) return savedSide ? undefined : reports;
  const side = savedSide ?? sideOf(parts, runners, printsData);
  if (side === "both") return undefined;
  return side === "before" ? reports.slice(-runners.length) : reports.slice(0, runners.length);
}

/** The runs that this command made, as against those in a file that it showed. Undefined when they cannot be told apart. */
function chooseLiveReports(found: LinesWithRuns, runners: readonly number[]): FoundReport[] | undefined {
  const { parts, reports, lines } = found;
  if (reports.length > runners.length) return dropShownReports(found, runners);
  const side = sideOf(parts, runners, mayShowSavedRun);
  if (side === undefined) return reports;
  // A saved run of `go test` reads as more packages of the live one. And where the file left no line, the run may be it.
  const mayBeMerged = reports.some((report) => report.hasPartialSummaries);
  const isFileMissing =
    (side !== "after" && reports[0]?.start === 0) || (side !== "before" && reports.at(-1)?.end === lines.length);
  return mayBeMerged || isFileMissing ? undefined : reports;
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

  const packages = parts.some(mayShowSavedRun) ? undefined : readWorkspace(output)?.extent;
  if (packages) return cutAround(output, [{ ...packages, firstPart, lastPart }]);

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

/** Where no run marks the place, as in `make; git diff`, a closing patch starts at its first header. */
export function splitBeforePatch(output: PrintedLines): PrintedLines[] {
  const { parts, lines } = output;
  const partIndex = parts.findLastIndex(mayRunTests) + 1;
  const isClosedByPatch = partIndex > 0 && parts.slice(partIndex).find(reachesUs)?.role === "patch";
  const lineIndex = isClosedByPatch ? lines.findIndex((line) => line.text.startsWith("diff --git ")) : -1;
  if (lineIndex === -1 || parts.slice(0, partIndex).some((part) => part.role === "patch")) return [output];
  return [
    { parts: parts.slice(0, partIndex), lines: lines.slice(0, lineIndex) },
    { parts: parts.slice(partIndex), lines: lines.slice(lineIndex) },
  ];
}
