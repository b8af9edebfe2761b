/** A parsed file as the resolver sees it: nested scopes, and the names that each declares. */
import type { Node } from "web-tree-sitter";
import type { Source } from "../source.ts";
import type { Grammar } from "../syntax/grammar.ts";
import type { Manifest, ResolverRules } from "../syntax/languages.ts";

/** What a pattern of a query sets with `#set!`. docs/resolver.md lists the properties. */
export type QueryProperties = Record<string, string | null | undefined>;

/** Some languages keep types, values, fields or methods of one name apart. A binding with no space is in all of them. */
export type NameSpace = string | undefined;

/** How to get from the value of a whole pattern, or of a loop's subject, to that of one name. */
export type PatternStep =
  | { kind: "member"; name: string }
  | { kind: "position"; index: number }
  | { kind: "element" | "iterate" | "enter" | "key" | "list" | "results" };

export interface Binding {
  kind:
    | "variable"
    | "parameter"
    | "field"
    | "function"
    | "class"
    | "module"
    | "alias"
    | "generic"
    | "import"
    | "export";
  name: string;
  /** Where its name stands. */
  offset: number;
  /** The whole declaration. */
  node: Node;
  scope: Scope;
  /** The innermost scope around the declaration, where that is not the one it is hoisted to. */
  block: Scope;
  properties: QueryProperties;
  space: NameSpace;
  types: Node[];
  value?: Node;
  /** From the declared type, or the value, to this name. */
  steps: PatternStep[];
  /** The scope that a function, class or module opens. */
  body?: Scope;
  /** For an import: the module as written, and the name taken from it. */
  source?: string;
  member?: string;
}

export interface Scope {
  /** An `object` is a class with no name, such as a literal. An `extension` adds members to its `owner` from outside. */
  kind: "file" | "module" | "block" | "function" | "class" | "object" | "extension";
  node: Node;
  start: number;
  end: number;
  file: ScopedFile;
  parent?: Scope;
  children: Scope[];
  properties: QueryProperties;
  /** The binding that names it. */
  binding?: Binding;
  names: Map<string, Binding[]>;
  members: Map<string, Binding[]>;
  /** Names that only importers see, as in `export { a as b }`. */
  exports: Map<string, Binding[]>;
  /** Imports of all of a module's names. */
  wildcards: Binding[];
  parameters: Binding[];
  generics: Binding[];
  /** The type that an extension extends, or that an anonymous class is made of. */
  owner?: Node;
  /** A function's declared result, where no field of its node holds that. */
  resultType?: Node;
  /** The expressions that a function returns. */
  results: Node[];
  bases: Node[];
  /** Types whose members it has without being one of them. */
  embedded: Node[];
}

/** A place where the code says something about a name that it does not declare there. */
export interface Remark {
  offset: number;
  node: Node;
}

export interface ScopedFile {
  source: Source;
  manifest: Manifest;
  /** The grammar that parsed it, which may be that of a related language. */
  grammar: Grammar;
  rules: ResolverRules;
  root: Node;
  top: Scope;
  /** By the id of the node that opens it. */
  scopes: Map<number, Scope>;
  extensions: Scope[];
  /** By the offset of the name. */
  declarations: Map<number, Binding[]>;
  /** By the id of the value's node. */
  bindingsByValue: Map<number, Binding>;
  /** Keys that name a member of their `owner`, as in `Point{X: 1}`, by offset. */
  labels: Map<number, { owner: Node; space: NameSpace }>;
  /** By the text of what is assigned to, tested with `instanceof`, or bounded in a `where`. */
  assignments: Map<string, Remark[]>;
  narrowings: Map<string, Remark[]>;
  bounds: Map<string, Remark[]>;
  /** Imports and lists of exports, in which a name is passed on and not used. */
  headers: Node[];
  /** Where the declarations end that are marked as exported. */
  exportedRanges: [start: number, end: number][];
}

export function textOf(node: Node, file: Pick<ScopedFile, "source">): string {
  return file.source.text.slice(node.startIndex, node.endIndex);
}

export function hasProperty({ properties }: { properties: QueryProperties }, name: string): boolean {
  return name in properties;
}

export function hasMembers({ kind }: Scope): boolean {
  return kind === "class" || kind === "object" || kind === "extension";
}

export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

function childHolding({ children }: Scope, start: number, end: number): Scope | undefined {
  let [low, high] = [0, children.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((children[middle] as Scope).start <= start) low = middle + 1;
    else high = middle;
  }
  const child = children[low - 1];
  return child && end <= child.end ? child : undefined;
}

/** The innermost scope that holds the text from `start` to `end`. */
export function scopeAt(file: ScopedFile, start: number, end = start + 1): Scope {
  let scope = file.top;
  for (let inner = childHolding(scope, start, end); inner; inner = childHolding(scope, start, end)) scope = inner;
  return scope;
}

/** The innermost scope around `node`, other than one that it opens itself. */
export function scopeAround(node: Node, file: ScopedFile): Scope {
  let scope = scopeAt(file, node.startIndex, node.endIndex);
  while (scope.parent && scope.node.id === node.id) scope = scope.parent;
  return scope;
}

/** `scope`, or the nearest around it that passes `test`. */
export function closestScope(scope: Scope | undefined, test: (scope: Scope) => boolean): Scope | undefined {
  let found = scope;
  while (found && !test(found)) found = found.parent;
  return found;
}

/** The scope whose instance `this` or `self` is, seen from `from`. A JavaScript function may be a class of its own. */
export function selfScopeOf(from: Scope): Scope | undefined {
  const isMethod = (scope: Scope) =>
    scope.kind === "function" && (scope.binding !== undefined || hasProperty(scope, "own-self"));
  for (let scope: Scope | undefined = from; scope; scope = scope.parent) {
    // An arrow function keeps the `this` around it, even when it is assigned to an object's member.
    if (scope.kind === "class" || (scope.kind === "extension" && !scope.file.rules.isDynamic)) return scope;
    if (isMethod(scope) && scope.parent && hasMembers(scope.parent)) return scope.parent;
    if (hasProperty(scope, "own-self")) return scope;
  }
  return undefined;
}
