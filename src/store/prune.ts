/** Keeps stored output and test history within their age and size limits. */
import { existsSync, readdirSync, rmSync, statSync } from "node:fs";
import path from "node:path";
import { statePath, writeStateFile } from "./state.ts";

export const OUTPUT_DAYS = 7;
const MAX_BYTES = 1024 ** 3;
const HOUR_MS = 3_600_000;

/** Listing the folder on every save would cost more than the save, so it waits for an hour or this much output. */
const PRUNE_AFTER_BYTES = 16 * 1024 ** 2;

let unprunedBytes = 0;

export function isOutputExpired(modifiedMs: number): boolean {
  return Date.now() - modifiedMs > OUTPUT_DAYS * 24 * HOUR_MS;
}

export function pruneState(savedBytes: number): void {
  unprunedBytes += savedBytes;
  try {
    const stamp = statePath("pruned");
    const prunedMs = statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (unprunedBytes < PRUNE_AFTER_BYTES && Date.now() - prunedMs < HOUR_MS) return;
    unprunedBytes = 0;
    writeStateFile(stamp, "");
    for (const folder of ["output", "whole", "runs", "calls", "compiled"].map((name) => statePath(name))) {
      if (existsSync(folder)) pruneFolder(folder);
    }
  } catch {
    // The copy is stored, which is what the caller needs. The next save tries again.
  }
}

/** Removes expired files, then the oldest until the rest fit. A draft may be another process's, so it only expires. */
function pruneFolder(folder: string): void {
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(path.join(folder, name), { throwIfNoEntry: false });
    return stats ? [{ name, bytes: stats.size, modifiedMs: stats.mtimeMs }] : [];
  });
  let totalBytes = 0;
  for (const { name, bytes, modifiedMs } of files.sort((a, b) => b.modifiedMs - a.modifiedMs)) {
    totalBytes += bytes;
    const isSurplus = totalBytes > MAX_BYTES && !name.endsWith(".tmp");
    if (isSurplus || isOutputExpired(modifiedMs)) rmSync(path.join(folder, name), { force: true });
  }
}
