/**
 * Finds near-identical log lines. Lines of one layout are compared word by word: a place that takes many values is
 * a variable, and one that takes few is part of the message. A rare status or an outsize number sets a line apart.
 */
import { listAt } from "../scan.ts";
import { TIMESTAMP } from "./salience.ts";

/** A word that takes no more values than this is a level, a verb or a status rather than a name. */
const MAX_CATEGORIES = 12;
const MAX_WORDS = 40;
const RARE_SHARE = 0.02;

const maskNumbers = (text: string) => text.replace(/\b[\da-f]{8,}\b|\b[\da-f]*\d[\da-f]*\b|\d+/g, "0");
const digitsIn = (word: string) => /\d+/.exec(word)?.[0].length ?? 0;

/** The line without its times, so that two reports of the same event are equal. */
export function withoutTimes(text: string): string {
  return text.slice(0, 1000).replace(TIMESTAMP, "T");
}

export function withoutNumbers(text: string): string {
  return maskNumbers(withoutTimes(text));
}

function tally<T>(values: readonly T[]): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** For the words that stand in one place of many lines, what each adds to its line's key. */
function keyColumn(column: string[]): string[] {
  const exact = tally(column);
  const maskOf = new Map([...exact.keys()].map((word) => [word, maskNumbers(word)]));
  const masks = tally(column.map((word) => maskOf.get(word) ?? ""));
  const isVariable = masks.size > Math.min(MAX_CATEGORIES, Math.max(2, column.length / 3));
  const rare = column.length * RARE_SHARE;
  const usualDigits = Uint16Array.from(column, digitsIn).sort()[Math.floor(column.length * 0.9)] ?? 0;
  return column.map((word) => {
    if (exact.size <= MAX_CATEGORIES && (exact.get(word) ?? 0) <= rare) return word;
    const mask = maskOf.get(word) ?? "";
    // Among names, a word that many lines share is no name.
    if (isVariable) return (masks.get(mask) ?? 0) > column.length / 4 ? mask : "*";
    return usualDigits > 0 && digitsIn(word) >= usualDigits + 2 ? `${mask}!` : mask;
  });
}

/** A key for each text. Near-identical texts have equal keys. */
export function similarityKeys(texts: readonly string[]): string[] {
  const rows = texts.map((text) => withoutTimes(text).trim().split(/\s+/, MAX_WORDS));
  const layouts = new Map<string, number[]>();
  for (const [index, words] of rows.entries()) {
    const lead = words.find((word) => /^\W*[a-z]{2,}\W*$/i.test(word)) ?? "";
    listAt(layouts, `${words.length} ${lead}`).push(index);
  }
  const keys: string[] = [];
  for (const [layout, members] of layouts) {
    const first = rows[members[0] ?? 0] ?? [];
    const varying = [...first.keys()].filter((at) => members.some((row) => rows[row]?.[at] !== first[at]));
    const columns = varying.map((at) => keyColumn(members.map((row) => rows[row]?.[at] ?? "")));
    for (const [position, index] of members.entries()) {
      const words = columns.map((column) => column[position]);
      // Lines that share little more than a word count, such as prose, are not alike.
      const isAlike = words.filter((word) => word === "*").length <= first.length / 2;
      keys[index] = isAlike ? `${layout} ${words.join(" ")}` : withoutNumbers(texts[index] ?? "");
    }
  }
  return keys;
}
