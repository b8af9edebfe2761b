/** Reduces a workspace tool's output: each package that has something to say under its own heading, then the rest by name. */

import { keep, type Span } from "../../text/reduction.ts";
import { minus, type Size } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import type { OutputContext } from "../context.ts";
import { keepAll } from "../data.ts";
import { fitLog } from "../noise/log.ts";
import { isErrorLine, isWarningLine } from "../noise/salience.ts";
import { isBlank } from "../scan.ts";
import { fitParts, roomTakenBy } from "../size.ts";
import { reduceTests } from "../tests/reduce-tests.ts";
import { formatCounts, summarise } from "../tests/summarise.ts";
import { labelOf, qualifyName, type TaskRuns } from "./read-tasks.ts";
import type { WorkspaceOutput } from "./streams.ts";

/** The share of the budget for all the tasks that did not fail, where some did or tests ran. */
const SHARE_OF_THE_REST = 0.3;

/** However many packages share the budget, each gets enough for a failure with its place and cause. */
const MIN_TASK_TOKENS = 120;

const MAX_LISTED_NAMES = 40;

function headingOf(task: TaskRuns): Span {
  const place = task.folder && task.folder !== task.name ? ` (${task.folder})` : "";
  const counts = task.reports.length > 0 ? formatCounts(summarise(task.reports)) : "";
  const state = task.hasFailed && !task.reports.some((report) => report.counts.failed) ? "FAILED" : "";
  return keep(`${task.label}${place}: ${[state, counts].filter(Boolean).join(", ")}`.trimEnd());
}

function reduceTask(task: TaskRuns, context: OutputContext, runShare: number, hasTests: boolean): Span[] {
  const toolsVerdict = task.hasFailed && task.outcomeLine ? keepAll([task.outcomeLine]) : [];
  // Where its folder is not known, the tool's own line may be what places the package.
  const isUnplaced = task.folder === undefined && task.script === undefined;
  if (task.reports.length > 0) return [...reduceTests(task, context, runShare), ...(isUnplaced ? toolsVerdict : [])];
  const lines = task.lines.filter((line) => !isBlank(line.text) && !task.isWrapperNoise(line));
  if (lines.length === 0) return toolsVerdict;
  // Beside test runs, a build or a database that did its job is worth only its warnings.
  const isRoutine = hasTests && !task.hasFailed && task.doubts.length === 0;
  const telling = isRoutine ? lines.filter(({ text }) => isWarningLine(text) || isErrorLine(text)) : lines;
  return fitLog(telling, { ...context.room, tokens: context.maxTokens }, { mayHaveFailed: task.hasFailed });
}

/** Failed tasks share the budget by their number of failures. */
function shareOf(task: TaskRuns, tasks: readonly TaskRuns[], hasTests: boolean): number {
  const weightOf = (each: TaskRuns) => 1 + each.reports.reduce((total, report) => total + report.failures.length, 0);
  const peers = tasks.filter((each) => each.hasFailed === task.hasFailed);
  const pool = task.hasFailed || (!hasTests && peers.length === tasks.length) ? 1 : SHARE_OF_THE_REST;
  return (pool * weightOf(task)) / peers.reduce((total, each) => total + weightOf(each), 0);
}

function listNames(title: string, names: readonly string[]): Span[] {
  const more = names.length > MAX_LISTED_NAMES ? [`and ${names.length - MAX_LISTED_NAMES} more`] : [];
  return names.length > 0 ? [keep(`${title}: ${[...names.slice(0, MAX_LISTED_NAMES), ...more].join(", ")}`)] : [];
}

/** After a pass, a package in scope that printed nothing just has no such script. */
function namesNotRun({ tool, scope, hasFailed, tasks }: WorkspaceOutput): string[] {
  const told = tasks.filter((task) => task.outcome === "not run").map(labelOf);
  if (!hasFailed) return told;
  const seen = new Set(tasks.map((task) => task.name));
  if (Array.isArray(scope)) return scope.filter((name) => !seen.has(name));
  if (scope !== undefined) return scope > seen.size ? [plural(scope - seen.size, "more package")] : [];
  return tool === "yarn" ? ["any package not named here"] : told;
}

export function mayHaveSkippedPackages(output: WorkspaceOutput): boolean {
  return namesNotRun(output).length > 0;
}

function listOutcomes(output: WorkspaceOutput, tasks: readonly TaskRuns[]): Span[] {
  const withTests = tasks.filter((task) => task.reports.length > 0 || task.parts.some((part) => part.role === "tests"));
  const relevant = (withTests.length > 0 ? withTests : tasks).filter((task) => !task.hasFailed);
  const labels = (test: (task: TaskRuns) => boolean) => relevant.filter(test).map((task) => task.label);
  const isPassed = (task: TaskRuns) =>
    task.doubts.length === 0 && (task.outcome === "passed" || (!task.outcome && task.reports.length > 0));
  // With `--output-logs=errors-only`, Turborepo prints nothing of a package that passed.
  const title = output.tool === "turbo" ? "not run or not shown" : "not run";
  return [
    ...listNames("passed", tasks.some((task) => task.hasFailed) ? labels(isPassed) : []),
    ...listNames(
      "cached",
      labels((task) => task.outcome === "cached"),
    ),
    ...listNames(title, namesNotRun(output)),
  ];
}

export function reduceWorkspace(
  output: WorkspaceOutput,
  tasks: readonly TaskRuns[],
  context: OutputContext,
  runShare: number,
): Span[] {
  const hasTests = tasks.some((task) => task.reports.length > 0);
  const isAnyFailed = tasks.some((task) => task.hasFailed);
  /** The first task with each body. One fault reads the same in every environment of tox. */
  const firstWithBody = new Map<string, TaskRuns>();

  const ordered = [...tasks.filter((task) => task.hasFailed), ...tasks.filter((task) => !task.hasFailed)];
  const fitTask = (task: TaskRuns) => (room: Size) => {
    const share = shareOf(task, tasks, hasTests);
    const maxTokens = Math.max(Math.min(MIN_TASK_TOKENS, context.maxTokens), Math.ceil(context.maxTokens * share));
    const exitCode = task.hasFailed || !isAnyFailed ? context.exitCode : 0;
    return reduceTask(task, { ...context, maxTokens, exitCode, room }, runShare * share, hasTests);
  };
  const outcomes = listOutcomes(output, tasks);
  const headings = tasks.filter((task) => task.hasFailed).map(headingOf);
  const fitted = fitParts(ordered.map(fitTask), minus(context.room, roomTakenBy([...headings, ...outcomes])));
  const bodies = ordered.flatMap((task, index) => {
    const spans = fitted[index] ?? [];
    const text = spans.flatMap((span) => (span.kind === "kept" ? span.text : [])).join("\n");
    if (text === "") return task.hasFailed ? [headingOf(task), ...spans] : [];
    const twin = firstWithBody.get(text);
    if (twin) return [headingOf(task), keep(`  the same as in ${twin.label}`)];
    firstWithBody.set(text, task);
    const qualify = (span: Span) =>
      span.kind === "kept" && span.failure ? { ...span, failure: qualifyName(task, span.failure) } : span;
    return [headingOf(task), ...spans.map(qualify)];
  });
  return [...bodies, ...outcomes];
}
