/** What a name can mean and an expression can be, and the interface through which the resolver's parts call each other. */
import type { Node } from "web-tree-sitter";
import type { LibraryNames } from "../syntax/languages.ts";
import type { ImportGap, Module } from "./modules/module-system.ts";
import type { ProjectTree } from "./modules/project-tree.ts";
import type { ParsedFiles } from "./parsed-files.ts";
import type { Binding, NameSpace, Scope, ScopedFile } from "./scopes.ts";

/** A class of the project or an instance of one, an object literal, or a namespace. */
export interface ObjectValue {
  kind: "object";
  scope: Scope;
  typeArguments: Value[][];
  isClass: boolean;
  /** True for `super`, which is the instance without the members of its own class. */
  isSuper?: boolean;
}

/** Something known to lie outside the project: a literal, a built-in, or what a library defines. */
export interface LibraryValue {
  kind: "library";
  name: string;
  /** What it contains: its type arguments, or the items of a list. */
  holds: Value[][];
  /** Set for a member of another such value. */
  of?: LibraryValue;
  /** The project's type that lacks this member, and so has it from a library's base class. */
  absentFrom?: Scope;
  /** True for a name that nothing in the file declares or imports. */
  isGlobal?: boolean;
  gap?: ImportGap;
}

/** What syntax cannot tell. */
export interface UnknownValue {
  kind: "unknown";
  /** What it may well be. */
  hints: Meaning[];
  absentFrom?: Scope;
  gap?: ImportGap;
}

export type Value =
  | ObjectValue
  | LibraryValue
  | UnknownValue
  | { kind: "module"; module: Module; from: ScopedFile }
  | { kind: "function"; scope: Scope; receiver?: Receiver }
  | { kind: "tuple"; items: Value[][] };

/** The object that a member was found on, and that object seen as the class which declares the member. */
export interface Receiver {
  self: ObjectValue;
  holder: ObjectValue;
}

export interface Declared {
  kind: "declared";
  binding: Binding;
  receiver?: Receiver;
}

/** A list of these is a choice: any one of them may be meant. */
export type Meaning = Declared | Value;

/** Where, and how, an expression is read. */
export interface ExpressionSite {
  file: ScopedFile;
  /** True in an annotation, where a class stands for its instances. */
  asType?: boolean;
  receiver?: Receiver;
  /** The call whose result is being worked out, from whose arguments type parameters are inferred. */
  call?: { callee: Scope; arguments: Node[]; typeArguments: Node[]; site: ExpressionSite };
}

/** Names, members and expressions each need the others, and reach them through this. */
export interface Resolving {
  readonly tree: ProjectTree;
  readonly files: ParsedFiles;
  /** The imports that are being followed, which a lookup must not find again. */
  readonly following: Set<Binding>;
  /** Files that may extend a type although their module system does not list them. */
  readonly extraExtenders: string[];
  evaluate(node: Node, site: ExpressionSite): Value[];
  valuesOf(meanings: readonly Meaning[], site: ExpressionSite): Value[];
  /** What an expression that ends in a name refers to. Undefined for any other. */
  meaningsOf(node: Node, site: ExpressionSite, space?: NameSpace): Meaning[] | undefined;
  /** Empty when none of `values` has such a member. */
  findMember(values: readonly Value[], name: string, space: NameSpace, file: ScopedFile): Meaning[];
  /** What a call of `callees` with no arguments gives. */
  resultsOf(callees: readonly Value[], file: ScopedFile): Value[];
  /** The type that the surroundings of `node` call for. */
  expectedAt(node: Node, file: ScopedFile): Value[];
  /** Works out a list once for `key`. A cycle, or a chain that is too long, gives an empty one. */
  once<Item>(topic: string, key: object, workOut: () => Item[]): Item[];
}

export function unknown(hints: readonly Meaning[] = []): UnknownValue {
  const flat = hints.flatMap((hint) => (hint.kind === "unknown" ? hint.hints : [hint]));
  return { kind: "unknown", hints: flat.slice(0, 12) };
}

export function fromLibrary(name: string, holds: Value[][] = []): LibraryValue {
  return { kind: "library", name, holds };
}

export function instanceOf(scope: Scope, typeArguments: Value[][] = []): ObjectValue {
  return { kind: "object", scope, typeArguments, isClass: false };
}

export function declared(bindings: readonly Binding[], receiver?: Receiver): Declared[] {
  return bindings.map((binding) => ({ kind: "declared", binding, receiver }));
}

export function orUnknown<Item>(items: Item[]): (Item | UnknownValue)[] {
  return items.length > 0 ? items : [unknown()];
}

export function isInList(list: string | undefined, name: string): boolean {
  return list !== undefined && name !== "" && ` ${list} `.includes(` ${name} `);
}

export function isLibraryName(file: ScopedFile, list: keyof LibraryNames, name: string): boolean {
  return isInList(file.rules.library[list], name);
}

/** The values inside `values` that are not a library's, at any depth. */
export function contentsOf(values: readonly Meaning[], depth = 0): Meaning[] {
  return values.flatMap((value) => {
    if (value.kind !== "library" && value.kind !== "tuple") return [value];
    return depth < 4 ? contentsOf((value.kind === "tuple" ? value.items : value.holds).flat(), depth + 1) : [];
  });
}
