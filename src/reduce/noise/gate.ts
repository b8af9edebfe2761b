/** The generic gate: drops noise from log lines, folds repeats, then cuts what is left to a budget. */
import type { Line } from "../../text/lines.ts";
import { BODY_LIMIT, MARKER_TOKENS, omit, type Span } from "../../text/reduction.ts";
import { cutData, keepAll } from "../data.ts";
import { append, listAt } from "../scan.ts";
import { sizeOf } from "../size.ts";
import { type Entry, readEntries } from "./entries.ts";
import { noiseRuleFor } from "./rules.ts";
import { isLogLine } from "./salience.ts";
import { similarityKeys } from "./similar.ts";
import { countOf, ERROR_LEVELS, markScattered, show, type Wording, wordWarnings } from "./word-entries.ts";

export interface GateOptions {
  /** The command is known to print a log, so its lines may fold even when they would fit. */
  isLog?: boolean;
  /** The caller chose the budget, so errors give up their details before they exceed it. */
  isStrict?: boolean;
}

/** Folding fewer lines saves too little for what it hides. */
const MIN_FOLDED = 6;
const MIN_MARKED_NOISE = 3;
const HEAD_ENTRIES = 5;
const TAIL_ENTRIES = 12;
/** About what a reply can hold. */
const REPLY_TOKENS = 10_000;

const sizeOfWording = (wording: Wording, maxTokens?: number) => sizeOf([...wording.values()].flat(), maxTokens);

function wordErrors(errors: readonly Entry[], maxTokens: number, isStrict: boolean): Wording {
  let wording: Wording = new Map();
  for (const { stretch, word } of ERROR_LEVELS) {
    wording = word(errors);
    const { tokens, characters } = sizeOfWording(wording, 2 * REPLY_TOKENS);
    const allowed = maxTokens * (isStrict && stretch !== Infinity ? Math.min(stretch, 1) : stretch);
    if (tokens <= allowed && characters <= BODY_LIMIT.characters * 0.9) break;
  }
  return wording;
}

/** Each group of similar lines shows its first and its last, which often holds the outcome. */
function foldSimilar(entries: readonly Entry[], isFoldable: (entry: Entry) => boolean, isLastKept: boolean): Wording {
  const foldable = entries.filter(isFoldable);
  const keys = similarityKeys(foldable.map((entry) => entry.lines[0].text));
  const groups = new Map<string, Entry[]>();
  for (const [index, entry] of foldable.entries()) listAt(groups, keys[index]).push(entry);
  const folded = new Map<Entry, Span[]>();
  for (const group of groups.values()) {
    const [first, last] = [group[0] as Entry, group.at(-1) as Entry];
    if (countOf(group) < MIN_FOLDED) continue;
    for (const entry of group) folded.set(entry, []);
    const showsLast = isLastKept && group.length > 2 && last.lines[0].text !== first.lines[0].text;
    const hidden = group.slice(group.length > 1 ? 1 : 0, showsLast ? -1 : undefined);
    folded.set(first, [show(first.lines[0]), markScattered(hidden, `${countOf(group) - (showsLast ? 2 : 1)} similar`)]);
    if (showsLast) folded.delete(last);
  }
  const wording: Wording = new Map();
  for (const entry of entries) {
    const spans = folded.get(entry) ?? [show(entry.lines[0])];
    if (spans.length > 0) wording.set(entry, spans);
  }
  return wording;
}

/** Which entries to show when not all fit: the ends, what surrounds errors, warnings, then the least usual lines. */
function chooseEntries(entries: readonly Entry[], optional: Wording, maxTokens: number): Set<Entry> {
  const shown = entries.filter((entry) => entry.role === "error" || optional.has(entry));
  const opening = (entry: Entry) =>
    entry.lines[0].text
      .replace(/[\d\W]+/g, " ")
      .trim()
      .slice(0, 14);
  const usage = new Map<string, number>();
  for (const entry of shown) usage.set(opening(entry), (usage.get(opening(entry)) ?? 0) + 1);
  const rankOf = (entry: Entry, index: number): number => {
    const fromEnd = shown.length - 1 - index;
    if (fromEnd < 3 || index < 2) return 0;
    if ([-3, -2, -1, 1].some((step) => shown[index + step]?.role === "error")) return 1;
    if (fromEnd < TAIL_ENTRIES || index < HEAD_ENTRIES) return 2;
    if (entry.role === "warning") return 3;
    const rarity = (optional.get(entry)?.length ?? 0) > 1 || (usage.get(opening(entry)) ?? 0) <= 2 ? 4 : 5;
    return rarity + Math.min(fromEnd, 2 * index) / (2 * shown.length);
  };
  const ranked = shown.map((entry, index) => ({ entry, index, rank: rankOf(entry, index) }));
  const chosen = new Set<Entry>();
  let left = maxTokens - MARKER_TOKENS;
  for (const { entry, index, rank } of ranked.sort((a, b) => a.rank - b.rank)) {
    const spans = optional.get(entry);
    if (!spans) continue;
    const isBeside = [shown[index - 1], shown[index + 1]].some((each) => each && chosen.has(each));
    const cost = sizeOf(spans).tokens + (isBeside ? 0 : MARKER_TOKENS);
    if (cost > left && rank > 3) break;
    if (cost > left && index !== shown.length - 1) continue;
    chosen.add(entry);
    left -= cost;
  }
  return chosen;
}

/** Lays the wording out in order. Cut entries get a marker, and so does a run of noise. */
function layOut(entries: readonly Entry[], wording: Wording, isCut: (entry: Entry) => boolean): Span[] {
  const spans: Span[] = [];
  let gap: Entry[] = [];
  const closeGap = () => {
    const noise = gap.filter((entry) => entry.noise);
    const lines = () => gap.flatMap((entry) => entry.lines);
    const label = [...new Set(noise.map((entry) => entry.noise))].slice(0, 2).join(" and ");
    if (gap.some(isCut)) spans.push(omit(lines()));
    else if (noise.length >= MIN_MARKED_NOISE) spans.push(markScattered(noise, label));
    else if (gap[0] && spans.length > 0 && gap.every((entry) => entry.role === "blank"))
      spans.push(show(gap[0].lines[0]));
    gap = [];
  };
  for (const entry of entries) {
    const own = isCut(entry) ? undefined : wording.get(entry);
    if (own) closeGap();
    if (own) append(spans, own);
    else gap.push(entry);
  }
  gap = gap.filter((entry) => entry.role !== "blank");
  closeGap();
  return spans;
}

/** `lines` are as a terminal would show them. Errors may exceed `maxTokens`. */
export function gateLines(lines: readonly Line[], maxTokens: number, options: GateOptions = {}): Span[] {
  const entries = readEntries(lines);
  const last = entries.findLast((entry) => entry.role !== "blank");
  // A bar that never finished shows how far the command came.
  if (last?.noise === "progress" && !last.lines[0].text.includes("100%"))
    Object.assign(last, { role: "plain", noise: undefined });

  const errors = entries.filter((entry) => entry.role === "error");
  const warnings = entries.filter((entry) => entry.role === "warning" && entry.diagnostic);
  const plain = entries.filter((entry) => (entry.role === "plain" || entry.role === "warning") && !entry.diagnostic);
  const required = wordErrors(errors, maxTokens, options.isStrict ?? false);
  const room = Math.max(maxTokens - sizeOfWording(required).tokens, maxTokens / 8);

  // With no error to fix, the warnings are the work, and each place counts.
  const byKind = (errors.length > 0 ? [4] : [Infinity, 30, 4]).map((places) => wordWarnings(warnings, places));
  const kinds = byKind.find((each) => sizeOfWording(each, room).tokens <= room / 2) ?? (byKind.at(-1) as Wording);

  const plainTokens = sizeOf(
    plain.slice(0, maxTokens).map((entry) => show(entry.lines[0])),
    maxTokens,
  ).tokens;
  const isTight = plainTokens > room - sizeOfWording(kinds).tokens;
  const isRoutine = (entry: Entry) => plainTokens > maxTokens / 4 && (options.isLog || isLogLine(entry.lines[0].text));
  const folded = foldSimilar(plain, (entry) => isTight || isRoutine(entry), !options.isLog);
  const optional: Wording = new Map([...kinds, ...folded]);
  const chosen = sizeOfWording(optional, room).tokens <= room ? undefined : chooseEntries(entries, optional, room);
  const isCut = (entry: Entry) => chosen !== undefined && optional.has(entry) && !chosen.has(entry);
  const spans = layOut(entries, new Map([...required, ...optional]), isCut);

  const isUnchanged =
    spans.every((span) => span.kind === "kept" && span.startLine) && !entries.some((each) => each.noise);
  return isUnchanged && sizeOf(keepAll(lines), maxTokens).tokens <= maxTokens ? keepAll(lines) : spans;
}

/** For output in which data and a log follow each other: only long runs of known noise go while the rest fits. */
export function gateBesideData(lines: readonly Line[], maxTokens: number): Span[] {
  const spans: Span[] = [];
  for (let at = 0, end = 0; at < lines.length; at = end) {
    for (end = at; end < lines.length && noiseRuleFor(lines[end]?.text ?? ""); ) end++;
    const run = lines.slice(at, Math.max(end, at + 1));
    append(spans, run.length >= MIN_FOLDED ? [omit(run, noiseRuleFor(run[0]?.text ?? "")?.name)] : keepAll(run));
    end = at + run.length;
  }
  return cutData(spans, maxTokens).length === spans.length
    ? spans
    : gateLines(lines, Math.min(maxTokens, REPLY_TOKENS));
}
