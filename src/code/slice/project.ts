/** Finds a symbol when no file is named. ripgrep narrows the project to the files that hold the name, and only those are parsed. */
import path from "node:path";
import { type FileScope, listFilesHolding } from "../../system/list-files.ts";
import { walkDefinitions } from "../definitions.ts";
import { documentFormatNamed } from "../documents/formats.ts";
import { languageOf } from "../outline.ts";
import { describeProblem, isDocument, outlineSource, type ReadContext, readEach, type Source } from "../source.ts";
import { FIT, findMatches, isOneFunction, type OutlinedFile, type SymbolMatch } from "./match.ts";
import { mayDefine } from "./may-define.ts";
import { searchTermsOf } from "./spelling.ts";

/** The most source parsed for one search, which takes a few seconds. Past it, the reply says how many files were left. */
export const MAX_PARSED_CHARACTERS = 6_000_000;

/** A file's definitions at every depth: functions within functions, and every item of a list. */
export async function openForSearch(source: Source): Promise<OutlinedFile> {
  const format = documentFormatNamed(languageOf(source.name));
  const { language, definitions, unread } = await (format?.outline(source.text, { everyItem: true }) ??
    outlineSource(source, { locals: true }));
  return { source, language, definitions, unread, walked: walkDefinitions(definitions) };
}

export interface FileMatches {
  searched: OutlinedFile;
  matches: SymbolMatch[];
}

export interface ProjectMatches {
  found: FileMatches[];
  /** Files that hold the name but were not parsed. */
  unsearched: number;
}

export async function listFilesWithWord(
  word: string,
  scopes: readonly FileScope[],
  reader: ReadContext,
  match?: "part",
): Promise<string[]> {
  const lists = scopes.map((scope) => listFilesHolding(reader.workspace, scope, word, reader.signal, match));
  // A file with no extension may name its language in a `#!` line.
  return [...new Set((await Promise.all(lists)).flat())].filter((file) => languageOf(file) || !path.extname(file));
}

/** The files to parse, in stages: those that may define the name, those that seem only to use it, and documents. */
async function stagesFor(symbol: string, scopes: readonly FileScope[], reader: ReadContext): Promise<string[][]> {
  const { word, qualifier = "" } = searchTermsOf(symbol);
  if (!word) return [];
  const files = await listFilesWithWord(word, scopes, reader);
  const code = files.filter((file) => !isDocument(file));
  const [definers, users]: [string[], string[]] = [[], []];
  for await (const { file, text } of readEach(code, reader)) {
    if (!text.includes(qualifier) && !file.replaceAll("-", "_").includes(qualifier)) continue;
    (mayDefine(text, word) ? definers : users).push(file);
  }
  return [definers, users, files.filter(isDocument)];
}

/** Groups the fits into tiers, of which only the best is shown. All exact and qualified matches are one tier. */
function sortOf({ fit }: SymbolMatch): number {
  return fit <= FIT.withPackage ? 0 : Math.min(fit, FIT.title);
}

export async function findInProject(
  symbol: string,
  scopes: readonly FileScope[],
  reader: ReadContext,
  maxCharacters = MAX_PARSED_CHARACTERS,
): Promise<ProjectMatches> {
  const found: FileMatches[] = [];
  let unsearched = 0;
  for (const files of await stagesFor(symbol, scopes, reader)) {
    let parsedCharacters = 0;
    for await (const source of readEach(files, reader)) {
      const searched = await openForSearch(source).catch((error) => void describeProblem(error));
      const matches = searched ? findMatches(symbol, searched) : [];
      if (searched && matches.length > 0) found.push({ searched, matches });
      parsedCharacters += source.text.length;
      if (parsedCharacters < maxCharacters) continue;
      unsearched += files.length - files.indexOf(source.file) - 1;
      break;
    }
    if (found.length > 0) break;
  }
  const best = found
    .flatMap(({ matches }) => matches)
    .reduce((least, match) => Math.min(least, sortOf(match)), Number.POSITIVE_INFINITY);
  // A bare name means the class or function of that name, if there is one, and not the fields that share it.
  const isField = ({ fit, definition }: SymbolMatch) => fit === FIT.ending && definition.kind === "value";
  const hidesFields = found.some(({ matches }) =>
    matches.some(({ fit, definition }) => fit <= FIT.withPackage && fit !== FIT.ending && definition.kind !== "value"),
  );
  const closest = found.map(({ searched, matches }) => ({
    searched,
    matches: matches.filter((match) => sortOf(match) === best && !(hidesFields && isField(match))),
  }));
  return { found: closest.filter(({ matches }) => matches.length > 0), unsearched };
}

/** The one file to slice from, if there is one. A prototype in a header is no rival to its function's body. */
export function chooseFile(found: readonly FileMatches[]): FileMatches | undefined {
  if (found.length === 1) return found[0];
  const [withBody, ...others] = found.filter(({ matches }) => matches.some(({ definition }) => definition.hasBody));
  return others.length === 0 && isOneFunction(found.flatMap(({ matches }) => matches)) ? withBody : undefined;
}
