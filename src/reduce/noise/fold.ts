/** Chooses which plain lines of a log to show when not all fit, and folds the rest into counts. */
import { isOverdrawn, minus, type Size, scaleSize } from "../../text/size.ts";
import { BARE_MARKER_SIZE, sizeOfSpans } from "../size.ts";
import { countEntries, firstTextOf, type LogEntry } from "./entries.ts";
import { type EntrySpans, keepLine, markHidden } from "./format-entry.ts";
import { headingsOf } from "./headings.ts";
import { groupSimilar, type SimilarGroup, tally, withoutTimes } from "./similar.ts";

/** Similar lines, enough of them to be worth a marker. */
export interface Fold {
  members: LogEntry[];
  /** What the fold shows: its first line, its last, which often holds the outcome, and the rows that stand out. */
  examples: LogEntry[];
  isRoutine: boolean;
  isRare: boolean;
  /** Few enough, and unusual enough, to be shown in full while there is room. */
  isExceptional: boolean;
}

/** Folding fewer lines saves too little for what it hides. */
const MIN_FOLDED = 6;
const MAX_EXCEPTIONAL = 25;

export interface Folding {
  folds: Fold[];
  /** Lines that depart from many others like them, as one 503 does among requests that succeeded. */
  oddities: Set<LogEntry>;
}

function toFold(group: SimilarGroup, plain: readonly LogEntry[]): Fold[] {
  const pick = (indexes: readonly number[]) => indexes.map((index) => plain[index] as LogEntry);
  const members = pick(group.members);
  const count = countEntries(members);
  if (count < MIN_FOLDED && count === members.length) return [];
  const { isRoutine, isRare } = group;
  const [first, last] = [members[0], members.at(-1)] as [LogEntry, LogEntry];
  const isLastAlike = withoutTimes(firstTextOf(first)) === withoutTimes(firstTextOf(last));
  const examples = [first, ...pick(group.standouts), ...(isLastAlike ? [] : [last])];
  return [{ members, examples, isRoutine, isRare, isExceptional: isRare && count <= MAX_EXCEPTIONAL }];
}

export function findFolds(plain: readonly LogEntry[]): Folding {
  const groups = groupSimilar(plain.map(firstTextOf));
  const odd = groups.flatMap(({ isRare, members }) =>
    isRare ? members.slice(0, members.length < MIN_FOLDED ? undefined : 1) : [],
  );
  return {
    folds: groups.flatMap((group) => toFold(group, plain)),
    oddities: new Set(odd.map((index) => plain[index] as LogEntry)),
  };
}

/**
 * The lines that open the sections of a log that repeats its steps for one thing after another: the first kind of
 * line to recur, if each of them is different and other lines follow it.
 */
export function findOpeners(folds: readonly Fold[]): Set<LogEntry> {
  const numberAt = (members: readonly LogEntry[], index: number) => members[index]?.lines[0].number ?? 0;
  const opensSections = ({ members, isRare }: Fold) => {
    const isSpaced = members.every((_, at) => at === 0 || numberAt(members, at) > numberAt(members, at - 1) + 1);
    return (
      !isRare && isSpaced && new Set(members.map((entry) => withoutTimes(firstTextOf(entry)))).size === members.length
    );
  };
  const inOrder = folds.toSorted((a, b) => numberAt(a.members, 0) - numberAt(b.members, 0));
  return new Set(inOrder.slice(0, 3).find(opensSections)?.members);
}

/** Why an entry is shown, most pressing first. */
const RANK = { end: 0, besideError: 1, odd: 2, example: 3, nearEnd: 4, warning: 5, unusual: 6, other: 7 };
const END = { head: 2, tail: 3 };
const NEAR_END = { head: 5, tail: 12 };
/** A line is unusual when no more lines than this open as it does. */
const MAX_UNUSUAL = 2;

const lettersOf = (entry: LogEntry) =>
  firstTextOf(entry)
    .slice(0, 100)
    .replace(/[\d\W]+/g, " ")
    .trim();

/** The lines whose first word few others have, where most lines share theirs: `BAD` among many that say `good`. */
function withRareFirstWord(entries: readonly LogEntry[]): LogEntry[] {
  const words = entries.map((entry) => lettersOf(entry).split(" ", 1)[0]);
  const counts = tally(words);
  const rare = entries.filter((_, index) => (counts.get(words[index]) ?? 0) <= entries.length / 50);
  return rare.length <= entries.length / 10 ? rare : [];
}

/** `candidates` in the order in which they get room. Errors are among them only to rank their neighbours. */
function rank(candidates: readonly LogEntry[], { folds, oddities }: Folding): { entry: LogEntry; rank: number }[] {
  const odd = new Set([...oddities, ...withRareFirstWord(candidates)]);
  const examples = new Set(folds.flatMap((fold) => fold.examples));
  const openings = candidates.map((entry) => lettersOf(entry).slice(0, 14));
  const usage = tally(openings);
  const isNearEnd = ({ head, tail }: typeof END, index: number) => index < head || index >= candidates.length - tail;
  const reasons: [number, (entry: LogEntry, index: number) => boolean][] = [
    [RANK.end, (_, index) => isNearEnd(END, index)],
    [RANK.besideError, (_, index) => [-3, -2, -1, 1].some((step) => candidates[index + step]?.role === "error")],
    [RANK.odd, (entry) => odd.has(entry)],
    [RANK.example, (entry) => examples.has(entry)],
    [RANK.nearEnd, (_, index) => isNearEnd(NEAR_END, index)],
    [RANK.warning, (entry) => entry.role === "warning"],
    [RANK.unusual, (_, index) => (usage.get(openings[index] ?? "") ?? 0) <= MAX_UNUSUAL],
  ];
  const ranked = candidates.map((entry, index) => ({
    entry,
    rank: reasons.find(([, applies]) => applies(entry, index))?.[0] ?? RANK.other,
    // Within a rank, lines nearer to an end come first, and twice as many from the last lines as from the first.
    distance: Math.min(candidates.length - 1 - index, 2 * index),
  }));
  return ranked.sort((a, b) => a.rank - b.rank || a.distance - b.distance);
}

/** The entries of `optional` that fit in `room`, with their headings and markers. The last is always among them. */
export function chooseEntries(
  candidates: readonly LogEntry[],
  optional: EntrySpans,
  folding: Folding,
  room: Size,
): Set<LogEntry> {
  const positions = new Map(candidates.map((entry, index) => [entry, index]));
  const foldStarts = new Set(folding.folds.map(({ members }) => members[0]));
  const chosen = new Set<LogEntry>();
  let left = minus(room, BARE_MARKER_SIZE);
  for (const { entry, rank: own } of rank(candidates, folding)) {
    const spans = optional.get(entry);
    if (!spans || chosen.has(entry)) continue;
    const index = positions.get(entry) ?? 0;
    const headings = headingsOf(entry).filter((heading) => !chosen.has(heading));
    const isBeside = [index - 1, index + 1].some((at) => chosen.has(candidates[at] as LogEntry));
    const markers = Number(!isBeside) + Number(foldStarts.has(entry));
    const cost = sizeOfSpans([...spans, ...headings.map(({ lines }) => keepLine(lines[0]))]);
    const after = minus(minus(left, cost), scaleSize(BARE_MARKER_SIZE, markers));
    if (isOverdrawn(after) && index !== candidates.length - 1) {
      if (own > RANK.warning) break;
      continue;
    }
    for (const each of [entry, ...headings]) chosen.add(each);
    left = after;
  }
  return chosen;
}

/** Adds a marker to `shown` for each fold that has a line there. Gives the entries that those markers stand for. */
export function markFolds(shown: EntrySpans, folds: readonly Fold[]): Set<LogEntry> {
  const folded = new Set<LogEntry>();
  for (const { members } of folds) {
    const visible = members.filter((entry) => shown.has(entry));
    if (visible.length === 0) continue;
    const hidden = members.filter((entry) => !shown.has(entry));
    const firstHidden = hidden[0]?.lines[0].number ?? Infinity;
    const above = visible.findLast((entry) => entry.lines[0].number < firstHidden) ?? (visible[0] as LogEntry);
    shown.set(above, [...(shown.get(above) ?? []), ...markHidden(hidden, visible, "similar")]);
    for (const entry of hidden) folded.add(entry);
  }
  return folded;
}
