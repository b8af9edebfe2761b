/** Suggests what a symbol that names nothing most likely meant. */
import type { FileScope } from "../../system/list-files.ts";
import { nearNames } from "../../text/words.ts";
import { type Nested, qualifiedName } from "../definitions.ts";
import { isDocument, type Reader, readEach } from "../source.ts";
import { findInProject, listHolders } from "./project.ts";
import { readingsOf, searchTermsOf } from "./spelling.ts";

const MAX_SUGGESTIONS = 5;
const MAX_FILES_READ = 300;
const MAX_FILE_BYTES = 256 * 1024;

export function nearInFile(symbol: string, walked: readonly Nested[]): string[] {
  const segments = readingsOf(symbol)[0]?.segments ?? [];
  const ownNames = walked.map(({ definition }) => definition.name);
  const near = new Set([...nearNames(segments.at(-1) ?? symbol, ownNames), ...nearNames(symbol, ownNames)]);
  const bearers = (name: string) => walked.filter(({ definition }) => definition.name === name).slice(0, 200);
  const names = [...near].flatMap(bearers).map(qualifiedName);
  const withSameOwner = segments.length > 1 ? nearNames(segments.join("."), names, 2) : [];
  return [...new Set([...withSameOwner, ...names])].slice(0, MAX_SUGGESTIONS);
}

/** The project's words that are near `word`. One slip leaves the start or the end of a word intact. */
async function nearWords(word: string, scopes: readonly FileScope[], reader: Reader): Promise<string[]> {
  const size = Math.max(2, Math.floor((word.length - 1) / 2));
  const words = new Set<string>();
  for (const piece of [word.slice(0, size), word.slice(-size)]) {
    const files = (await listHolders(piece, scopes, reader, "part")).filter((file) => !isDocument(file));
    for await (const { text } of readEach(files.slice(0, MAX_FILES_READ), reader, MAX_FILE_BYTES)) {
      for (const each of text.match(/\w+/g) ?? []) if (Math.abs(each.length - word.length) < 6) words.add(each);
    }
  }
  return nearNames(word, words, 4);
}

/** Looks in the files that define the symbol's owner, and then for definitions of near words. */
export async function nearInProject(symbol: string, scopes: readonly FileScope[], reader: Reader): Promise<string[]> {
  const findInCode = async (name: string) =>
    (await findInProject(name, scopes, reader)).found.filter(({ searched }) => !isDocument(searched.source.file));
  const { word = "", qualifier: owner } = searchTermsOf(symbol);
  const near = (owner ? await findInCode(owner) : []).flatMap(({ searched: { source, walked } }) =>
    nearInFile(symbol, walked).map((name) => `${name} (${source.name})`),
  );
  for (const name of near.length === 0 && word.length > 2 ? await nearWords(word, scopes, reader) : []) {
    if (near.length >= 2) break;
    for (const { searched, matches } of await findInCode(name)) {
      near.push(...matches.map((match) => `${qualifiedName(match)} (${searched.source.name})`));
    }
  }
  return [...new Set(near)].slice(0, MAX_SUGGESTIONS);
}
