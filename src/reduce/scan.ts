/** Small steps over lines that the reducers share. */
import type { Line } from "../text/lines.ts";

export function textAt(lines: readonly Line[], index: number): string {
  return lines[index]?.text ?? "";
}

export function textsOf(lines: readonly Line[]): string[] {
  return lines.map((line) => line.text);
}

export function isBlank(text: string): boolean {
  return !/\S/.test(text);
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

/** The index of the first line from `from` on that passes `test`, or `limit` when none does. */
export function seek(
  lines: readonly Line[],
  from: number,
  test: RegExp | ((text: string, index: number) => boolean),
  limit = lines.length,
): number {
  const passes = test instanceof RegExp ? (text: string) => test.test(text) : test;
  let index = from;
  while (index < limit && !passes(textAt(lines, index), index)) index++;
  return Math.min(index, limit);
}

/** The index at which the run of lines that match `pattern` and end just before `at` begins. */
export function reachBack(lines: readonly Line[], at: number, floor: number, pattern: RegExp): number {
  let index = at;
  while (index > floor && pattern.test(textAt(lines, index - 1))) index--;
  return index;
}

/** Cuts `lines` before each line that passes `isHead`. The first part is what precedes the first head. */
export function splitAt(
  lines: readonly Line[],
  isHead: (text: string, index: number) => boolean,
): [Line[], ...Line[][]] {
  const parts: [Line[], ...Line[][]] = [[]];
  for (const [index, line] of lines.entries()) {
    if (isHead(line.text, index)) parts.push([]);
    parts.at(-1)?.push(line);
  }
  return parts;
}

/** Removes the indentation that all lines share. */
export function dedent(texts: readonly string[]): string[] {
  const shared = texts.reduce((least, text) => (isBlank(text) ? least : Math.min(least, indentOf(text))), Infinity);
  return texts.map((text) => text.slice(shared));
}

/** `list.push(...items)` overflows the stack on a long list. */
export function append<T>(list: T[], items: Iterable<T>): void {
  for (const item of items) list.push(item);
}

/** The list kept under `key`, which is made on first use. */
export function listAt<K, V>(map: Map<K, V[]>, key: K): V[] {
  const list = map.get(key) ?? [];
  map.set(key, list);
  return list;
}

/** One pattern that matches whatever any of `patterns` does. */
export function anyOf(...patterns: RegExp[]): RegExp {
  return new RegExp(patterns.map((pattern) => pattern.source).join("|"));
}

/** `anyOf` for patterns that match only at a line's start. V8 would otherwise try each of them at every position. */
export function anyAtStart(patterns: readonly RegExp[]): RegExp {
  return new RegExp(`^(?:${anyOf(...patterns).source})`);
}

/** V8 compiles a pattern straight to machine code when its first subject is at least this long. */
const LONG_SUBJECT = "\0".repeat(1000);

/**
 * Gives a large `pattern` when it is first needed. V8 (as of Node 20) would compile it to bytecode and then again to
 * machine code, and the first of those takes four times as long as the second: 9 ms of a hook's run for the noise rules.
 */
export function compileOnce(pattern: RegExp): () => RegExp {
  let isCompiled = false;
  return () => {
    if (!isCompiled) pattern.test(LONG_SUBJECT);
    isCompiled = true;
    return pattern;
  };
}
