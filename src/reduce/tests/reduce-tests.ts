/** Recognises the test runs in command output and reduces it: failures first, then whatever else must be seen. */
import type { Line } from "../../text/lines.ts";
import { BODY_LIMIT, keep, omit, type Reduction, type Span } from "../../text/reduction.ts";
import { minus } from "../../text/size.ts";
import { estimateTokens } from "../../text/tokens.ts";
import type { OutputContext } from "../context.ts";
import { gateBesideData, gateLines } from "../noise/gate.ts";
import { append, isBlank } from "../scan.ts";
import { sizeOf } from "../size.ts";
import { findRuns } from "./find-runs.ts";
import { type Invocation, readInvocation } from "./invocation.ts";
import { clipBeside } from "./message.ts";
import { renderFailures } from "./render.ts";
import { hasFailed, type Report } from "./report.ts";
import { summarise } from "./summarise.ts";
import type { TestRun } from "./test-run.ts";

/** Parsers see no longer line, which bounds what any pattern can cost. JSON reports are not matched but parsed. */
const MAX_PARSED_CHARACTERS = 4000;

/** Room that `deliver` needs to flag new failures, quote lines and name symbols. */
const ANNOTATION_CHARACTERS = 7000;

/** What tests printed is seldom the cause once every failure has one. */
const STRAY_SHARE = 0.1;

/** It follows a failed run, and so may be read as the start of the next. Paths in the failure are under it. */
const FAILED_WORKSPACE = /^npm (?:error|ERR!) +(?:in )?workspace\b/;

const RULE = /^[-=|+ ]*$/;

function forParsing(line: Line, index: number, lines: readonly Line[]): Line {
  if (line.text.length <= MAX_PARSED_CHARACTERS || line.text.startsWith('{"')) return line;
  const neighbours = [lines[index - 1]?.text, lines[index + 1]?.text];
  return { ...line, text: clipBeside(line.text, neighbours, MAX_PARSED_CHARACTERS) };
}

/** Rows of a report are alike by nature, so they are not folded as a log's would be: both ends stay as they are. */
function keepEnds(lines: readonly Line[], maxTokens: number): Span[] {
  const rows = lines.filter((line) => !RULE.test(line.text));
  const fitting = (from: readonly Line[], tokens: number) => {
    let left = tokens;
    const over = from.findIndex((line) => {
      left -= estimateTokens(line.text) + 1;
      return left < 0;
    });
    return over === -1 ? from.length : over;
  };
  const show = (line: Line) => keep(line.text.trimEnd(), { startLine: line.number });
  if (fitting(rows, maxTokens) === rows.length) return rows.map(show);
  const headEnd = fitting(rows, maxTokens * 0.7);
  const tailStart = rows.length - fitting(rows.toReversed(), maxTokens * 0.3);
  return [
    ...rows.slice(0, headEnd).map(show),
    omit(rows.slice(headEnd, tailStart)),
    ...rows.slice(tailStart).map(show),
  ];
}

/** The parsed failures account for the runner's own count, and each has a cause. */
function isExplained({ failures, problems, counts }: Report): boolean {
  const expected = Math.max((counts.failed ?? 0) + (counts.error ?? 0), problems.length > 0 ? 0 : 1);
  return failures.length >= expected && failures.every((failure) => failure.message.length > 0);
}

/** A run that just stops was cut or hangs, and its last lines say where. */
function lastLines(report: Report, lines: readonly Line[]): Line[] {
  if (report.hasSummary || report.problems.length > 0) return [];
  const told = report.failures.reduce((last, failure) => Math.max(last, failure.range.endLine), 0);
  const tail = lines.slice(Math.max(report.start, report.end - 20), report.end);
  return tail.filter((line) => line.number > told && !isBlank(line.text)).slice(-3);
}

/** The lines around the runs: other commands' output, mostly. */
function outsideLines(reports: readonly Report[], lines: readonly Line[], invocation: Invocation) {
  const gaps = reports.map((report, index) => lines.slice(reports[index - 1]?.end ?? 0, report.start));
  const isOutput = (line: Line) => !invocation.isWrapperNoise(line);
  return {
    before: gaps.flat().filter(isOutput),
    after: lines.slice(reports.at(-1)?.end).filter(isOutput),
  };
}

function inOrder(lines: readonly Line[]): Line[] {
  return [...new Map(lines.map((line) => [line.number, line])).values()].sort((a, b) => a.number - b.number);
}

function reduceRuns(
  reports: readonly Report[],
  lines: readonly Line[],
  invocation: Invocation,
  context: OutputContext,
  holdsData: boolean,
) {
  const { maxTokens } = context;
  const isAnyFailed = reports.some(hasFailed);
  const isClean = !isAnyFailed && context.exitCode === 0 && reports.every((report) => report.hasSummary);

  const needed: Line[] = [];
  const incidental: Line[] = [];
  for (const report of reports) {
    const stray = report.stray.filter((line) => !invocation.isWrapperNoise(line));
    // A bad exit status that no run accounts for may have its cause in any of them.
    const isInDoubt = hasFailed(report) ? !isExplained(report) : !isAnyFailed && !isClean;
    if (isInDoubt || report.showsOutput || !report.hasSummary) append(needed, stray);
    else if (hasFailed(report)) append(incidental, stray);
    append(
      needed,
      stray.filter((line) => FAILED_WORKSPACE.test(line.text)),
    );
    append(needed, lastLines(report, lines));
  }

  const failures = reports.flatMap((report) => report.failures);
  const share = maxTokens * (failures.length > 0 ? 0.3 : 1);
  const gate = (some: readonly Line[], tokens: number) => {
    const kept = some.filter((line) => !isBlank(line.text));
    const spans = gateLines(kept, Math.ceil(tokens));
    return spans.some((span) => span.kind === "kept") ? spans : [];
  };
  const gateOutside = (some: readonly Line[], tokens: number) => {
    if (!some.some((line) => !isBlank(line.text))) return [];
    const kept = some.slice(some.findIndex((line) => !isBlank(line.text)));
    if (holdsData && !context.isBudgetExplicit) return gateBesideData(kept, Infinity);
    return gateLines(kept, Math.ceil(tokens)).filter((span) => span.text !== "");
  };
  const { before, after } = outsideLines(reports, lines, invocation);
  // What a runner printed before its tests, such as a build's warnings, matters only when nothing else explains.
  const isSettled = isClean || (isAnyFailed && reports.every((report) => !hasFailed(report) || isExplained(report)));
  const prelude = invocation.isRunnerAlone && isSettled ? before.splice(0) : [];
  if (!isClean) append(incidental, prelude);
  const opening = gateOutside(before, after.length > 0 ? share / 2 : share);
  const problems = keepEnds(
    reports.flatMap((report) => report.problems),
    Math.max(maxTokens, 4000),
  );
  const closing = [
    ...gate(inOrder(needed), share),
    ...gate(inOrder(incidental), maxTokens * STRAY_SHARE),
    ...keepEnds(
      reports.flatMap((report) => report.requested),
      share,
    ),
    ...gateOutside(after, before.length > 0 ? share / 2 : share),
  ];

  const others = sizeOf([...opening, ...problems, ...closing]);
  const body = {
    tokens: maxTokens,
    characters: BODY_LIMIT.characters - ANNOTATION_CHARACTERS,
    lines: BODY_LIMIT.lines,
  };
  const left = minus(body, others);
  const room = {
    tokens: Math.max(left.tokens, maxTokens * (context.isBudgetExplicit ? 0.5 : 1)),
    characters: Math.max(left.characters, body.characters / 2),
    lines: Math.max(left.lines, body.lines / 2),
    isStrict: context.isBudgetExplicit,
  };
  return [...opening, ...renderFailures(failures, room, context.cwd), ...problems, ...closing];
}

/**
 * `lines` are as a terminal would show them. With `holdsData`, the lines around the runs are not folded.
 * Gives undefined when no runner is recognised.
 */
export function reduceTests(
  lines: readonly Line[],
  context: OutputContext,
  holdsData: boolean,
): { run: TestRun; reduction: Reduction } | undefined {
  const parsed = lines.map(forParsing);
  const invocation = readInvocation(parsed, context.command);
  const reports = findRuns(parsed, invocation);
  if (reports.length === 0) return undefined;
  const read = reports.filter((report) => !report.isSignOnly);
  const reduction =
    read.length > 0
      ? reduceRuns(read, lines, invocation, context, holdsData)
      : gateLines(lines, context.maxTokens, { isLog: true, isStrict: context.isBudgetExplicit });
  return { run: summarise(reports), reduction };
}
