/** Reduces output that holds test runs: failures first, then whatever else must be seen. */

import type { Line } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import { roomWhenCut } from "../../text/reply-limit.ts";
import { isWithin, maxSize, minus, type Size, scaleSize } from "../../text/size.ts";
import type { OutputContext } from "../context.ts";
import { keepAll } from "../data.ts";
import { fitLog, reduceLog } from "../noise/log.ts";
import { isBlank } from "../scan.ts";
import { fitParts, type PartReducer, roomTakenBy, sizeOfSpans } from "../size.ts";
import { isComplaint } from "./doubts.ts";
import type { LinesWithRuns } from "./find-runs.ts";
import { keepEndsAndStandouts, keepHeadAndTail } from "./fit-rows.ts";
import { type Room, renderFailures } from "./render.ts";
import { hasFailed, type Report } from "./report.ts";

/** The share of a reply that stays free for `deliver` to flag new failures, quote lines and name symbols. */
const ANNOTATION_SHARE = 0.08;

/** However much room the other lines want, failures get this share of a reply. Beside a build error they get half. */
const MIN_FAILURES_SHARE = 0.85;

/** The share of the budget for each other kind of line, when there are failures to show. */
const SHARE_BESIDE_FAILURES = 0.3;

/** The share for what tests printed, which is seldom the cause once every failure has one. */
const INCIDENTAL_SHARE = 0.1;

/** A build error or a coverage gate is the cause of the run's failure, so it gets this much under any budget. */
const MIN_PROBLEM_TOKENS = 4000;

/** Whether the parsed failures account for the runner's own count, and each has a cause. */
function isExplained({ failures, problems, counts }: Report): boolean {
  const expected = Math.max((counts.failed ?? 0) + (counts.error ?? 0), problems.length > 0 ? 0 : 1);
  return failures.length >= expected && failures.every((failure) => failure.message.length > 0);
}

/** A run that just stops was cut or hangs, and its last lines say where, unless its parser could name the test. */
function lastLines(report: Report, lines: readonly Line[]): Line[] {
  if (report.hasSummary || report.problems.length + report.running.length > 0) return [];
  const told = report.failures.reduce((last, failure) => Math.max(last, failure.range.endLine), 0);
  const tail = lines.slice(Math.max(report.start, report.end - 20), report.end);
  return tail.filter((line) => line.number > told && !isBlank(line.text)).slice(-3);
}

/** The lines that are in no failure, by how much they matter. */
interface OtherLines {
  /** Other programs' output, around the runs. */
  before: Line[];
  after: Line[];
  /** What the tests printed, where the command asked to see it. */
  asked: Line[];
  /** Lines that may hold a cause which no parsed failure gives. */
  needed: Line[];
  incidental: Line[];
}

function rankStrayLines(report: Report, isExitUnexplained: boolean): "asked" | "needed" | "incidental" | undefined {
  if (report.showsOutput) return "asked";
  if (!report.hasSummary) return "needed";
  if (hasFailed(report)) return isExplained(report) ? "incidental" : "needed";
  return isExitUnexplained ? "needed" : undefined;
}

function sortOtherLines(found: LinesWithRuns, reports: readonly Report[], exitCode: number | undefined): OtherLines {
  const { lines, parts, isRunnerAlone } = found;
  const withoutNoise = (some: readonly Line[]) => some.filter((line) => !found.isWrapperNoise(line));
  const failed = reports.filter(hasFailed);
  const isClean = failed.length === 0 && exitCode === 0 && reports.every((report) => report.hasSummary);
  const strayRanked = (rank: string) =>
    withoutNoise(
      reports.flatMap((report) =>
        rankStrayLines(report, failed.length === 0 && !isClean) === rank ? report.stray : [],
      ),
    );

  const gaps = withoutNoise(
    reports.flatMap((report, index) => lines.slice(reports[index - 1]?.end ?? 0, report.start)),
  );
  // What a runner printed before its tests, such as a build's warnings, matters only when nothing else explains.
  const isSettled = isClean || (failed.length > 0 && failed.every(isExplained));
  const isPrelude = isRunnerAlone && isSettled && !gaps.some((line) => isComplaint(line, parts));
  const complaints = reports.flatMap((report) =>
    report.showsOutput ? [] : report.stray.filter((line) => isComplaint(line, parts)),
  );
  return {
    before: isPrelude ? [] : gaps,
    after: withoutNoise(lines.slice(reports.at(-1)?.end)),
    asked: strayRanked("asked"),
    needed: [...strayRanked("needed"), ...complaints, ...reports.flatMap((report) => lastLines(report, lines))],
    incidental: [...strayRanked("incidental"), ...(isPrelude && !isClean ? gaps : [])],
  };
}

function inOrder(lines: readonly Line[]): Line[] {
  const unique = new Map(lines.filter((line) => !isBlank(line.text)).map((line) => [line.number, line]));
  return [...unique.values()].sort((a, b) => a.number - b.number);
}

/** For lines from inside a run. A marker with nothing around it would tell nothing that the handle does not. */
function fitStray(lines: readonly Line[], room: Size): Span[] {
  const spans = fitLog(inOrder(lines), { ...room, tokens: Math.ceil(room.tokens) });
  return spans.some((span) => span.kind === "kept") ? spans : [];
}

function fitAsked(lines: readonly Line[], room: Size): Span[] {
  const whole = keepAll(inOrder(lines));
  return isWithin(sizeOfSpans(whole, room.tokens), room) ? whole : fitStray(lines, room);
}

function fitOutside(lines: readonly Line[], room: Size): Span[] {
  const first = lines.findIndex((line) => !isBlank(line.text));
  if (first === -1) return [];
  const spans = fitLog(lines.slice(first), { ...room, tokens: Math.ceil(room.tokens) }, { mayHaveFailed: true });
  return spans.filter((span) => span.text !== "");
}

/** Failures get what the other lines leave, and never less than `minShare` of the reply or half of the budget. */
function roomForFailures(others: readonly Span[], context: OutputContext, minShare: number): Room {
  const { maxTokens, isBudgetExplicit } = context;
  const body = { ...scaleSize(roomWhenCut(context.room), 1 - ANNOTATION_SHARE), tokens: maxTokens };
  const least = { ...scaleSize(body, minShare), tokens: maxTokens * (isBudgetExplicit ? 0.5 : 1) };
  return { ...maxSize(minus(body, sizeOfSpans(others)), least), isStrict: isBudgetExplicit };
}

/** `runShare` is these runs' share of what all the runs in the output may spend on build errors. */
export function reduceTests(found: LinesWithRuns, context: OutputContext, runShare = 1): Span[] {
  const reports = found.reports.filter((report) => !report.isSignOnly);
  if (reports.length === 0) return reduceLog(found.lines, context);
  const { maxTokens } = context;
  const { before, after, asked, needed, incidental } = sortOtherLines(found, reports, context.exitCode);
  const failures = reports.flatMap((report) => report.failures);
  const tokens = maxTokens * (failures.length > 0 ? SHARE_BESIDE_FAILURES : 1);
  const problems = reports.flatMap((report) => report.problems);
  const requested = reports.flatMap((report) => report.requested);
  const askedNumbers = new Set(asked.map((line) => line.number));
  const unasked = needed.filter((line) => !askedNumbers.has(line.number));

  const part =
    (reduce: typeof fitOutside, lines: readonly Line[], partTokens: number): PartReducer =>
    (room) =>
      reduce(lines, { ...room, tokens: partTokens });
  const parts = [
    part(fitOutside, before, after.length > 0 ? tokens / 2 : tokens),
    part(keepHeadAndTail, problems, Math.max(maxTokens, MIN_PROBLEM_TOKENS * runShare)),
    part(fitAsked, asked, tokens),
    part(fitStray, unasked, tokens),
    part(fitStray, incidental, maxTokens * INCIDENTAL_SHARE),
    part(keepEndsAndStandouts, requested, tokens),
    part(fitOutside, after, before.length > 0 ? tokens / 2 : tokens),
  ];
  const others = fitParts(parts, context.room);
  const room = roomForFailures(others.flat(), context, problems.length > 0 ? 0.5 : MIN_FAILURES_SHARE);
  const shown = renderFailures(failures, room, context);
  const left = minus(context.room, roomTakenBy(shown));
  const [opening = [], ...closing] = isWithin(roomTakenBy(others.flat()), left) ? others : fitParts(parts, left);
  return [...opening, ...shown, ...closing.flat()];
}
