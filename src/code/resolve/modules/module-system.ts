/** What the resolver asks of an ecosystem's rules for finding modules. A language's manifest names the rules that it follows. */
import type { ProjectTree } from "./project-tree.ts";

export interface Module {
  /** The files whose top-level names are the module's. A Go package has several, and a namespace may have none. */
  files: string[];
  /** Where its submodules are: a folder, or in Java the package's name. */
  location?: string;
  /** Set when the module is this one top-level name of its files, as a Java class is. */
  only?: string;
}

/** Why an import could not be followed. */
export interface ImportGap {
  /** A clause for the reply: `left-pad is not installed`. */
  reason: string;
  /** `certain` for a declared dependency, `likely` for what looks like one, and `no` for a path or an alias. */
  isLibrary: "certain" | "likely" | "no";
}

/** `library` is code outside the project that was not opened. */
export type ImportTarget = Module | ImportGap | "library";

export interface ModuleSystem {
  /** `from` is the importing file. */
  resolve(specifier: string, from: string, tree: ProjectTree): ImportTarget;
  submodule?(module: Module, name: string, tree: ProjectTree): ImportTarget | undefined;
  /** The dependency that people know by `name`, although no import in `from` could call it that. */
  findDependency?(name: string, from: string, tree: ProjectTree): ImportTarget | undefined;
  /** The module whose names a file sees without an import. */
  ownPackage?(file: string, tree: ProjectTree): Module;
  /** The files that may add methods to a type that `file` declares. */
  extenders?(file: string, tree: ProjectTree): readonly string[];
  /** The name that an import binds when it gives none. */
  defaultName?(specifier: string, from: string, tree: ProjectTree): string;
}

export function isModule(target: ImportTarget | undefined): target is Module {
  return typeof target === "object" && "files" in target;
}

export function notFound(specifier: string): ImportGap {
  return { reason: `${specifier} was not found`, isLibrary: "no" };
}

export function notInstalled(name: string, isDeclared: boolean): ImportGap {
  return { reason: `${name} is not installed`, isLibrary: isDeclared ? "certain" : "likely" };
}
