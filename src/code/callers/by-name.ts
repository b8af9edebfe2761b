/** Lists the lines that hold a name, for a language or a definition that the resolver does not know. */
import type { FileScope } from "../../system/list-files.ts";
import { plural } from "../../text/words.ts";
import { walkDefinitions } from "../definitions.ts";
import { listFilesWithWord, MAX_PARSED_CHARACTERS } from "../slice/project.ts";
import { segmentsOf } from "../slice/spelling.ts";
import { isDocument, isSecondaryFile, type ReadContext, readEach, type Source, tryOutline } from "../source.ts";
import { findLanguage } from "../syntax/languages.ts";
import { findMentions, formatMention } from "./mentions.ts";

const MAX_USES = 60;
const MAX_GATHERED_USES = 400;
const MAX_FILES_NAMED = 30;

interface Use {
  file: string;
  row: string;
  isCall: boolean;
}

async function usesIn(source: Source, word: string): Promise<Use[]> {
  // A file with no extension is code only if its `#!` line or its name says so.
  const mentions = findLanguage(source.file, source.text) ? findMentions(source.text, word) : [];
  const definitions = mentions.length > 0 ? ((await tryOutline(source))?.definitions ?? []) : [];
  // The first mention within a definition of that name is the name itself.
  const declarations = new Set(
    walkDefinitions(definitions)
      .filter(({ definition }) => definition.kind !== "test" && segmentsOf(definition.name).at(-1) === word)
      .map(({ definition }) => mentions.find(({ line }) => line >= definition.startLine)),
  );
  return mentions
    .filter((mention) => !declarations.has(mention))
    .slice(0, MAX_GATHERED_USES)
    .map((mention) => ({
      file: source.file,
      row: formatMention(source.name, mention, definitions),
      isCall: mention.text.includes(`${word}(`),
    }));
}

/** Uses in `firstFiles`, where the name is defined, come first, and tests last. When not all fit, calls are preferred. */
export async function listCallersByName(
  word: string,
  firstFiles: readonly string[],
  scopes: readonly FileScope[],
  reader: ReadContext,
): Promise<string[]> {
  const sideOf = (file: string) => Number(isSecondaryFile(reader.workspace.display(file)));
  const holders = (await listFilesWithWord(word, scopes, reader)).sort((a, b) => sideOf(a) - sideOf(b));
  const unlisted = new Set([...firstFiles, ...holders].filter((file) => !isDocument(file)));
  const uses: Use[] = [];
  let parsedCharacters = 0;
  for await (const source of readEach([...unlisted], reader)) {
    if (uses.length >= MAX_GATHERED_USES || parsedCharacters > MAX_PARSED_CHARACTERS) break;
    uses.push(...(await usesIn(source, word)));
    unlisted.delete(source.file);
    parsedCharacters += source.text.length;
  }
  const left = new Set(uses.toSorted((a, b) => Number(b.isCall) - Number(a.isCall)).slice(MAX_USES));
  const rows = uses.filter((use) => !left.has(use)).map(({ row }) => row);
  const moreFiles = new Set([...[...left].map(({ file }) => file), ...unlisted]);
  const names = [...moreFiles].slice(0, MAX_FILES_NAMED).map((file) => reader.workspace.display(file));
  const more = `[more in ${plural(moreFiles.size, "file")}: ${names.join(", ")}${moreFiles.size > names.length ? ", …" : ""}. Use grep for all]`;
  const heading = `[callers: ${plural(rows.length, "use")} of ${word}, matched by name, not by type]`;
  return [heading, ...rows, ...(moreFiles.size > 0 ? [more] : [])];
}
