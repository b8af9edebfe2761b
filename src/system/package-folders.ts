/** Finds the folder of a workspace's package by its name, which is all that Nx, Lerna and Yarn may print of it. */
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { decodeText } from "../text/decode.ts";

/** Nx projects have a `project.json`, and need no `package.json`. */
const MANIFESTS = new Set(["package.json", "project.json"]);
const SKIPPED_FOLDER = /^(?:\.|(?:node_modules|dist|target|coverage)$)/;

/** Packages lie near the root, and folders are visited from there outwards. This bounds the wait in a huge tree. */
const MAX_FOLDERS = 5000;

function listFolder(folder: string) {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

function nameIn(manifest: string): unknown {
  try {
    return JSON.parse(decodeText(readFileSync(manifest))).name;
  } catch {
    // A broken manifest belongs to no package that could have run.
    return undefined;
  }
}

function mapPackages(root: string): Map<unknown, string> {
  const folders = new Map<unknown, string>();
  const queue = [""];
  for (const folder of queue) {
    for (const entry of listFolder(path.join(root, folder))) {
      const name =
        entry.isFile() && MANIFESTS.has(entry.name) ? nameIn(path.join(root, folder, entry.name)) : undefined;
      if (name !== undefined && !folders.has(name)) folders.set(name, folder);
      const isWorthVisiting = entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name) && queue.length < MAX_FOLDERS;
      if (isWorthVisiting) queue.push(path.posix.join(folder, entry.name));
    }
  }
  return folders;
}

/** Gives a lookup from a package's name to its folder under `root`. The disk is read on first use. */
export function createPackageFinder(root: string): (name: string) => string | undefined {
  let folders: Map<unknown, string> | undefined;
  return (name) => {
    folders ??= mapPackages(root);
    return folders.get(name) || undefined;
  };
}
