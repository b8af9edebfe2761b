/** Finds the lines that hold a name, and writes one of them as a row of a list of callers. */
import { enclosingDefinition, qualifiedName } from "../definitions.ts";
import type { Definition } from "../model.ts";
import { offsetsOf } from "../resolve/occurrences.ts";

const MAX_EXCERPT_CHARACTERS = 140;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|$)|#\s|--\s)/;

export interface Mention {
  offset: number;
  line: number;
  /** The line's text, and where in it the name starts. */
  text: string;
  column: number;
}

/** The lines at `offsets`, each once. */
export function mentionsAt(text: string, offsets: readonly number[]): Mention[] {
  const mentions: Mention[] = [];
  let [line, lineStart] = [1, 0];
  for (const offset of offsets.toSorted((a, b) => a - b)) {
    let lineEnd = text.indexOf("\n", lineStart);
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf("\n", lineStart))
      [line, lineStart] = [line + 1, lineEnd + 1];
    if (mentions.at(-1)?.line === line) continue;
    mentions.push({
      offset,
      line,
      text: text.slice(lineStart, lineEnd === -1 ? undefined : lineEnd),
      column: offset - lineStart,
    });
  }
  return mentions;
}

/** The lines, comments aside, in which `word` stands alone. */
export function findMentions(text: string, word: string): Mention[] {
  return mentionsAt(text, offsetsOf(word, text)).filter((mention) => !COMMENT.test(mention.text));
}

function excerpt({ text, column }: Mention): string {
  const start = text.length > MAX_EXCERPT_CHARACTERS ? Math.max(0, column - MAX_EXCERPT_CHARACTERS / 2) : 0;
  const part = text.slice(start, start + MAX_EXCERPT_CHARACTERS);
  const isCutAtStart = text.slice(0, start).trim() !== "";
  return `${isCutAtStart ? "…" : ""}${part.trim()}${start + part.length < text.trimEnd().length ? "…" : ""}`;
}

/** `path:line in Symbol: code`. */
export function formatMention(
  fileName: string,
  mention: Mention,
  definitions: readonly Definition[],
  withCode = true,
): string {
  const around = enclosingDefinition(definitions, mention.line);
  return `${fileName}:${mention.line}${around ? ` in ${qualifiedName(around)}` : ""}${withCode ? `: ${excerpt(mention)}` : ""}`;
}
