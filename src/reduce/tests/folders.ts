/** A runner prints paths from the folder that it ran in. This tells the renderer which folder that was. */
import path from "node:path";
import type { Report } from "./report.ts";

/**
 * Where `folder` is, seen from `cwd`. A relative one starts at `base`, the folder that the command's `cd`s led to.
 * Undefined for `cwd` itself, for a folder outside it, and where either is unknown.
 */
export function folderOfRun(
  folder: string | undefined,
  base: string | undefined,
  cwd: string | undefined,
): string | undefined {
  if (folder === undefined || (base === undefined && !path.isAbsolute(folder))) return undefined;
  const joined = path.isAbsolute(folder) ? folder : path.join(base ?? "", folder);
  const relative = path.isAbsolute(joined) && cwd !== undefined ? path.relative(cwd, joined) : joined;
  const isOutside = path.isAbsolute(relative) || /^(?:\.\.?)?(?:[\\/]|$)/.test(relative);
  return isOutside ? undefined : relative.replaceAll(path.sep, "/").replace(/\/$/, "");
}

export function placeFailuresUnder(folder: string | undefined, reports: readonly Report[]): void {
  if (folder === undefined) return;
  for (const failure of reports.flatMap((report) => report.failures)) {
    // Nx's executors run in the root, and print paths from there.
    const isFromRoot = failure.frames.some((frame) => frame.file.startsWith(`${folder}/`));
    if (!isFromRoot && !path.isAbsolute(failure.folder ?? ""))
      failure.folder = path.posix.join(folder, failure.folder ?? "");
  }
}
