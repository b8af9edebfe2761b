/** Reads one section of an output: its test runs, its packages, and the reasons why it may hide a failure. */
import { type CommandPart, reachesUs } from "../../command/model.ts";
import { mayShowSavedRun } from "../../command/saved-output.ts";
import type { OutputContext } from "../context.ts";
import { countSpannedLines, findDoubts, isComplaint } from "../tests/doubts.ts";
import { findRuns, type LinesWithRuns, type PrintedLines } from "../tests/find-runs.ts";
import { folderOfRun, placeFailuresUnder } from "../tests/folders.ts";
import { withJUnitReports } from "../tests/junit/merge.ts";
import { findEchoedRunners } from "../tests/package-scripts.ts";
import { findRecipeFolders } from "../tests/recipe-folders.ts";
import { newReport, type Report } from "../tests/report.ts";
import { qualifiedReports, readTasks, type TaskRuns } from "../workspaces/read-tasks.ts";
import type { WorkspaceOutput } from "../workspaces/streams.ts";
import { folderOfOnlyFailure, readWorkspace } from "../workspaces/tools.ts";
import { mayRunTests } from "./split-around-runs.ts";

export interface CommandSection extends PrintedLines {
  /** The parts that print here. */
  printing: CommandPart[];
  /** The lines outside any package, with their runs. */
  own: LinesWithRuns;
  workspace?: { output: WorkspaceOutput; tasks: TaskRuns[] };
  /** Every run that counts towards the verdict. */
  reports: Report[];
  doubts: string[];
}

/** A failed `cd` complains before any runner prints. */
const OPENING_LINES = 20;
/** This follows any run that fails under make, and casts no doubt on where it ran. */
const FAILED_RECIPE = /^g?make\S*: \*\*\* \[/;

/** The folder of each run: the one that all parts share, or each runner's own where every runner printed one run. */
function foldersOfRuns(runnable: readonly CommandPart[], runCount: number): (string | undefined)[] {
  const runners = runnable.filter((part) => part.role !== "log");
  const folders = (runners.some((part) => part.role === "tests") ? runners : runnable).map((part) => part.folder);
  if (new Set(folders).size === 1) return Array(runCount).fill(folders[0]);
  // A failure ends an `&&` chain, so the later runners may not have started.
  const isInStep = runners.length === runCount || runners.every((part) => part.exit === "kept");
  const isOneEach = runners.every((part) => part.role === "tests" && part.runs === "once" && !part.isScript);
  return isInStep && isOneEach ? folders.slice(0, runCount) : [];
}

function findOwnRuns(printed: PrintedLines, allParts: readonly CommandPart[], context: OutputContext): LinesWithRuns {
  const { parts, lines } = printed;
  const runnable = parts.filter(mayRunTests);
  if (runnable.length === 0) {
    const echoedRunners = findEchoedRunners(lines, parts);
    return { ...printed, reports: [], echoedRunners, isRunnerAlone: false, isWrapperNoise: () => false };
  }
  // A failure's exit code may be that of any later part.
  const exitCode = context.exitCode === 0 || runnable.at(-1) === allParts.at(-1) ? context.exitCode : undefined;
  const found = findRuns(printed, { ...context, exitCode });

  const mayBeElsewhere = lines
    .slice(0, OPENING_LINES)
    .some((line) => isComplaint(line, parts) && !FAILED_RECIPE.test(line.text));
  const failedFolder = folderOfOnlyFailure(lines) ?? ".";
  const folders = mayBeElsewhere ? [] : foldersOfRuns(runnable, found.reports.length);
  const hasRecipes = runnable.some(({ program }) => /^(?:g?make|just)$/.test(program));
  const recipeFolders = hasRecipes ? findRecipeFolders(lines, found.reports) : [];
  for (const [index, report] of found.reports.entries()) {
    const from = (folder: string | undefined) => folderOfRun(folder, folders[index], context.cwd);
    placeFailuresUnder(from(recipeFolders[index]) ?? from(failedFolder), [report]);
  }
  return found;
}

/** For runs that `splitAroundRuns` could not tell from those in a shown file. No count or failure of theirs is trusted. */
function distrustRuns(section: CommandSection): CommandSection {
  if (!section.printing.some((part) => part.role === "tests")) return { ...section, reports: [], doubts: [] };
  const reports = [newReport(section.reports[0]?.runner ?? "", 0, section.lines.length)];
  return { ...section, reports, doubts: ["the run cannot be told from the file shown with it"] };
}

export function readSection(
  printed: PrintedLines,
  allParts: readonly CommandPart[],
  context: OutputContext,
): CommandSection {
  const { parts, lines } = printed;
  const isBesideSavedRun = parts.some(mayShowSavedRun);
  const output = isBesideSavedRun ? undefined : readWorkspace(printed);
  const tasks = output ? readTasks(output, parts, context) : [];
  const own = findOwnRuns({ parts, lines: output?.otherLines ?? lines }, allParts, context);
  const testTasks = tasks.filter((task) => task.reports.length > 0);
  // Packages whose own output was read wrote the report files too.
  own.reports = withJUnitReports(own, testTasks.length > 0 ? [] : (context.junitReports ?? []), allParts);
  const surroundings = {
    lineCount: countSpannedLines(lines),
    otherRunCount: new Set(testTasks.map((task) => task.task)).size,
  };
  const section = {
    ...printed,
    printing: parts.filter(reachesUs),
    own,
    workspace: output && { output, tasks },
    reports: [...testTasks.flatMap(qualifiedReports), ...own.reports],
    doubts: [...findDoubts(own, allParts, surroundings), ...tasks.flatMap((task) => task.doubts)],
  };
  return isBesideSavedRun && section.reports.length > 0 ? distrustRuns(section) : section;
}
