/** The edges between indexed files that imports make. The resolver says which files an import names. */
import path from "node:path";
import { filesImportedBy } from "../../code/resolve/modules/imports.ts";
import { ProjectTree, stemOf } from "../../code/resolve/modules/project-tree.ts";
import { toForwardSlashes } from "../../system/paths.ts";
import type { Workspace } from "../../system/workspace.ts";
import { detailsOf } from "../index/entry.ts";
import type { FileSet, IndexedFile } from "../index/file-set.ts";
import { chunksHolding, KEY } from "../index/postings.ts";

/** A tree remembers what it has read, so it lasts only until a file of the set changes. */
const trees = new WeakMap<FileSet, { version: number; tree: ProjectTree }>();

function treeOf(set: FileSet, workspace: Workspace): ProjectTree {
  const known = trees.get(set);
  if (known?.version === set.version) return known.tree;
  const tree = new ProjectTree(
    workspace,
    [...set.byName.values()].map(({ file }) => file),
  );
  trees.set(set, { version: set.version, tree });
  return tree;
}

export function importsOf({ file, entry, set }: IndexedFile, workspace: Workspace): Set<IndexedFile> {
  const tree = treeOf(set, workspace);
  return tree.remember(`imports of ${file}`, () => {
    const files = detailsOf(entry).imports.flatMap((module) => filesImportedBy(file, module, tree));
    return new Set(files.flatMap((each) => set.byName.get(toForwardSlashes(path.relative(set.root, each))) ?? []));
  });
}

/** Files with an import that ends in the name of this file or of its folder, to be checked with `importsOf`. */
export function mayImport({ file, set }: IndexedFile): IndexedFile[] {
  const keys = [stemOf(file), path.basename(path.dirname(file))].map(KEY.imports);
  return [
    ...new Set(
      keys.flatMap((key) => set.mayHold(key).filter(({ postings }) => chunksHolding(postings, key).length > 0)),
    ),
  ];
}
