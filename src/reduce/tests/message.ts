/** Shortens an error's message: unchanged diff lines go first, and the lines that hold the values go last. */
import { isErrorLine } from "../noise/salience.ts";
import { withoutNumbers } from "../noise/similar.ts";
import { dedent, indentOf, isBlank } from "../scan.ts";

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

export function clip(text: string, maxCharacters: number): string {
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
  if (at < maxCharacters / 2) return clip(text, maxCharacters);
  const head = text.slice(0, Math.floor(maxCharacters * 0.15)).replace(/[\ud800-\udbff]$/, "");
  const rest = text.slice(at - Math.floor(maxCharacters * 0.15)).replace(/^[\udc00-\udfff]/, "");
  return `${head} … ${clip(rest, Math.floor(maxCharacters * 0.65))}`;
}

/** Each change keeps its neighbours and the line that opens the structure around it. */
function foldDiffContext(texts: readonly string[]): string[] {
  const legend = texts.findIndex((text) => DIFF_LEGEND.test(text) || /^\s*\+{3} Actual$/.test(text));
  if (legend === -1) return [...texts];
  const isChange = texts.map((text, index) => index >= legend && CHANGED.test(text) && !DIFF_LEGEND.test(text));
  // A line further out than the legend is past the diff, such as the next assertion of the same test.
  const margin = Math.max(1, indentOf(texts[legend] ?? ""));
  const isKept = texts.map(
    (text, index) =>
      index <= legend || indentOf(text) < margin || CHANGED.test(text) || isChange[index - 1] || isChange[index + 1],
  );
  const openers: number[] = [];
  for (const [index, text] of texts.entries()) {
    const depth = indentOf(text.replace(/^(\s*)[-+]/, "$1 "));
    while (openers.length > 0 && indentOf(texts[openers.at(-1) ?? 0] ?? "") >= depth) openers.pop();
    if (IDENTITY.test(text) && isChange.slice(Math.max(0, index - 4), index + 5).includes(true)) isKept[index] = true;
    if (isChange[index]) isKept[openers.at(-1) ?? index] = true;
    else if (/[{[(>]$/.test(text)) openers.push(index);
  }

  const folded: string[] = [];
  let gap: string[] = [];
  const closeGap = () => {
    folded.push(...(gap.length < MIN_GAP_LINES ? gap : ["  …"]));
    gap = [];
  };
  for (const [index, text] of texts.entries()) {
    if (!isKept[index]) {
      gap.push(text);
      continue;
    }
    closeGap();
    folded.push(text);
  }
  closeGap();
  return folded;
}

/** The message without what never helps: blank lines, shared indentation, far diff context. */
export function tidyMessage(message: readonly string[]): string[] {
  const texts = dedent(message.filter((text) => !isBlank(text)).map((text) => text.trimEnd()));
  return foldDiffContext(texts).map((text, index) => (index === 0 ? text.trimStart() : text));
}

/** At most `maxLines` lines of a tidy message, in their order. The first line always stays. */
export function selectMessage(message: readonly string[], maxLines: number): string[] {
  if (message.length <= maxLines) return [...message];
  // Removed and added lines take turns, so that a long removal cannot hide what replaced it.
  const seen = { "-": 0, "+": 0, value: 0 };
  const shapes = message.map(withoutNumbers);
  const usage = new Map<string, number>();
  for (const shape of shapes) usage.set(shape, (usage.get(shape) ?? 0) + 1);
  const hasLog = message.some((text) => LOGGED.test(text));
  const isRoutine = (index: number) =>
    hasLog && !COMPARISON.test(message[index] ?? "") && (usage.get(shapes[index] ?? "") ?? 0) >= MIN_ROUTINE_LINES;
  const rankOf = (text: string, index: number): number => {
    if (index === 0) return -1;
    if (DIFF_LEGEND.test(text)) return maxLines / 4;
    if (CHANGED.test(text)) return seen[text.trimStart().startsWith("-") ? "-" : "+"]++;
    if (VALUE.test(text)) return seen.value++ / 2;
    // Among the steps that a test logged, the line that stands out is the assertion.
    if (isRoutine(index))
      return isRoutine(index + 1) && isRoutine(index + 2) && index < message.length - 2 ? Infinity : maxLines;
    if (isErrorLine(text)) return seen.value++ / 2;
    // A long message tends to open with its subject and close with its verdict.
    return maxLines / 3 + Math.min(index, 2 * (message.length - index));
  };
  return message
    .map((text, index) => ({ text, index, rank: rankOf(text, index) }))
    .filter(({ rank }) => rank < Infinity)
    .sort((a, b) => a.rank - b.rank)
    .slice(0, maxLines)
    .sort((a, b) => a.index - b.index)
    .map(({ text }) => text);
}
