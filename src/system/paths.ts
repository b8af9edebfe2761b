/** Small questions about paths, none of which throws for a path that is missing. */
import { readdirSync, realpathSync, statSync } from "node:fs";
import path from "node:path";

export function isInside(folder: string, file: string, paths: path.PlatformPath = path): boolean {
  const relative = paths.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

export function toForwardSlashes(file: string): string {
  return file.split(path.sep).join("/");
}

/** Follows the links in as much of `file` as exists. */
export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPathOf(parent), path.basename(file));
  }
}

/** `folder`, then each folder above it. */
export function foldersUpFrom(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUpFrom(parent)];
}

function tryStat(file: string) {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export function isFile(file: string): boolean {
  return tryStat(file)?.isFile() ?? false;
}

export function isFolder(file: string): boolean {
  return tryStat(file)?.isDirectory() ?? false;
}

/** What a folder holds. One that cannot be read holds nothing. */
export function childrenOf(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}
