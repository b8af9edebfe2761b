/**
 * Groups near-identical lines. Lines of one layout are compared word by word: a column that takes many values is a
 * variable, and one that takes few, such as a level or a status, is part of the message and sets its lines apart.
 */
import { listAt } from "../scan.ts";
import { isLogLine, TIMESTAMP } from "./salience.ts";
import { readNumbers } from "./standouts.ts";

export interface SimilarGroup {
  /** Indexes of the lines, in order. */
  members: number[];
  /** The members whose numbers stand out: the least, the greatest, a zero. */
  standouts: number[];
  /** The lines are a service's records, or differ only in counters and ids. Other lines may each be a result. */
  isRoutine: boolean;
  /** Few of the lines of this layout say what these say. */
  isRare: boolean;
}

/** A column that takes no more values than this holds levels, verbs or statuses rather than names. */
const MAX_CATEGORIES = 12;
const MAX_GROUPS_OF_A_LAYOUT = 6;
const MAX_WORDS = 40;
const RARE_SHARE = 0.1;
/** A value that this share of a column holds is the normal one, and any other is a departure from it. */
const NORMAL_SHARE = 0.6;
const HTTP_STATUS = /^\D*[1-5]\d\d\D*$/;
const PLAIN_WORD = /^\W*[a-z]{2,}\W*$/i;
const GROUPED_DIGITS = /(?<=[\s$€£=])\d{1,3}(?:,\d{3})+(?![\d,])/g;
/** The key of a word that is one of many names. */
const NAME = "*";

const maskNumbers = (text: string) => text.replace(/\b[\da-f]{8,}\b|\b[\da-f]*\d[\da-f]*\b|\d+/g, "0");

/** The line without its times, so that two reports of the same event are equal. */
export function withoutTimes(text: string): string {
  return text.replace(TIMESTAMP, "T");
}

export function withoutNumbers(text: string): string {
  return maskNumbers(withoutTimes(text.slice(0, 1000)));
}

/** A space at the end gives one more word, so such a line is unlike its neighbours. */
function wordsOf(text: string): string[] {
  const timeless = withoutTimes(text.slice(0, 1000));
  const ungrouped = timeless.includes(",")
    ? timeless.replace(GROUPED_DIGITS, (digits) => digits.replaceAll(",", ""))
    : timeless;
  return ungrouped.trimStart().split(/[ \t,;|]+/, MAX_WORDS);
}

export function tally<T>(values: Iterable<T>): Map<T, number> {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}

/** For the words that stand in one column of many lines, what each adds to its line's key. */
function keyColumn(column: readonly string[]): string[] {
  const counts = tally(column);
  const words = [...counts.keys()];
  const maskOf = new Map(words.map((word) => [word, maskNumbers(word).replaceAll("0.0", "0")]));
  const masks = tally(column.map((word) => maskOf.get(word)));
  const holdsNames = masks.size > Math.min(MAX_CATEGORIES, Math.max(2, column.length / 3));
  const normal = words.find((word) => (counts.get(word) ?? 0) >= column.length * NORMAL_SHARE);
  const hasFewValues = counts.size <= Math.min(MAX_CATEGORIES, column.length / 3);
  if (hasFewValues && (normal !== undefined || words.every((word) => HTTP_STATUS.test(word)))) return [...column];
  return column.map((word) => {
    const isRareValue = hasFewValues && (counts.get(word) ?? 0) <= column.length / 50;
    if (word === normal || isRareValue) return `=${word}`;
    const mask = maskOf.get(word) ?? "";
    // Among names, a word that many lines share is no name.
    return holdsNames && (masks.get(mask) ?? 0) <= column.length / 4 ? NAME : mask;
  });
}

/** Lines have one layout when they have as many words, and the same first plain word unless that is a name. */
function splitByLayout(rows: readonly string[][]): number[][] {
  const sizes = rows.map((words) => words.length);
  const layouts = rows.map((words) => `${words.length} ${words.find((word) => PLAIN_WORD.test(word)) ?? ""}`);
  const [ofSize, ofLayout] = [tally(sizes), tally(layouts)];
  const members = new Map<unknown, number[]>();
  for (const [index, layout] of layouts.entries()) {
    const count = ofLayout.get(layout) ?? 0;
    const startsWithName = count * MAX_CATEGORIES * 2 < (ofSize.get(sizes[index] ?? 0) ?? 0);
    listAt(members, startsWithName ? sizes[index] : layout).push(index);
  }
  return [...members.values()];
}

/** The columns of `rows` in which not all words are the same. */
function varyingColumns(rows: readonly string[][]): string[][] {
  const [first = []] = rows;
  const varying = [...first.keys()].filter((at) => rows.some((row) => row[at] !== first[at]));
  return varying.map((at) => rows.map((row) => row[at] ?? ""));
}

/** A column with no rare value and no status, such as a request's method. It tells least about what went wrong. */
function isEvenlyMixed(keys: readonly string[]): boolean {
  const counts = [...tally(keys)];
  return counts.every(([key, count]) => count > keys.length * RARE_SHARE && key !== NAME && !HTTP_STATUS.test(key));
}

function groupByKeys(rows: readonly string[][], keyed: readonly string[][]): number[][] {
  const groups = new Map<string, number[]>();
  for (const [index, row] of rows.entries()) {
    const parts = keyed.map((column) => column[index]);
    // Lines that share little more than a word count, such as prose, are not alike.
    const isAlike = parts.filter((part) => part === NAME).length <= row.length / 2;
    listAt(groups, isAlike ? parts.join(" ") : maskNumbers(row.join(" "))).push(index);
  }
  return [...groups.values()];
}

/** Splits the rows of one layout into groups of their indexes. Where columns multiply into many, only the telling split. */
function splitByMessage(rows: readonly string[][]): number[][] {
  const keyed = varyingColumns(rows).map(keyColumn);
  const groups = groupByKeys(rows, keyed);
  if (groups.length <= MAX_GROUPS_OF_A_LAYOUT) return groups;
  return groupByKeys(
    rows,
    keyed.filter((keys) => !isEvenlyMixed(keys)),
  );
}

function describeGroup(members: number[], rows: readonly string[][], isLog: boolean, isRare: boolean): SimilarGroup {
  const columns = varyingColumns(rows);
  const numbers = columns.map(readNumbers);
  const holdsNames = columns.some((column) => new Set(column.slice(0, 50).map(maskNumbers)).size > 2);
  const standouts = new Set(numbers.flatMap((column) => column?.standouts ?? []));
  return {
    members,
    standouts: [...standouts].map((position) => members[position] ?? 0),
    isRoutine: isLog || (!holdsNames && numbers.every((column) => !column || column.isCounter)),
    isRare,
  };
}

/** Every line is in one group, which may hold only that line. */
export function groupSimilar(texts: readonly string[]): SimilarGroup[] {
  const allRows = texts.map(wordsOf);
  return splitByLayout(allRows).flatMap((layout) => {
    const rows = layout.map((index) => allRows[index] ?? []);
    const groups = splitByMessage(rows);
    const isFew = (group: readonly number[]) => group.length <= layout.length * RARE_SHARE;
    // Where every line is different, none is rare.
    const hasNorm = groups.filter(isFew).flat().length < layout.length / 2;
    return groups.map((positions) => {
      const members = positions.map((position) => layout[position] ?? 0);
      const own = positions.map((position) => rows[position] ?? []);
      return describeGroup(members, own, isLogLine(texts[members[0] ?? 0] ?? ""), hasNorm && isFew(positions));
    });
  });
}
