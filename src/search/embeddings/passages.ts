/** The text that stands for each chunk before the model, which knows English far better than any syntax. */
import { splitLines } from "../../text/lines.ts";
import { type Chunk, ownersOf } from "../index/chunks.ts";
import { detailsOf, type IndexEntry } from "../index/entry.ts";
import { identifiersOf, wordsOf } from "../terms.ts";

const MAX_WORDS = 70;
/** Only this many chunks of a file are embedded. A file with more is a table of near-equal entries. */
const MAX_PASSAGES = 400;

const SYNTAX = new Set(
  (
    "self this def fn func function const let var val return returns public private protected static final void async await pub mut " +
    "import export from none null nil true false str int bool any param new end else elif"
  ).split(" "),
);
const LICENCE = /\b(?:copyright|spdx|licen[sc]ed? under)\b/i;

export function toPlainWords(text: string): string {
  return identifiersOf(text).flatMap(wordsOf).join(" ");
}

function isWorthEmbedding({ kind, firstLine, endLine }: Chunk, text: string): boolean {
  if (kind === "lines") return endLine > firstLine || firstLine === 1 ? !LICENCE.test(text) : false;
  return kind !== "value" || endLine > firstLine;
}

/** Each passage is the file's name, the chunk's name and its first words, with repeats and keywords left out of code. */
export function passagesOf(entry: IndexEntry, text: string): { position: number; text: string }[] {
  const { chunks } = detailsOf(entry);
  const lines = splitLines(text);
  const owners = ownersOf(chunks, lines.length);
  const place = toPlainWords(
    entry.name
      .replace(/\.\w+$/, "")
      .split("/")
      .slice(-2)
      .join(" "),
  );
  return chunks.slice(0, MAX_PASSAGES).flatMap((chunk, position) => {
    const own = lines
      .slice(chunk.firstLine - 1, chunk.endLine)
      .filter((_, offset) => owners[chunk.firstLine - 1 + offset] === position);
    const body = own.slice(0, 80).join("\n").slice(0, 4000);
    if (chunks.length > 1 && !isWorthEmbedding(chunk, body)) return [];
    const all = toPlainWords(body).split(" ");
    const words =
      entry.index === "docs" ? all : [...new Set(all)].filter((word) => word.length > 1 && !SYNTAX.has(word));
    return [
      { position, text: `${place}: ${toPlainWords(chunk.qualifiedName)}. ${words.slice(0, MAX_WORDS).join(" ")}` },
    ];
  });
}
