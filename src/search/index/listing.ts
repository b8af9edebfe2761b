/** The files of a root that belong in the index, and a check, far cheaper than listing, that they are still those. */
import path from "node:path";
import { listFiles } from "../../system/list-files.ts";
import { childrenOf, toForwardSlashes } from "../../system/paths.ts";
import { findUnlisted, foldersHolding, type Unlisted } from "../../system/unlisted.ts";
import type { Workspace } from "../../system/workspace.ts";
import { UserError } from "../../text/user-error.ts";
import { formatCount } from "../../text/words.ts";
import { indexNameOf } from "./kinds.ts";
import { isUnchanged, type Stamp, settledStampOf } from "./stamp.ts";
import { indexFolderOf } from "./store.ts";
import { inTurns } from "./turns.ts";

/** A file or folder with the stamp that it had when the listing was made. */
type StampedPath = [file: string, stamp: Stamp | undefined];

export interface RootListing {
  names: Set<string>;
  unlisted: Unlisted;
  madeMs: number;
  /** The workspace's roots and deny patterns. */
  rules: string;
  /** A folder's stamp changes when a file is added, removed or renamed in it. The root is first. */
  folders: StampedPath[];
  ignoreFiles: StampedPath[];
}

const MAX_FILES = 100_000;
const IGNORE_FILES = [".gitignore", ".ignore", ".rgignore"];

const rulesOf = ({ roots, deny }: Workspace) => JSON.stringify([roots, deny]);

function ignoreFilesAbove(folder: string): string[] {
  const own = [...IGNORE_FILES, ".git/info/exclude"].map((name) => path.join(folder, name));
  const isTop = path.dirname(folder) === folder || childrenOf(folder).some(({ name }) => name === ".git");
  return isTop ? own : [...own, ...ignoreFilesAbove(path.dirname(folder))];
}

/** A folder without listed files is empty or ignored. It is watched, and so is what is under it until files appear. */
const MAX_UNLISTED_CHILDREN = 8;

async function stampFolders(root: string, files: readonly string[], madeMs: number) {
  const listed = foldersHolding(root, files);
  const folders = new Set(listed);
  const ignoreFiles = ignoreFilesAbove(root);
  await inTurns(folders, (folder) => {
    const children = childrenOf(folder);
    const isOpen =
      listed.has(folder) || (children.length <= MAX_UNLISTED_CHILDREN && !children.some((each) => each.isFile()));
    for (const child of children) {
      if (IGNORE_FILES.includes(child.name)) ignoreFiles.push(path.join(folder, child.name));
      if (isOpen && child.isDirectory() && child.name !== ".git") folders.add(path.join(folder, child.name));
    }
  });
  const stampAll = async (paths: Iterable<string>) => {
    const witnesses: StampedPath[] = [];
    await inTurns(paths, (file) => witnesses.push([file, settledStampOf(file, madeMs)]));
    return witnesses;
  };
  return { folders: await stampAll(folders), ignoreFiles: await stampAll(new Set(ignoreFiles)) };
}

export async function makeListing(workspace: Workspace, root: string): Promise<RootListing> {
  const madeMs = Date.now();
  // The user may keep the state folder inside the project.
  const stateFolder = path.join(indexFolderOf(root), "..", "..", path.sep);
  const files = (await listFiles(workspace, { path: root })).filter((file) => !file.startsWith(stateFolder));
  const prefixLength = path.join(root, path.sep).length;
  const names = new Set<string>();
  await inTurns(files, (file) => {
    const name = toForwardSlashes(file.slice(prefixLength));
    if (indexNameOf(name)) names.add(name);
  });
  if (names.size > MAX_FILES) {
    throw new UserError(
      `${root} holds ${formatCount(names.size)} files to index; the limit is ${formatCount(MAX_FILES)}. ` +
        "List folders to leave out in an .ignore file, or start Thresh with --root on a part.",
    );
  }
  return {
    names,
    unlisted: findUnlisted(workspace, root, files),
    madeMs,
    rules: rulesOf(workspace),
    ...(await stampFolders(root, files, madeMs)),
  };
}

const areUnchanged = (witnesses: readonly StampedPath[]) =>
  witnesses.every(([file, stamp]) => isUnchanged(file, stamp));

/** What a watch on the folders cannot tell: the rules, ignore files above the root, and a root that was swapped. */
export function hasSameRules({ rules, folders, ignoreFiles }: RootListing, workspace: Workspace): boolean {
  return rules === rulesOf(workspace) && areUnchanged(ignoreFiles) && areUnchanged(folders.slice(0, 1));
}

export function hasSameFiles({ folders }: RootListing): boolean {
  return areUnchanged(folders);
}
