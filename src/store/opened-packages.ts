/**
 * The installed packages outside the roots that a project has sliced from. Their source stays readable by path, so that
 * the next page of a slice can be asked for, by another process too.
 */
import { isRecord, stringsIn } from "../system/values.ts";
import { keyOf, readStateJson, statePath, writeStateFile } from "./state.ts";

export interface OpenedPackage {
  /** Real and absolute: a folder, or the one file of a package that has none. */
  path: string;
  /** The extensions of its source files. */
  extensions: string[];
}

const MAX_REMEMBERED = 100;

const fileFor = (roots: readonly string[]) => statePath("packages", `${keyOf(...roots)}.json`);

export function readOpenedPackages(roots: readonly string[]): OpenedPackage[] {
  const stored = readStateJson(fileFor(roots));
  return (Array.isArray(stored) ? stored : [])
    .filter(isRecord)
    .flatMap(({ path, extensions }) => (typeof path === "string" ? [{ path, extensions: stringsIn(extensions) }] : []));
}

export function rememberOpenedPackage(roots: readonly string[], opened: OpenedPackage): void {
  const others = readOpenedPackages(roots).filter(({ path }) => path !== opened.path);
  try {
    writeStateFile(fileFor(roots), JSON.stringify([opened, ...others].slice(0, MAX_REMEMBERED)));
  } catch {
    // Without a state folder the slice itself is still given, and the package can be sliced by name again.
  }
}
