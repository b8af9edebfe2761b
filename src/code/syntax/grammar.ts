/** Loads a grammar on first use, and parses and queries within a deadline. */
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Language, type Node, Parser, Query, type QueryMatch } from "web-tree-sitter";
import { packagePath } from "../../system/package.ts";
import { type Manifest, querySource } from "./languages.ts";

/** With V8's optimizing wasm compiler on, one grammar takes seconds and over 1 GB on Node 24. */
const WASM_FLAGS = ["--liftoff-only", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];

/** Bounds a query's work in progress, which deep nesting would otherwise multiply. */
const MATCH_LIMIT = 2048;

const CHUNK_UNITS = 4096;

let runtime: Promise<void> | undefined;
const grammars = new Map<string, Promise<Grammar>>();

export function tooComplex(): Error {
  return new Error("it is nested too deeply or takes too long to parse");
}

/** The runtime would cut the text every 5,119 units, and misread an emoji that a cut falls in. */
function chunksOf(text: string): (index: number) => string {
  return (index) => {
    const end = index + CHUNK_UNITS;
    return text.slice(index, (text.codePointAt(end - 1) ?? 0) > 0xffff ? end + 1 : end);
  };
}

export class Grammar {
  readonly manifest: Manifest;
  readonly #language: Language;
  readonly #queries = new Map<string, Query>();

  constructor(manifest: Manifest, language: Language) {
    this.manifest = manifest;
    this.#language = language;
  }

  /** Nodes are valid only inside `read`. A parser is never reused: one that timed out or crashed stays broken. */
  withTree<Result>(text: string, deadlineMs: number, read: (root: Node) => Result): Result {
    const parser = new Parser();
    try {
      parser.setLanguage(this.#language);
      const tree = parser.parse(chunksOf(text), null, { progressCallback: () => performance.now() > deadlineMs });
      if (!tree) throw tooComplex();
      try {
        return read(tree.rootNode);
      } finally {
        tree.delete();
      }
    } finally {
      parser.delete();
    }
  }

  query(name: "definitions" | "references"): Query {
    const query = this.#queries.get(name) ?? new Query(this.#language, querySource(this.manifest, name));
    this.#queries.set(name, query);
    return query;
  }

  matches(name: "definitions" | "references", root: Node, deadlineMs: number): QueryMatch[] {
    const isLate = () => performance.now() > deadlineMs;
    const matches = this.query(name).matches(root, { matchLimit: MATCH_LIMIT, progressCallback: isLate });
    if (isLate()) throw tooComplex();
    return matches;
  }
}

async function load(manifest: Manifest): Promise<Grammar> {
  if (!runtime) {
    for (const flag of WASM_FLAGS) setFlagsFromString(flag);
    runtime = Parser.init({ locateFile: () => packagePath("dist", "tree-sitter.wasm") });
  }
  await runtime;
  return new Grammar(
    manifest,
    await Language.load(packagePath("dist", "grammars", path.basename(manifest.wasm ?? ""))),
  );
}

export function loadGrammar(manifest: Manifest): Promise<Grammar> {
  const grammar = grammars.get(manifest.name) ?? load(manifest);
  grammars.set(manifest.name, grammar);
  return grammar;
}
