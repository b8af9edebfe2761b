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
}

/** The `.scm` files of a language's folder. */
export type QueryName = "definitions" | "references" | "bindings" | "expressions";

let manifests: Map<string, Manifest> | undefined;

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
  const languages = [...allLanguages().values()];
  return (
    languages.find((each) => each.extensions.includes(extension) || each.fileNames?.includes(base)) ??
    languages.find((each) => each.interpreters?.includes(interpreter))
  );
}

/** The language's own patterns come first, so they win over inherited ones. */
export function querySource({ name, inherits }: Manifest, query: QueryName): string {
  const file = packagePath("grammars", name, `${query}.scm`);
  const parent = inherits === undefined ? undefined : allLanguages().get(inherits);
  return (existsSync(file) ? readFileSync(file, "utf8") : "") + (parent ? querySource(parent, query) : "");
}
