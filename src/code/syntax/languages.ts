/** The languages, read from their folders in `grammars/`. Nothing here loads a parser. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { packagePath } from "../../system/package.ts";

/** A `manifest.json`. Patterns are regular expressions. docs/languages.md describes each field. */
export interface Manifest {
  name: string;
  inherits?: string;
  /** Absent in a folder that only others inherit from. */
  wasm?: string;
  extensions: string[];
  fileNames?: string[];
  interpreters?: string[];
  wrappers?: string[];
  privateName?: string;
  privateSignature?: string;
  exportedSignature?: string;
  ownerNoise?: string;
  script?: string;
  masks?: string[];
  needsEnd?: string;
  preprocessor?: "conditionals" | "macros";
  /** Languages of one family can use each other's definitions. Default: its own name. */
  family?: string;
  /** Absent where uses are matched by name alone. */
  resolver?: ResolverRules;
}

/** How a language's names are resolved, beyond what its queries say. docs/resolver.md describes each field. */
export interface ResolverRules {
  modules: string;
  exports: "marked" | "declared" | "all";
  sharedGrammar?: string;
  reExports?: string;
  pathSeparator?: string;
  moduleWords?: { own: string; outer: string };
  classScope?: "body" | "everywhere";
  hoists?: boolean;
  isDynamic?: boolean;
  mapsIterate?: "keys" | "pairs";
  extendsLibraryTypes?: boolean;
  constructorNames?: string;
  knownGlobals?: string;
  declares?: string;
  extends?: string;
  injected?: string;
  unwrap?: string[];
  library: LibraryNames;
}

/** What the resolver knows of a standard library, which it never reads. Each is a list of names separated by spaces. */
export interface LibraryNames {
  anyTypes?: string;
  emptyTypes?: string;
  wrapperTypes?: string;
  unionTypes?: string;
  mapTypes?: string;
  futureTypes?: string;
  elementMethods?: string;
  callbackMethods?: string;
  awaitMethods?: string;
  valueMethods?: string;
  sameMethods?: string;
  iteratorMethods?: string;
  indexMethods?: string;
  enterMethods?: string;
  callMethods?: string;
}

/** The `.scm` files of a language's folder. */
export type QueryName = "definitions" | "references" | "bindings" | "expressions";

let manifests: Map<string, Manifest> | undefined;
/** By extension, file name or `#!` and interpreter. */
let byMark: Map<string, Manifest> | undefined;

function readManifest(name: string): Manifest {
  const own: Manifest = JSON.parse(readFileSync(packagePath("grammars", name, "manifest.json"), "utf8"));
  const {
    fileNames: _names,
    interpreters: _interpreters,
    ...inherited
  } = own.inherits ? readManifest(own.inherits) : own;
  return { ...inherited, ...own, name };
}

export function allLanguages(): Map<string, Manifest> {
  manifests ??= new Map(readdirSync(packagePath("grammars")).map((name) => [name, readManifest(name)]));
  return manifests;
}

/** By the file's name, or by a `#!` line when `text` is given. */
export function findLanguage(fileName: string, text = ""): Manifest | undefined {
  const base = path.basename(fileName).toLowerCase();
  const extension = path.extname(base);
  const interpreter = /^#!\S*\/(?:env +(?:-\S+ +)*)?([a-z]+)/.exec(text.slice(0, 200))?.[1] ?? "";
  byMark ??= new Map(
    [...allLanguages().values()].flatMap((each) =>
      [...each.extensions, ...(each.fileNames ?? []), ...(each.interpreters ?? []).map((name) => `#!${name}`)].map(
        (mark) => [mark, each] as const,
      ),
    ),
  );
  return byMark.get(extension) ?? byMark.get(base) ?? byMark.get(`#!${interpreter}`);
}

/** The language's own patterns come first, so they win over inherited ones. */
export function querySource({ name, inherits }: Manifest, query: QueryName): string {
  const file = packagePath("grammars", name, `${query}.scm`);
  const parent = inherits === undefined ? undefined : allLanguages().get(inherits);
  return (existsSync(file) ? readFileSync(file, "utf8") : "") + (parent ? querySource(parent, query) : "");
}

export function familyOf(language: string | undefined): string | undefined {
  return allLanguages().get(language ?? "")?.family ?? language;
}
