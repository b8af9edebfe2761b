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

function longestErrorIn(tree: Tree): number {
  return findErrors(tree.rootNode).reduce((most, node) => Math.max(most, node.endIndex - node.startIndex + 1), 0);
}

/** The first tree that is good enough, or else the best. */
function parseBest(grammar: Grammar, text: string): Tree {
  const { script, masks, resolver } = grammar.manifest;
  const code = keepScripts(text, script);
  const deadlineMs = deadlineFor(text);
  const unwrapped = applyMasks(code, resolver?.unwrap);
  const first = grammar.parse(unwrapped, deadlineMs);
  const firstError = longestErrorIn(first);
  if (firstError <= (unwrapped === code ? 0 : TOLERATED_ERROR_CHARACTERS)) return first;
  const masked = applyMasks(code, masks);
  if (masked === unwrapped) return first;
  const second = grammar.parse(masked, deadlineMs);
  const [best, worse] = longestErrorIn(second) < firstError ? [second, first] : [first, second];
  worse.delete();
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
    const grammar = this.#grammars.get(findLanguage(source.file, source.text)?.name ?? "");
    const rules = grammar?.manifest.resolver;
    if (!grammar || !rules || isMinified(source.text)) return undefined;
    this.characters += source.text.length;
    const matched = this.#match(grammar, source.text);
    const nameImport = (specifier: string) =>
      moduleSystemOf(grammar.manifest).defaultName?.(specifier, source.file, this.#tree) ?? specifier;
    return matched && readScopes({ source, grammar, rules, root: matched.root }, matched.matches, nameImport);
  }

  #match(grammar: Grammar, text: string) {
    grammar.query("bindings");
    try {
      const tree = parseBest(grammar, text);
      this.#trees.push(tree);
      return { root: tree.rootNode, matches: grammar.matches("bindings", tree.rootNode, deadlineFor(text)) };
    } catch {
      // The parse ran out of time. The reply counts the file among those that were not examined.
      return undefined;
    }
  }
}
