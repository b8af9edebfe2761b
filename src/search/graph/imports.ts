/** Which files of a project an import names. It goes by the shape of the name alone, in any language. */
import path from "node:path";
import { detailsOf } from "../index/entry.ts";
import type { FileSet, IndexedFile } from "../index/file-set.ts";
import { chunksHolding, KEY } from "../index/postings.ts";

/** A file that stands for its folder. */
const FOLDER_FILE = /(?:^|\/)(?:index|__init__|mod|init)$/;
const SOURCE_EXTENSION = /\.(?:[cm]?[jt]sx?|vue|svelte|h|hpp|hh|rb|sh|dart|zig|php)$/;

function stemOf(name: string): string {
  return name.replace(/(?:\.d)?\.\w+$/, "").replace(FOLDER_FILE, "");
}

/** `../a/b.js`, `a.b`, `a::b` and `A\B` all end in `a`, `b`. */
function partsOf(module: string): string[] {
  const bare = module.replace(SOURCE_EXTENSION, "").replace(FOLDER_FILE, "");
  return bare
    .split(bare.includes("/") ? "/" : /::|[.\\]/)
    .filter((part) => !/^(?:\.*|[@~]|crate|super|self)$/.test(part));
}

/** The words under which an import is posted. The last part of `a.b.C` may be a file, or a name inside `b`. */
export function moduleWordsOf(module: string): string[] {
  return partsOf(module).slice(module.includes("/") ? -1 : -2);
}

/** Code files under the last word of their stem, and Go's under that of their folder: its imports name folders. */
const tables = new WeakMap<FileSet, { version: number; byWord: Map<string, IndexedFile[]> }>();

function moduleNameOf({ name, entry }: IndexedFile): string {
  return entry.language === "go" ? path.posix.dirname(name) : stemOf(name);
}

const lastPartOf = (name: string) => name.slice(name.lastIndexOf("/") + 1);

function filesEndingIn(set: FileSet, word: string): IndexedFile[] {
  let table = tables.get(set);
  if (table?.version !== set.version) {
    table = { version: set.version, byWord: new Map() };
    for (const file of set.byName.values()) {
      if (file.entry.index !== "code") continue;
      const key = lastPartOf(moduleNameOf(file));
      if (!table.byWord.get(key)?.push(file)) table.byWord.set(key, [file]);
    }
    tables.set(set, table);
  }
  return table.byWord.get(word) ?? [];
}

function filesAt(set: FileSet, stem: string): IndexedFile[] {
  const name = stem.replace(/^\.$|\/$/, "");
  return filesEndingIn(set, lastPartOf(name)).filter((file) => moduleNameOf(file) === name);
}

function resolveRelative(from: IndexedFile, module: string): IndexedFile[] {
  // Python writes `../a/b` as `..a.b`.
  const dots = module.includes("/") ? 0 : (/^\.+/.exec(module)?.[0].length ?? 0);
  const relative = dots > 0 ? "../".repeat(dots - 1) + partsOf(module).join("/") : module.replace(SOURCE_EXTENSION, "");
  return filesAt(from.set, path.posix.join(from.name, "..", relative).replace(FOLDER_FILE, ""));
}

function sharedEnding(parts: readonly string[], file: IndexedFile): number {
  const own = `${path.basename(file.set.root)}/${moduleNameOf(file)}`.split("/");
  let count = 0;
  while (count < parts.length && own.at(-1 - count) === parts.at(-1 - count)) count++;
  return count;
}

/** `isOwn`: the import is known to be of this project, so that one matching word is enough. */
function resolveParts(from: IndexedFile, parts: readonly string[], isOwn: boolean): IndexedFile[] {
  const candidates = filesEndingIn(from.set, parts.at(-1) ?? "\0");
  const endings = candidates.map((file) => sharedEnding(parts, file));
  const longest = endings.reduce((most, each) => Math.max(most, each), 0);
  const best = candidates.filter((_, position) => endings[position] === longest);
  const beside = best.filter(({ name }) => path.posix.dirname(name) === path.posix.dirname(from.name));
  // A lone word is more often the standard library's `json` than the project's, unless that file is next door.
  // Inside a Python package it is not even then.
  const isInPackage = from.set.byName.has(path.posix.join(from.name, "..", "__init__.py"));
  if (longest < 2 && !isOwn) return parts.length === 1 && !isInPackage ? beside : [];
  return beside.length > 0 ? beside : best;
}

/** No file for a module from outside the project, or one that too many files could be. */
export function resolveImport(from: IndexedFile, module: string): IndexedFile[] {
  if (module.startsWith(".")) return resolveRelative(from, module).filter((file) => file !== from);
  const parts = partsOf(module);
  const isOwn =
    /^(?:[@~]\/|crate::|super::)/.test(module) ||
    SOURCE_EXTENSION.test(module) ||
    (from.entry.language === "go" && /^[^/]+\./.test(module));
  const whole = resolveParts(from, parts, isOwn);
  const found =
    whole.length > 0 || module.includes("/") || parts.length < 2
      ? whole
      : resolveParts(from, parts.slice(0, -1), isOwn);
  return new Set(found.map(moduleNameOf)).size === 1 ? found.filter((file) => file !== from) : [];
}

export function importsOf(file: IndexedFile): Set<IndexedFile> {
  return new Set(detailsOf(file.entry).imports.flatMap((module) => resolveImport(file, module)));
}

export function isImporting(file: IndexedFile, target: IndexedFile): boolean {
  const word = lastPartOf(moduleNameOf(target));
  if (chunksHolding(file.postings, KEY.imports(word)).length === 0) return false;
  const modules = detailsOf(file.entry).imports.filter((module) => moduleWordsOf(module).includes(word));
  return modules.some((module) => resolveImport(file, module).includes(target));
}

/** Files that import a module of this one's name, to be checked with `isImporting`. */
export function mayImport(target: IndexedFile): IndexedFile[] {
  return target.set.mayHold(KEY.imports(lastPartOf(moduleNameOf(target))));
}
