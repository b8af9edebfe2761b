/** Tells a project's own files from the dependencies, caches and other worktrees that lie among them. */
import { existsSync, lstatSync } from "node:fs";
import path from "node:path";
import { gitIn } from "./git.ts";
import { childrenOf, isInside, toForwardSlashes } from "./paths.ts";
import type { Workspace } from "./workspace.ts";
import { findWorktreeTop } from "./worktrees.ts";

/** Version control and caches, which nobody expects in a map. */
export const BOOKKEEPING_FOLDERS = [
  ".git",
  ".hg",
  ".svn",
  ".jj",
  ".gradle",
  "__pycache__",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
];

/** Skipped even where no ignore file names them, unless the walk starts inside. */
const SKIPPED_FOLDERS = [
  ...BOOKKEEPING_FOLDERS,
  "node_modules",
  "bower_components",
  ".yarn",
  ".next",
  "Pods",
  "site-packages",
  ".venv",
  ".tox",
  ".nox",
];

/** Names that package managers use for other people's code, and projects for their own. */
const AMBIGUOUS_FOLDER = /(?:^|\/)(?:vendor|v?env)(?=\/)/g;
/** What Go, Composer, Bundler and Python leave in a folder that they fill. */
const INSTALL_MARKS = ["modules.txt", "autoload.php", "bundle", "pyvenv.cfg"];

/** The flags that make ripgrep's walk of `folder` follow ignore files and keep out of what is not the project's. */
export function walkFlags(workspace: Workspace, folder: string): string[] {
  const flags = SKIPPED_FOLDERS.map((name) => `--glob=!**/${name}`);
  for (const { top } of workspace.worktrees.filter((each) => each.top !== folder && isInside(folder, each.top))) {
    flags.push(`--glob=!/${toForwardSlashes(path.relative(folder, top)).replace(/[\\*?[\]{}]/g, "\\$&")}`);
  }
  // Inside a repository this flag would also apply the ignore files above it, such as a home folder's `*`.
  if (findWorktreeTop(folder)) return flags;
  return [...flags, "--no-require-git", ...(workspace.roots.includes(folder) ? ["--no-ignore-parent"] : [])];
}

/** Outside a repository, or without git, nothing is tracked. */
async function listTracked(folder: string, words: readonly string[], signal?: AbortSignal): Promise<string[]> {
  if (!findWorktreeTop(folder)) return [];
  const listing = await gitIn(folder, signal)(["ls-files", "-z", "--cached", ...words]).catch(() => "");
  return listing.split("\0").slice(0, -1);
}

/**
 * Files that are committed although `.gitignore` names them, as `build/` names a project's own `src/build/`.
 * An `.ignore` file is written for searches, so it still holds. Paths are relative to `folder`.
 */
export async function listTrackedButIgnored(folder: string, signal?: AbortSignal): Promise<string[]> {
  const ignored = await listTracked(folder, ["--ignored", "--exclude-standard"], signal);
  if (ignored.length === 0) return [];
  const unwanted = new Set(await listTracked(folder, ["--ignored", "--exclude-per-directory=.ignore"], signal));
  return ignored
    .filter((file) => !unwanted.has(file) && !file.split("/").some((part) => SKIPPED_FOLDERS.includes(part)))
    .map((file) => path.normalize(file))
    .filter((file) => lstatSync(path.join(folder, file), { throwIfNoEntry: false })?.isFile());
}

async function isInstalled(workspace: Workspace, folder: string, signal?: AbortSignal): Promise<boolean> {
  if (INSTALL_MARKS.some((mark) => existsSync(path.join(folder, mark)))) return true;
  if (path.basename(folder) !== "vendor") return false;
  const firstChild = childrenOf(folder).find((child) => child.isDirectory())?.name ?? "";
  if (existsSync(path.join(folder, firstChild, ".cargo-checksum.json"))) return true;
  // At the top of a project the name alone says enough, unless the folder is committed.
  return workspace.roots.includes(path.dirname(folder)) && (await listTracked(folder, [], signal)).length === 0;
}

/** `files`, which are relative to `folder`, without those in a `vendor` or `env` folder that a package manager filled. */
export async function withoutInstalled(
  workspace: Workspace,
  folder: string,
  files: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const suspectsIn = (file: string) =>
    [...toForwardSlashes(file).matchAll(AMBIGUOUS_FOLDER)].map((match) => file.slice(0, match.index + match[0].length));
  const installed = new Set<string>();
  for (const suspect of new Set(files.flatMap(suspectsIn))) {
    if (await isInstalled(workspace, path.join(folder, suspect), signal)) installed.add(suspect);
  }
  return files.filter((file) => installed.size === 0 || !suspectsIn(file).some((suspect) => installed.has(suspect)));
}
