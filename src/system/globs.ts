/** Writes plain text into a glob of picomatch, so that it stays text. */
import path from "node:path";
import { realPathOf } from "./paths.ts";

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

const ESCAPED = /\[([(){}|+*?[])\]/g;
const SPECIAL = /[(){}|*?[\\]/;

/** An absolute glob, with the links followed in the names before its first wildcard. */
export function realGlobOf(glob: string): string {
  const names = glob.split("/");
  const wild = names.findIndex((name) => SPECIAL.test(name.replace(ESCAPED, "")));
  const plain = wild === -1 ? names : names.slice(0, wild);
  const real = realPathOf(path.resolve(`${plain.join("/").replace(ESCAPED, "$1")}/`));
  return [folderGlob(real), ...names.slice(plain.length)].join("/");
}
