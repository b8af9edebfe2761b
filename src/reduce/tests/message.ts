/** Shortens an error's message: unchanged diff lines go first, and the lines that hold the values go last. */
import { isErrorLine } from "../noise/salience.ts";
import { withoutNumbers } from "../noise/similar.ts";
import { dedent, indentOf, isBlank } from "../scan.ts";
import { revealDifferences } from "./invisible.ts";

const CHANGED = /^\s*[-+](?![-+]{2})/;
const DIFF_LEGEND =
  /^\s*(?:[-+] (?:expected|received|actual|snapshot)\b[-+\s\d]*(?:expected|actual)?|Full diff:|@@ .* @@)$/i;
const VALUE = /^\s*(?:expected|received|actual|left|right|got|want|but|error)\b|!=|Error\b|Exception\b/i;
const LABEL = /^\s*(?:E +)?(?:[-+]|[A-Za-z ]+:)?\s*/;
const MIN_SHARED_CHARACTERS = 30;
/** In a long list of objects, such a field tells which one differs. */
const IDENTITY = /^\s+["']?(?:id|key|name)["']?: /i;

/** A gap shorter than this costs as much to mark as to show. */
const MIN_GAP_LINES = 3;

/** So many lines that differ only in their numbers are a log rather than an explanation. */
const MIN_ROUTINE_LINES = 6;
/** Go prints what a test logs and what it asserts alike. */
const LOGGED = /^\s*\S+\.go:\d+: /;
const COMPARISON = /\b(?:got|want(?:ed)?|expected)\b/i;

export function clipMiddle(text: string, maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const head = text.slice(0, Math.ceil(maxCharacters * 0.65)).replace(/[\ud800-\udbff]$/, "");
  return `${head} … ${text.slice(-Math.floor(maxCharacters * 0.35)).replace(/^[\udc00-\udfff]/, "")}`;
}

/** Where `text` first differs from `other` past their labels, unless they are unlike from the start. */
function firstDifference(text: string, other: string): number | undefined {
  const [from = 0, otherFrom = 0] = [text, other].map((each) => LABEL.exec(each.slice(0, 60))?.[0].length);
  let same = 0;
  while (from + same < text.length && text[from + same] === other[otherFrom + same]) same++;
  return same >= MIN_SHARED_CHARACTERS ? from + same : undefined;
}

/** Clips one of several lines. Of two long values that lie side by side, the part where they differ stays. */
export function clipBeside(text: string, neighbours: readonly (string | undefined)[], maxCharacters: number): string {
  if (text.length <= maxCharacters) return text;
  const differences = neighbours.map((other) => (other && other !== text ? firstDifference(text, other) : undefined));
  const at = Math.max(...differences.map((each) => each ?? 0));
  if (at < maxCharacters / 2) return clipMiddle(text, maxCharacters);
  const head = text.slice(0, Math.floor(maxCharacters * 0.15)).replace(/[\ud800-\udbff]$/, "");
  const rest = text.slice(at - Math.floor(maxCharacters * 0.15)).replace(/^[\udc00-\udfff]/, "");
  return `${head} … ${clipMiddle(rest, Math.floor(maxCharacters * 0.65))}`;
}

/** For each changed line, the index of the line that opens the structure around it. */
function findOpeners(texts: readonly string[], isChange: readonly boolean[]): Set<number> {
  const open: number[] = [];
  const openers = new Set<number>();
  for (const [index, text] of texts.entries()) {
    const depth = indentOf(text.replace(/^(\s*)[-+]/, "$1 "));
    while (open.length > 0 && indentOf(texts[open.at(-1) ?? 0] ?? "") >= depth) open.pop();
    if (isChange[index]) openers.add(open.at(-1) ?? index);
    else if (/[{[(>]$/.test(text)) open.push(index);
  }
  return openers;
}

/** Replaces each long enough run of lines that are not kept with `…`. */
function markGaps(texts: readonly string[], isKept: readonly boolean[]): string[] {
  const runs: { isKept?: boolean; texts: string[] }[] = [];
  for (const [index, text] of texts.entries()) {
    if (runs.at(-1)?.isKept !== isKept[index]) runs.push({ isKept: isKept[index], texts: [] });
    runs.at(-1)?.texts.push(text);
  }
  return runs.flatMap((run) => (run.isKept || run.texts.length < MIN_GAP_LINES ? run.texts : ["  …"]));
}

/** Each change keeps its neighbours, the line that opens the structure around it, and a field that names that. */
function foldDiffContext(texts: readonly string[]): string[] {
  const legend = texts.findIndex((text) => DIFF_LEGEND.test(text) || /^\s*\+{3} Actual$/.test(text));
  if (legend === -1) return [...texts];
  const isChange = texts.map((text, index) => index >= legend && CHANGED.test(text) && !DIFF_LEGEND.test(text));
  const isNearChange = (index: number, reach: number) =>
    isChange.slice(Math.max(0, index - reach), index + reach + 1).includes(true);
  const openers = findOpeners(texts, isChange);
  // A line further out than the legend is past the diff, such as the next assertion of the same test.
  const margin = Math.max(1, indentOf(texts[legend] ?? ""));
  const isContext = (text: string, index: number) => index > legend && indentOf(text) >= margin && !CHANGED.test(text);
  const isKept = texts.map(
    (text, index) => !isContext(text, index) || openers.has(index) || isNearChange(index, IDENTITY.test(text) ? 4 : 1),
  );
  return markGaps(texts, isKept);
}

/** The message without what never helps: blank lines, shared indentation, far diff context. */
export function tidyMessage(message: readonly string[]): string[] {
  const texts = dedent(revealDifferences(message.filter((text) => !isBlank(text))));
  return foldDiffContext(texts).map((text, index) => (index === 0 ? text.trimStart() : text));
}

/** Which lines are steps that a Go test logged. Among those, the line that stands out is the assertion. */
function findRoutineLines(message: readonly string[]): boolean[] {
  if (!message.some((text) => LOGGED.test(text))) return [];
  const shapes = message.map(withoutNumbers);
  const usage = new Map<string, number>();
  for (const shape of shapes) usage.set(shape, (usage.get(shape) ?? 0) + 1);
  return shapes.map(
    (shape, index) => (usage.get(shape) ?? 0) >= MIN_ROUTINE_LINES && !COMPARISON.test(message[index] ?? ""),
  );
}

type LineRole = "legend" | "removed" | "added" | "value" | "routine" | "prose";

function roleOf(text: string, isRoutine = false): LineRole {
  if (DIFF_LEGEND.test(text)) return "legend";
  if (CHANGED.test(text)) return text.trimStart().startsWith("-") ? "removed" : "added";
  if (VALUE.test(text)) return "value";
  if (isRoutine) return "routine";
  return isErrorLine(text) ? "value" : "prose";
}

/** A rank for each line: the lower, the sooner it is kept. A line of infinite rank is never kept. */
function rankLines(message: readonly string[], maxLines: number): number[] {
  const isRoutine = findRoutineLines(message);
  const seen = { removed: 0, added: 0, value: 0 };
  const rankers: Record<LineRole, (index: number) => number> = {
    legend: () => maxLines / 4,
    // Removed and added lines take turns, so that a long removal cannot hide what replaced it.
    removed: () => seen.removed++,
    added: () => seen.added++,
    value: () => seen.value++ / 2,
    // Only the last two steps before something else may stay.
    routine: (index) => (isRoutine[index + 1] && isRoutine[index + 2] ? Infinity : maxLines),
    // A long message tends to open with its subject and close with its verdict.
    prose: (index) => maxLines / 3 + Math.min(index, 2 * (message.length - index)),
  };
  return message.map((text, index) => (index === 0 ? -1 : rankers[roleOf(text, isRoutine[index])](index)));
}

/** At most `maxLines` lines of a tidy message, in their order. The first line always stays. */
export function selectMessage(message: readonly string[], maxLines: number): string[] {
  if (message.length <= maxLines) return [...message];
  const ranked = rankLines(message, maxLines).map((rank, index) => ({ rank, index }));
  const best = ranked.filter(({ rank }) => rank < Infinity).sort((a, b) => a.rank - b.rank);
  const kept = new Set(best.slice(0, maxLines).map(({ index }) => index));
  return message.filter((_, index) => kept.has(index));
}
