/** Runs the bundled ripgrep over one folder, with the rules for which files belong to a project. */
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { codeOf, UserError } from "../text/user-error.ts";
import type { Workspace } from "./workspace.ts";

/** Version control, dependencies and caches: skipped even where no ignore file names them, unless the walk starts inside. */
const SKIPPED_FOLDERS = [
  ".git",
  ".hg",
  ".svn",
  ".jj",
  ".claude/worktrees",
  "node_modules",
  "bower_components",
  ".yarn",
  ".next",
  "vendor",
  "Pods",
  ".gradle",
  "site-packages",
  ".venv",
  ".tox",
  ".nox",
  "__pycache__",
  ".mypy_cache",
  ".pytest_cache",
  ".ruff_cache",
];

/** About 300,000 paths. */
const MAX_LISTING_MEGABYTES = 20;

function isInGit(folder: string): boolean {
  const parent = path.dirname(folder);
  return existsSync(path.join(folder, ".git")) || (parent !== folder && isInGit(parent));
}

function walkFlags(workspace: Workspace, folder: string): string[] {
  const flags = ["--no-config", "--no-messages", "--null", "--hidden"];
  // Inside a repository this flag would also apply the ignore files above it, such as a home folder's `*`.
  if (!isInGit(folder)) flags.push("--no-require-git");
  if (!isInGit(folder) && workspace.roots.includes(folder)) flags.push("--no-ignore-parent");
  return [...flags, ...SKIPPED_FOLDERS.map((name) => `--glob=!**/${name}`)];
}

/** The paths that ripgrep prints for `flags`, relative to `folder` and sorted. Links are not followed. */
export async function ripgrepPaths(
  workspace: Workspace,
  folder: string,
  flags: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const { rgPath } = await import("@vscode/ripgrep");
  const options = { cwd: folder, signal, maxBuffer: MAX_LISTING_MEGABYTES * 1024 ** 2 };
  const words = [...walkFlags(workspace, folder), ...flags, "."];
  const { stdout } = await promisify(execFile)(rgPath, words, options).catch((error) => {
    // 1 is "nothing found". A silent 2 is an unreadable entry, which leaves the rest of the listing good.
    if (error.code === 1 || (error.code === 2 && (error.stdout || !error.stderr))) return { stdout: `${error.stdout}` };
    if (codeOf(error) !== "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") throw error;
    throw new UserError(
      `${workspace.display(folder)} holds too many files (over ${MAX_LISTING_MEGABYTES} MB of paths). Pass a folder inside it.`,
    );
  });
  return stdout
    .split("\0")
    .slice(0, -1)
    .map((file) => file.slice("./".length))
    .sort();
}
