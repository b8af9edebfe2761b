/** Tells, from one `lstat`, whether a file or folder may have changed. */
import { lstatSync } from "node:fs";

/** A file's size and times. The change time shows even an edit that kept the size and put the modification time back. */
export type Stamp = [bytes: number, modifiedMs: number, changedMs: number];

const ABSENT: Stamp = [-1, 0, 0];

export function stampOf(file: string): Stamp {
  try {
    const stats = lstatSync(file, { throwIfNoEntry: false });
    return stats ? [stats.size, stats.mtimeMs, stats.ctimeMs] : ABSENT;
  } catch {
    return ABSENT;
  }
}

/**
 * A stamp to remember for what was read from `readMs` on. There is none for a change so recent that a second one
 * could fall in the same tick of the file system's clock, which is 2 s where it keeps whole seconds.
 */
export function settledStampOf(file: string, readMs = Date.now()): Stamp | undefined {
  const stamp = stampOf(file);
  const tickMs = stamp[2] % 1000 === 0 ? 2000 : 20;
  const isRecent = stamp[2] > readMs - tickMs && stamp[2] < Date.now() + tickMs;
  return isRecent ? undefined : stamp;
}

export function isUnchanged(file: string, stamp: Stamp | undefined): boolean {
  if (!stamp) return false;
  const now = stampOf(file);
  return now[0] === stamp[0] && now[1] === stamp[1] && now[2] === stamp[2];
}
