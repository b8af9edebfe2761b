/**
 * Finds a project's files: all of them, or those that hold a name. Ignore rules apply inside and outside git.
 * Links, dependency folders, secret files and denied files are left out. Paths come back absolute and sorted.
 */
import { statSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { listTrackedButIgnored, walkFlags, withoutInstalled } from "./own-files.ts";
import { toForwardSlashes } from "./paths.ts";
import { ripgrepPaths } from "./ripgrep.ts";
import type { Workspace } from "./workspace.ts";

/** A checked file or folder, or a glob under a checked folder. */
export interface FileScope {
  /** Real and absolute. */
  path: string;
  /** Relative to `path`, with forward slashes. */
  glob?: string;
  /** True for an installed package, to which the project's ignore rules do not apply. */
  isPackage?: boolean;
}

/** Windows takes a command line of 32,000 characters. */
const FILES_PER_RUN = 200;

function select(workspace: Workspace, scope: FileScope, relativePaths: string[]): string[] {
  const matches = scope.glob === undefined ? undefined : picomatch(scope.glob, { dot: true });
  const prefix = path.join(scope.path, path.sep);
  return [...new Set(relativePaths)]
    .sort()
    .filter((file) => matches?.(toForwardSlashes(file)) ?? true)
    .map((file) => prefix + file)
    .filter((file) => !workspace.isDenied(file));
}

/** What `flags` find among the tracked files that a walk passes over. */
async function searchTracked(workspace: Workspace, folder: string, flags: string[], signal?: AbortSignal) {
  const files = await listTrackedButIgnored(folder, signal);
  if (flags.includes("--files")) return files;
  const found: string[] = [];
  for (let from = 0; from < files.length; from += FILES_PER_RUN) {
    const batch = files.slice(from, from + FILES_PER_RUN).map((file) => `./${file}`);
    found.push(...(await ripgrepPaths(workspace, folder, [...flags, ...batch], signal)));
  }
  return found;
}

/** A folder that is ignored whole, such as a build's output or an installed package, is still walked when named. */
async function walk(workspace: Workspace, scope: FileScope, flags: string[], signal?: AbortSignal): Promise<string[]> {
  const folder = scope.path;
  if (!statSync(folder).isDirectory()) return scope.glob || workspace.isDenied(folder) ? [] : [folder];
  const run = (words: string[]) =>
    ripgrepPaths(workspace, folder, [...walkFlags(workspace, folder), ...words, "./"], signal);
  const runUnignored = async () => select(workspace, scope, await run(["--no-ignore", ...flags]));
  if (scope.isPackage) return runUnignored();
  const found = (await Promise.all([run(flags), searchTracked(workspace, folder, flags, signal)])).flat();
  const isIgnoredWhole =
    found.length === 0 && !workspace.roots.includes(folder) && (await run(["--files"])).length === 0;
  if (isIgnoredWhole) return runUnignored();
  return select(workspace, scope, await withoutInstalled(workspace, folder, found, signal));
}

/** A file gives itself. A folder of more than about 300,000 files is refused. */
export function listFiles(workspace: Workspace, scope: FileScope, signal?: AbortSignal): Promise<string[]> {
  return walk(workspace, scope, ["--files"], signal);
}

const MATCH_FLAGS = {
  word: ["--fixed-strings", "--word-regexp"],
  part: ["--fixed-strings", "--ignore-case"],
  pattern: [],
};

/** The text files that hold `name`: as a whole word, as `part` of one in any case, or as a `pattern`. A file gives itself, unsearched. */
export function listFilesHolding(
  workspace: Workspace,
  scope: FileScope,
  name: string,
  signal?: AbortSignal,
  match: keyof typeof MATCH_FLAGS = "word",
): Promise<string[]> {
  const [firstLine = ""] = name.slice(0, 1000).split(/[\r\n]/);
  return walk(workspace, scope, ["--files-with-matches", ...MATCH_FLAGS[match], `--regexp=${firstLine}`], signal);
}
