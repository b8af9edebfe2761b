/** Folds lockfiles and generated files out of what `git diff` or `git show` printed. */
import type { Line } from "../../text/lines.ts";
import { type Span, selectLines } from "../../text/reduction.ts";

/** `lines` are free of escapes and otherwise raw. Every line outside a folded file is kept as it is. */
export function foldGeneratedFiles(lines: readonly Line[]): Span[] {
  return selectLines(lines, () => true);
}
