/** Finds the test runs of each package in a workspace tool's output, as if that package had run alone. */

import type { CommandPart } from "../../command/model.ts";
import { parseCommand } from "../../command/parse.ts";
import type { OutputContext } from "../context.ts";
import { isBlank } from "../scan.ts";
import { findDoubts } from "../tests/doubts.ts";
import { findRuns, type LinesWithRuns } from "../tests/find-runs.ts";
import { folderOfRun, placeFailuresUnder } from "../tests/folders.ts";
import { withJUnitReports } from "../tests/junit/merge.ts";
import { expandScripts, findBanners, parseScript } from "../tests/package-scripts.ts";
import { hasFailed, type Report } from "../tests/report.ts";
import type { PackageTask, WorkspaceOutput } from "./streams.ts";

export interface TaskRuns extends Omit<PackageTask, "lines">, LinesWithRuns {
  /** What the reply calls it: `@shop/api`, `@shop/api build`. */
  label: string;
  hasFailed: boolean;
  doubts: string[];
}

/** npm names a package's folder only when its script fails. */
const PRINTED_FOLDER = /^npm (?:error|ERR!) +(?:path|at location:) (.+)/;

const EXIT_CODES = { passed: 0, cached: 0, failed: 1, "not run": undefined };

export function labelOf({ name, task }: PackageTask): string {
  return task === undefined || task === "test" ? name : `${name} ${task}`;
}

/** The task as a part of a command. Without a name of its own, it does what the tool was asked to do. */
function callerOf({ task, script }: PackageTask, tool: CommandPart | undefined): CommandPart {
  const [part] = parseCommand(`npm run ${task ?? "task"}`) as [CommandPart];
  const isAskedTask = task === undefined && script === undefined && tool?.program === "yarn";
  return isAskedTask ? { ...part, role: tool.role } : part;
}

function readTask(task: PackageTask, toolPart: CommandPart | undefined, context: OutputContext): TaskRuns {
  const { lines, name, outcome } = task;
  const caller = callerOf(task, toolPart);
  const banners = findBanners(lines);
  const parts = expandScripts(task.script === undefined ? [caller] : parseScript(task.script, caller), banners);
  const found = findRuns({ lines, parts }, { ...context, exitCode: outcome && EXIT_CODES[outcome] });
  found.reports = withJUnitReports(found, [], parts);
  const label = labelOf(task);
  const isFailed = outcome === "failed" || found.reports.some(hasFailed);

  const printed = lines.map(({ text }) => PRINTED_FOLDER.exec(text)?.[1]).find(Boolean);
  // pnpm shortens a long folder to `.../name`.
  const told = task.folder?.startsWith("...") ? undefined : (task.folder ?? banners[0]?.folder ?? printed);
  const changedTo = parts.findLast((part) => part.role === "tests")?.folder;
  const folder =
    folderOfRun(told ?? changedTo, toolPart?.folder, context.cwd) ??
    (isFailed ? context.findPackageFolder?.(name) : undefined);
  placeFailuresUnder(folder, found.reports);

  // Yarn starts a process for a package without the script too, which prints nothing.
  const isIdle = outcome === "not run" || (task.task === undefined && lines.every((line) => isBlank(line.text)));
  const doubts = isIdle ? [] : findDoubts(found, parts).map((doubt) => `${doubt} in ${label}`);
  return { ...task, ...found, folder, label, hasFailed: isFailed, doubts };
}

export function readTasks(output: WorkspaceOutput, parts: readonly CommandPart[], context: OutputContext): TaskRuns[] {
  const toolPart = parts.find((part) => part.fansOut) ?? parts.find((part) => part.isScript);
  return output.tasks.map((task) => readTask(task, toolPart, context));
}

/** Test names repeat from package to package, so the history of failures knows each under its package. */
export const qualifyName = (task: TaskRuns, name: string) => `${task.label}: ${name}`;

export function qualifiedReports(task: TaskRuns): Report[] {
  return task.reports.map((report) => ({
    ...report,
    failures: report.failures.map((failure) => ({ ...failure, name: qualifyName(task, failure.name) })),
    skipped: report.skipped.map((name) => qualifyName(task, name)),
    running: report.running.map((name) => qualifyName(task, name)),
  }));
}
