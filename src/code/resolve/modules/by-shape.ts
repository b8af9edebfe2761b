/** For languages with no rules of their own here: an import names the files whose path ends as it does. */
import path from "node:path";
import { toForwardSlashes } from "../../../system/paths.ts";
import type { ModuleSystem } from "./module-system.ts";
import { isFolderFile, type ProjectTree, stemOf } from "./project-tree.ts";

const SOURCE_EXTENSION = /\.(?:h|hh|hpp|rb|sh|bash|dart|zig|php)$/;

/** A file's path as a module: without its extension, and as its folder where it stands for that. */
function partsOfFile(file: string): string[] {
  const folders = toForwardSlashes(path.dirname(file)).split("/");
  return isFolderFile(file) ? folders : [...folders, stemOf(file)];
}

function sharedEnding(parts: readonly string[], file: string): number {
  const own = partsOfFile(file);
  let count = 0;
  while (count < parts.length && own.at(-1 - count) === parts.at(-1 - count)) count++;
  return count;
}

/** `isOwn` says that the import is known to be the project's, so that one matching word is enough. */
function findByEnding(parts: readonly string[], from: string, isOwn: boolean, tree: ProjectTree): string[] {
  const last = parts.at(-1) ?? "";
  const standIns = tree.foldersNamed(last).map((folder) => path.join(folder, `init${path.extname(from)}`));
  const candidates = [...tree.filesWithStem(last), ...standIns.filter((file) => tree.isFile(file))];
  const longest = Math.max(0, ...candidates.map((file) => sharedEnding(parts, file)));
  const best = candidates.filter((file) => sharedEnding(parts, file) === longest);
  const beside = best.filter((file) => path.dirname(file) === path.dirname(from));
  // A lone word is more often the standard library's `json` than the project's, unless that file is next door.
  if (longest < 2 && !isOwn) return parts.length === 1 ? beside : [];
  const found = beside.length > 0 ? beside : best;
  return new Set(found.map((file) => path.dirname(file))).size === 1 ? found : [];
}

export const modulesByShape: ModuleSystem = {
  resolve(specifier, from, tree) {
    const bare = specifier.replace(SOURCE_EXTENSION, "");
    const isPath = bare.includes("/");
    const written = isPath && specifier.startsWith(".") ? toForwardSlashes(path.join(from, "..", bare)) : bare;
    const parts = written.split(isPath ? "/" : /::|[.\\]/).filter(Boolean);
    const isOwn = bare !== specifier;
    const whole = findByEnding(parts, from, isOwn, tree);
    // The last part of `a.b.C` may be a file, or a name inside `b`.
    const files = whole.length > 0 || isPath ? whole : findByEnding(parts.slice(0, -1), from, isOwn, tree);
    return files.length > 0 ? { files } : "library";
  },
};
