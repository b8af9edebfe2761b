/** Numbered lines and line ranges. Lines count from 1, and a range includes both ends. */

/** One line of a raw text, without its "\n". Numbers skip where lines were set aside. */
export interface Line {
  number: number;
  text: string;
  /** How many lines of the same shape were set aside after this one, in an output too large to hold. */
  repeats?: number;
  /** The number of the last of those lines. */
  lastRepeat?: number;
  /** The lines that were set aside after this one and repeat no line that is held. */
  unmatched?: LineRange & { count: number };
}

export interface LineRange {
  startLine: number;
  endLine: number;
}

/** Splits at "\n" only, so a "\r" stays on its line. A final newline starts no further line. */
export function splitLines(text: string): string[] {
  const lines = text.split("\n");
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

export function numberLines(text: string): Line[] {
  return splitLines(text).map((line, index) => ({ number: index + 1, text: line }));
}

export function countLines(text: string): number {
  let count = text === "" || text.endsWith("\n") ? 0 : 1;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

/** Reads `120`, `120-160` or `120-` (to the end). Anything else, a backward range too, gives undefined. */
export function parseRange(text: string): LineRange | undefined {
  const match = /^(\d+)(?:\s*(-)\s*(\d+)?)?$/.exec(text.trim());
  if (!match) return undefined;
  const startLine = Number(match[1]);
  const endLine = match[2] ? Number(match[3] ?? Number.POSITIVE_INFINITY) : startLine;
  return startLine >= 1 && endLine >= startLine ? { startLine, endLine } : undefined;
}

export function formatRange({ startLine, endLine }: LineRange): string {
  return startLine === endLine ? `${startLine}` : `${startLine}-${endLine}`;
}

/** A longer line keeps only its ends, so that one endless line cannot fill the memory. */
const MAX_HELD_CHARACTERS = 4 * 1024 * 1024;

/** Recuts a text that arrives in pieces into blocks of whole lines. Every block ends with "\n", even the last. */
export function* streamBlocks(chunks: Iterable<string>): Generator<string> {
  let pending = "";
  for (const chunk of chunks) {
    const end = chunk.lastIndexOf("\n") + 1;
    if (end > 0) yield pending + chunk.slice(0, end);
    pending = end > 0 ? chunk.slice(end) : pending + chunk;
    if (pending.length > MAX_HELD_CHARACTERS) pending = `${pending.slice(0, 65_536)} … ${pending.slice(-65_536)}`;
  }
  if (pending !== "") yield `${pending}\n`;
}

/** `splitLines` for a text that arrives in pieces. */
export function* streamLines(chunks: Iterable<string>): Generator<string> {
  for (const block of streamBlocks(chunks)) yield* splitLines(block);
}

/** How many lines a block has if they are all the same, as from a program stuck in a loop. It takes one comparison. */
export function countIdenticalLines(block: string): number | undefined {
  const period = block.indexOf("\n") + 1;
  return block.slice(period) === block.slice(0, -period) ? block.length / period : undefined;
}
