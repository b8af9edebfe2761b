/** Stored copies of output that was cut: one file of raw bytes for each handle. */
import { createHash, type Hash } from "node:crypto";
import { statSync } from "node:fs";
import { UserError } from "../text/user-error.ts";
import { isOutputExpired, OUTPUT_DAYS, pruneState } from "./prune.ts";
import { statePath, writeStateFile } from "./state.ts";

/** 41 bits: among 10,000 stored outputs, two share a handle about once in 50,000 weeks. */
const HANDLE_LENGTH = 8;

/** A handle follows from the content, so the same output gives the same reply. */
export function handleOf(content: Hash): string {
  return content.digest().readBigUInt64BE().toString(36).padStart(HANDLE_LENGTH, "0").slice(-HANDLE_LENGTH);
}

export function outputPath(handle: string): string {
  return statePath("output", handle);
}

/** The handle that `content` has or would get. */
export function handleFor(content: string | Uint8Array): string {
  return handleOf(createHash("sha256").update(content));
}

/** Throws when the state folder refuses. */
export function saveOutput(bytes: Uint8Array): string {
  const handle = handleFor(bytes);
  writeStateFile(outputPath(handle), bytes);
  pruneState(bytes.length);
  return handle;
}

/** The file behind a handle that a caller gave. */
export function findOutput(handle: string): string {
  if (!/^[a-z0-9]{1,64}$/i.test(handle)) {
    throw new UserError("That is no handle. Pass the letters and digits after `recall` in a reply's first line.");
  }
  const file = outputPath(handle.toLowerCase());
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats || isOutputExpired(stats.mtimeMs)) {
    throw new UserError(
      `Handle ${handle} is unknown or has expired (output is kept ${OUTPUT_DAYS} days, up to 1 GB). Run the command again.`,
    );
  }
  return file;
}
