/** Picks the indexes to search, ranks their files, and judges whether the result deserves trust. */
import { fuseRankings } from "../fuse.ts";
import type { IndexedFile } from "../index/file-set.ts";
import type { IndexName } from "../index/kinds.ts";
import { fuseWithMeaning, type QueryMeaning } from "./by-meaning.ts";
import { type RankedFile, rankByWords } from "./by-words.ts";
import type { Query, WeighedConcept } from "./query.ts";

export interface SearchRanking {
  /** Best first. */
  matches: RankedFile[];
  concepts: WeighedConcept[];
  index: IndexName | "all";
  isWeak: boolean;
}

interface Options {
  index?: IndexName | "all";
  limit: number;
  meaning?: QueryMeaning;
}

/** A hit is good if one chunk holds this share of the query's weight, or is this close to it in meaning. */
const GOOD = { coverage: 0.5, cosine: 0.45 };
/** A weak hit in code with this coverage still comes before a good one in docs: prose has more of any question's words. */
const FAIR_COVERAGE = 0.35;

function isGood({ chunks, parts, fusion }: RankedFile, query: Query, concepts: readonly WeighedConcept[]): boolean {
  if (parts.defines > 0 && query.isSymbol) return true;
  // The words of a name, found apart, are not that name.
  if (query.isSymbol && concepts.some(({ isCompound, isFound }) => isCompound && !isFound)) return false;
  return chunks.some(({ coverage }) => coverage >= GOOD.coverage) || (fusion?.cosine ?? 0) >= GOOD.cosine;
}

function rankIn(
  index: IndexName | "all",
  query: Query,
  candidates: readonly IndexedFile[],
  { limit, meaning }: Options,
): SearchRanking {
  const files = index === "all" ? candidates : candidates.filter(({ entry }) => entry.index === index);
  const words = rankByWords(query, files, limit);
  // An exact name needs no second opinion.
  const isSettled = query.isSymbol && words.matches.some(({ parts }) => parts.defines > 0);
  const all = meaning && !isSettled ? fuseWithMeaning(query, words, files, meaning) : words.matches;
  const matches = all.filter(({ chunks }) => chunks.length > 0);
  const isWeak = !matches.slice(0, 3).some((match) => isGood(match, query, words.concepts));
  return { matches, concepts: words.concepts, index, isWeak };
}

/** With no index named: code. Where code has no good hit and docs or config do, theirs and code's take turns. */
export function rankFiles(query: Query, files: readonly IndexedFile[], options: Options): SearchRanking {
  const first = rankIn(options.index ?? "code", query, files, options);
  const others = options.index || !first.isWeak ? [] : files.filter(({ entry }) => entry.index !== "code");
  if (others.length === 0) return first;
  const second = rankIn("all", query, others, options);
  if (second.isWeak && first.matches.length > 0) return first;
  const isFair = !query.isSymbol && first.matches[0]?.chunks.some(({ coverage }) => coverage >= FAIR_COVERAGE);
  const fused = fuseRankings((isFair ? [first, second] : [second, first]).map(({ matches }) => ({ items: matches })));
  return { ...second, matches: fused.map(({ item }) => item) };
}
