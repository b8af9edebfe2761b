/** Sizes in every measure that can limit a reply. Hosts count bytes, characters or lines, and budgets count tokens. */
import { countLines } from "./lines.ts";

export interface Size {
  tokens: number;
  /** In UTF-8. */
  bytes: number;
  /** UTF-16 code units, which is what JavaScript hosts count. */
  characters: number;
  lines: number;
}

/** The size of `count` ASCII characters. */
export function asciiSize(count: number, lines = 0, tokens = 0): Size {
  return { tokens, bytes: count, characters: count, lines };
}

/** The size of `text` and a newline after it. Tokens are slow to estimate, so a caller that needs them passes them. */
export function sizeOfRow(text: string, tokens = 0): Size {
  const lines = countLines(text) + Number(text === "" || text.endsWith("\n"));
  return { tokens, bytes: Buffer.byteLength(text) + 1, characters: text.length + 1, lines };
}

export function minus<T extends Size>(room: T, used: Size): T {
  return {
    ...room,
    tokens: room.tokens - used.tokens,
    bytes: room.bytes - used.bytes,
    characters: room.characters - used.characters,
    lines: room.lines - used.lines,
  };
}

function combine(a: Size, b: Size, pick: (a: number, b: number) => number): Size {
  return {
    tokens: pick(a.tokens, b.tokens),
    bytes: pick(a.bytes, b.bytes),
    characters: pick(a.characters, b.characters),
    lines: pick(a.lines, b.lines),
  };
}

export const minSize = (a: Size, b: Size) => combine(a, b, Math.min);
export const maxSize = (a: Size, b: Size) => combine(a, b, Math.max);
export const scaleSize = (size: Size, factor: number) => combine(size, size, (each) => each * factor);

export function isOverdrawn(room: Size): boolean {
  return room.tokens < 0 || room.bytes < 0 || room.characters < 0 || room.lines < 0;
}

export function isWithin(size: Size, room: Size): boolean {
  return !isOverdrawn(minus(room, size));
}

/** Whether `text` is within the bytes, characters and lines of `room`. */
export function textFits(text: string, room: Size): boolean {
  return text.length <= room.characters && Buffer.byteLength(text) <= room.bytes && countLines(text) <= room.lines;
}

/** How many of `items`, from the start, fit in `room` together. */
export function countFitting<T>(items: readonly T[], room: Size, measure: (item: T) => Size): number {
  let left = room;
  const firstOver = items.findIndex((item) => {
    left = minus(left, measure(item));
    return isOverdrawn(left);
  });
  return firstOver === -1 ? items.length : firstOver;
}

/** `text.slice`, without leaving half of a surrogate pair at either end. */
export function sliceWhole(text: string, start: number, end?: number): string {
  return text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
}

/** As much of one end of `text` as fits in the bytes and characters of `room`. No character is split. */
export function takeEnd(text: string, room: Size, end: "head" | "tail"): string {
  const take = (count: number) => (end === "head" ? sliceWhole(text, 0, count) : sliceWhole(text, text.length - count));
  let count = Math.max(0, Math.floor(Math.min(text.length, room.characters, room.bytes)));
  // A code unit takes at most three bytes, so dropping a third of the excess never drops too much.
  for (let excess = 1; excess > 0 && count > 0; count -= Math.ceil(Math.max(0, excess) / 3)) {
    excess = Buffer.byteLength(take(count)) - room.bytes;
  }
  return take(Math.max(0, count));
}
