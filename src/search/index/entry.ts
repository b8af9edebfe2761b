/** What the index keeps of one file, and how to read it. Nothing here parses. */
import { createHash } from "node:crypto";
import { CHUNK_KINDS, type Chunk, type ChunkKind } from "./chunks.ts";
import type { IndexName } from "./kinds.ts";
import type { Postings } from "./postings.ts";
import type { Stamp } from "./stamp.ts";

/** Raised when files are cut into chunks or posted differently. An entry of another revision opens, and its file is read again. */
export const ENTRY_REVISION = 2;

export interface IndexEntry {
  /** Relative to the root, with forward slashes. */
  name: string;
  stamp?: Stamp;
  /** The hash of the decoded text. */
  hash: string;
  /** Absent in the first revision. */
  revision?: number;
  index: IndexName;
  language?: string;
  /** Why the file has no chunks. */
  skipped?: "too large" | "minified" | "not readable as text";
  /** A kind of file that ranks lower, where only its text shows that. */
  trait?: "generated" | "re-exports";
  termCount: number;
  chunkCount: number;
  postingCount: number;
  /** The postings, then one shape for each chunk, then `EntryDetails` as JSON. */
  data: Uint8Array;
}

/** The part of an entry that only a hit needs. It stays encoded for every other file. */
export interface EntryDetails {
  chunks: Chunk[];
  imports: string[];
}

export function hashText(text: string): string {
  return createHash("sha1").update(text).digest("base64url").slice(0, 16);
}

/** A chunk's kind and its length in terms, in one number. */
export const shapeOf = (kind: ChunkKind, termCount: number) => termCount * 16 + CHUNK_KINDS.indexOf(kind);
export const kindIn = (shape: number) => CHUNK_KINDS[shape & 15] as ChunkKind;
export const lengthIn = (shape: number) => shape >>> 4;

type ChunkRow = [number, number, number, string, string, string, Chunk["references"]];

export function packData(postings: Postings, shapes: Uint32Array, { chunks, imports }: EntryDetails): Uint8Array {
  const rows = chunks.map(
    (each): ChunkRow => [
      each.firstLine,
      each.startLine,
      each.endLine,
      each.name,
      each.qualifiedName,
      each.signature,
      each.references,
    ],
  );
  const json = Buffer.from(JSON.stringify([imports, rows]));
  const data = new Uint8Array(postings.byteLength + shapes.byteLength + json.length);
  data.set(new Uint8Array(postings.buffer));
  data.set(new Uint8Array(shapes.buffer), postings.byteLength);
  data.set(json, postings.byteLength + shapes.byteLength);
  return data;
}

export function postingsOf({ data, postingCount }: IndexEntry): Postings {
  return new Uint32Array(data.buffer, data.byteOffset, 2 * postingCount);
}

export function shapesOf({ data, postingCount, chunkCount }: IndexEntry): Uint32Array {
  return new Uint32Array(data.buffer, data.byteOffset + 8 * postingCount, chunkCount);
}

const MAX_CACHED_DETAILS = 200;
const cache = new Map<Uint8Array, EntryDetails>();

export function detailsOf(entry: IndexEntry): EntryDetails {
  const cached = cache.get(entry.data);
  if (cached) return cached;
  const json = new TextDecoder().decode(entry.data.subarray(8 * entry.postingCount + 4 * entry.chunkCount));
  const [imports, rows]: [string[], ChunkRow[]] = json ? JSON.parse(json) : [[], []];
  const shapes = shapesOf(entry);
  const chunks = rows.map(([firstLine, startLine, endLine, name, qualifiedName, signature, references], position) => {
    const kind = kindIn(shapes[position] as number);
    return { kind, firstLine, startLine, endLine, name, qualifiedName, signature, references };
  });
  if (cache.size >= MAX_CACHED_DETAILS) cache.delete(cache.keys().next().value as Uint8Array);
  cache.set(entry.data, { chunks, imports });
  return { chunks, imports };
}
