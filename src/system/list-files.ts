/**
 * Finds a project's files: all of them, or those that hold a name. Ignore rules apply inside and outside git.
 * Links, dependency folders, secret files and denied files are left out. Paths come back absolute and sorted.
 */
import { statSync } from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { ripgrepPaths } from "./ripgrep.ts";
import { toForwardSlashes, type Workspace } from "./workspace.ts";

/** A checked file or folder, or a glob under a checked folder. */
export interface FileScope {
  /** Real and absolute. */
  path: string;
  /** Relative to `path`, with forward slashes. */
  glob?: string;
}

function select(workspace: Workspace, scope: FileScope, relativePaths: string[]): string[] {
  const matches = scope.glob === undefined ? undefined : picomatch(scope.glob, { dot: true });
  const prefix = path.join(scope.path, path.sep);
  return relativePaths
    .filter((file) => matches?.(toForwardSlashes(file)) ?? true)
    .map((file) => prefix + file)
    .filter((file) => !workspace.isDenied(file));
}

/** A folder that is ignored whole, such as a build's output or an installed package, is still walked when named. */
async function walk(workspace: Workspace, scope: FileScope, flags: string[], signal?: AbortSignal): Promise<string[]> {
  if (!statSync(scope.path).isDirectory()) return scope.glob || workspace.isDenied(scope.path) ? [] : [scope.path];
  const run = (words: string[]) => ripgrepPaths(workspace, scope.path, words, signal);
  const found = await run(flags);
  const isIgnoredWhole =
    found.length === 0 && !workspace.roots.includes(scope.path) && (await run(["--files"])).length === 0;
  return select(workspace, scope, isIgnoredWhole ? await run(["--no-ignore", ...flags]) : found);
}

/** A file gives itself. A folder of more than about 300,000 files is refused. */
export function listFiles(workspace: Workspace, scope: FileScope, signal?: AbortSignal): Promise<string[]> {
  return walk(workspace, scope, ["--files"], signal);
}

/** The text files in which `name` stands as a whole word, or as `part` of one in any case. A file gives itself, unsearched. */
export function listFilesHolding(
  workspace: Workspace,
  scope: FileScope,
  name: string,
  signal?: AbortSignal,
  match: "word" | "part" = "word",
): Promise<string[]> {
  const [firstLine = ""] = name.slice(0, 1000).split(/[\r\n]/);
  const flags = [
    "--files-with-matches",
    "--fixed-strings",
    match === "word" ? "--word-regexp" : "--ignore-case",
    `--regexp=${firstLine}`,
  ];
  return walk(workspace, scope, flags, signal);
}
