/** Writes plain text into a glob of picomatch, so that it stays text. */
import path from "node:path";

/** Characters that are plain in hosts' patterns, and that group, alternate, repeat or quote in picomatch. */
export const PICOMATCH_ONLY = /[(){}|+"]/g;

/** A class of one character is the escape that survives on Windows, where a backslash separates folders. */
export const asClass = (character: string) => (character === '"' ? "?" : `[${character}]`);

/** A glob that matches just this text. */
export function literalGlob(text: string): string {
  return text.replace(/[(){}|+"*?[]/g, asClass);
}

/** A glob for an absolute folder of this machine. */
export function folderGlob(folder: string): string {
  return literalGlob(folder.split(path.sep).join("/").replace(/\/$/, ""));
}
