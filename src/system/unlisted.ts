/** Says what a listing of a folder passed over, so that a map or a search never leaves anything out in silence. */
import path from "node:path";
import { plural } from "../text/words.ts";
import { BOOKKEEPING_FOLDERS } from "./own-files.ts";
import { childrenOf } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

export interface Unlisted {
  /** The outermost folders that are ignored or hold installed packages, the shallowest first. */
  folders: string[];
  /** Ignored files and links beside the listed ones. */
  ignoredCount: number;
  /** Secret and denied files and folders, which are never named. */
  deniedCount: number;
}

const MAX_NAMED_FOLDERS = 4;
const MAX_LOOK_AHEAD_DEPTH = 6;

/** `top`, and every folder from there down to one of `files`. */
export function foldersHolding(top: string, files: readonly string[]): Set<string> {
  const folders = new Set([top]);
  for (const file of files) {
    for (let folder = path.dirname(file); !folders.has(folder); folder = path.dirname(folder)) folders.add(folder);
  }
  return folders;
}

/** Whether a folder with no listed file holds any that may be shown, only denied ones, or none. */
function contentsOf(workspace: Workspace, folder: string, depth = 0): "ignored" | "denied" | undefined {
  let contents: "denied" | undefined;
  for (const child of childrenOf(folder).filter(({ name }) => !BOOKKEEPING_FOLDERS.includes(name))) {
    const file = path.join(folder, child.name);
    const isDeeper = child.isDirectory() && depth < MAX_LOOK_AHEAD_DEPTH;
    const ifAllowed = () => (isDeeper ? contentsOf(workspace, file, depth + 1) : "ignored");
    const own = workspace.isDenied(file) ? "denied" : ifAllowed();
    if (own === "ignored") return own;
    contents ??= own;
  }
  return contents;
}

/** `files` is the whole listing of `top`. */
export function findUnlisted(workspace: Workspace, top: string, files: readonly string[]): Unlisted {
  const [listedFolders, listedFiles] = [foldersHolding(top, files), new Set(files)];
  const unlisted: Unlisted = { folders: [], ignoredCount: 0, deniedCount: 0 };
  const passedOver = [...listedFolders]
    .flatMap((folder) => childrenOf(folder).map((child) => ({ child, file: path.join(folder, child.name) })))
    .filter(
      ({ child, file }) =>
        !listedFiles.has(file) && !listedFolders.has(file) && !BOOKKEEPING_FOLDERS.includes(child.name),
    );
  for (const { child, file } of passedOver) {
    const ifAllowed = () => (child.isDirectory() ? contentsOf(workspace, file) : "file");
    const contents = workspace.isDenied(file) ? "denied" : ifAllowed();
    if (contents === "denied") unlisted.deniedCount++;
    if (contents === "file") unlisted.ignoredCount++;
    if (contents === "ignored") unlisted.folders.push(file);
  }
  unlisted.folders.sort((a, b) => a.split(path.sep).length - b.split(path.sep).length || (a < b ? -1 : 1));
  return unlisted;
}

/** `dist/, node_modules/, 2 ignored files`, or nothing. Folders of one name, as in a monorepo, are said once. */
export function describeUnlisted(workspace: Workspace, all: readonly Unlisted[]): string {
  const folders = all.flatMap((each) => each.folders);
  const sharing = (name: string) => folders.filter((folder) => path.basename(folder) === name);
  const names = [...new Set(folders.map((folder) => path.basename(folder)))];
  const named = names.slice(0, MAX_NAMED_FOLDERS).map((name) => {
    const [first = "", ...others] = sharing(name);
    return others.length === 0 ? `${workspace.display(first)}/` : `**/${name}/`;
  });
  const counts = {
    "more folder": names.slice(MAX_NAMED_FOLDERS).flatMap(sharing).length,
    "ignored file": all.reduce((sum, each) => sum + each.ignoredCount, 0),
    "secret or denied path": all.reduce((sum, each) => sum + each.deniedCount, 0),
  };
  const counted = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [plural(count, noun)] : []));
  return [...named, ...counted].join(", ");
}
