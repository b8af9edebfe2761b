/** Reads a query: the words to match, with their other spellings, and the symbols that it names. */
import { hashOf } from "../index/postings.ts";
import { identifiersOf, isStopword, termsOf, wholeTermOf, wordsOf } from "../terms.ts";
import { otherSpellingsOf } from "./spellings.ts";

/** One thing that the query asks for. Any of its spellings matches it. */
export interface Concept {
  /** As the query has it. */
  word: string;
  spellings: { term: string; hash: number; weight: number }[];
  /** Several words as one identifier. It adds to a score, but a hit that lacks it lacks nothing. */
  isCompound: boolean;
}

export interface WeighedConcept extends Concept {
  /** Its share of the query. The shares of the plain words add up to 1. */
  share: number;
  isFound: boolean;
}

export interface Query {
  text: string;
  concepts: Concept[];
  /** Names whose definition is wanted, and how sure that is, from 0 to 1. */
  symbols: { name: string; weight: number }[];
  /** The whole query is one name. */
  isSymbol: boolean;
}

const MAX_WORDS = 40;
const OTHER_SPELLING = 0.6;

/** How people ask, rather than what for. They count only in a query that has nothing else. */
const ASKING_WORDS = new Set(
  termsOf(
    "work implemented implementation defined definition code logic used using happens via through about between across various support " +
      "without within whether while just also some any every each other another own like need want please",
  ),
);
const DECLARING = /^(?:class|def|func|fn|function|interface|struct|enum|trait|type|const)\s+(?=\S+$)/;
const NAME = /[\p{L}_$][\p{L}\p{N}_$]*(?:(?:\.|::|#|->)[\p{L}_$][\p{L}\p{N}_$]*)*/gu;

function conceptOf(word: string, term: string, isCompound: boolean): Concept {
  const others = isCompound ? [] : otherSpellingsOf(term).map((each) => ({ term: each, weight: OTHER_SPELLING }));
  const spellings = [{ term, weight: 1 }, ...others].map((each) => ({ ...each, hash: hashOf(each.term) }));
  return { word, spellings, isCompound };
}

function conceptsOf(text: string): Concept[] {
  const identifiers = identifiersOf(text).slice(0, MAX_WORDS);
  const all = identifiers
    .flatMap(wordsOf)
    .slice(0, MAX_WORDS)
    .flatMap((word) =>
      termsOf(word)
        .slice(0, 1)
        .map((term) => ({ word, term })),
    );
  const telling = all.filter(({ term }) => !ASKING_WORDS.has(term));
  const words = telling.length > 0 && identifiers.length > 2 ? telling : all;
  // "client session" also finds `ClientSession`.
  const pairs = identifiers.slice(1).map((second, position) => [identifiers[position] as string, second]);
  const compounds = [
    ...identifiers.filter((identifier) => wordsOf(identifier).length > 1),
    ...pairs.filter((pair) => !pair.some((word) => isStopword(word.toLowerCase()))).map((pair) => pair.join("_")),
  ];
  const concepts = [
    ...words.map(({ word, term }) => conceptOf(word, term, false)),
    ...compounds.map((word) => conceptOf(word, wholeTermOf(word), true)),
  ];
  const termOf = (concept: Concept) => concept.spellings[0]?.term;
  return concepts.filter(
    (concept, position) => concepts.findIndex((each) => termOf(each) === termOf(concept)) === position,
  );
}

/** In a sentence, a name shows by its shape: `snake_case`, `camelCase`, `a.b`, or less surely a capital. */
function symbolWeightOf(name: string, isFirst: boolean): number {
  if (/\p{Ll}\p{Lu}|\p{Lu}{2}\p{Ll}{2}|[_.:#>]/u.test(name)) return 1;
  return /^\p{Lu}\p{Ll}/u.test(name) && !isFirst ? 0.5 : 0;
}

export function readQuery(input: string): Query {
  const text = input.slice(0, 2000).trim().replace(/\s+/g, " ");
  const bare = text.replace(DECLARING, "");
  const names = (bare.match(NAME) ?? []).slice(0, MAX_WORDS).map((name) => name.replace(/::|#|->/g, "."));
  const isSymbol = names.length === 1;
  const symbols = names
    .map((name, position) => ({ name, weight: isSymbol ? 1 : symbolWeightOf(name, position === 0) }))
    .filter(({ weight }) => weight > 0);
  return { text, concepts: conceptsOf(bare), symbols, isSymbol };
}
