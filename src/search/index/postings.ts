/**
 * A file's postings: which chunks hold which terms, as one sorted array of 64-bit numbers. Terms are kept as 32-bit
 * hashes, so there is no shared dictionary, and a file can be stored, loaded or replaced without touching another.
 */

/** Where in a chunk a term stands, besides its text. */
export const IN = { name: 1, owner: 2, path: 4 } as const;

export const MAX_CHUNKS = 2 ** 16;
const MAX_COUNT = 0xfff;

/** FNV-1a. Among half a million terms, one in 8,000 shares its hash with another. */
export function hashOf(term: string): number {
  let hash = 0x811c9dc5;
  for (let at = 0; at < term.length; at++) hash = Math.imul(hash ^ term.charCodeAt(at), 0x01000193);
  return hash >>> 0;
}

/** The keys that are posted beside words. No word starts with these marks. */
export const KEY = {
  /** A definition of exactly this name. Its count is the definition's prominence. */
  defines: (name: string) => hashOf(`=${name}`),
  /** The same, in any case and naming style. */
  definesLike: (name: string) => hashOf(`~${name.toLowerCase().replace(/[\s_-]/g, "")}`),
  refersTo: (name: string) => hashOf(`>${name}`),
  /** An import of a module whose name ends in this word. */
  imports: (word: string) => hashOf(`<${word}`),
};

/** Posting `n` is the numbers `2n` (chunk, places and count, in 16, 4 and 12 bits) and `2n + 1` (the hash). */
export type Postings = Uint32Array;

export const chunkAt = (postings: Postings, at: number) => (postings[at] as number) >>> 16;
export const placesAt = (postings: Postings, at: number) => ((postings[at] as number) >>> 12) & 0xf;
export const countAt = (postings: Postings, at: number) => (postings[at] as number) & MAX_COUNT;

/** Where the postings of `hash` start. They go on, in steps of 2, while `postings[at + 1] === hash`. */
export function seekPostings(postings: Postings, hash: number): number {
  let low = 0;
  let high = postings.length >>> 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((postings[2 * middle + 1] as number) < hash) low = middle + 1;
    else high = middle;
  }
  return 2 * low;
}

export function chunksHolding(postings: Postings, hash: number): { chunk: number; count: number }[] {
  const found = [];
  for (let at = seekPostings(postings, hash); postings[at + 1] === hash; at += 2) {
    found.push({ chunk: chunkAt(postings, at), count: countAt(postings, at) });
  }
  return found;
}

export class PostingsBuilder {
  /** For each chunk: hash, as a signed number so that V8 keeps it small, to places and count. */
  readonly #chunks: Map<number, number>[] = [];

  add(chunk: number, hash: number, count: number, places = 0): void {
    this.#chunks[chunk] ??= new Map();
    const terms = this.#chunks[chunk];
    const before = terms.get(hash | 0) ?? 0;
    terms.set(hash | 0, (before & ~MAX_COUNT) | (places << 12) | Math.min(MAX_COUNT, (before & MAX_COUNT) + count));
  }

  /** Sets the count to the highest given. */
  raise(chunk: number, hash: number, count: number): void {
    this.add(chunk, hash, Math.max(0, count - ((this.#chunks[chunk]?.get(hash | 0) ?? 0) & MAX_COUNT)));
  }

  build(): Postings {
    const postings = new Uint32Array(2 * this.#chunks.reduce((sum, terms) => sum + terms.size, 0));
    let at = 0;
    this.#chunks.forEach((terms, chunk) => {
      for (const [hash, value] of terms) {
        postings[at++] = (chunk << 16) | value;
        postings[at++] = hash;
      }
    });
    new BigUint64Array(postings.buffer).sort();
    return postings;
  }
}
