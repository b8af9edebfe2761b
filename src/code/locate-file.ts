/** Finds the file that a test runner or a stack trace names: by its whole path, or by only the end of it. */
import path from "node:path";
import { listFiles } from "../system/list-files.ts";
import { isFile, realPathOf, toForwardSlashes } from "../system/paths.ts";
import type { Workspace } from "../system/workspace.ts";

/** One test report names many files, so a listing of the project is reused for this long. */
const LISTING_LIFE_MS = 2000;
const listings = new WeakMap<Workspace, { at: number; files: Promise<string[]> }>();

function listProject(workspace: Workspace): Promise<string[]> {
  const known = listings.get(workspace);
  if (known && performance.now() - known.at < LISTING_LIFE_MS) return known.files;
  const files = Promise.all(workspace.roots.map((root) => listFiles(workspace, { path: root }))).then((all) => [
    ...new Set(all.flat()),
  ]);
  listings.set(workspace, { at: performance.now(), files });
  return files;
}

/** The permitted files that `printed` may mean. A relative path starts at `folder`, or is the end of a project file's path. */
export async function locateFiles(printed: string, folder: string, workspace: Workspace): Promise<string[]> {
  const named = path.resolve(folder, printed);
  if (isFile(named)) {
    const real = realPathOf(named);
    return workspace.contains(real) && !workspace.isDenied(named) && !workspace.isDenied(real) ? [real] : [];
  }
  if (path.isAbsolute(printed)) return [];
  const suffix = `/${path.posix.normalize(printed.replaceAll("\\", "/")).replace(/^(\.\.\/)+/, "")}`;
  return (await listProject(workspace)).filter((file) => toForwardSlashes(file).endsWith(suffix));
}
