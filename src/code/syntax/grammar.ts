/** Loads a grammar on first use, and parses and queries within a deadline. */
import path from "node:path";
import { setFlagsFromString } from "node:v8";
import { Language, type Node, Parser, Query, type QueryMatch, type Tree } from "web-tree-sitter";
import { packagePath } from "../../system/package.ts";
import { type Manifest, type QueryName, querySource } from "./languages.ts";

/** With V8's optimizing wasm compiler on, one grammar takes seconds and over 1 GB on Node 24. */
const WASM_FLAGS = ["--liftoff-only", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering"];

/** Bounds a query's work in progress, which deep nesting would otherwise multiply. */
const MATCH_LIMIT = 2048;

const CHUNK_UNITS = 4096;

let runtime: Promise<void> | undefined;
const compiledByWasm = new Map<string, Promise<Compiled>>();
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

/** Ordinary code parses at about 2.5 MB a second, so this is ten times what a busy machine needs. */
export function deadlineFor(text: string): number {
  return performance.now() + 3000 + text.length / 250;
}

/** A `.wasm` file and the queries compiled for it, by their source. Vue and Svelte share those of TypeScript. */
interface Compiled {
  language: Language;
  queries: Map<string, Query>;
}

export class Grammar {
  readonly manifest: Manifest;
  readonly #compiled: Compiled;
  readonly #queries = new Map<QueryName, Query>();

  constructor(manifest: Manifest, compiled: Compiled) {
    this.manifest = manifest;
    this.#compiled = compiled;
  }

  /** The caller must delete the tree. A parser is never reused: one that timed out or crashed stays broken. */
  parse(text: string, deadlineMs: number): Tree {
    const parser = new Parser();
    try {
      parser.setLanguage(this.#compiled.language);
      const tree = parser.parse(chunksOf(text), null, { progressCallback: () => performance.now() > deadlineMs });
      if (!tree) throw tooComplex();
      return tree;
    } finally {
      parser.delete();
    }
  }

  /** Nodes are valid only inside `read`. */
  withTree<Result>(text: string, deadlineMs: number, read: (root: Node) => Result): Result {
    const tree = this.parse(text, deadlineMs);
    try {
      return read(tree.rootNode);
    } finally {
      tree.delete();
    }
  }

  query(name: QueryName): Query {
    const known = this.#queries.get(name);
    if (known) return known;
    const { language, queries } = this.#compiled;
    const source = querySource(this.manifest, name);
    const query = queries.get(source) ?? new Query(language, source);
    queries.set(source, query);
    this.#queries.set(name, query);
    return query;
  }

  matches(name: QueryName, root: Node, deadlineMs: number): QueryMatch[] {
    const isLate = () => performance.now() > deadlineMs;
    const matches = this.query(name).matches(root, { matchLimit: MATCH_LIMIT, progressCallback: isLate });
    if (isLate()) throw tooComplex();
    return matches;
  }

  /** The matches whose pattern starts at `node` itself. */
  matchesAt(name: QueryName, node: Node): QueryMatch[] {
    return this.query(name).matches(node, { matchLimit: MATCH_LIMIT, maxStartDepth: 0 });
  }
}

async function loadWasm(wasm: string): Promise<Compiled> {
  // The flags are set before any grammar loads, and after the runtime has: it is small, and a fifth faster when optimized.
  runtime ??= Parser.init({ locateFile: () => packagePath("dist", "tree-sitter.wasm") }).then(() => {
    for (const flag of WASM_FLAGS) setFlagsFromString(flag);
  });
  await runtime;
  return { language: await Language.load(packagePath("dist", "grammars", path.basename(wasm))), queries: new Map() };
}

export function loadGrammar(manifest: Manifest): Promise<Grammar> {
  const { name, wasm = "" } = manifest;
  const compiled = compiledByWasm.get(wasm) ?? loadWasm(wasm);
  compiledByWasm.set(wasm, compiled);
  const grammar = grammars.get(name) ?? compiled.then((each) => new Grammar(manifest, each));
  grammars.set(name, grammar);
  return grammar;
}
