/** Okapi BM25: its two factors, and an index for collections that are small enough to build on the spot. */

export interface Bm25Parameters {
  /** How soon repeats of a term stop counting. */
  k1: number;
  /** How much a long document is marked down, from 0 to 1. */
  b: number;
}

export const USUAL_PARAMETERS: Bm25Parameters = { k1: 1.2, b: 0.75 };

/** The weight of a term that `holding` of `total` documents hold. Always above 0. */
export function rarity(holding: number, total: number): number {
  return Math.log(1 + (total - holding + 0.5) / (holding + 0.5));
}

/** What `count` occurrences are worth in a document `relativeLength` times the mean length: from 0 to `k1 + 1`. */
export function saturate(count: number, relativeLength: number, { k1, b }: Bm25Parameters = USUAL_PARAMETERS): number {
  return (count * (k1 + 1)) / (count + k1 * (1 - b + b * relativeLength));
}

export interface Scored<Item> {
  item: Item;
  score: number;
}

/** A part of a document, such as its title. Each of its terms counts `weight` times. */
export interface Field {
  terms: readonly string[];
  weight: number;
}

export class Bm25Index<Item> {
  readonly #items: readonly Item[];
  readonly #parameters: Bm25Parameters;
  readonly #counts = new Map<string, Map<number, number>>();
  readonly #lengths: number[];
  readonly #meanLength: number;

  constructor(items: readonly Item[], fieldsOf: (item: Item) => Field[], parameters = USUAL_PARAMETERS) {
    this.#items = items;
    this.#parameters = parameters;
    this.#lengths = items.map((item, id) => this.#add(id, fieldsOf(item)));
    this.#meanLength = this.#lengths.reduce((sum, length) => sum + length, 0) / items.length;
  }

  /** The items that hold any of the terms, best first. Equal scores keep the items' order. */
  search(terms: Iterable<string>): Scored<Item>[] {
    const scores = new Map<number, number>();
    for (const term of new Set(terms)) {
      const counts = this.#counts.get(term) ?? new Map<number, number>();
      const weight = rarity(counts.size, this.#items.length);
      for (const [id, count] of counts) {
        const relativeLength = (this.#lengths[id] ?? 0) / this.#meanLength;
        scores.set(id, (scores.get(id) ?? 0) + weight * saturate(count, relativeLength, this.#parameters));
      }
    }
    return [...scores]
      .sort(([firstId, first], [secondId, second]) => second - first || firstId - secondId)
      .map(([id, score]) => ({ item: this.#items[id] as Item, score }));
  }

  #add(id: number, fields: Field[]): number {
    let length = 0;
    for (const { terms, weight } of fields) {
      length += terms.length * weight;
      for (const term of terms) {
        const counts = this.#counts.get(term) ?? new Map<number, number>();
        this.#counts.set(term, counts.set(id, (counts.get(id) ?? 0) + weight));
      }
    }
    return length;
  }
}
