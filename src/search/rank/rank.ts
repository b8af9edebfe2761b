/** Picks the indexes to search, ranks their files, and judges whether the result deserves trust. */
import type { IndexedFile } from "../index/file-set.ts";
import { INDEX_NAMES, type IndexName } from "../index/kinds.ts";
import { fuseWithMeaning, type Meaning } from "./by-meaning.ts";
import { type Match, rankByWords, type WeighedConcept } from "./by-words.ts";
import type { Query } from "./query.ts";

export interface Ranked {
  /** Best first. */
  matches: Match[];
  concepts: WeighedConcept[];
  index: IndexName | "all";
  isWeak: boolean;
}

interface Options {
  index?: IndexName | "all";
  limit: number;
  meaning?: Meaning;
}

/** A hit is good if one chunk holds this share of the query's weight, or is this close to it in meaning. */
export const GOOD = { coverage: 0.55, cosine: 0.45 };

function isGood({ chunks, parts, fusion }: Match, query: Query, concepts: readonly WeighedConcept[]): boolean {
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
): Ranked {
  const files = index === "all" ? candidates : candidates.filter(({ entry }) => entry.index === index);
  const words = rankByWords(query, files, limit);
  // An exact name needs no second opinion.
  const isSettled = query.isSymbol && words.matches.some(({ parts }) => parts.defines > 0);
  const all = meaning && !isSettled ? fuseWithMeaning(query, words, files, meaning) : words.matches;
  const matches = all.filter(({ chunks }) => chunks.length > 0);
  const isWeak = !matches.slice(0, 3).some((match) => isGood(match, query, words.concepts));
  return { matches, concepts: words.concepts, index, isWeak };
}

/** With no index named: code, unless code has no good hit and docs or config do. */
export function rankFiles(query: Query, files: readonly IndexedFile[], options: Options): Ranked {
  const first = rankIn(options.index ?? "code", query, files, options);
  if (options.index || !first.isWeak) return first;
  const others = INDEX_NAMES.filter((name) => name !== "code" && files.some(({ entry }) => entry.index === name));
  const wide = others.length > 0 ? rankIn("all", query, files, options) : first;
  return wide.isWeak && first.matches.length > 0 ? first : wide;
}
