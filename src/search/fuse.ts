/** Reciprocal rank fusion: one order from rankings whose scores cannot be compared, such as BM25's and cosines. */
import type { Scored } from "./bm25.ts";

export interface Ranking<Item> {
  /** Best first. */
  items: readonly Item[];
  /** Default 1. */
  weight?: number;
}

/**
 * Each ranking gives an item `weight / (damping + rank)`, with ranks from 1. Less damping favours each ranking's
 * first few. Items are told apart by identity, and equal scores keep the order of first appearance.
 */
export function fuseRankings<Item>(rankings: readonly Ranking<Item>[], damping = 60): Scored<Item>[] {
  const scores = new Map<Item, number>();
  for (const { items, weight = 1 } of rankings) {
    for (const [index, item] of items.entries()) {
      scores.set(item, (scores.get(item) ?? 0) + weight / (damping + index + 1));
    }
  }
  return [...scores].map(([item, score]) => ({ item, score })).sort((first, second) => second.score - first.score);
}
