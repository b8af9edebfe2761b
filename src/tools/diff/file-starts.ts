/** Reads the start of files, from the disk and from git's objects. */
import { closeSync, lstatSync, openSync, readSync } from "node:fs";
import type { Git } from "../../system/git.ts";
import { splitLines } from "../../text/lines.ts";

/** Git gives a blob only whole, so larger ones are skipped. */
const MAX_BLOB_BYTES = 8 * 1024 ** 2;
const MAX_BATCH_BYTES = 32 * 1024 ** 2;

interface BlobSize {
  id: string;
  bytes: number;
}

/** Empty for what is missing, unreadable or not a regular file. */
export function readFileStart(file: string, maxBytes: number): Buffer {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) return Buffer.alloc(0);
    const descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(Math.min(stats.size, maxBytes));
    readSync(descriptor, bytes);
    closeSync(descriptor);
    return bytes;
  } catch {
    return Buffer.alloc(0);
  }
}

function toBatches(blobs: readonly BlobSize[]): BlobSize[][] {
  const batches: BlobSize[][] = [];
  let roomBytes = -1;
  for (const blob of blobs) {
    if (blob.bytes > roomBytes) {
      batches.push([]);
      roomBytes = MAX_BATCH_BYTES;
    }
    batches.at(-1)?.push(blob);
    roomBytes -= blob.bytes;
  }
  return batches;
}

/** By id. An id that names no blob, or one too large, is left out. */
export async function readBlobStarts(
  git: Git,
  wanted: readonly (string | undefined)[],
  maxBytes: number,
): Promise<Map<string | undefined, Buffer>> {
  const starts = new Map<string | undefined, Buffer>();
  const ids = [...new Set(wanted)].filter((id) => id !== undefined);
  if (ids.length === 0) return starts;
  const rows = splitLines(await git(["cat-file", "--batch-check"], `${ids.join("\n")}\n`));
  const blobs = ids.map((id, index) => ({ id, bytes: Number(/ blob (\d+)$/.exec(rows[index] ?? "")?.[1]) }));
  for (const batch of toBatches(blobs.filter(({ bytes }) => bytes <= MAX_BLOB_BYTES))) {
    const output = await git.bytes(["cat-file", "--batch"], batch.map(({ id }) => `${id}\n`).join(""));
    let end = -1;
    for (const { id, bytes } of batch) {
      // Each blob follows a header line, and is followed by a newline.
      const start = output.indexOf("\n", end + 1) + 1;
      end = start + bytes;
      starts.set(id, Buffer.from(output.subarray(start, Math.min(end, start + maxBytes))));
    }
  }
  return starts;
}
