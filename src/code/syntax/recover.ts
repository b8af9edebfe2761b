/**
 * Parses a source, and when that leaves errors, tries for a better reading: with the language's macros masked,
 * then in top-level pieces, so that one mistake does not take the rest of the file with it.
 */
import { type Captured, capture, type Extent, emptyCapture } from "./capture.ts";
import type { Grammar } from "./grammar.ts";

/** A line that starts in the first column, after a blank line or a closing bracket, starts a piece. */
const PIECE_START = /(?<=^(?:[ \t]*|[}\])][;,)]*|end)\r?\n)(?=[\p{L}_@#/])/gmu;

/** Same length and same lines, so that every offset still holds. */
const blank = (text: string) => text.replace(/[^\r\n]/g, " ");

const lengthOf = (extents: readonly Extent[]) => extents.reduce((sum, { start, end }) => sum + end - start + 1, 0);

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

function inPieces(text: string, from: number, whole: Captured, read: (text: string, offset: number) => Captured) {
  const starts = [...text.matchAll(PIECE_START)].map((match) => match.index);
  const first = starts.findLast((start) => start <= from) ?? 0;
  const cuts = [first, ...starts.filter((start) => start > first)];
  const pieces = cuts.map((start, index) => read(text.slice(start, cuts[index + 1]), start));
  const joined = emptyCapture();
  for (const key of Object.keys(joined) as (keyof Captured)[]) {
    const before = (whole[key] as Extent[]).filter((extent) => extent.start < first);
    Object.assign(joined, { [key]: before.concat(pieces.flatMap((piece): Extent[] => piece[key])) });
  }
  return joined;
}

/** `countShown` says how many definitions a reading yields. The reading with the most wins. */
export function readSource(
  grammar: Grammar,
  source: string,
  deadlineMs: number,
  countShown: (captured: Captured) => number,
): Captured {
  const { manifest } = grammar;
  const read = (text: string, offset = 0) =>
    grammar.withTree(text, deadlineMs, (root) =>
      capture(root, grammar.matches("definitions", root, deadlineMs), manifest, source, offset),
    );
  const startedMs = performance.now();
  const [always, ...fallbacks] = manifest.masks ?? [];
  let text = applyMasks(keepScripts(source, manifest.script), always);
  let best = { text, captured: read(text) };
  const firstPassMs = performance.now() - startedMs;
  const mayRetry = () => best.captured.errors.length > 0 && performance.now() + 3 * firstPassMs < deadlineMs;

  for (const masks of fallbacks) {
    if (!mayRetry()) break;
    text = applyMasks(text, masks);
    const captured = read(text);
    const gain = countShown(captured) - countShown(best.captured);
    if (gain > 0 || (gain === 0 && lengthOf(captured.errors) < lengthOf(best.captured.errors)))
      best = { text, captured };
  }
  if (!mayRetry()) return best.captured;

  // A missing bracket is only noticed far below, so the pieces start at the outermost definition around the error.
  const firstError = best.captured.errors.reduce((least, { start }) => Math.min(least, start), source.length);
  const around = best.captured.found.filter(
    ({ kind, start, end }) => kind !== "module" && start <= firstError && end >= firstError,
  );
  const from = around.reduce((least, { start }) => Math.min(least, start), firstError);
  const pieces = inPieces(best.text, from, best.captured, read);
  const isBetter = countShown(pieces) > countShown(best.captured);
  return isBetter ? pieces : best.captured;
}
