/** The state folder: where it is, and how files get into it without ever being seen half-written. */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { platformFolders } from "../system/folders.ts";

/** Each format version has a folder of its own, so a release never misreads another's files. */
const FORMAT_FOLDER = "v1";

export const OWNER_ONLY = { folder: 0o700, file: 0o600 } as const;

export function statePath(...parts: string[]): string {
  return path.resolve(process.env.THRESH_STATE_DIR || platformFolders().state, FORMAT_FOLDER, ...parts);
}

export function makeFolderFor(file: string): void {
  mkdirSync(path.dirname(file), { recursive: true, mode: OWNER_ONLY.folder });
}

/** An unused name beside `file`, to write to and then rename. */
export function draftPathFor(file: string): string {
  return `${file}.${randomUUID()}.tmp`;
}

export function writeStateFile(file: string, content: string | Uint8Array): void {
  makeFolderFor(file);
  const draft = draftPathFor(file);
  try {
    writeFileSync(draft, content, { mode: OWNER_ONLY.file });
    renameSync(draft, file);
  } catch (error) {
    rmSync(draft, { force: true });
    throw error;
  }
}

/** A missing, unreadable or damaged file gives undefined: all such state can be made again. */
export function readStateJson(file: string): unknown {
  try {
    return JSON.parse(readFileSync(file, "utf8"));
  } catch {
    return undefined;
  }
}

/** A name for `parts` that is safe in a path and does not reveal them. */
export function keyOf(...parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 16);
}
