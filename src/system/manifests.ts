/** Reads from a project's manifests what its tools' output may leave out: a package's folder, and a script's text. */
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

function readManifest(file: string): { name?: unknown; scripts?: Record<string, unknown> } | undefined {
  try {
    return JSON.parse(decodeText(readFileSync(file)));
  } catch {
    // A missing or broken manifest belongs to no package that could have run.
    return undefined;
  }
}

function mapPackages(root: string): Map<unknown, string> {
  const folders = new Map<unknown, string>();
  const queue = [""];
  for (const folder of queue) {
    for (const entry of listFolder(path.join(root, folder))) {
      const name =
        entry.isFile() && MANIFESTS.has(entry.name)
          ? readManifest(path.join(root, folder, entry.name))?.name
          : undefined;
      if (name !== undefined && !folders.has(name)) folders.set(name, folder);
      const isWorthVisiting = entry.isDirectory() && !SKIPPED_FOLDER.test(entry.name) && queue.length < MAX_FOLDERS;
      if (isWorthVisiting) queue.push(path.posix.join(folder, entry.name));
    }
  }
  return folders;
}

/** The disk is read on first use, which few outputs need. */
export function createManifestLookups(root: string) {
  let folders: Map<unknown, string> | undefined;
  return {
    findPackageFolder(name: string): string | undefined {
      folders ??= mapPackages(root);
      return folders.get(name) || undefined;
    },
    readScript(folder: string, name: string): string | undefined {
      const script = readManifest(path.resolve(root, folder, "package.json"))?.scripts?.[name];
      return typeof script === "string" ? script : undefined;
    },
  };
}
