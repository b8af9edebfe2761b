/** Finds programs on the PATH. */
import { accessSync, constants, statSync } from "node:fs";
import path from "node:path";
import type { Machine } from "./folders.ts";

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Every match, in the PATH's order. A relative folder on the PATH is skipped, since it would be the project's. */
export function findOnPath(name: string, { platform, env }: Machine): string[] {
  const [delimiter, extensions] = platform === "win32" ? [";", [".exe", ".cmd"]] : [":", [""]];
  return (env.PATH ?? env.Path ?? "")
    .split(delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .flatMap((folder) => extensions.map((extension) => path.join(folder, name + extension)))
    .filter(isExecutable);
}
