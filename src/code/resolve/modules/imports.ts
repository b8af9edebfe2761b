/** The one place where an import becomes files. Maps, search and slices all come through here. */
import path from "node:path";
import { findLanguage, type Manifest } from "../../syntax/languages.ts";
import { modulesByShape } from "./by-shape.ts";
import { cargoModules } from "./cargo.ts";
import { goModules } from "./go.ts";
import { javaModules } from "./java.ts";
import { type ImportTarget, isModule, type ModuleSystem } from "./module-system.ts";
import { nodeModules } from "./node.ts";
import type { ProjectTree } from "./project-tree.ts";
import { pythonModules } from "./python.ts";

/** By the name that a manifest's `resolver.modules` gives. */
const MODULE_SYSTEMS: Record<string, ModuleSystem> = {
  node: nodeModules,
  python: pythonModules,
  go: goModules,
  cargo: cargoModules,
  java: javaModules,
};

export function moduleSystemOf(manifest: Manifest | undefined): ModuleSystem {
  return MODULE_SYSTEMS[manifest?.resolver?.modules ?? ""] ?? modulesByShape;
}

export function resolveImport(
  specifier: string,
  from: string,
  manifest: Manifest | undefined,
  tree: ProjectTree,
): ImportTarget {
  // Where imports are paths through the language's own scopes, a file's place among its siblings matters too.
  const place = manifest?.resolver?.pathSeparator ? from : path.dirname(from);
  const key = `import ${manifest?.name} ${place} ${specifier}`;
  return tree.remember(key, () => moduleSystemOf(manifest).resolve(specifier, from, tree));
}

/**
 * The project's files that an import leads to, without a parse. `member` is a name imported from the module, which may be
 * a submodule. A path such as `crate::tax::rate` is followed for as long as it names modules.
 */
export function filesImportedBy(from: string, specifier: string, tree: ProjectTree, member?: string): string[] {
  const manifest = findLanguage(from);
  const separator = manifest?.resolver?.pathSeparator;
  const [head = "", ...names] = separator ? specifier.split(separator) : [specifier];
  let target = resolveImport(head, from, manifest, tree);
  for (const name of member ? [...names, member] : names) {
    const inner = isModule(target) ? moduleSystemOf(manifest).submodule?.(target, name, tree) : undefined;
    if (!isModule(inner)) break;
    target = inner;
  }
  return isModule(target) ? target.files.filter((file) => file !== from) : [];
}
