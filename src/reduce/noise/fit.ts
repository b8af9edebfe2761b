/**
 * Fits a log to a budget by giving up the least useful lines first, and stops at the first step that fits:
 * named noise and what a compiler said twice; routine lines; the other similar lines; then whole runs of lines.
 */

import { MARKER_TOKENS, type Span } from "../../text/reduction.ts";
import { roomWhenCut } from "../../text/reply-limit.ts";
import { asciiSize, isWithin, minus, type Size, scaleSize } from "../../text/size.ts";
import { isBlank } from "../scan.ts";
import { fitWhole, roomTakenBy, sizeOfSpans } from "../size.ts";
import { firstTextOf, type LogEntry } from "./entries.ts";
import { chooseEntries, type Fold, findFolds, findOpeners, markFolds } from "./fold.ts";
import { type EntrySpans, keepLine } from "./format-entry.ts";
import {
  formatErrors,
  formatWarnings,
  groupRepeatedErrors,
  showErrorsOnce,
  sizeWithHeadings,
} from "./format-errors.ts";
import { headingsOf, linkHeadings } from "./headings.ts";
import { layOut, markUnmatched } from "./layout.ts";
import { countDiagnostics, findUnreadPlaces, listBarePlaces } from "./places.ts";

export interface LogLimits {
  maxTokens: number;
  /** What the log may fill of a reply. Its tokens do not count. */
  room: Size;
  /** Lines that may each be a result are kept whole up to this many tokens. */
  resultTokens: number;
  /** Errors give up their details before they exceed `maxTokens`. */
  isStrict: boolean;
  /** Traces lose their library frames even where they would fit, as those of failed tests do. */
  foldsTraces?: boolean;
  /** Lines that name a place may be errors, in a layout that no reader knows. */
  mayHaveFailed?: boolean;
}

/** Beside errors, each kind of warning lists this many further places. */
const FEW_PLACES = 4;
/** However much room the errors take, the other lines get this share of the budget. */
const MIN_PLAIN_SHARE = 1 / 8;

/** A fold's marker has a count as well as a range. */
const FOLD_MARKER_SIZE = asciiSize(45, 1, 2 * MARKER_TOKENS);

/** The shares of a reply that a row of counts, the errors, all lines, and bare places may fill. Markers take the rest. */
const REPLY_SHARES = { countRow: 0.08, errors: 0.9, all: 0.95, unreadPlaces: 0.5 };

/** The estimate of tokens can be a tenth over the real count, and output that really fits must stay whole. */
const ESTIMATE_ALLOWANCE = 1.1;

const isError = (entry: LogEntry) => entry.role === "error";
/** A rule between two findings, or a corner of the box around one. In a log that must be cut it goes as a blank line does. */
const DECORATION = /^[-─━_ ]{10,}$|^[│╷╵]$/;
const isPlain = (entry: LogEntry) =>
  (entry.role === "plain" || entry.role === "warning") && !entry.diagnostic && !DECORATION.test(firstTextOf(entry));
const isCompilerWarning = (entry: LogEntry) => entry.role === "warning" && entry.diagnostic?.isFromCompiler;
const asPrinted = (entries: readonly LogEntry[]): EntrySpans =>
  new Map(entries.map((entry) => [entry, entry.lines.map(keepLine)]));

function addHeadings(shown: EntrySpans, entries: Iterable<LogEntry>): void {
  for (const heading of [...entries].flatMap(headingsOf)) {
    if (!shown.has(heading)) shown.set(heading, heading.lines.map(keepLine));
  }
}

/** Every line that is neither noise nor a compiler's, as it was printed. Undefined when that does not fit. */
function showWhole(entries: readonly LogEntry[], room: Size, foldsTraces: boolean): Span[] | undefined {
  const plain = entries.filter((entry) => !entry.noise && entry.role !== "blank" && !entry.diagnostic?.isFromCompiler);
  // Most logs that are too long can be told by these lines alone, before any work on their diagnostics.
  const ordinary = plain
    .filter((entry) => entry.role !== "error" || entry.diagnostic)
    .slice(0, roomWhenCut(room).lines + 1);
  const ordinarySpans = ordinary.flatMap((entry) => entry.lines.map(keepLine));
  if (!fitWhole(ordinarySpans, room)) return undefined;
  linkHeadings(entries);
  const errors = showErrorsOnce(entries.filter(isError), foldsTraces);
  const warnings = formatWarnings(entries.filter(isCompilerWarning), errors.size > 0 ? FEW_PLACES : Infinity);
  const shown = new Map([...asPrinted(plain.filter((entry) => entry.role !== "error")), ...errors, ...warnings]);
  addHeadings(shown, [...errors.keys(), ...warnings.keys()]);
  const spans = layOut(entries, shown, () => false);
  // Where nothing but blank lines would go, they stay, and the output needs no stored copy.
  const lines = entries.flatMap((entry) => entry.lines);
  const keptLines = spans.filter((span) => span.kind === "kept" && span.startLine && !isBlank(span.text));
  const isUncut = keptLines.length === lines.filter((line) => !isBlank(line.text)).length;
  return (isUncut && fitWhole(lines.map(keepLine), room)) || fitWhole(spans, room);
}

/** With no error to fix, the warnings are the work, and they list as many places as fit in half of the room. */
function fitWarnings(warnings: readonly LogEntry[], hasErrors: boolean, room: Size): EntrySpans {
  for (const maxPlaces of hasErrors ? [] : [Infinity, 30]) {
    const shown = formatWarnings(warnings, maxPlaces);
    if (isWithin(sizeWithHeadings(shown, room.tokens), scaleSize(room, 0.5))) return shown;
  }
  return formatWarnings(warnings, FEW_PLACES);
}

/** The plain entries that are left once `folds` have hidden all but their examples, and the log's last line. */
function leftByFolds(plain: readonly LogEntry[], folds: readonly Fold[]): LogEntry[] {
  const hidden = new Set(folds.flatMap((fold) => (fold.isExceptional ? [] : fold.members)));
  for (const example of folds.flatMap((fold) => fold.examples)) hidden.delete(example);
  return plain.filter((entry) => !hidden.has(entry) || entry === plain.at(-1));
}

function fitsIn(entries: readonly LogEntry[], room: Size): boolean {
  return entries.length <= room.lines && isWithin(sizeWithHeadings(asPrinted(entries), room.tokens), room);
}

/** The mildest folding with which `plain` fits. `isOver` says that even the hardest does not. */
function foldToFit(plain: readonly LogEntry[], folds: readonly Fold[], room: Size, resultTokens: number) {
  const steps = [
    // The repeats that were set aside from a huge output cannot be shown, so their folds are always made.
    { folds: folds.filter((fold) => fold.members.some(({ lines }) => lines[0].repeats)), tokens: room.tokens },
    { folds: folds.filter((fold) => fold.isRoutine), tokens: resultTokens },
    { folds, tokens: room.tokens },
  ];
  for (const step of steps) {
    const left = leftByFolds(plain, step.folds);
    const markers = scaleSize(FOLD_MARKER_SIZE, step.folds.length);
    if (fitsIn(left, minus({ ...room, tokens: step.tokens }, markers))) return { left, isOver: false };
  }
  return { left: leftByFolds(plain, folds), isOver: true };
}

/** For a log over its budget. Errors get their room first, then warnings, then the plain lines. */
function shrink(entries: readonly LogEntry[], limits: LogLimits): Span[] {
  const { maxTokens, resultTokens, isStrict } = limits;
  const shareOfReply = (share: number) => ({ ...scaleSize(roomWhenCut(limits.room), share), tokens: maxTokens });
  const errors = entries.filter(isError);
  const warnings = entries.filter((entry) => entry.role === "warning" && entry.diagnostic);
  const plain = entries.filter(isPlain);
  const folding = findFolds(plain);
  const { folds } = folding;
  linkHeadings(entries, findOpeners(folds));

  const distinct = groupRepeatedErrors(errors).flatMap(([first]) => (first.diagnostic ? [first] : []));
  const counts = countDiagnostics(distinct, warnings, shareOfReply(REPLY_SHARES.countRow));
  const shown = formatErrors(errors, minus(shareOfReply(REPLY_SHARES.errors), roomTakenBy(counts)), isStrict);
  const used = sizeWithHeadings(shown);
  const unused = minus(minus(shareOfReply(REPLY_SHARES.all), used), sizeOfSpans(counts));
  const room = { ...unused, tokens: Math.max(unused.tokens, maxTokens * MIN_PLAIN_SHARE) };
  const kinds = fitWarnings(warnings, errors.length > 0, room);
  const plainRoom = minus(room, sizeWithHeadings(kinds));
  const furtherForResults = Math.max(0, resultTokens - Math.max(maxTokens, used.tokens));
  const { left, isOver } = foldToFit(plain, folds, plainRoom, plainRoom.tokens + furtherForResults);

  const optional = new Map([...kinds, ...asPrinted(left)]);
  const candidates = entries.filter((entry) => shown.has(entry) || optional.has(entry));
  const chosen = isOver ? chooseEntries(candidates, optional, folding, room) : optional;
  for (const [entry, spans] of optional) if (chosen.has(entry)) shown.set(entry, spans);
  addHeadings(shown, shown.keys());
  const folded = markFolds(shown, folds);
  const isCut = (entry: LogEntry) => kinds.has(entry) || (isPlain(entry) && !folded.has(entry));
  return [...counts, ...layOut(entries, shown, isCut), ...markUnmatched(entries)];
}

/**
 * Where no reader can tell which lines go with a place, any fold could part an error from it. So the log stays whole
 * if a reply can hold it, and else closes with the places that were cut.
 */
function keepUnreadPlaces(entries: readonly LogEntry[], unread: readonly LogEntry[], limits: LogLimits): Span[] {
  const room = { ...limits.room, tokens: Infinity };
  const whole = limits.isStrict ? undefined : showWhole(entries, room, true);
  if (whole) return whole;
  const placesRoom = scaleSize(roomWhenCut(room), REPLY_SHARES.unreadPlaces);
  const left = minus(limits.room, roomTakenBy(listBarePlaces(unread, placesRoom)));
  const spans = shrink(entries, { ...limits, room: left });
  const shown = new Set(spans.map((span) => span.kind === "kept" && span.startLine));
  const hidden = unread.filter(({ lines }) => !shown.has(lines[0].number));
  return [...spans, ...listBarePlaces(hidden, placesRoom)];
}

/** Errors may exceed `limits.maxTokens`. */
export function fitEntries(entries: readonly LogEntry[], limits: LogLimits): Span[] {
  const allowance = limits.isStrict ? 1 : ESTIMATE_ALLOWANCE;
  const room = { ...limits.room, tokens: limits.maxTokens * allowance };
  const whole = showWhole(entries, room, limits.foldsTraces ?? false);
  if (whole) return whole;
  const unread = limits.mayHaveFailed ? findUnreadPlaces(entries.filter(isPlain), entries) : [];
  return unread.length > 0 ? keepUnreadPlaces(entries, unread, limits) : shrink(entries, limits);
}
