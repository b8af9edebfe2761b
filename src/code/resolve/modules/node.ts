/** Finds the modules of JavaScript and TypeScript: by path, by `tsconfig` alias, in the workspace, or in `node_modules`. */
import { isBuiltin } from "node:module";
import path from "node:path";
import { exports as matchExports, imports as matchImports, type Package } from "resolve.exports";
import { foldersUpFrom } from "../../../system/paths.ts";
import { type ImportTarget, type Module, type ModuleSystem, notFound, notInstalled } from "./module-system.ts";
import { type ProjectPackage, stringAt } from "./packages.ts";
import type { ProjectTree } from "./project-tree.ts";
import { mapByTsconfig } from "./tsconfig.ts";

const SOURCE_EXTENSIONS = [".ts", ".tsx", ".mts", ".cts", ".js", ".jsx", ".mjs", ".cjs", ".vue", ".svelte"];
const DECLARATION_EXTENSIONS = [".d.ts", ".d.mts", ".d.cts"];
const COMPILED_EXTENSION = /(?:\.d\.[cm]?ts|\.[cm]?jsx?)$/;
const BUILD_FOLDER = /^(?:\.\/)?(?:dist|lib|build|out|esm|cjs)(?:\/(?:esm?|cjs|types|src))?\//;
/** Tried in order. The source says more than its declarations, and an ES module is easier to follow than its CommonJS build. */
const CONDITIONS = [{ conditions: ["source"] }, { require: true }, { conditions: ["types"] }];

/** The source that `base` names, with the declaration file beside it. TypeScript imports `a.ts` as `a.js`. */
function probeFile(base: string, tree: ProjectTree): Module | undefined {
  const stem = base.replace(COMPILED_EXTENSION, "");
  const firstOf = (files: string[]) => files.find((file) => tree.isFile(file)) ?? [];
  const asWritten =
    SOURCE_EXTENSIONS.includes(path.extname(base).toLowerCase()) && !/\.d\.\w+$/.test(base) ? [base] : [];
  const source = firstOf([...asWritten, ...SOURCE_EXTENSIONS.map((extension) => stem + extension)]);
  const files = [source, firstOf(DECLARATION_EXTENSIONS.map((extension) => stem + extension))].flat();
  return files.length > 0 ? { files } : undefined;
}

function probe(base: string, tree: ProjectTree): Module | undefined {
  return probeFile(base, tree) ?? probeFile(path.join(base, "index"), tree);
}

function firstModule(bases: readonly string[], tree: ProjectTree): Module | undefined {
  for (const base of bases) {
    const module = probe(base, tree);
    if (module) return module;
  }
  return undefined;
}

/** The paths that `exports` or `imports` give for an entry. The library throws when it has none. */
function mappedPaths(match: typeof matchExports | typeof matchImports, data: unknown, entry: string): string[] {
  return CONDITIONS.flatMap((options) => {
    try {
      return match(data as Package, entry, options) ?? [];
    } catch {
      return [];
    }
  });
}

/** `subpath` is empty, or starts with a slash. A package of the project is read in its source, and not in its build. */
function resolveEntry(folder: string, subpath: string, isOwn: boolean, tree: ProjectTree): Module | undefined {
  const data = tree.packageAt(path.join(folder, "package.json"))?.data;
  const fields = subpath ? [] : ["source", "module", "main", "types"].flatMap((field) => stringAt(data, field) ?? []);
  const entries = [...mappedPaths(matchExports, data, `.${subpath}`), ...fields, `.${subpath || "/index"}`];
  const sources = isOwn ? entries.map((entry) => entry.replace(BUILD_FOLDER, "src/")) : [];
  const bases = [...sources, `src${subpath || "/index"}`].filter(() => isOwn).concat(entries);
  return firstModule(
    bases.map((base) => path.join(folder, base)),
    tree,
  );
}

function resolvePath(specifier: string, from: string, tree: ProjectTree): ImportTarget {
  const base = path.resolve(from, "..", specifier);
  const namesFolder = /(?:^|\/)\.{0,2}$/.test(specifier);
  const module = (namesFolder ? undefined : probeFile(base, tree)) ?? resolveEntry(base, "", false, tree);
  // What exists and is no code is an asset, such as a style sheet.
  return module ?? (tree.isFile(base) ? "library" : notFound(specifier));
}

const isInNodeModules = (realPath: string) => /[\\/]node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/.@][^\\/]*$/.test(realPath);

function findOwnPackage(name: string, around: ProjectPackage | undefined, tree: ProjectTree): string | undefined {
  if (around?.name === name) return around.folder;
  const ownName = around?.aliases?.get(name) ?? name;
  return tree.packages.find((each) => each.manifestName === "package.json" && each.name === ownName)?.folder;
}

function findInstalled(name: string, from: string, tree: ProjectTree): string | undefined {
  return foldersUpFrom(path.dirname(from))
    .map((folder) => path.join(folder, "node_modules", name))
    .find((folder) => tree.isFolder(folder));
}

function resolvePackage(specifier: string, from: string, tree: ProjectTree): ImportTarget {
  const [, name, subpath = ""] = /^((?:@\w[\w.-]*\/)?\w[\w.-]*)(\/.*)?$/.exec(specifier) ?? [];
  if (!name) return notFound(specifier);
  const around = tree.packageAt(tree.findUp(from, "package.json"));
  const installed = findInstalled(name, from, tree);
  const real = installed && tree.realPathOf(installed);
  const isLinkedToProject = real && !isInNodeModules(real) && tree.workspace.contains(real);
  const isOtherCopy = installed && !isLinkedToProject && around?.name !== name;
  const own = isLinkedToProject ? real : !isOtherCopy && findOwnPackage(name, around, tree);
  if (own) return resolveEntry(own, subpath, true, tree) ?? notFound(specifier);
  if (!installed) {
    const declarers = [around, ...tree.packages];
    return notInstalled(
      name,
      declarers.some((each) => each?.dependencies.includes(name)),
    );
  }
  if (!tree.openPackage(installed, SOURCE_EXTENSIONS, isInNodeModules)) return "library";
  return resolveEntry(installed, subpath, false, tree) ?? notFound(specifier);
}

function resolveBare(specifier: string, from: string, tree: ProjectTree): ImportTarget {
  const { paths, problem } = mapByTsconfig(specifier, from, tree);
  const around = specifier.startsWith("#") ? tree.packageAt(tree.findUp(from, "package.json")) : undefined;
  const imported = around ? mappedPaths(matchImports, around.data, specifier) : [];
  const bases = imported.flatMap((entry) => [entry.replace(BUILD_FOLDER, "src/"), entry]);
  const aliased = firstModule([...paths, ...bases.map((base) => path.join(around?.folder ?? "", base))], tree);
  if (aliased) return aliased;
  if (isBuiltin(specifier) || /^\w+:/.test(specifier)) return "library";
  const target = resolvePackage(specifier, from, tree);
  const mayBeAlias = typeof target === "object" && "reason" in target && target.isLibrary !== "certain";
  return problem && mayBeAlias ? { reason: problem, isLibrary: "no" } : target;
}

export const nodeModules: ModuleSystem = {
  resolve(written, from, tree) {
    const specifier = written.replace(/\?.*/, "");
    return /^\.{1,2}(?:\/|$)/.test(specifier) ? resolvePath(specifier, from, tree) : resolveBare(specifier, from, tree);
  },
};
