/** Thins the line numbers of a read. Every line of the file stays. */
import type { Passage } from "./passage.ts";

/** With a number on every tenth line a model cited 30 of 30 lines correctly. With every twentieth it found that hard. */
export const NUMBER_EVERY = 10;

/** Said once in a context, before the first thinned read. */
export const THINNING_NOTE = "[thresh: reads have every line of the file, but only every tenth line's number]";

/** Without a number of its own, such a line would read as a numbered one. */
const LOOKS_NUMBERED = /^\s*\d+\t|^ *\d+(?::(?:\s|$)|→)|^@\d+\s*$/;

export function canThin({ lines, separator }: Passage): boolean {
  return separator !== undefined && !lines.some((line) => LOOKS_NUMBERED.test(line));
}

/** A tab after a number is easily taken for part of a tab-indented line, and then copied into an edit. */
function thinSeparatorOf({ lines, separator }: Passage): string {
  return separator === ": " || lines.some((line) => line.startsWith("\t")) ? ": " : "\t";
}

/** Gives the lines from index `start` to before `end`, as they are to be shown. */
export type LineFormatter = (start: number, end: number) => string[];

export function thinnedFormatter(passage: Passage): LineFormatter {
  const { lines, firstLine } = passage;
  const separator = thinSeparatorOf(passage);
  return (start, end) =>
    lines.slice(start, end).map((line, offset) => {
      const number = firstLine + start + offset;
      const isEdge = offset === 0 || start + offset === lines.length - 1;
      return isEdge || number % NUMBER_EVERY === 0 ? `${number}${separator}${line}` : line;
    });
}

/** Numbers every line or none, as the host did. */
export function hostFormatter({ lines, firstLine, separator }: Passage): LineFormatter {
  if (separator === undefined) return (start, end) => lines.slice(start, end);
  return (start, end) =>
    lines.slice(start, end).map((line, offset) => `${firstLine + start + offset}${separator}${line}`);
}
