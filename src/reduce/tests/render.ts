/** Formats failures within a budget. Equal causes are grouped, then details go, then causes, and names last. */
import { keep, type Span } from "../../text/reduction.ts";
import { countFitting, isOverdrawn, minus, type Size, scaleSize } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { listAt } from "../scan.ts";
import { MARKER_SIZE, sizeOfSpans } from "../size.ts";
import { formatFurtherCases, splitAlikeCases } from "./alike-cases.ts";
import { type FailureDetail, formatGroup } from "./format-failure.ts";
import { type PathContext, placeOf } from "./frames.ts";
import { type FailureGroup, groupFailures } from "./groups.ts";
import {
  collapseCases,
  listWholeNames,
  type NamedFailure,
  nameSpan,
  omitFailures,
  packNames,
  scopeOf,
} from "./names.ts";
import type { Failure } from "./report.ts";

export interface Room extends Size {
  /** The caller chose `tokens`, so nothing but names may exceed it. */
  isStrict: boolean;
}

interface Level extends FailureDetail {
  /** A default budget is a guess, and a lost cause costs a second run. So terse levels may take a multiple of it. */
  budgetMultiplier: number;
}

const FULL: Level = {
  messageLines: 30,
  lineCharacters: 600,
  frames: 6,
  causes: 4,
  wholeOutputLines: 30,
  outputLines: 9,
  isSpread: true,
  budgetMultiplier: 1,
};
const SHORT: Level = {
  ...FULL,
  messageLines: 12,
  lineCharacters: 300,
  frames: 3,
  causes: 2,
  wholeOutputLines: 4,
  outputLines: 2,
};
const ONE_LINE: Level = {
  ...SHORT,
  messageLines: 7,
  lineCharacters: 240,
  frames: 2,
  isSpread: false,
  budgetMultiplier: 1.5,
};
const BRIEF: Level = { ...ONE_LINE, messageLines: 3, lineCharacters: 160, causes: 1, budgetMultiplier: 4 };

/** Richest first. */
const LEVELS = [FULL, SHORT, ONE_LINE, BRIEF];

/** Names that would take more of a reply than this, one to a line, are packed to leave room for causes. */
const WHOLE_NAMES_SHARE = 0.8;

const fits = (spans: readonly Span[], room: Size) => !isOverdrawn(minus(room, sizeOfSpans(spans)));

const omitPartOf = (failures: readonly Failure[], what: string) =>
  omitFailures(failures, `${what} of ${plural(failures.length, "failure")}`);

/** The formatted parts, from the first, as far as they fit. */
function takeFitting<T>(parts: readonly T[], room: Size, format: (part: T, index: number) => Span[]): Span[][] {
  const formatted: Span[][] = [];
  const count = countFitting(parts, room, (part) => {
    formatted.push(format(part, formatted.length));
    return sizeOfSpans(formatted.at(-1) ?? []);
  });
  return formatted.slice(0, count);
}

/** Every group at `level`, or undefined when that does not fit. What room is left gives the first groups more. */
function formatAll(groups: readonly FailureGroup[], level: Level, room: Room): Span[] | undefined {
  const formatAt = (detail: Level) => (group: FailureGroup, index: number) =>
    formatGroup(group, detail, groups[index - 1]?.[0]);
  const tokens = room.tokens * (room.isStrict ? 1 : level.budgetMultiplier);
  const formatted = takeFitting(groups, minus({ ...room, tokens }, MARKER_SIZE), formatAt(level));
  if (formatted.length < groups.length) return undefined;

  const richer = LEVELS[LEVELS.indexOf(level) - 1];
  let left = minus(minus(room, MARKER_SIZE), sizeOfSpans(formatted.flat()));
  let enriched = 0;
  for (const [index, group] of groups.entries()) {
    if (!richer) break;
    const spans = formatAt(richer)(group, index);
    left = minus(left, minus(sizeOfSpans(spans), sizeOfSpans(formatted[index] ?? [])));
    if (isOverdrawn(left)) break;
    formatted[enriched++] = spans;
  }
  const terse = level.isSpread ? [] : groups.slice(richer?.isSpread ? enriched : 0).flat();
  return [...formatted.flat(), ...(terse.length > 0 ? [omitPartOf(terse, "details")] : [])];
}

/** Groups come largest first. This keeps that order, but gives no place a second turn before each has had one. */
function rankCauses(groups: readonly FailureGroup[]): FailureGroup[] {
  const turns = new Map<string, number>();
  const ranked = groups.map((group) => {
    const place = group[0].frames.slice(-1).map(placeOf).join();
    const turn = turns.get(place) ?? 0;
    turns.set(place, turn + 1);
    return { group, turn };
  });
  return ranked.sort((a, b) => a.turn - b.turn).map(({ group }) => group);
}

/** As many causes as fit, in the order given. Each stands under the name of one test that has it, and a count of the rest. */
function formatLeadingCauses(ranked: readonly FailureGroup[], room: Size): Span[][] {
  return takeFitting(ranked, room, ([first, ...others]) => {
    const name = others.length > 0 ? `${first.name} and ${others.length} more` : first.name;
    const [_ownName, ...cause] = formatGroup([first], BRIEF);
    return [nameSpan(first, name), ...cause];
  });
}

/** Every name, and causes as far as the budget goes. Gives undefined when the names pass `limit`. */
function formatNames(groups: readonly FailureGroup[], room: Room, limit: Size): Span[] | undefined {
  const names = groups.flatMap(collapseCases);
  const isWholeAffordable = fits(listWholeNames(names), scaleSize(limit, WHOLE_NAMES_SHARE));
  const list = (isWholeAffordable ? [listWholeNames] : [packNames, listWholeNames]).find((each) =>
    fits(each(names), limit),
  );
  if (!list) return undefined;
  const left = minus({ ...limit, tokens: room.tokens }, sizeOfSpans(list(names)));
  // Names alone say nothing about what to fix, so the commonest causes get a share even when names overdraw.
  const tokens = Math.max(left.tokens, room.tokens / (room.isStrict ? 3 : 1));
  const ranked = rankCauses(groups);
  const causes = formatLeadingCauses(ranked, { ...left, tokens });
  const told = new Set(ranked.slice(0, causes.length).flatMap((group) => (group.length === 1 ? group : [])));
  const isUntold = ({ failure }: NamedFailure) => !told.has(failure);
  const missing = causes.length < groups.length ? "places and causes" : "details";
  return [...causes.flat(), ...list(names.filter(isUntold)), omitPartOf(groups.flat(), missing)];
}

/** Past the reply limit: the commonest causes, a count for each file, and the names that fit. */
function formatFileCounts(groups: readonly FailureGroup[], room: Room, limit: Size): Span[] {
  const failures = groups.flat();
  const causes = formatLeadingCauses(rankCauses(groups), { ...scaleSize(limit, 0.2), tokens: room.tokens }).flat();
  const scopes = new Map<string, Failure[]>();
  for (const failure of failures) listAt(scopes, scopeOf(failure) || "elsewhere").push(failure);
  const counts = takeFitting([...scopes], scaleSize(limit, 0.7), ([scope, { length }]) => [
    keep(`${scope}: ${length} failed`),
  ]).flat();
  if (counts.length < scopes.size) counts.push(keep(`and ${plural(scopes.size - counts.length, "more file")}`));
  const left = minus(limit, sizeOfSpans([...causes, ...counts]));
  const names = takeFitting(packNames(groups.flatMap(collapseCases)), left, (span) => [span]).flat();
  return [...causes, ...counts, ...names, omitPartOf(failures, "the other names and the details")];
}

function formatRichest(groups: readonly FailureGroup[], levels: readonly Level[], room: Room): Span[] | undefined {
  for (const level of levels) {
    const spans = formatAll(groups, level, room);
    if (spans) return spans;
  }
  return undefined;
}

/** Of a test's cases that differ only in their values, the first three in full and the others by name. */
function formatWithAlikeCases(groups: readonly FailureGroup[], room: Room, showsValues: boolean): Span[] | undefined {
  const { leading, further } = splitAlikeCases(groups);
  if (further.length === 0) return undefined;
  const names = further.flatMap((cases) => formatFurtherCases(cases, showsValues));
  const tokens = room.tokens * (room.isStrict ? 1 / 2 : BRIEF.budgetMultiplier);
  if (showsValues && !fits(names, { ...room, tokens })) return undefined;
  // Names may exceed any budget, so they take no tokens from the causes.
  const left = { ...room, ...minus(room, { ...sizeOfSpans(names), tokens: 0 }) };
  const causes = formatRichest(leading, LEVELS, left);
  return causes && [...causes, ...names];
}

export function renderFailures(failures: readonly Failure[], room: Room, paths: PathContext): Span[] {
  if (failures.length === 0) return [];
  const groups = groupFailures(failures, paths);
  const limit = { ...minus(room, MARKER_SIZE), tokens: Infinity };
  return (
    formatRichest(groups, [FULL, SHORT, ONE_LINE], room) ??
    formatWithAlikeCases(groups, room, true) ??
    formatAll(groups, BRIEF, room) ??
    formatWithAlikeCases(groups, room, false) ??
    formatNames(groups, room, limit) ??
    formatFileCounts(groups, room, limit)
  );
}
