/**
 * The one resolver of names. It reads imports, scopes and declared or constructed types from the queries in `grammars/`,
 * parses only the files that a question leads to, and answers "unknown" where only a compiler could tell.
 */
import type { Node } from "web-tree-sitter";
import type { Manifest } from "../syntax/languages.ts";
import { valuesOf } from "./bindings.ts";
import { expectedAt, resultsOf } from "./calls.ts";
import { evaluate, meaningsOf } from "./expressions.ts";
import { findMember } from "./members.ts";
import type { ProjectTree } from "./modules/project-tree.ts";
import { loadRelatedGrammars, ParsedFiles } from "./parsed-files.ts";
import type { Binding, NameSpace, ScopedFile } from "./scopes.ts";
import { type ExpressionSite, type Meaning, type Resolving, unknown, type Value } from "./values.ts";

/** Bounds on the work for one question. Real code stays far below them, and generated code must not hang a call. */
const MAX_DEPTH = 150;
const MAX_STEPS = 20_000;

export class Resolver implements Resolving {
  readonly tree: ProjectTree;
  readonly files: ParsedFiles;
  readonly following = new Set<Binding>();
  readonly extraExtenders: string[] = [];
  readonly #known = new Map<string, Map<object, unknown[]>>();
  #depth = 0;
  #steps = 0;

  private constructor(tree: ProjectTree, files: ParsedFiles) {
    this.tree = tree;
    this.files = files;
  }

  /** Runs `use` with a resolver for the language of `manifest`, and frees its trees afterwards. */
  static async using<Result>(
    tree: ProjectTree,
    manifest: Manifest,
    use: (resolver: Resolver) => Promise<Result> | Result,
  ): Promise<Result> {
    const files = new ParsedFiles(tree, await loadRelatedGrammars(manifest));
    try {
      return await use(new Resolver(tree, files));
    } finally {
      files.close();
    }
  }

  evaluate(node: Node, site: ExpressionSite): Value[] {
    return this.#bounded(() => evaluate(this, node, site));
  }

  valuesOf(meanings: readonly Meaning[], site: ExpressionSite): Value[] {
    return this.#bounded(() => valuesOf(this, meanings, site));
  }

  meaningsOf(node: Node, site: ExpressionSite, space?: NameSpace): Meaning[] | undefined {
    return meaningsOf(this, node, site, space);
  }

  findMember(values: readonly Value[], name: string, space: NameSpace, file: ScopedFile): Meaning[] {
    return this.#bounded(() => findMember(this, values, name, space, file));
  }

  resultsOf(callees: readonly Value[], file: ScopedFile): Value[] {
    return resultsOf(this, callees, { arguments: [], typeArguments: [], isNew: false, site: { file } });
  }

  expectedAt(node: Node, file: ScopedFile): Value[] {
    const workOut = () => this.#bounded(() => expectedAt(this, node, file));
    const scope = file.scopes.get(node.id);
    return scope ? this.once("expected", scope, workOut) : workOut();
  }

  once<Item>(topic: string, key: object, workOut: () => Item[]): Item[] {
    const answers = this.#known.get(topic) ?? new Map<object, unknown[]>();
    this.#known.set(topic, answers);
    const known = answers.get(key);
    if (known) return known as Item[];
    answers.set(key, []);
    const items = workOut();
    // An answer that was cut short may be whole when it is asked for afresh.
    if (this.#steps > MAX_STEPS) answers.delete(key);
    else answers.set(key, items);
    return items;
  }

  #bounded<Item extends Meaning>(work: () => Item[]): (Item | Value)[] {
    if (this.#depth === 0) this.#steps = 0;
    if (this.#depth > MAX_DEPTH || ++this.#steps > MAX_STEPS) return [unknown()];
    this.#depth++;
    try {
      return work();
    } finally {
      this.#depth--;
    }
  }
}
