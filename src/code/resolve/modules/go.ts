/** Finds Go's packages: in the project's modules, in `vendor`, or in the module cache. A package is a folder. */
import { homedir } from "node:os";
import path from "node:path";
import { isInside, realPathOf, toForwardSlashes } from "../../../system/paths.ts";
import {
  type ImportTarget,
  isModule,
  type Module,
  type ModuleSystem,
  notFound,
  notInstalled,
} from "./module-system.ts";
import { goRequirementsIn } from "./packages.ts";
import type { ProjectTree } from "./project-tree.ts";

const isUnder = (module: string | undefined, specifier: string) => `${specifier}/`.startsWith(`${module}/`);

function packageNameOf(file: string, tree: ProjectTree): string | undefined {
  return /^package\s+([\p{L}\p{N}_]+)/mu.exec(tree.readSource(file)?.text ?? "")?.[1];
}

function packageIn(folder: string, tree: ProjectTree): Module | undefined {
  const files = tree.filesIn(folder, ".go").filter((file) => !file.endsWith("_test.go"));
  return files.length > 0 ? { files } : undefined;
}

function moduleCache(): string {
  const [goPath] = (process.env.GOPATH || path.join(homedir(), "go")).split(path.delimiter);
  return realPathOf(process.env.GOMODCACHE || path.join(goPath ?? "", "pkg", "mod"));
}

/** The go.mod files that say which version of a module `from` gets. A dependency gets the project's choice. */
function manifestsFor(from: string, tree: ProjectTree): string[] {
  const own = tree.packages
    .filter(({ manifestName }) => manifestName === "go.mod")
    .map(({ folder }) => path.join(folder, "go.mod"));
  const nearest = tree.findUp(from, "go.mod") ?? [];
  return tree.workspace.contains(from) ? [nearest, own].flat() : [own, nearest].flat();
}

/** Where a required module may be: where a `replace` puts it, else in `vendor` or the cache. */
function foldersOfModule(module: string, version: string, manifest: string, tree: ProjectTree): string[] {
  const replacements = (tree.readConfig(manifest) ?? "").matchAll(/(\S+)(?: v\S+)?[ \t]+=>[ \t]+(\S+)(?: (v\S+))?/g);
  const [, , target = module, targetVersion = version] = [...replacements].find(([, name]) => name === module) ?? [];
  if (/^[./]/.test(target)) return [path.resolve(manifest, "..", target)];
  // The cache is safe on file systems that ignore case: it spells a capital as `!` and the small letter.
  const cached = `${target}@${targetVersion}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`);
  return [path.join(manifest, "..", "vendor", module), path.join(moduleCache(), cached)];
}

function resolveRequired(specifier: string, from: string, tree: ProjectTree): ImportTarget {
  const isCached = (real: string) => isInside(moduleCache(), real) && path.basename(real).includes("@v");
  for (const manifest of manifestsFor(from, tree)) {
    const required = goRequirementsIn(tree.readConfig(manifest) ?? "").filter(([module]) => isUnder(module, specifier));
    const [module, version = ""] = required.sort(([a], [b]) => b.length - a.length)[0] ?? [];
    if (!module) continue;
    const folder = foldersOfModule(module, version, manifest, tree).find((each) => tree.isFolder(each));
    if (!folder) return notInstalled(module, true);
    if (!tree.openPackage(folder, [".go"], isCached)) return "library";
    return packageIn(path.join(folder, specifier.slice(module.length)), tree) ?? notFound(specifier);
  }
  return notInstalled(specifier, false);
}

/** Without a go.mod, an import names the folder whose path it ends in. */
function resolveByEnding(specifier: string, tree: ProjectTree): Module | undefined {
  const inRoot = (folder: string) => tree.workspace.roots.map((root) => toForwardSlashes(path.relative(root, folder)));
  const folders = specifier.includes("/") ? tree.foldersNamed(path.posix.basename(specifier)) : [];
  const folder = folders.find((each) => inRoot(each).some((relative) => specifier.endsWith(`/${relative}`)));
  return folder ? packageIn(folder, tree) : undefined;
}

function resolve(specifier: string, from: string, tree: ProjectTree): ImportTarget {
  const around = tree.packageAt(tree.findUp(from, "go.mod"));
  const modules = [around, ...tree.packages].flatMap((each) =>
    each?.manifestName === "go.mod" && each.name && isUnder(each.name, specifier) ? [{ ...each, name: each.name }] : [],
  );
  const [own] = modules.sort((a, b) => b.name.length - a.name.length);
  const inProject = own ? packageIn(path.join(own.folder, specifier.slice(own.name.length)), tree) : undefined;
  const found = inProject ?? (around ? undefined : resolveByEnding(specifier, tree));
  if (found) return found;
  const isStandard = !own && !/^[^/]*\./.test(specifier);
  return isStandard ? "library" : resolveRequired(specifier, from, tree);
}

/** The files beside `file` that declare the same package. Tests may declare one of their own. */
function filesOfPackage(file: string, tree: ProjectTree): string[] {
  const [folder, name] = [path.dirname(file), packageNameOf(file, tree)];
  return tree.remember(`go package ${folder} ${name}`, () =>
    tree.filesIn(folder, ".go").filter((each) => packageNameOf(each, tree) === name),
  );
}

/** The name that a package most likely has: `yaml` for `gopkg.in/yaml.v3`, `isatty` for `github.com/mattn/go-isatty`. */
function likelyNameOf(specifier: string): string {
  return path.posix.basename(specifier.replace(/[./]v\d+$/, "")).replace(/^go-|[.-]go$/g, "");
}

export const goModules: ModuleSystem = {
  resolve,
  findDependency(name, from, tree) {
    const required = manifestsFor(from, tree).flatMap((manifest) => goRequirementsIn(tree.readConfig(manifest) ?? ""));
    const [module] = required.find(([each]) => likelyNameOf(each) === name) ?? [];
    return module === undefined ? undefined : resolveRequired(module, from, tree);
  },
  ownPackage: (file, tree) => ({ files: filesOfPackage(file, tree) }),
  extenders: filesOfPackage,
  defaultName(specifier, from, tree) {
    const target = resolve(specifier, from, tree);
    const names = isModule(target) ? target.files.slice(0, 3).map((file) => packageNameOf(file, tree)) : [];
    return names.find((name) => name && name !== "main") ?? likelyNameOf(specifier);
  },
};
