/** Collects a command's output, in memory while it is small and on disk after that. */
import { createHash } from "node:crypto";
import { closeSync, openSync, readSync, renameSync, rmSync, statSync, writeSync } from "node:fs";
import { handleOf, outputPath, saveOutput } from "./outputs.ts";
import { pruneState } from "./prune.ts";
import { draftPathFor, makeFolderFor, OWNER_ONLY } from "./state.ts";

const MEMORY_BYTES = 1024 * 1024;
const READ_BYTES = 64 * 1024;

/** Output as plain data, so that a worker can read it: the first `fileBytes` of `file`, then `rest`. */
export interface RawOutput {
  file?: string;
  fileBytes: number;
  rest: Uint8Array;
}

export function sizeOf(raw: RawOutput): number {
  return raw.fileBytes + raw.rest.length;
}

export function* readChunks(raw: RawOutput, start = 0, end = sizeOf(raw)): Generator<Uint8Array> {
  const fileEnd = Math.min(end, raw.fileBytes);
  if (raw.file !== undefined && start < fileEnd) {
    const descriptor = openSync(raw.file, "r");
    try {
      for (let at = start; at < fileEnd; at += READ_BYTES) {
        const chunk = Buffer.allocUnsafe(Math.min(READ_BYTES, fileEnd - at));
        yield chunk.subarray(0, readSync(descriptor, chunk, 0, chunk.length, at));
      }
    } finally {
      closeSync(descriptor);
    }
  }
  for (let at = Math.max(start, raw.fileBytes); at < Math.min(end, sizeOf(raw)); at += READ_BYTES) {
    yield raw.rest.subarray(at - raw.fileBytes, Math.min(at + READ_BYTES, end) - raw.fileBytes);
  }
}

export function readBytes(raw: RawOutput, start = 0, end = sizeOf(raw)): Buffer {
  return Buffer.concat([...readChunks(raw, Math.max(0, start), end)]);
}

/** A file as it is now, to read parts of. One that does not exist is empty. */
export function rawOutputOf(file: string): RawOutput {
  return { file, fileBytes: statSync(file, { throwIfNoEntry: false })?.size ?? 0, rest: new Uint8Array() };
}

export function readEnd(raw: RawOutput, bytes: number): Buffer {
  return readBytes(raw, sizeOf(raw) - bytes);
}

export class Capture {
  #hash = createHash("sha256");
  #chunks: Uint8Array[] = [];
  #memoryBytes = 0;
  #draft?: { file: string; descriptor: number };
  #fileBytes = 0;
  /** Once the disk has refused, the rest stays in memory: the reply is still whole, only `save` fails. */
  #diskError?: unknown;

  /** The content is in memory already, so it stays there however large it is. */
  static of(content: string | Uint8Array): Capture {
    const capture = new Capture();
    const bytes = typeof content === "string" ? Buffer.from(content) : content;
    capture.#hash.update(bytes);
    capture.#chunks.push(bytes);
    return capture;
  }

  write(chunk: Uint8Array): void {
    this.#hash.update(chunk);
    this.#chunks.push(chunk);
    this.#memoryBytes += chunk.length;
    if (this.#draft || this.#memoryBytes > MEMORY_BYTES) this.#spill();
  }

  get raw(): RawOutput {
    if (this.#chunks.length !== 1) this.#chunks = [Buffer.concat(this.#chunks)];
    return { file: this.#draft?.file, fileBytes: this.#fileBytes, rest: this.#chunks[0] ?? new Uint8Array() };
  }

  /** Stores the output and gives its handle. Throws when the state folder refuses. `raw` is unusable afterwards. */
  save(): string {
    if (this.#diskError) throw this.#diskError;
    if (!this.#draft) return saveOutput(this.raw.rest);
    const handle = handleOf(this.#hash);
    const { file, descriptor } = this.#draft;
    closeSync(descriptor);
    this.#draft = undefined;
    renameSync(file, outputPath(handle));
    pruneState(this.#fileBytes);
    return handle;
  }

  /** Removes whatever was not saved. */
  close(): void {
    if (!this.#draft) return;
    closeSync(this.#draft.descriptor);
    rmSync(this.#draft.file, { force: true });
    this.#draft = undefined;
  }

  #spill(): void {
    if (this.#diskError) return;
    try {
      if (!this.#draft) {
        const file = draftPathFor(outputPath("capture"));
        makeFolderFor(file);
        this.#draft = { file, descriptor: openSync(file, "wx", OWNER_ONLY.file) };
      }
      for (let chunk = this.#chunks[0]; chunk; chunk = this.#chunks[0]) {
        const written = writeSync(this.#draft.descriptor, chunk);
        this.#fileBytes += written;
        if (written < chunk.length) this.#chunks[0] = chunk.subarray(written);
        else this.#chunks.shift();
      }
    } catch (error) {
      this.#diskError = error;
    }
  }
}
