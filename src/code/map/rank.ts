/** Orders a folder's files by how much the others lean on them. Imports are found by pattern, so no file need be parsed. */
import path from "node:path";
import { toForwardSlashes } from "../../system/workspace.ts";
import type { Definition, FileOutline } from "../model.ts";
import { isDocument, isSideFile, type Reader, readEach } from "../source.ts";
import { groupBy } from "./groups.ts";

/** Imports are at the top of a file, and a sample of this many files ranks a larger tree well enough. */
const HEAD_CHARACTERS = 6000;
const MAX_SCANNED_FILES = 4000;
/** A larger file is mostly generated, and would use up the time meant for many. */
export const MAX_MAPPED_BYTES = 512 * 1024;
/** A name that this many files answer to says nothing about any of them. */
const MAX_RIVALS = 40;

const QUOTED_IMPORT =
  /(?:\b(?:from|import|require|require_relative|require_once|include|source)[ (]{0,2}["'<]|^\t(?:\w{1,40} )?")([\w@$~./-]{1,200})["'>]/gm;
const BARE_IMPORT = /^[ \t]{0,8}(?:pub )?(?:from|import|use|using|mod|alias) (?![^\n]{0,300}["'])([^\n;]{1,300})/gm;
/** A file that stands for its folder. */
const FOLDER_FILE = /\/(?:index|__init__|mod)$/;

const stemOf = (file: string) =>
  toForwardSlashes(file)
    .replace(/(?:\.d)?\.\w+$/, "")
    .replace(FOLDER_FILE, "");
const endingsOf = (parts: readonly string[]) => [3, 2, 1].map((count) => parts.slice(-count).join("/"));

function findByEnding(index: ReadonlyMap<string, string[]>, parts: readonly string[]): string[] | undefined {
  return endingsOf(parts)
    .map((ending) => index.get(ending))
    .find(Boolean);
}

/** `a.b import c, d` and `a::b::{c, d}` give the full names of `c` and `d`. */
function namesImportedBy(statement: string): string[] {
  const [module = "", items] = statement.replace(/^static /, "").split(/ import |\{/);
  const names = items?.replace(/ as \w+/g, "").match(/\w+/g);
  return names ? names.map((name) => `${module}.${name}`) : module.split(",").map((name) => name.replace(/ as .*/, ""));
}

/** For each file, about how many others import it. */
export async function countImporters(files: readonly string[], reader: Reader): Promise<Map<string, number>> {
  const code = files.filter((file) => !isDocument(file));
  const byStem = groupBy(code, (file) => [stemOf(file), ...endingsOf(stemOf(file).split("/"))]);
  const byFolder = groupBy(code, (file) => endingsOf(path.dirname(file).split(path.sep)));
  const packages = new Set(code.filter((file) => path.basename(file) === "__init__.py").map(path.dirname));
  const findByFolderAndName = (parts: string[]) =>
    parts.length > 1 ? (byStem.get(parts.slice(-3).join("/")) ?? byStem.get(parts.slice(-2).join("/"))) : undefined;
  const resolveQuoted = (module: string, file: string) => {
    const beside = path.join(file, "..", module);
    if (module.startsWith(".")) return byStem.get(toForwardSlashes(beside)) ?? byStem.get(stemOf(beside));
    const parts = stemOf(module.replace(/^[@~]\//, "")).split("/");
    // A lone word with no extension or alias is a package: Go's `fmt` is a folder, not every fmt.go.
    const mayBeFile = /^[@~]\/|\.\w+$/.test(module);
    return (
      (mayBeFile ? findByEnding(byStem, parts) : findByFolderAndName(parts)) ?? byFolder.get(parts.slice(-2).join("/"))
    );
  };
  // A lone word is more often the standard library's `json` than the project's, unless that file is next door.
  const resolveParts = (parts: string[], file: string) =>
    parts.length > 1 ? findByFolderAndName(parts) : byStem.get(toForwardSlashes(path.join(file, "..", ...parts)));
  const resolveBare = (name: string, file: string) => {
    const parts = name.replace(/^(?:crate|super|self)::/, "").match(/\w+/g) ?? [];
    // Inside a Python package, `import typing` never means the typing.py next door.
    const isAbsolute = !name.startsWith(".") && packages.has(path.dirname(file));
    if (isAbsolute) return findByFolderAndName(parts) ?? findByFolderAndName(parts.slice(0, -1));
    const inCrate = name.startsWith("crate::") ? byStem.get(parts[0] ?? "") : undefined;
    // The last part of `a.b.C` may be a file, or a name inside one.
    return (
      resolveParts(parts, file) ?? (parts.length > 1 ? resolveParts(parts.slice(0, -1), file) : undefined) ?? inCrate
    );
  };

  const step = Math.ceil(code.length / MAX_SCANNED_FILES);
  const sample = code.filter((_, index) => index % step === 0);
  const counts = new Map<string, number>();
  for await (const { file, text } of readEach(sample, reader, MAX_MAPPED_BYTES)) {
    const head = text.slice(0, HEAD_CHARACTERS);
    const imported = [
      ...[...head.matchAll(QUOTED_IMPORT)].map(([, module = ""]) => resolveQuoted(module, file)),
      ...[...head.matchAll(BARE_IMPORT)]
        .flatMap(([, statement = ""]) => namesImportedBy(statement))
        .map((name) => resolveBare(name, file)),
    ];
    for (const targets of new Set(imported)) {
      if (!targets || targets.length > MAX_RIVALS) continue;
      for (const target of targets)
        if (target !== file) counts.set(target, (counts.get(target) ?? 0) + step / targets.length);
    }
  }
  return counts;
}

/** A file's outermost definitions, looking through namespaces. */
export function topDefinitions(definitions: readonly Definition[]): Definition[] {
  return definitions.flatMap((each) =>
    each.kind === "module" && each.children.length > 0 ? topDefinitions(each.children) : [each],
  );
}

/** For each name, the files that use it. This also ranks the files of one package, which need not import each other. */
export function indexUsers(outlines: ReadonlyMap<string, FileOutline>): Map<string, string[]> {
  return groupBy(outlines.keys(), (file) =>
    (outlines.get(file)?.references ?? []).filter(({ kind }) => kind !== "import").map(({ name }) => name),
  );
}

/** For each file, about how many others use its top-level names. A name that several files define is shared among them. */
export function countUsers(
  outlines: ReadonlyMap<string, FileOutline>,
  users: ReadonlyMap<string, string[]>,
): Map<string, number> {
  const namesIn = (file: string) =>
    topDefinitions(outlines.get(file)?.definitions ?? [])
      .filter(({ owner }) => !owner)
      .map(({ name }) => name);
  const code = [...outlines.keys()].filter((file) => !isDocument(file));
  const definers = groupBy(code, namesIn);
  const countFor = (file: string) => {
    const shares = new Map<string, number>();
    for (const name of namesIn(file)) {
      const rivals = definers.get(name) ?? [file];
      for (const user of rivals.length > MAX_RIVALS ? [] : (users.get(name) ?? [])) {
        if (!rivals.includes(user)) shares.set(user, Math.max(shares.get(user) ?? 0, 1 / rivals.length));
      }
    }
    return [...shares.values()].reduce((sum, each) => sum + each, 0);
  };
  return new Map(code.map((file) => [file, countFor(file)]));
}

/** Code before documents, a project's own code before its tests and examples, then the most referenced, then the shallowest. */
export function rankFiles(
  files: readonly string[],
  nameOf: (file: string) => string,
  counts: readonly ReadonlyMap<string, number>[],
): string[] {
  const scoreOf = (file: string) => {
    const name = nameOf(file);
    const references = counts.reduce((sum, each) => sum + (each.get(file) ?? 0), 0);
    const weight = (isSideFile(name) ? 0.05 : 1) * (isDocument(file) ? 0.02 : 1);
    return weight * (references + 1 + 0.1 / name.split("/").length);
  };
  return files
    .map((file) => ({ file, score: scoreOf(file) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}
