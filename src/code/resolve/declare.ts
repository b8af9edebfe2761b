/** Turns the declarations that `bindings.scm` marks into bindings, each in the scope that sees it. */
import type { Node } from "web-tree-sitter";
import { namesInPattern, type PatternName } from "./destructure.ts";
import { type Marked, markedAs } from "./marks.ts";
import {
  addTo,
  type Binding,
  closestScope,
  hasMembers,
  hasProperty,
  type Scope,
  type ScopedFile,
  scopeAround,
  scopeAt,
  selfScopeOf,
  textOf,
} from "./scopes.ts";

type Marks = ReadonlyMap<string, Marked[]>;

export const unquoted = (text: string) => text.replace(/^["'`]|["'`]$/g, "");

/** A part that the pattern does not capture is the node's field of that name. */
function partOf({ node, parts }: Marked, name: "name" | "value"): Node | undefined {
  return parts[name]?.[0] ?? node.childForFieldName(name) ?? undefined;
}

function typesOf({ node, parts }: Marked): Node[] {
  if (parts.type) return parts.type;
  const type = node.childForFieldName("type");
  return type ? [type] : [];
}

function blockOf(marked: Marked, file: ScopedFile): Scope {
  return (hasProperty(marked, "inside") && file.scopes.get(marked.node.id)) || scopeAround(marked.node, file);
}

function newBinding(kind: Binding["kind"], marked: Marked, nameNode: Node | undefined, block: Scope): Binding {
  const { node, properties } = marked;
  const isHoisted = block.file.rules.hoists || hasProperty(marked, "hoist");
  const ownSpace = kind === "variable" || kind === "parameter" ? "value" : undefined;
  return {
    kind,
    name: properties.name ?? (nameNode ? unquoted(textOf(nameNode, block.file)) : ""),
    offset: (nameNode ?? node).startIndex,
    node,
    scope: (isHoisted && closestScope(block, (scope) => scope.kind !== "block")) || block,
    block,
    properties,
    space: properties.space === "any" ? undefined : (properties.space ?? ownSpace),
    types: [],
    steps: [],
  };
}

function register(binding: Binding): void {
  const { scope, kind, name, offset, value } = binding;
  const isMember = kind === "field" || (hasMembers(scope) && kind !== "generic");
  const ownTable = isMember ? scope.members : scope.names;
  addTo(kind === "export" || hasProperty(binding, "exported") ? scope.exports : ownTable, name, binding);
  addTo(scope.file.declarations, offset, binding);
  if (value) scope.file.bindingsByValue.set(value.id, binding);
}

function declareScope(kind: "function" | "class" | "module", marked: Marked, file: ScopedFile): void {
  const body = file.scopes.get(marked.node.id);
  if (!body?.parent || hasProperty(marked, "anonymous")) return;
  body.binding = { ...newBinding(kind, marked, partOf(marked, "name"), body.parent), body };
  register(body.binding);
}

function namesDeclaredBy(marked: Marked, block: Scope): Partial<PatternName>[] {
  const { file } = block;
  const pattern = hasProperty(marked, "numbered") ? undefined : partOf(marked, "name");
  if (!pattern) return [{}];
  // The key of an object may be a string.
  const isPlain = pattern.namedChildCount === 0 || block.kind === "object";
  const names = isPlain ? [{ node: pattern }] : namesInPattern(pattern, file);
  const { except } = marked.properties;
  return except ? names.filter(({ node }) => !new RegExp(except).test(textOf(node, file))) : names;
}

function declareVariable(kind: "variable" | "parameter" | "field", marked: Marked, file: ScopedFile): void {
  const block = blockOf(marked, file);
  const holder = kind === "field" ? selfScopeOf(block) : undefined;
  if (kind === "field" && !holder) return;
  const [types, value] = [typesOf(marked), partOf(marked, "value")];
  const bindings = namesDeclaredBy(marked, block).map(({ node, steps = [], type }) => {
    const binding = Object.assign(newBinding(kind, marked, node, block), {
      types: type ? [type] : types,
      value,
      steps,
    });
    if (holder) binding.scope = holder;
    if (hasProperty(marked, "numbered")) binding.name = `${block.members.size}`;
    return binding;
  });
  for (const binding of bindings) register(binding);
  // A parameter that is a pattern takes one place in the list, whatever it declares.
  if (kind === "parameter") block.parameters.push(bindings[0] ?? newBinding(kind, marked, undefined, block));
}

function declareType(kind: "alias" | "generic", marked: Marked, file: ScopedFile): void {
  const binding = newBinding(kind, marked, partOf(marked, "name"), scopeAround(marked.node, file));
  if (kind === "alias") binding.value = partOf(marked, "value");
  else {
    binding.types = typesOf(marked);
    binding.scope.generics.push(binding);
  }
  register(binding);
}

/** The module as written. A path in a list continues the paths before the lists around it, as in `a::{b::c}`. */
function sourceOf({ node, parts }: Marked, prefixes: readonly Marked[], file: ScopedFile): string {
  const { pathSeparator, moduleWords } = file.rules;
  const own = parts.source?.[0] ? unquoted(textOf(parts.source[0], file)) : "";
  if (!pathSeparator) return own;
  const around = prefixes.filter(
    (each) => each.node.startIndex < node.startIndex && node.endIndex <= each.node.endIndex,
  );
  return [...around.map((each) => textOf(each.parts.source?.[0] ?? each.node, file)), own]
    .flatMap((path) => path.replace(/\s+/g, "").split(pathSeparator))
    .filter((segment, index) => segment !== "" && (index === 0 || segment !== moduleWords?.own))
    .join(pathSeparator);
}

function declareImports(marks: Marks, file: ScopedFile, nameImport: (specifier: string) => string): void {
  const prefixes = markedAs(marks, "prefix").toSorted((a, b) => a.node.startIndex - b.node.startIndex);
  for (const marked of markedAs(marks, "import")) {
    const { parts, properties, node } = marked;
    const binding = newBinding("import", marked, parts.name?.[0], scopeAround(node, file));
    binding.source = sourceOf(marked, prefixes, file);
    binding.member = properties.member ?? (parts.member?.[0] && unquoted(textOf(parts.member[0], file)));
    if (hasProperty(marked, "default-name")) binding.name = nameImport(binding.source);
    if (binding.name === "") binding.scope.wildcards.push(binding);
    else register(binding);
  }
}

function declareExport(marked: Marked, file: ScopedFile): void {
  const binding = newBinding("export", marked, marked.parts.name?.[0], scopeAround(marked.node, file));
  binding.scope = closestScope(binding.block, ({ kind }) => kind === "module") ?? file.top;
  binding.value = partOf(marked, "value");
  register(binding);
}

/** After `global x`, what looks like the declaration of a local `x` assigns to the outer one. */
function undeclare({ node }: Marked, file: ScopedFile): void {
  const scope = closestScope(scopeAt(file, node.startIndex), ({ kind }) => kind === "function");
  const name = textOf(node, file);
  for (const { offset } of scope?.names.get(name) ?? []) file.declarations.delete(offset);
  scope?.names.delete(name);
}

export function declareAll(marks: Marks, file: ScopedFile, nameImport: (specifier: string) => string): void {
  const inOrder = (mark: string) => markedAs(marks, mark).toSorted((a, b) => a.node.startIndex - b.node.startIndex);
  for (const kind of ["module", "class", "function"] as const)
    for (const marked of markedAs(marks, kind)) declareScope(kind, marked, file);
  for (const kind of ["alias", "generic"] as const) for (const marked of inOrder(kind)) declareType(kind, marked, file);
  for (const kind of ["parameter", "variable", "field"] as const)
    for (const marked of inOrder(kind)) declareVariable(kind, marked, file);
  declareImports(marks, file, nameImport);
  for (const marked of markedAs(marks, "export")) declareExport(marked, file);
  for (const marked of markedAs(marks, "outer")) undeclare(marked, file);
}
