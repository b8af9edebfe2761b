/** Finds a repository's worktrees from git's own records, which takes a few reads and no process. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { childrenOf, foldersUpFrom, isFile, isFolder, realPathOf } from "./paths.ts";

/** The top folder of the worktree that holds `folder`. */
export function findWorktreeTop(folder: string): string | undefined {
  return foldersUpFrom(folder).find((each) => existsSync(path.join(each, ".git")));
}

/** The path that a one-line file of git's holds. It may be relative to that file. */
function readPointer(file: string): string | undefined {
  if (!isFile(file)) return undefined;
  const target = readFileSync(file, "utf8").replace(/^gitdir: /, "");
  return realPathOf(path.resolve(path.dirname(file), target.trim()));
}

/**
 * The git folder that `top` shares with the repository's other worktrees. A linked worktree counts only if the
 * repository names it in turn, since the files of a downloaded project could point anywhere.
 */
function sharedGitFolderOf(top: string): string | undefined {
  const marker = path.join(top, ".git");
  if (isFolder(marker)) return marker;
  const record = readPointer(marker);
  return record && readPointer(path.join(record, "gitdir")) === marker ? path.join(record, "..", "..") : undefined;
}

/** The top folders of the repository's other worktrees. `top` is a real path, and so are they. */
export function listOtherWorktrees(top: string): string[] {
  const shared = sharedGitFolderOf(top);
  if (!shared) return [];
  const records = path.join(shared, "worktrees");
  const markers = childrenOf(records).flatMap(({ name }) => readPointer(path.join(records, name, "gitdir")) ?? []);
  return [shared, ...markers]
    .map((marker) => path.dirname(marker))
    .filter((other) => other !== top && sharedGitFolderOf(other) === shared);
}
