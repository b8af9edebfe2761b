/**
 * The index on disk: for each root a folder of shards, each a checksummed set of per-file records. A shard is
 * replaced whole by a rename, and every record says which text it is of. So processes share them without a lock,
 * and a damaged or outdated shard only costs the time to make it again.
 */
import { readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { crc32 } from "node:zlib";
import { keyOf, readStateJson, statePath, writeStateFile } from "../../store/state.ts";
import { codeOf, messageOf } from "../../text/user-error.ts";
import { hashOf } from "./postings.ts";
import { isUnchanged, type Stamp, stampOf } from "./stamp.ts";

export const SHARD_COUNT = 32;

/** Raised when the layout of a shard changes, so that older ones are rebuilt. */
const REVISION = 1;
const MAGIC = "THSX";
/** The magic, then as 32-bit numbers: the revision, the CRC-32 of all that follows, and the length of the JSON. */
const HEAD_BYTES = 16;

const UNUSED_DAYS = 30;
const DAY_MS = 86_400_000;

export interface StoredRecord {
  name: string;
  data: Uint8Array;
}

const aligned = (bytes: number) => Math.ceil(bytes / 4) * 4;

export function shardOf(name: string): number {
  return (hashOf(name) >>> 16) % SHARD_COUNT;
}

/** All shards, from a random one on: two processes that work on one index then mostly take different shards. */
export function shardsInTurn(): number[] {
  const first = Math.floor(Math.random() * SHARD_COUNT);
  return Array.from({ length: SHARD_COUNT }, (_, step) => (first + step) % SHARD_COUNT);
}

function encodeShard(records: readonly StoredRecord[]): Buffer {
  const json = Buffer.from(JSON.stringify(records.map((record) => ({ ...record, data: record.data.length }))));
  let at = HEAD_BYTES + aligned(json.length);
  const bytes = Buffer.alloc(records.reduce((sum, { data }) => sum + aligned(data.length), at));
  bytes.set(json, HEAD_BYTES);
  for (const { data } of records) {
    bytes.set(data, at);
    at += aligned(data.length);
  }
  bytes.write(MAGIC);
  bytes.writeUInt32LE(REVISION, 4);
  bytes.writeUInt32LE(json.length, 12);
  bytes.writeUInt32LE(crc32(bytes.subarray(12)), 8);
  return bytes;
}

function decodeShard<Item extends StoredRecord>(bytes: Buffer): Item[] {
  const isSound =
    bytes.toString("latin1", 0, 4) === MAGIC &&
    bytes.readUInt32LE(4) === REVISION &&
    bytes.readUInt32LE(8) === crc32(bytes.subarray(12));
  if (!isSound) throw new Error("damaged shard");
  const jsonBytes = bytes.readUInt32LE(12);
  let at = HEAD_BYTES + aligned(jsonBytes);
  return JSON.parse(bytes.toString("utf8", HEAD_BYTES, HEAD_BYTES + jsonBytes)).map((record: { data: number }) => {
    const data = new Uint8Array(bytes.buffer, bytes.byteOffset + at, record.data);
    at += aligned(record.data);
    return { ...record, data };
  });
}

export function indexFolderOf(root: string): string {
  return statePath("search", keyOf(root));
}

export class Shards<Item extends StoredRecord> {
  /** Why the last write failed. The index then lives in memory only. */
  writeProblem?: string;
  readonly #prefix: string;
  readonly #seen = new Map<number, Stamp>();

  constructor(root: string, kind: "words" | "vectors") {
    this.#prefix = path.join(indexFolderOf(root), kind);
  }

  /** A shard's records, unless this process has read or written this version of it. A damaged shard has none. */
  readNew(shard: number): Item[] {
    const file = this.#fileOf(shard);
    if (isUnchanged(file, this.#seen.get(shard))) return [];
    this.#seen.set(shard, stampOf(file));
    try {
      return decodeShard(readFileSync(file));
    } catch {
      return [];
    }
  }

  write(shard: number, records: readonly Item[]): void {
    const file = this.#fileOf(shard);
    try {
      if (records.length > 0) writeStateFile(file, encodeShard(records));
      else rmSync(file, { force: true });
      this.#seen.set(shard, stampOf(file));
      this.writeProblem = undefined;
    } catch (error) {
      this.writeProblem = codeOf(error) ?? messageOf(error);
    }
  }

  #fileOf(shard: number): string {
    return `${this.#prefix}-${String(shard).padStart(2, "0")}.bin`;
  }
}

function filesIn(folder: string) {
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(folder) : [];
  return names.map((name) => path.join(folder, name)).map((file) => ({ file, stamp: stampOf(file) }));
}

export function storedBytesOf(root: string): number {
  return filesIn(indexFolderOf(root)).reduce((sum, { stamp: [bytes] }) => sum + Math.max(0, bytes), 0);
}

export function removeIndex(root: string): void {
  rmSync(indexFolderOf(root), { recursive: true, force: true, maxRetries: 3 });
}

/** Records that `root`'s index is in use. Removes drafts of killed writers, and the indexes of roots gone or long unused. */
export function markUsed(root: string): void {
  const isOlder = ([, modifiedMs]: Stamp, days: number) => Date.now() - modifiedMs > days * DAY_MS;
  try {
    writeStateFile(path.join(indexFolderOf(root), "root.json"), JSON.stringify(root));
    for (const { file, stamp } of filesIn(indexFolderOf(root))) {
      if (file.endsWith(".tmp") && isOlder(stamp, 1 / 24)) rmSync(file, { force: true });
    }
    for (const { file: folder, stamp } of filesIn(statePath("search"))) {
      const owner = readStateJson(path.join(folder, "root.json"));
      const isGone = typeof owner === "string" && stampOf(owner)[0] === -1;
      if (isOlder(stamp, isGone ? 1 : UNUSED_DAYS)) rmSync(folder, { recursive: true, force: true });
    }
  } catch {
    // A state folder that cannot be written is reported when a shard is saved.
  }
}
