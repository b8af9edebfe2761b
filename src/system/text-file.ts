/** Reads a user's file as text, refusing what is not text or not ours to show. */
import { readFileSync, statSync } from "node:fs";
import { decodeText, isBinary } from "../text/decode.ts";
import { UserError } from "../text/user-error.ts";
import { formatBytes } from "../text/words.ts";
import { isPrivateKey } from "./secrets.ts";

/** `name` is the path as replies spell it. Invalid bytes come back as U+FFFD. */
export function readTextFile(file: string, name: string, maxBytes: number): string {
  const stats = statSync(file);
  if (!stats.isFile()) throw new UserError(`${name} is not a regular file. Pass the path of a file.`);
  if (stats.size > maxBytes) {
    throw new UserError(
      `${name} is too large (${formatBytes(stats.size)}; the limit is ${formatBytes(maxBytes)}). Use grep or sed on it.`,
    );
  }
  const bytes = readFileSync(file);
  if (isBinary(bytes)) throw new UserError(`${name} is a binary file (${formatBytes(stats.size)}). Pass a text file.`);
  const text = decodeText(bytes);
  if (isPrivateKey(text)) throw new UserError(`${name} is refused: it is a private key. Ask the user instead.`);
  return text;
}
