/** Lists the lines that use a name, each with the definition around it. It matches by name, not by type. */
import type { FileScope } from "../../system/list-files.ts";
import { splitLines } from "../../text/lines.ts";
import { plural } from "../../text/words.ts";
import { enclosingDefinition, qualifiedName, walkDefinitions } from "../definitions.ts";
import { isDocument, type Reader, readEach, type Source, tryOutline } from "../source.ts";
import { listHolders, MAX_PARSED_CHARACTERS } from "./project.ts";
import { segmentsOf } from "./spelling.ts";

const MAX_USES = 60;
const MAX_FILES_NAMED = 30;
const MAX_USE_CHARACTERS = 140;
const COMMENT = /^\s*(?:\/\/|\/\*|\*(?:\s|$)|#\s|--\s)/;

function excerpt(line: string, at: number): string {
  const start = line.length > MAX_USE_CHARACTERS ? Math.max(0, at - MAX_USE_CHARACTERS / 2) : 0;
  const part = line.slice(start, start + MAX_USE_CHARACTERS);
  const isCutAtStart = line.slice(0, start).trim() !== "";
  return `${isCutAtStart ? "…" : ""}${part.trim()}${start + part.length < line.trimEnd().length ? "…" : ""}`;
}

async function usesIn(source: Source, word: string): Promise<string[]> {
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}_])${word}(?![\\p{L}\\p{N}_])`, "u");
  const hits = splitLines(source.text)
    .map((text, index) => ({ text, line: index + 1, at: text.includes(word) ? text.search(pattern) : -1 }))
    .filter(({ text, at }) => at !== -1 && !COMMENT.test(text));
  const definitions = hits.length > 0 ? ((await tryOutline(source))?.definitions ?? []) : [];
  // The first mention within a definition of that name is the name itself.
  const declarations = walkDefinitions(definitions)
    .filter(({ definition }) => definition.kind !== "test" && segmentsOf(definition.name).at(-1) === word)
    .map(({ definition }) => hits.find(({ line }) => line >= definition.startLine));
  return hits
    .filter((hit) => !declarations.includes(hit))
    .map(({ text, line, at }) => {
      const around = enclosingDefinition(definitions, line);
      return `${source.name}:${line}${around ? ` in ${qualifiedName(around)}` : ""}: ${excerpt(text, at)}`;
    });
}

/** `word` holds only letters, digits and underscores. Uses in `firstFiles`, where it is defined, come first. */
export async function listCallers(
  word: string,
  firstFiles: readonly string[],
  scopes: readonly FileScope[],
  reader: Reader,
): Promise<string[]> {
  const holders = (await listHolders(word, scopes, reader)).filter((file) => !isDocument(file));
  const unlisted = new Set([...firstFiles.filter((file) => !isDocument(file)), ...holders]);
  const uses: string[] = [];
  let parsedCharacters = 0;
  for await (const source of readEach([...unlisted], reader)) {
    if (uses.length >= MAX_USES || parsedCharacters > MAX_PARSED_CHARACTERS) break;
    const found = await usesIn(source, word);
    if (uses.length + found.length <= MAX_USES) unlisted.delete(source.file);
    uses.push(...found.slice(0, MAX_USES - uses.length));
    parsedCharacters += source.text.length;
  }
  const names = [...unlisted].slice(0, MAX_FILES_NAMED).map((file) => reader.workspace.display(file));
  const rest = `[more in ${plural(unlisted.size, "file")}: ${names.join(", ")}${unlisted.size > names.length ? ", …" : ""}. Use grep for all]`;
  return [
    `[callers: ${plural(uses.length, "use")} of ${word}, matched by name, not by type]`,
    ...uses,
    ...(unlisted.size > 0 ? [rest] : []),
  ];
}
