/**
 * Parses a source, and when that leaves errors, tries for a better reading, so that one mistake does not take the
 * rest of the file with it: with syntax that the grammar lacks masked, without the blocks that are left open, and
 * in top-level pieces.
 */
import type { Node } from "web-tree-sitter";
import { applyMasks, blankExtents, keepScripts } from "./blank.ts";
import { findUnbalancedBlocks } from "./blocks.ts";
import { type Captured, type Extent, joinCaptures, readCaptures } from "./capture.ts";
import type { Grammar } from "./grammar.ts";
import type { Manifest } from "./languages.ts";
import { preprocess, resolveConditionals } from "./preprocessor/preprocess.ts";

/** A line that starts in the first column, after a blank line or a closing bracket, starts a piece. */
const PIECE_START = /(?<=^(?:[ \t]{0,40}|[}\])][;,)]{0,4}|end)\r?\n)(?=[\p{L}_@#/])/gmu;

const lengthOf = (extents: readonly Extent[]) => extents.reduce((sum, { start, end }) => sum + end - start + 1, 0);

/** `offset` is where `text` starts in the source. */
type Read = (text: string, offset?: number) => Captured;

function select(captured: Captured, change: (extents: Extent[]) => Extent[]): Captured {
  return Object.fromEntries(Object.entries(captured).map(([key, list]) => [key, change(list)])) as unknown as Captured;
}

/** What was read at the start of a block before it was taken out still counts, but ends where the block does. */
function withoutBlocks(text: string, blocks: readonly Extent[], whole: Captured, read: Read): Captured {
  const inside = select(whole, (extents) =>
    blocks.flatMap((block) =>
      extents
        .filter(({ start }) => block.start <= start && start < block.end)
        .map((extent) => ({ ...extent, end: Math.min(extent.end, block.end) })),
    ),
  );
  return joinCaptures([read(blankExtents(text, blocks)), { ...inside, errors: [...blocks] }]);
}

function inPieces(text: string, whole: Captured, read: Read): Captured {
  // A missing bracket is only noticed far below, so the pieces start at the outermost definition around the error.
  const firstError = whole.errors.reduce((least, { start }) => Math.min(least, start), text.length);
  const from = whole.found
    .filter(({ kind, end }) => kind !== "module" && end >= firstError)
    .reduce((least, { start }) => Math.min(least, start), firstError);
  const starts = [...text.matchAll(PIECE_START)].map((match) => match.index);
  const first = starts.findLast((start) => start <= from) ?? 0;
  const cuts = [first, ...starts.filter((start) => start > first)];
  const before = select(whole, (extents) => extents.filter(({ start }) => start < first));
  return joinCaptures([before, ...cuts.map((start, index) => read(text.slice(start, cuts[index + 1]), start))]);
}

/** How many unbalanced blocks are tried one by one, at a parse each, and all together. With more, the indentation cannot be trusted. */
const MAX_BLOCKS = { alone: 6, together: 20 };

/** The best reading so far, and the text that it was read from. */
interface Attempt {
  text: string;
  captured: Captured;
  /** True when all errors are accounted for, so that no further remedy can do better. */
  isFinal?: boolean;
}

interface Recovery {
  manifest: Manifest;
  read: Read;
  /** How many definitions a reading yields. */
  countShown(captured: Captured): number;
  hasTime(): boolean;
}

type Remedy = (best: Attempt, recovery: Recovery) => Attempt;

const maskUnknownSyntax: Remedy = (best, { manifest, read, countShown }) => {
  const resolved = manifest.preprocessor === "conditionals" ? resolveConditionals(best.text) : best.text;
  const text = applyMasks(resolved, manifest.masks);
  if (text === best.text) return best;
  const captured = read(text);
  const isBetter =
    lengthOf(captured.errors) < lengthOf(best.captured.errors) || countShown(captured) > countShown(best.captured);
  return isBetter ? { text, captured } : best;
};

const dropUnbalancedBlocks: Remedy = ({ text, captured: whole }, { manifest, read, countShown, hasTime }) => {
  const code = blankExtents(manifest.preprocessor ? resolveConditionals(text) : text, whole.comments);
  const blocks = findUnbalancedBlocks(code, manifest.needsEnd);
  if (blocks.length === 0 || blocks.length > MAX_BLOCKS.together) return { text, captured: whole };
  // Some blocks only look unbalanced, so each is first tried alone.
  const alone = blocks.length > 1 ? blocks.slice(0, MAX_BLOCKS.alone).map((block) => [block]) : [];
  let best = whole;
  for (const suspects of [...alone, blocks]) {
    if (!hasTime()) break;
    const captured = withoutBlocks(text, suspects, whole, read);
    if (captured.errors.length === suspects.length) return { text, captured, isFinal: true };
    if (countShown(captured) > countShown(best)) best = captured;
  }
  return { text, captured: best };
};

const readInPieces: Remedy = (best, { manifest, read, countShown }) => {
  if (manifest.preprocessor === "macros") return best;
  const captured = inPieces(best.text, best.captured, read);
  return countShown(captured) > countShown(best.captured) ? { ...best, captured } : best;
};

const REMEDIES = [maskUnknownSyntax, dropUnbalancedBlocks, readInPieces];

/** `countShown` says how many definitions a reading yields. `visit` sees the tree of the first reading. */
export function captureDefinitions(
  grammar: Grammar,
  source: string,
  deadlineMs: number,
  countShown: Recovery["countShown"],
  visit?: (root: Node) => void,
): Captured {
  const { manifest } = grammar;
  const parse: Read = (text, offset = 0) =>
    grammar.withTree(text, deadlineMs, (root) => {
      visit?.(root);
      visit = undefined;
      return readCaptures(root, grammar.matches("definitions", root, deadlineMs), { manifest, source, offset });
    });
  const read: Read = (text, offset) => {
    if (manifest.preprocessor !== "macros") return parse(text, offset);
    const preprocessed = preprocess(text);
    return joinCaptures([parse(preprocessed.text), preprocessed.captured]);
  };
  const startedMs = performance.now();
  const text = keepScripts(source, manifest.script);
  let best: Attempt = { text, captured: read(text) };
  const firstPassMs = performance.now() - startedMs;
  const hasTime = () => performance.now() + 3 * firstPassMs < deadlineMs;

  for (const remedy of REMEDIES) {
    if (best.captured.errors.length === 0 || best.isFinal || !hasTime()) break;
    best = remedy(best, { manifest, read, countShown, hasTime });
  }
  return best.captured;
}
