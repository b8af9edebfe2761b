/** Reads a column of numbers from similar lines, and picks the rows that a fold must keep. */

export interface NumberColumn {
  /** The numbers rise or fall in even steps, as row numbers and ids do. */
  isCounter: boolean;
  /** Positions in the column. */
  standouts: number[];
}

const NUMBER = /(?:(?<![\w-])-)?\d+(?:\.\d+)?(?:e[-+]?\d+)?/;
/** The name before a value may hold digits of its own, as in `p99=20ms`. */
const KEY = /^\W*[a-z][\w.@-]*"?[=:]/i;
/** A hash, or a number in a path, measures nothing. */
const IDENTIFIER = /\d[a-f]+\d[\da-f]*[a-f]|[a-f]\d+[a-f]|^\D*\/\D*\d/;

/** More rows than this at either end are a part of the range, not exceptions to it. */
const MAX_EXCEPTIONS = 12;

function isCounter(values: readonly number[]): boolean {
  const steps = Float64Array.from(values.slice(1), (value, index) => value - (values[index] ?? 0));
  const usual = steps.toSorted()[steps.length >> 1] ?? 0;
  const even = steps.filter((step) => step === usual).length;
  const isRisingId = values.every(Number.isInteger) && steps.every((step) => step > 0 && step <= 10);
  // Steps of one may wrap around often, as the numbers of workers do.
  return usual !== 0 && (even >= steps.length * (Math.abs(usual) === 1 ? 0.8 : 0.95) || isRisingId);
}

/** How many of `sorted`, from its start, a gap wider than `spread` sets apart from the rest. */
function countOutliers(sorted: Float64Array, spread: number): number {
  const ends = sorted.subarray(0, Math.min(MAX_EXCEPTIONS + 1, (sorted.length >> 2) + 1));
  return ends.findLastIndex((value, index) => Math.abs(value - (ends[index - 1] ?? value)) > spread);
}

/** The values at the start of `sorted` to show: its outliers, or else its extreme. A counter's extreme tells nothing. */
function valuesToShow(sorted: Float64Array, spread: number, isCounting: boolean): number[] {
  const outliers = countOutliers(sorted, spread);
  if (outliers > 0) return [...sorted.subarray(0, outliers)];
  const [extreme = 0, , , fourth] = sorted;
  return isCounting && extreme === fourth ? [] : [extreme];
}

/** Gives undefined for a column of words or identifiers. */
export function readNumbers(words: readonly string[]): NumberColumn | undefined {
  const column = KEY.test(words[0] ?? "") ? words.map((word) => word.replace(KEY, "")) : words;
  if (column.length < 3 || column.slice(0, 20).filter((word) => IDENTIFIER.test(word)).length > 1) return undefined;
  const values = column.map((word) => Number(NUMBER.exec(word)?.[0]));
  if (values.some(Number.isNaN)) return undefined;
  const isCounting = isCounter(values);
  const sorted = Float64Array.from(values).sort();
  const spread = (sorted[Math.floor(sorted.length * 0.75)] ?? 0) - (sorted[Math.floor(sorted.length * 0.25)] ?? 0);
  const zeros = values.filter((value) => value === 0);
  const wanted = [
    ...valuesToShow(sorted.toReversed(), 2 * spread, isCounting),
    ...valuesToShow(sorted, 2 * spread, isCounting),
    ...(zeros.length <= MAX_EXCEPTIONS ? zeros : zeros.slice(0, isCounting ? 0 : 1)),
  ];
  // A value that is wanted twice is shown in two rows, where it has two.
  const standouts = new Set<number>();
  for (const value of wanted) standouts.add(values.findIndex((each, at) => each === value && !standouts.has(at)));
  standouts.delete(-1);
  return { isCounter: isCounting, standouts: [...standouts] };
}
