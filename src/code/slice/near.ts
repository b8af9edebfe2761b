/** Suggests what a symbol that names nothing most likely meant. */
import type { FileScope } from "../../system/list-files.ts";
import { formatRange } from "../../text/lines.ts";
import { nearNames } from "../../text/words.ts";
import { findMentions } from "../callers/mentions.ts";
import { type NestedDefinition, qualifiedName } from "../definitions.ts";
import { isDocument, type ReadContext, readEach } from "../source.ts";
import type { OutlinedFile } from "./match.ts";
import { findInProject, listFilesWithWord } from "./project.ts";
import { readingsOf, searchTermsOf } from "./spelling.ts";

const MAX_SUGGESTIONS = 5;
const MAX_FILES_READ = 300;
const MAX_FILE_BYTES = 256 * 1024;
/** The source parsed for one suggestion. It is less than for a search, since a suggestion is not worth a long wait. */
const MAX_PARSED_CHARACTERS = 400_000;

function nearInFile(symbol: string, walked: readonly NestedDefinition[]): string[] {
  const segments = readingsOf(symbol)[0]?.segments ?? [];
  const ownNames = walked.map(({ definition }) => definition.name);
  const near = new Set([...nearNames(segments.at(-1) ?? symbol, ownNames), ...nearNames(symbol, ownNames)]);
  const bearers = (name: string) => walked.filter(({ definition }) => definition.name === name).slice(0, 200);
  const names = [...near].flatMap(bearers).map(qualifiedName);
  const withSameOwner = segments.length > 1 ? nearNames(segments.join("."), names, 2) : [];
  return [...new Set([...withSameOwner, ...names])].slice(0, MAX_SUGGESTIONS);
}

/** Why a file gave nothing for `symbol`, and what to try. */
export function describeMiss(symbol: string, { source, walked, unread }: OutlinedFile): string {
  const near = nearInFile(symbol, walked);
  const { word } = searchTermsOf(symbol);
  const mention = word === undefined ? undefined : findMentions(source.text, word)[0];
  const unreadLines = unread.slice(0, MAX_SUGGESTIONS).map(formatRange).join(", ");
  const sentences = [
    `${symbol} not found in ${source.name}.`,
    near.length > 0 && `Did you mean ${near.join(", ")}?`,
    unreadLines && `Lines ${unreadLines} could not be parsed: slice them by range.`,
    mention && `${word} is first mentioned on line ${mention.line}.`,
    near.length === 0 && "Use code_skeleton to list its names, or leave path out to search the project.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** The project's words that are near `word`. One slip leaves the start or the end of a word intact. */
async function nearWords(word: string, scopes: readonly FileScope[], reader: ReadContext): Promise<string[]> {
  if (word.length < 3) return [];
  const size = Math.max(2, Math.floor((word.length - 1) / 2));
  const words = new Set<string>();
  for (const piece of [word.slice(0, size), word.slice(-size)]) {
    const files = (await listFilesWithWord(piece, scopes, reader, "part")).filter((file) => !isDocument(file));
    for await (const { text } of readEach(files.slice(0, MAX_FILES_READ), reader, MAX_FILE_BYTES)) {
      for (const each of text.match(/\w+/g) ?? []) if (Math.abs(each.length - word.length) < 6) words.add(each);
    }
  }
  return nearNames(word, words, 4);
}

/** Looks beside the symbol's owner, then under owners with near names, and then for near words alone. */
export async function nearInProject(
  symbol: string,
  scopes: readonly FileScope[],
  reader: ReadContext,
): Promise<string[]> {
  const findInCode = async (name: string) => {
    const { found } = await findInProject(name, scopes, reader, MAX_PARSED_CHARACTERS);
    return found.filter(({ searched }) => !isDocument(searched.source.file));
  };
  const findFirst = async (names: readonly string[]) => {
    for (const name of names) {
      const places = (await findInCode(name)).flatMap(({ searched, matches }) =>
        matches.map((match) => `${qualifiedName(match)} (${searched.source.name})`),
      );
      if (places.length > 0) return places;
    }
    return [];
  };
  const { word = "", qualifier: owner = "" } = searchTermsOf(symbol);
  const searches = [
    async () =>
      (await findInCode(owner)).flatMap(({ searched: { source, walked } }) =>
        nearInFile(symbol, walked).map((name) => `${name} (${source.name})`),
      ),
    async () => findFirst((await nearWords(owner, scopes, reader)).map((name) => `${name}.${word}`)),
    async () => findFirst(owner ? [word] : []),
    async () => findFirst(await nearWords(word, scopes, reader)),
  ];
  for (const search of searches) {
    const near = await search();
    if (near.length > 0) return [...new Set(near)].slice(0, MAX_SUGGESTIONS);
  }
  return [];
}
