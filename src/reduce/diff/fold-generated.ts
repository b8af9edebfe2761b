/** Folds lockfiles and generated files out of what `git diff` or `git show` printed. */
import type { Line } from "../../text/lines.ts";
import { keep, omit, type Span } from "../../text/reduction.ts";
import { generatedKind } from "./generated.ts";
import { parsePatch } from "./parse-patch.ts";

/** Every line outside a folded file is kept as it is. A file that `command` names was asked for, and stays. */
export function foldGeneratedFiles(lines: readonly Line[], command: string): Span[] {
  const folds = new Map<Line | undefined, { span: Span; count: number }>();
  for (const file of parsePatch(lines)) {
    const kind = file.hunks.length > 0 && generatedKind(file);
    if (!kind || command.includes(file.path.slice(file.path.lastIndexOf("/") + 1))) continue;
    const span = omit(file.body, `${kind}, +${file.added} -${file.removed}`);
    folds.set(file.body[0], { span, count: file.body.length });
  }
  const spans: Span[] = [];
  for (let at = 0; at < lines.length; ) {
    const line = lines[at] as Line;
    const fold = folds.get(line);
    spans.push(fold?.span ?? keep(line.text, { startLine: line.number }));
    at += fold?.count ?? 1;
  }
  return spans;
}
