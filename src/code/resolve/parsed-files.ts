/** Parses files for the resolver, each once, and owns their trees. Nothing is kept from one call to the next. */
import type { Tree } from "web-tree-sitter";
import type { Source } from "../source.ts";
import { applyMasks, keepScripts } from "../syntax/blank.ts";
import { findErrors } from "../syntax/capture.ts";
import { deadlineFor, type Grammar, loadGrammar } from "../syntax/grammar.ts";
import { allLanguages, findLanguage, type Manifest } from "../syntax/languages.ts";
import { isMinified } from "../syntax/minified.ts";
import { moduleSystemOf } from "./modules/imports.ts";
import type { ProjectTree } from "./modules/project-tree.ts";
import { readScopes } from "./read-scopes.ts";
import type { ScopedFile } from "./scopes.ts";

/** A macro's arguments that are no expressions leave small errors, which cost less than not reading any macro's. */
const TOLERATED_ERROR_CHARACTERS = 400;
/** Opening a file takes as long as parsing this many characters of it. */
const CHARACTERS_PER_FILE = 700;

interface Parse {
  grammar: Grammar;
  tree: Tree;
  longestError: number;
}

function parseWith(grammar: Grammar, text: string): Parse {
  const tree = grammar.parse(text, deadlineFor(text));
  const lengths = findErrors(tree.rootNode).map((node) => node.endIndex - node.startIndex + 1);
  return { grammar, tree, longestError: lengths.reduce((most, length) => Math.max(most, length), 0) };
}

/** The first parse that is good enough, or else the best. `shared` is tried first, since each grammar's queries take long to compile. */
function parseBest(own: Grammar, shared: Grammar, text: string): Parse {
  const { script, masks, resolver } = own.manifest;
  const code = keepScripts(text, script);
  const unwrapped = applyMasks(code, resolver?.unwrap);
  const first = parseWith(shared, unwrapped);
  if (first.longestError <= (unwrapped === code ? 0 : TOLERATED_ERROR_CHARACTERS)) return first;
  const masked = applyMasks(code, masks);
  if (masked === unwrapped && own === shared) return first;
  const second = parseWith(own, masked);
  const [best, worse] = second.longestError < first.longestError ? [second, first] : [first, second];
  worse.tree.delete();
  return best;
}

/** The grammars of every language that finds its modules as `manifest`'s does, so that a lookup never has to wait for one. */
export async function loadRelatedGrammars(manifest: Manifest): Promise<Map<string, Grammar>> {
  const related = [...allLanguages().values()].filter(
    ({ wasm, resolver }) => wasm && resolver && resolver.modules === manifest.resolver?.modules,
  );
  return new Map(await Promise.all(related.map(async (each) => [each.name, await loadGrammar(each)] as const)));
}

export class ParsedFiles {
  /** The size of all that was parsed. A tree takes about twenty times as much memory. */
  characters = 0;
  readonly #tree: ProjectTree;
  readonly #grammars: ReadonlyMap<string, Grammar>;
  readonly #files = new Map<string, ScopedFile | undefined>();
  readonly #trees: Tree[] = [];

  constructor(tree: ProjectTree, grammars: ReadonlyMap<string, Grammar>) {
    this.#tree = tree;
    this.#grammars = grammars;
  }

  /** Undefined for a file that may not be read, is of an unrelated language, or cannot be parsed. */
  open(file: string): ScopedFile | undefined {
    const source = this.#tree.readSource(file);
    if (!source) return undefined;
    if (!this.#files.has(source.file)) this.#files.set(source.file, this.#parse(source));
    return this.#files.get(source.file);
  }

  has(realPath: string): boolean {
    return this.#files.has(realPath);
  }

  /** No node of these files may be used afterwards. */
  close(): void {
    for (const tree of this.#trees.splice(0)) tree.delete();
    this.#files.clear();
  }

  #parse(source: Source): ScopedFile | undefined {
    const own = this.#grammars.get(findLanguage(source.file, source.text)?.name ?? "");
    const rules = own?.manifest.resolver;
    if (!own || !rules || isMinified(source.text)) return undefined;
    const { manifest } = own;
    this.characters += source.text.length + CHARACTERS_PER_FILE;
    const parsed = this.#match(own, this.#grammars.get(rules.sharedGrammar ?? "") ?? own, source.text);
    if (!parsed) return undefined;
    const nameImport = (specifier: string) =>
      moduleSystemOf(manifest).defaultName?.(specifier, source.file, this.#tree) ?? specifier;
    return readScopes(
      { source, manifest, rules, grammar: parsed.grammar, root: parsed.root },
      parsed.matches,
      nameImport,
    );
  }

  #match(own: Grammar, shared: Grammar, text: string) {
    try {
      const { grammar, tree } = parseBest(own, shared, text);
      this.#trees.push(tree);
      // Compiling the query must not count against this file's deadline.
      grammar.query("bindings");
      return { grammar, root: tree.rootNode, matches: grammar.matches("bindings", tree.rootNode, deadlineFor(text)) };
    } catch {
      // The parse ran out of time. The reply counts the file among those that were not examined.
      return undefined;
    }
  }
}
