/** The index of meaning for one root: a vector for each chunk, made in the background and stored beside the words. */
import { readIndexedText } from "../index/build-entry.ts";
import { hashText } from "../index/entry.ts";
import type { FileSet, IndexedFile } from "../index/file-set.ts";
import { hashOf } from "../index/postings.ts";
import { SHARD_COUNT, Shards, shardOf, shardsInTurn } from "../index/store.ts";
import { inTurns } from "../index/turns.ts";
import { MODEL } from "./add-on.ts";
import type { Embedder } from "./embedder.ts";
import { passagesOf } from "./passages.ts";

export interface FileVectors {
  name: string;
  /** The hash of the text that the vectors were made from. */
  hash: string;
  /** The revision of the index entry whose chunks were embedded. Absent in the first revision. */
  revision?: number;
  /** For each vector: its chunk, and a hash of its passage, by which an edited file keeps its unchanged vectors. */
  chunks: [position: number, passage: number][];
  /** The file's mean vector, then one for each chunk, a signed byte a dimension. */
  data: Uint8Array;
}

const SIZE = MODEL.dimensions;
/** Scales a dimension to a signed byte. None of this model's is far above 0.25. */
const SCALE = 400;
const BATCH_PASSAGES = 16;
const SAVE_AFTER_MS = 15_000;

function vectorAt({ data }: FileVectors, row: number): Int8Array {
  return new Int8Array(data.buffer, data.byteOffset + row * SIZE, SIZE);
}

/** The cosine of a unit vector and a row. Row 0 is the whole file. */
export function closeness(query: Float32Array, vectors: FileVectors, row: number): number {
  const vector = vectorAt(vectors, row);
  let sum = 0;
  for (let at = 0; at < SIZE; at++) sum += (query[at] as number) * (vector[at] as number);
  return sum / SCALE;
}

function quantise(vector: Float32Array): Int8Array {
  const length = Math.hypot(...vector) || 1;
  return Int8Array.from(vector, (value) => Math.max(-127, Math.min(127, Math.round((SCALE * value) / length))));
}

function pack(rows: readonly Int8Array[]): Uint8Array {
  const sum = new Float32Array(SIZE).map((_, at) => rows.reduce((total, row) => total + (row[at] as number), 0));
  const data = new Int8Array(SIZE * (rows.length + 1));
  for (const [position, row] of [quantise(sum), ...rows].entries()) data.set(row, position * SIZE);
  return new Uint8Array(data.buffer);
}

export class VectorIndex {
  work?: Promise<void>;
  readonly #files: FileSet;
  readonly #shards: Shards<FileVectors>;
  readonly #byName = new Map<string, FileVectors>();
  #isLoaded = false;
  #isStopped = false;

  constructor(files: FileSet) {
    this.#files = files;
    this.#shards = new Shards(files.root, "vectors");
  }

  /** The file's vectors, unless they were made from an earlier text of it. */
  vectorsOf({ name, entry }: IndexedFile): FileVectors | undefined {
    const vectors = this.#byName.get(name);
    return vectors?.hash === entry.hash && vectors.revision === entry.revision ? vectors : undefined;
  }

  missing(): IndexedFile[] {
    return [...this.#files.byName.values()].filter((file) => file.entry.chunkCount > 0 && !this.vectorsOf(file));
  }

  async load(): Promise<void> {
    if (!this.#isLoaded) await inTurns(Array(SHARD_COUNT).keys(), (shard) => this.#adopt(shard));
    this.#isLoaded = true;
  }

  /** Starts embedding the files that lack vectors. */
  update(embedder: Embedder): void {
    this.#isStopped = false;
    if (this.work || this.missing().length === 0) return;
    this.work = this.#catchUp(embedder).finally(() => {
      this.work = undefined;
    });
    this.work.catch(() => {});
  }

  /** Saves what there is. A later `update` goes on from there. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.work?.catch(() => {});
  }

  #adopt(shard: number): void {
    for (const vectors of this.#shards.readNew(shard)) {
      const entry = this.#files.byName.get(vectors.name)?.entry;
      const isCurrent = entry?.hash === vectors.hash && entry.revision === vectors.revision;
      if (isCurrent || !this.#byName.has(vectors.name)) this.#byName.set(vectors.name, vectors);
    }
  }

  #save(shard: number): void {
    this.#adopt(shard);
    const kept = [...this.#byName.values()].filter(
      ({ name }) => shardOf(name) === shard && this.#files.byName.has(name),
    );
    this.#shards.write(shard, kept);
  }

  /** The index of words may add files meanwhile. Each is tried once: one that changed on disk waits for the next search. */
  async #catchUp(embedder: Embedder): Promise<void> {
    const tried = new Set<IndexedFile>();
    while (!this.#isStopped) {
      const missing = this.missing().filter((file) => !tried.has(file));
      if (missing.length === 0) return;
      for (const file of missing) tried.add(file);
      await this.#embedAll(missing, embedder);
    }
  }

  async #embedAll(missing: readonly IndexedFile[], embedder: Embedder): Promise<void> {
    for (const shard of shardsInTurn()) {
      const files = missing.filter(({ name }) => shardOf(name) === shard);
      if (files.length === 0 || this.#isStopped) continue;
      this.#adopt(shard);
      let savedMs = performance.now();
      for (const file of files) {
        if (!this.#isStopped && !this.vectorsOf(file)) await this.#embedFile(file, embedder);
        if (performance.now() - savedMs < SAVE_AFTER_MS) continue;
        this.#save(shard);
        savedMs = performance.now();
      }
      this.#save(shard);
    }
  }

  async #embedFile({ file, name, entry }: IndexedFile, embedder: Embedder): Promise<void> {
    const text = readIndexedText(file);
    if (text === undefined || hashText(text) !== entry.hash) return;
    const earlier = this.#byName.get(name);
    const rows = new Map(earlier?.chunks.map(([, key], row) => [key, vectorAt(earlier, row + 1)]));
    const passages = passagesOf(entry, text).map((passage) => ({ ...passage, key: hashOf(passage.text) }));
    const queue = passages.filter(({ key }) => !rows.has(key));
    while (queue.length > 0) {
      const batch = queue.splice(0, BATCH_PASSAGES);
      const vectors = await embedder.embed(batch.map((passage) => passage.text));
      for (const [row, { key }] of batch.entries()) rows.set(key, quantise(vectors[row] as Float32Array));
    }
    this.#byName.set(name, {
      name,
      hash: entry.hash,
      revision: entry.revision,
      chunks: passages.map(({ position, key }) => [position, key]),
      data: pack(passages.map(({ key }) => rows.get(key) as Int8Array)),
    });
  }
}
