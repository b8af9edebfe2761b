/** Finds the XML files that a command wrote while it ran. What is in them is for others to judge. */
import { type Dirent, readdirSync, type Stats, statSync } from "node:fs";
import path from "node:path";

/** The search goes level by level, and reports lie near the top, so a huge tree loses only its deepest folders. */
const MAX_SEARCHED_FOLDERS = 20_000;

/** Folders that are large and hold no report. */
const SKIPPED_FOLDER =
  /[\\/](?:node_modules|\.git|\.hg|\.gradle|\.?venv|site-packages|__pycache__|CMakeFiles|classes|intermediates|incremental|\.fingerprint|src[\\/]main)$/;

export interface WrittenFile {
  file: string;
  bytes: number;
}

/** A folder may be unreadable, or gone by now. */
function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function statOf(file: string): Stats | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

const isXml = (name: string) => name.toLowerCase().endsWith(".xml");

/** Links are not followed. */
function listXml(tops: readonly string[]): string[] {
  const files: string[] = [];
  const folders = new Set(tops);
  for (const folder of folders) {
    for (const entry of entriesOf(folder)) {
      const inner = `${folder}${path.sep}${entry.name}`;
      if (entry.isFile() && isXml(entry.name)) files.push(inner);
      if (entry.isDirectory() && folders.size < MAX_SEARCHED_FOLDERS && !SKIPPED_FOLDER.test(inner)) folders.add(inner);
    }
  }
  return files;
}

/** `places` are absolute paths: folders to search, and files that count whatever their names are. */
export function findWrittenXml(places: readonly string[], startedAtMs: number): WrittenFile[] {
  const nowMs = Date.now();
  return [...new Set([...places, ...listXml(places)])].sort().flatMap((file) => {
    const stats = statOf(file);
    // A time in the future is a wrong clock's, and says nothing of when the file was written.
    if (!stats) return [];
    const isWritten = stats.isFile() && stats.mtimeMs >= startedAtMs && stats.mtimeMs <= nowMs + 1;
    return isWritten ? [{ file, bytes: stats.size }] : [];
  });
}
