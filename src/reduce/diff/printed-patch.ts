/** The way in for a patch that a command printed, such as `git diff` or `git show`. */
import type { Line } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import { foldGeneratedFiles } from "./fold-generated.ts";
import { removeGitColours } from "./git-colours.ts";

/** Patches over this many lines skip folding, which would hold them all in memory. */
const MAX_PATCH_LINES = 500_000;

/** A word diff has no signs, and its colours may be all that tells the old words from the new. */
const WORD_DIFF = /\s--(?:color-words|word-diff)\b/;

/** A span for each line, with generated files folded. Undefined for a patch too large to hold, which is cut as data. */
export function reducePatch(rawLines: Iterable<string>, command: string): Span[] | undefined {
  const lines: Line[] = [];
  for (const text of WORD_DIFF.test(command) ? rawLines : removeGitColours(rawLines)) {
    if (lines.push({ number: lines.length + 1, text }) > MAX_PATCH_LINES) return undefined;
  }
  return foldGeneratedFiles(lines, command);
}
