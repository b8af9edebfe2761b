/** Orders a folder's files by how much the others lean on them: by their imports, and by the names that they use. */
import { groupBy } from "../group-by.ts";
import type { Definition, FileOutline } from "../model.ts";
import { filesImportedBy } from "../resolve/modules/imports.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";
import { isDocument, isSecondaryFile, type ReadContext, readEach, tryOutline } from "../source.ts";

/** Imports are at the top of a file, and a sample of this many files ranks a larger tree well enough. */
const HEAD_CHARACTERS = 4000;
const MAX_SAMPLED_FILES = 800;
/** Files over this size are named but not parsed: most are generated, and one would take the time of many others. */
export const MAX_MAPPED_BYTES = 512 * 1024;
/** Uses of a name that more files than this define are not counted for any of them. */
const MAX_NAMESAKES = 40;

/** A line that may be an import. This only says how much of a file is worth parsing for them. */
const MAY_IMPORT = /^ {0,2}(?:pub |#)?(?:import|from|use|using|require|source|alias|include)|\brequire\(|\bfrom ["']/gm;

/** A file's text as far as the paragraph of its last import. */
function headOf(text: string): string {
  const start = text.slice(0, HEAD_CHARACTERS);
  const last = [...start.matchAll(MAY_IMPORT)].at(-1);
  if (!last) return "";
  const end = start.slice(last.index).search(/\n\)|(?<!\([^)]*)\n\s*\n/);
  return end === -1 ? start : start.slice(0, last.index + end + 2);
}

/** The outlines of the heads of an even sample of `files`, for a tree too large to parse whole. */
export async function sampleImports(files: readonly string[], reader: ReadContext): Promise<Map<string, FileOutline>> {
  const step = Math.ceil(files.length / MAX_SAMPLED_FILES);
  const outlines = new Map<string, FileOutline>();
  for await (const source of readEach(
    files.filter((_, index) => index % step === 0),
    reader,
    MAX_MAPPED_BYTES,
  )) {
    const outline = await tryOutline({ ...source, text: headOf(source.text) }, { references: true });
    if (outline) outlines.set(source.file, outline);
  }
  return outlines;
}

/** For each file, about how many of `fileCount` import it, going by those that `outlines` has. A package's files share its count. */
export function countImporters(
  outlines: ReadonlyMap<string, FileOutline>,
  fileCount: number,
  tree: ProjectTree,
): Map<string, number> {
  const counts = new Map<string, number>();
  for (const [file, { references = [] }] of outlines) {
    const shares = new Map<string, number>();
    for (const { name, member } of references.filter(({ kind }) => kind === "import")) {
      const targets = filesImportedBy(file, name, tree, member);
      for (const target of targets) shares.set(target, 1 / targets.length);
    }
    for (const [target, share] of shares)
      counts.set(target, (counts.get(target) ?? 0) + (share * fileCount) / outlines.size);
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
      const others =
        rivals.length > MAX_NAMESAKES ? [] : (users.get(name) ?? []).filter((user) => !rivals.includes(user));
      for (const user of others) shares.set(user, Math.max(shares.get(user) ?? 0, 1 / rivals.length));
    }
    return [...shares.values()].reduce((sum, each) => sum + each, 0);
  };
  return new Map(code.map((file) => [file, countFor(file)]));
}

/** Code before documents, a project's own code before its tests and examples, then the most referenced, then the shallowest. */
export function orderByReferences(
  files: readonly string[],
  nameOf: (file: string) => string,
  counts: readonly ReadonlyMap<string, number>[],
): string[] {
  const scoreOf = (file: string) => {
    const name = nameOf(file);
    const references = counts.reduce((sum, each) => sum + (each.get(file) ?? 0), 0);
    const weight = (isSecondaryFile(name) ? 0.05 : 1) * (isDocument(file) ? 0.02 : 1);
    return weight * (references + 1 + 0.1 / name.split("/").length);
  };
  return files
    .map((file) => ({ file, score: scoreOf(file) }))
    .sort((a, b) => b.score - a.score)
    .map(({ file }) => file);
}
