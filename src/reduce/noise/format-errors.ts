/** Writes the errors and warnings of a log: whole while there is room, then grouped by cause, then without details. */

import type { Span } from "../../text/reduction.ts";
import { countFitting, isWithin, minus, type Size, scaleSize } from "../../text/size.ts";
import { listAt } from "../scan.ts";
import { MARKER_SIZE, sizeOfSpans } from "../size.ts";
import { ruleOf } from "./diagnostics.ts";
import { firstTextOf, type LogEntry, MIN_MARKED_NOISE } from "./entries.ts";
import { type EntrySpans, formatEntry, keepLine, markHidden, omitNoiseRuns, tidyLines } from "./format-entry.ts";
import { headingsOf } from "./headings.ts";
import { listBarePlaces, listPlaces, type PlaceListing } from "./places.ts";
import { groupSimilar, withoutNumbers, withoutTimes } from "./similar.ts";

type Group = [LogEntry, ...LogEntry[]];

function groupBy(entries: readonly LogEntry[], keys: readonly unknown[]): Group[] {
  const groups = new Map<unknown, LogEntry[]>();
  for (const [index, entry] of entries.entries()) listAt(groups, keys[index]).push(entry);
  return [...groups.values()] as Group[];
}

const maskedText = (entry: LogEntry, mask: (text: string) => string) =>
  entry.lines.map((line) => mask(line.text)).join("\n");
const sectionOf = (entry: LogEntry) => entry.heading?.lines[0].number;

/** The last word of make or ninja on one object file. The compiler has said why. */
const FAILED_OBJECT = /^FAILED: (?:\[code=\d+\] )?\S+\.o(?:bj)? *$|^g?make\S*: \*\*\* \[.*\.l?o\] Error 1$/;

/** Equal for the reports of one error, as when every unit that includes a header reports that header's error. */
function identityOf(entry: LogEntry): unknown {
  const { diagnostic } = entry;
  if (!diagnostic) return entry;
  const isInHeader = firstTextOf(entry).startsWith("In file included from ");
  return [isInHeader || sectionOf(entry), diagnostic.place, diagnostic.message, diagnostic.origin?.text].join("\n");
}

/** Errors in groups that each need saying only once. */
export function groupRepeatedErrors(errors: readonly LogEntry[]): Group[] {
  const keys = errors.map((entry) => (entry.diagnostic?.isFromCompiler ? identityOf(entry) : entry));
  if (new Set(keys).size === keys.length) return errors.map((entry) => [entry]);
  const isFailedObject = (index: number) => FAILED_OBJECT.test(firstTextOf(errors[index] as LogEntry));
  return groupBy(
    errors,
    keys.map((key, index) => (isFailedObject(index) ? FAILED_OBJECT : key)),
  );
}

/** The errors as they were printed, each once. With `foldsTraces`, library frames are left out. */
export function showErrorsOnce(errors: readonly LogEntry[], foldsTraces: boolean): EntrySpans {
  return new Map(
    groupRepeatedErrors(errors).map(([first, ...others]) => {
      const marker = markHidden(others, [first], first.diagnostic ? "more of the same" : "similar");
      return [
        first,
        [...(foldsTraces ? tidyLines(first.lines) : omitNoiseRuns(first.lines, MIN_MARKED_NOISE)), ...marker],
      ];
    }),
  );
}

/** One way to write errors. */
interface ErrorFormat extends PlaceListing {
  /** Errors with equal keys are said once, with the places of the others. */
  keysOf(errors: readonly LogEntry[]): unknown[];
  maxLines: number;
  /** How many default budgets the errors may fill in this format. */
  budgetMultiplier: number;
}

const byText = (entry: LogEntry) => `${sectionOf(entry)} ${maskedText(entry, withoutTimes)}`;
const byIdentity = (errors: readonly LogEntry[]) => errors.map((each) => (each.diagnostic ? each : byText(each)));
const byMessage = (errors: readonly LogEntry[]) =>
  errors.map((each) => (each.diagnostic ? `${sectionOf(each)} ${each.diagnostic.message}` : byText(each)));

/** Diagnostics by their rule, and other errors by their first lines' likeness. `refine` keeps more of those apart. */
function byKind(errors: readonly LogEntry[], refine: (entry: LogEntry) => string): string[] {
  const others = errors.filter((entry) => !entry.diagnostic);
  const groups = groupSimilar(others.map(firstTextOf));
  const groupOf = new Map(groups.flatMap(({ members }, group) => members.map((index) => [others[index], group])));
  return errors.map((each) => (each.diagnostic ? ruleOf(each.diagnostic) : `${groupOf.get(each)} ${refine(each)}`));
}

const byRuleOrShape = (errors: readonly LogEntry[]) => byKind(errors, (entry) => maskedText(entry, withoutNumbers));
const byRuleOrLikeness = (errors: readonly LogEntry[]) =>
  byKind(errors, ({ lines }) => (lines.length > 1 ? withoutNumbers(lines.at(-1)?.text ?? "") : ""));

/** Richest first. The first that fits is used. */
const ERROR_FORMATS: readonly ErrorFormat[] = [
  { keysOf: byIdentity, maxLines: 40, budgetMultiplier: 0.8 },
  { keysOf: byMessage, maxLines: 20, budgetMultiplier: 0.9 },
  { keysOf: byMessage, maxLines: 8, budgetMultiplier: 1 },
  { keysOf: byMessage, maxLines: 1, budgetMultiplier: 4 },
  { keysOf: byRuleOrShape, maxLines: 1, budgetMultiplier: Infinity },
  { keysOf: byRuleOrShape, maxLines: 1, budgetMultiplier: Infinity, saysFilesOnce: true },
  { keysOf: byRuleOrShape, maxLines: 1, budgetMultiplier: Infinity, saysFilesOnce: true, maxPlaces: 200 },
  { keysOf: byRuleOrLikeness, maxLines: 1, budgetMultiplier: Infinity, saysFilesOnce: true, maxPlaces: 30 },
];

function formatGroup([first, ...others]: Group, maxLines: number, listing: PlaceListing): Span[] {
  return [...formatEntry(first, maxLines), ...listPlaces(first, others, listing)];
}

/** The size of what is shown, with the headings that it needs. It stops counting once past `maxTokens`. */
export function sizeWithHeadings(shown: EntrySpans, maxTokens = Infinity) {
  const headings = new Set([...shown.keys()].flatMap(headingsOf));
  return sizeOfSpans(
    [...[...shown.values()].flat(), ...[...headings].map(({ lines }) => keepLine(lines[0]))],
    maxTokens,
  );
}

/** More tokens than the characters of a reply can hold. */
const TOKENS_PAST_ANY_REPLY = 30_000;

/** Past the reply limit, the share of the room for errors with their messages, and for the places of the others. */
const PAST_LIMIT_SHARES = { messages: 0.5, places: 0.95 };
/** A log's last errors often say how it ended. */
const LAST_ERRORS = 3;

/** For more errors than any format fits in a reply: one line for the first kinds, then the places of the others. */
function formatPastLimit(errors: readonly LogEntry[], room: Size): EntrySpans {
  const kinds = groupBy(errors, byRuleOrLikeness(errors)).map(([first]) => first);
  const ranked = [...new Set([...kinds.slice(0, 1), ...kinds.slice(-LAST_ERRORS), ...kinds])];
  const toSpans = (entries: readonly LogEntry[]): EntrySpans =>
    new Map(entries.map((each) => [each, formatEntry(each, 1)]));
  const measure = (entry: LogEntry) => sizeWithHeadings(toSpans([entry]));
  const count = countFitting(ranked, scaleSize(room, PAST_LIMIT_SHARES.messages), measure);
  const shown = toSpans(ranked.slice(0, Math.max(1, count)));
  const hidden = errors.filter((entry) => !shown.has(entry));
  const left = minus(minus(room, sizeWithHeadings(shown)), MARKER_SIZE);
  const places = listBarePlaces(hidden, scaleSize(left, PAST_LIMIT_SHARES.places));
  const above = errors[errors.indexOf(hidden[0] as LogEntry) - 1] ?? (errors[0] as LogEntry);
  return shown.set(above, [...(shown.get(above) ?? []), ...places, ...markHidden(hidden, [], "more errors")]);
}

/**
 * With `isStrict`, errors give up their details before they exceed the tokens of `room`.
 * They give up their places only for the reply limit.
 */
export function formatErrors(errors: readonly LogEntry[], room: Size, isStrict: boolean): EntrySpans {
  const repeated = groupRepeatedErrors(errors);
  const distinct = repeated.map(([first]) => first);
  const repeatsOf = new Map(repeated.map(([first, ...others]) => [first, others]));
  if (errors.length === 0) return new Map();
  for (const format of ERROR_FORMATS) {
    const { keysOf, maxLines, budgetMultiplier } = format;
    const groups = groupBy(distinct, keysOf(distinct));
    if (groups.length > room.lines) continue;
    const shown: EntrySpans = new Map(
      groups.map((group) => {
        const repeats = group.flatMap((entry) => repeatsOf.get(entry) ?? []);
        repeats.sort((a, b) => a.lines[0].number - b.lines[0].number);
        const noun = group[0].diagnostic ? "more of the same" : "similar";
        return [group[0], [...formatGroup(group, maxLines, format), ...markHidden(repeats, [], noun)]];
      }),
    );
    const multiplier = isStrict && budgetMultiplier !== Infinity ? Math.min(budgetMultiplier, 1) : budgetMultiplier;
    if (isWithin(sizeWithHeadings(shown, TOKENS_PAST_ANY_REPLY), { ...room, tokens: room.tokens * multiplier }))
      return shown;
  }
  return formatPastLimit(errors, { ...room, tokens: Infinity });
}

/** One line for each kind of compiler or linter warning, and up to `maxPlaces` further places. */
export function formatWarnings(warnings: readonly LogEntry[], maxPlaces: number): EntrySpans {
  const rules = warnings.map(({ diagnostic }) => diagnostic && ruleOf(diagnostic));
  return new Map(groupBy(warnings, rules).map((group) => [group[0], formatGroup(group, 1, { maxPlaces })]));
}
