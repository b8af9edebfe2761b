/** Hides parts of a source from the parser. The result has the same length and lines, so every offset still holds. */
import type { Extent } from "./capture.ts";

const blank = (text: string) => text.replace(/[^\r\n]+/g, (line) => " ".repeat(line.length));

export function blankExtents(text: string, extents: readonly Extent[]): string {
  let result = "";
  for (const { start, end } of extents.toSorted((a, b) => a.start - b.start)) {
    const from = Math.max(start, result.length);
    result += text.slice(result.length, from) + blank(text.slice(from, end));
  }
  return result + text.slice(result.length);
}

export function applyMasks(text: string, patterns: readonly string[] = []): string {
  return patterns.reduce((soFar, pattern) => soFar.replace(new RegExp(pattern, "gm"), blank), text);
}

/** In a component file, blanks all but the first group of each match of `script`. */
export function keepScripts(text: string, script: string | undefined): string {
  if (script === undefined) return text;
  let kept = "";
  for (const { indices } of text.matchAll(new RegExp(script, "dgis"))) {
    const [start, end] = indices?.[1] ?? [kept.length, kept.length];
    kept += blank(text.slice(kept.length, start)) + text.slice(start, end);
  }
  return kept;
}
