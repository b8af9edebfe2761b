/** Finds Rust's modules by the layout of a crate's files, and its crates in the workspace or Cargo's registry. */
import { homedir } from "node:os";
import path from "node:path";
import { foldersUpFrom, realPathOf } from "../../../system/paths.ts";
import { type ImportTarget, type Module, type ModuleSystem, notInstalled } from "./module-system.ts";
import { type ProjectPackage, stringAt } from "./packages.ts";
import { type ProjectTree, stemOf } from "./project-tree.ts";

const ROOT_FILES = ["lib.rs", "main.rs"];
/** Each file directly in one of these is a crate of its own. */
const TARGET_FOLDERS = ["bin", "tests", "examples", "benches"];
const STANDARD_CRATES = ["std", "core", "alloc", "proc_macro", "test"];

const toIdentifier = (crate = "") => crate.replaceAll("-", "_");

function isCrateRoot(file: string, tree: ProjectTree): boolean {
  const folder = path.dirname(file);
  const isTarget =
    TARGET_FOLDERS.includes(path.basename(folder)) &&
    !tree.isFile(path.join(folder, "mod.rs")) &&
    !tree.isFile(`${folder}.rs`);
  return isTarget || ROOT_FILES.includes(path.basename(file)) || tree.isFile(path.join(folder, "Cargo.toml"));
}

function moduleOf(file: string, tree: ProjectTree): Module {
  const ownsFolder = stemOf(file) === "mod" || isCrateRoot(file, tree);
  return { files: [file], location: ownsFolder ? path.dirname(file) : file.slice(0, -".rs".length) };
}

/** The module whose submodules lie in `location`. */
function moduleAt(location: string, tree: ProjectTree): Module {
  const candidates = [`${location}.rs`, ...["mod.rs", ...ROOT_FILES].map((name) => path.join(location, name))];
  return { files: candidates.filter((file) => tree.isFile(file)), location };
}

function crateOf(file: string, tree: ProjectTree): Module {
  if (isCrateRoot(file, tree)) return moduleOf(file, tree);
  const isTop = (folder: string) =>
    ROOT_FILES.some((name) => tree.isFile(path.join(folder, name))) ||
    tree.isFile(path.join(folder, "..", "Cargo.toml"));
  return moduleAt(foldersUpFrom(path.dirname(file)).find(isTop) ?? path.dirname(file), tree);
}

function submodule({ location }: Module, name: string, tree: ProjectTree): Module | undefined {
  if (!location) return undefined;
  if (name === "super") return moduleAt(path.dirname(location), tree);
  const module = moduleAt(path.join(location, name), tree);
  return module.files.length > 0 ? module : undefined;
}

function libraryOf(folder: string, tree: ProjectTree): Module {
  const data = tree.packageAt(path.join(folder, "Cargo.toml"))?.data;
  const file = path.join(folder, stringAt(data, "lib", "path") ?? "src/lib.rs");
  return { files: [file], location: path.dirname(file) };
}

function lockFileFor(from: string, tree: ProjectTree): string | undefined {
  return tree.findUp(tree.workspace.contains(from) ? from : path.join(tree.workspace.base, "-"), "Cargo.lock");
}

function lockedCrates(from: string, tree: ProjectTree): { name: string; version: string }[] {
  const lock = lockFileFor(from, tree) ?? "";
  return tree.remember(`locked ${lock}`, () =>
    [...(tree.readConfig(lock) ?? "").matchAll(/^name = "(.+)"\s+version = "(.+)"/gm)].map(
      ([, name = "", version = ""]) => ({ name, version }),
    ),
  );
}

/** The crate's folder in `vendor` or the registry: of the version that Cargo.lock names, or else the newest. */
function findInstalled(crate: string, from: string, tree: ProjectTree): ImportTarget {
  const lock = lockFileFor(from, tree);
  const versions = lockedCrates(from, tree)
    .filter(({ name }) => name === crate)
    .map(({ version }) => `${crate}-${version}`);
  const isWanted = (name: string) =>
    versions.length > 0
      ? versions.includes(name)
      : name.startsWith(`${crate}-`) && /^\d+\./.test(name.slice(crate.length + 1));
  const registry = realPathOf(path.join(process.env.CARGO_HOME || path.join(homedir(), ".cargo"), "registry", "src"));
  const downloaded = [...tree.namesIn(registry)]
    .flatMap((index) =>
      [...tree.namesIn(path.join(registry, index))].filter(isWanted).map((name) => path.join(registry, index, name)),
    )
    .sort((a, b) => path.basename(b).localeCompare(path.basename(a), "en", { numeric: true }));
  const vendored = lock ? [path.join(lock, "..", "vendor", crate)] : [];
  const folder = [...vendored, ...downloaded].find((each) => tree.isFolder(each));
  if (!folder) return notInstalled(crate, true);
  return tree.openPackage(folder, [".rs"], (real) => path.join(real, "..", "..") === registry)
    ? libraryOf(folder, tree)
    : "library";
}

function resolveCrate(name: string, from: string, tree: ProjectTree): ImportTarget {
  const around = tree.packageAt(tree.findUp(from, "Cargo.toml"));
  const [, crate] = [...(around?.aliases ?? [])].find(([alias]) => toIdentifier(alias) === toIdentifier(name)) ?? [];
  const isNamed = (each: ProjectPackage | undefined) =>
    each?.manifestName === "Cargo.toml" &&
    toIdentifier(stringAt(each.data, "lib", "name") ?? each.name) === toIdentifier(crate ?? name);
  const own = [around, ...tree.packages].find(isNamed);
  if (own) return libraryOf(own.folder, tree);
  if (crate) return findInstalled(crate, from, tree);
  // Types of the prelude, and primitive ones, start paths too.
  return STANDARD_CRATES.includes(name) || /^(?:[A-Z]|[iuf](?:\d+|size)$|str$|char$)/.test(name)
    ? "library"
    : notInstalled(name, false);
}

export const cargoModules: ModuleSystem = {
  resolve(name, from, tree) {
    if (name === "crate") return crateOf(from, tree);
    const own = moduleOf(from, tree);
    return name === "self" ? own : (submodule(own, name, tree) ?? resolveCrate(name, from, tree));
  },
  submodule,
  findDependency(name, from, tree) {
    const locked = lockedCrates(from, tree).find((each) => toIdentifier(each.name) === toIdentifier(name));
    return locked && findInstalled(locked.name, from, tree);
  },
  extenders(file, tree) {
    const { location = "" } = crateOf(file, tree);
    const filesUnder = (folder: string): string[] =>
      [...tree.namesIn(folder)].flatMap((name) => {
        const child = path.join(folder, name);
        // A link could lead round in a circle.
        const isOwnFolder = !name.includes(".") && name !== "target" && tree.realPathOf(child) === child;
        if (isOwnFolder) return filesUnder(child);
        return name.endsWith(".rs") ? [child] : [];
      });
    return tree.remember(`crate ${location}`, () => filesUnder(location));
  },
};
