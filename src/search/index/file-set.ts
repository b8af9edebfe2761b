/** The files of one root that can be searched now, and a fast way to those that hold a term. */
import path from "node:path";
import { type IndexEntry, postingsOf, shapesOf } from "./entry.ts";
import type { Postings } from "./postings.ts";

export interface IndexedFile {
  /** Absolute. */
  file: string;
  /** The same string as `entry.name`. */
  name: string;
  entry: IndexEntry;
  postings: Postings;
  shapes: Uint32Array;
  set: FileSet;
  /** Its place in the set, below `set.slotCount`. */
  slot: number;
}

/** Term hashes fall into 2^14 buckets, of which a typical file's 500 distinct terms fill 3%. */
const BUCKET_BITS = 14;
const bucketOf = (hash: number) => hash >>> (32 - BUCKET_BITS);

export class FileSet {
  readonly root: string;
  readonly byName = new Map<string, IndexedFile>();
  /** The files that have nothing to search, since they are too large, minified or no text. */
  readonly skipped = new Set<IndexedFile>();
  /** Changes whenever a file is added or removed. */
  version = 0;
  readonly #slots: (IndexedFile | undefined)[] = [];
  readonly #freeSlots: number[] = [];
  /** For each 32 slots: in each bucket of hashes, one bit for each file that has a term there. */
  readonly #blocks: Uint32Array[] = [];

  constructor(root: string) {
    this.root = root;
  }

  get slotCount(): number {
    return this.#slots.length;
  }

  add(entry: IndexEntry): void {
    this.remove(entry.name);
    const slot = this.#freeSlots.pop() ?? this.#slots.length;
    const { name } = entry;
    const file = path.join(this.root, name);
    const indexed = { file, name, entry, postings: postingsOf(entry), shapes: shapesOf(entry), set: this, slot };
    this.byName.set(name, indexed);
    if (entry.skipped) this.skipped.add(indexed);
    this.#slots[slot] = indexed;
    this.#blocks[slot >>> 5] ??= new Uint32Array(2 ** BUCKET_BITS);
    this.#mark(indexed, true);
  }

  remove(name: string): void {
    const indexed = this.byName.get(name);
    if (!indexed) return;
    this.byName.delete(name);
    this.skipped.delete(indexed);
    this.#slots[indexed.slot] = undefined;
    this.#freeSlots.push(indexed.slot);
    this.#mark(indexed, false);
  }

  /** Every file that holds the hash, and a few that do not. */
  mayHold(hash: number): IndexedFile[] {
    const found: IndexedFile[] = [];
    for (let block = 0; block < this.#blocks.length; block++) {
      let bits = (this.#blocks[block] as Uint32Array)[bucketOf(hash)] as number;
      for (; bits !== 0; bits &= bits - 1)
        found.push(this.#slots[32 * block + 31 - Math.clz32(bits & -bits)] as IndexedFile);
    }
    return found;
  }

  #mark({ postings, slot }: IndexedFile, isPresent: boolean): void {
    this.version++;
    const block = this.#blocks[slot >>> 5] as Uint32Array;
    const bit = 1 << (slot & 31);
    for (let at = 1; at < postings.length; at += 2) {
      const bucket = bucketOf(postings[at] as number);
      block[bucket] = isPresent ? (block[bucket] as number) | bit : (block[bucket] as number) & ~bit;
    }
  }
}
