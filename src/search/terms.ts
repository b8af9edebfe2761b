/** Turns code and prose into search terms: identifiers split into words and also kept whole, stemmed, without stopwords. */
import { stem } from "porter2";

const STOPWORDS = new Set(
  (
    "a an and are as at be been being but by can could did do does for from had has have how i if in into is it its " +
    "me my of on or our should so such than that the their them then there these they this those to was we were " +
    "what when where which who why will with would you your"
  ).split(" "),
);

const IDENTIFIER = /[\p{L}\p{N}\p{M}_]+/gu;
/** `parseHTTPHeaders2` is `parse`, `HTTP`, `Headers`, `2`; `userIDs` is `user`, `IDs`. */
const WORD = /\p{Lu}{2,}s(?!\p{Ll})|\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\p{N}+|[\p{Lo}\p{Lm}\p{Lt}]+/gu;
/** The same for ASCII, several times faster. */
const ASCII_WORD = /[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}]/u;

/** Longer runs are hashes and encoded data, which nobody searches for. */
const MAX_IDENTIFIER_CHARACTERS = 100;
const MAX_CACHED_IDENTIFIERS = 200_000;

export function identifiersOf(text: string): string[] {
  return text.match(IDENTIFIER) ?? [];
}

/** Scripts written without spaces are searched by pairs of neighbouring characters. */
function pairsOf(word: string): string[] {
  const characters = [...word];
  return characters.length < 2 ? [word] : characters.slice(1).map((second, index) => characters[index] + second);
}

/** The lower-case words of an identifier or a text, without accents, unstemmed. */
export function wordsOf(text: string): string[] {
  if (!/[^ -~]/.test(text)) return (text.match(ASCII_WORD) ?? []).map((word) => word.toLowerCase());
  const plain = text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const words = plain.normalize("NFC").replace(/\p{M}/gu, "").match(WORD) ?? [];
  return words.flatMap((word) => (UNSPACED_SCRIPT.test(word) ? pairsOf(word) : [word.toLowerCase()]));
}

export function isStopword(word: string): boolean {
  return STOPWORDS.has(word);
}

/** One term for a whole identifier, equal for `getUser`, `get_user` and `GET_USER`. */
export function wholeTermOf(identifier: string): string {
  return stem(wordsOf(identifier).join(""));
}

const cache = new Map<string, readonly string[]>();

/** The terms of one identifier: its words, and last, if it has several, the whole. */
export function termsOfIdentifier(identifier: string): readonly string[] {
  if (identifier.length > MAX_IDENTIFIER_CHARACTERS && !UNSPACED_SCRIPT.test(identifier)) return [];
  const cached = cache.get(identifier);
  if (cached) return cached;
  const words = wordsOf(identifier);
  const terms = words.filter((word) => !STOPWORDS.has(word) && !/^[a-z\d]$/.test(word)).map(stem);
  if (words.length > 1 && !UNSPACED_SCRIPT.test(identifier)) terms.push(stem(words.join("")));
  if (cache.size >= MAX_CACHED_IDENTIFIERS) cache.clear();
  // V8 keeps a whole text alive for as long as a slice of it lives, so the key is a copy.
  cache.set(Buffer.from(identifier).toString(), terms);
  return terms;
}

/** Every term of a text, in order and with repeats. Queries and documents go through the same function. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const identifier of identifiersOf(text)) for (const term of termsOfIdentifier(identifier)) terms.push(term);
  return terms;
}
