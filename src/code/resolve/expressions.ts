/** Works out what an expression or a type is, by one small rule for each shape. */
import type { Node } from "web-tree-sitter";
import { followAliases, wholeExportOf } from "./aliases.ts";
import { valueOfAlias } from "./bindings.ts";
import { calleesOf, invocationOf, resultsOf } from "./calls.ts";
import { unquoted } from "./declare.ts";
import { basesOf, typesOfScope } from "./hierarchy.ts";
import { absentMember } from "./members.ts";
import { lookUpName, meaningsOfModule } from "./names.ts";
import { closestScope, hasProperty, type NameSpace, type ScopedFile, scopeAt, selfScopeOf, textOf } from "./scopes.ts";
import { namedChildrenOf, partsOf, type Shape, syntaxOf } from "./shapes.ts";
import { awaited, keyOfEntry, LIST, takeSteps } from "./steps.ts";
import {
  contentsOf,
  type ExpressionSite,
  fromLibrary,
  instanceOf,
  isLibraryName,
  type Meaning,
  type ObjectValue,
  orUnknown,
  type Resolving,
  unknown,
  type Value,
} from "./values.ts";

type Rule = (resolver: Resolving, shape: Shape, site: ExpressionSite) => Value[];

/** The items of a long list are alike, and the first few tell its type. */
const MAX_PARTS = 12;

function evaluateParts(resolver: Resolving, shape: Shape, site: ExpressionSite): Value[][] {
  return partsOf(shape)
    .slice(0, MAX_PARTS)
    .map((part) => resolver.evaluate(part, site));
}

/** The types that an `instanceof` before `node`, in the same function, has tested it for. */
function narrowedTypes(resolver: Resolving, node: Node, file: ScopedFile): Value[] {
  const remarks = file.narrowings.size > 0 ? file.narrowings.get(textOf(node, file)) : undefined;
  if (!remarks) return [];
  const { start = 0 } =
    closestScope(scopeAt(file, node.startIndex), ({ kind, binding }) => kind === "function" && binding !== undefined) ??
    {};
  const before = remarks.filter(({ offset }) => start <= offset && offset < node.startIndex);
  const latest = before.filter(({ offset }) => offset === before.at(-1)?.offset);
  return latest.flatMap((remark) => resolver.evaluate(remark.node, { file, asType: true }));
}

export function objectsOf(resolver: Resolving, { object, properties }: Shape, site: ExpressionSite): Value[] {
  if (!object) return [];
  const space = properties["object-space"];
  const named = space ? resolver.meaningsOf(object, site, space) : undefined;
  return named ? resolver.valuesOf(named, { ...site, asType: true }) : resolver.evaluate(object, site);
}

function meaningsOfMember(
  resolver: Resolving,
  shape: Shape,
  name: string,
  site: ExpressionSite,
  space: NameSpace,
): Meaning[] {
  const { file } = site;
  const objects = objectsOf(resolver, shape, site);
  const found = resolver.findMember(objects, name, space, file);
  if (found.some(({ kind }) => kind === "declared")) return found;
  const narrowed = shape.object
    ? resolver.findMember(narrowedTypes(resolver, shape.object, file), name, space, file)
    : [];
  if (narrowed.length > 0) return [unknown(narrowed)];
  return found.length > 0 ? found : absentMember(objects);
}

/** `self` is a name like any other where it is no method's first parameter, and in Rust where it starts a path. */
function meaningsOfSelf(
  resolver: Resolving,
  { node }: Shape,
  { file }: ExpressionSite,
  space: NameSpace,
): Meaning[] | undefined {
  const name = textOf(node, file);
  if (space === "type" && name === file.rules.moduleWords?.own)
    return lookUpName(resolver, file, name, node.startIndex, space);
  if (!file.rules.hoists) return undefined;
  const found = lookUpName(resolver, file, name, node.startIndex, undefined);
  const isOrdinary = (each: Meaning) =>
    each.kind === "declared" &&
    (each.binding.kind === "variable" || each.binding.scope.parameters.indexOf(each.binding) > 0);
  return found.some(isOrdinary) || !selfScopeOf(scopeAt(file, node.startIndex)) ? found : undefined;
}

export function meaningsOf(
  resolver: Resolving,
  node: Node,
  site: ExpressionSite,
  wantedSpace?: NameSpace,
): Meaning[] | undefined {
  const { file } = site;
  const shape = syntaxOf(node, file);
  if (shape?.kind === "self") return meaningsOfSelf(resolver, shape, site, wantedSpace);
  if (shape?.kind === "require") {
    const own: Meaning = { kind: "module", module: { files: [file.source.file] }, from: file };
    const modules = shape.source ? meaningsOfModule(resolver, unquoted(textOf(shape.source, file)), file) : [own];
    return [...wholeExportOf(resolver, modules), ...modules];
  }
  if (!shape?.name || shape.kind === "part") return undefined;
  const name = textOf(shape.name, file);
  const space = wantedSpace ?? shape.properties.space ?? undefined;
  if (shape.object) return meaningsOfMember(resolver, shape, name, site, space);
  return lookUpName(resolver, file, name, shape.name.startIndex, space);
}

const named: Rule = (resolver, { node, properties: { space } }, site) => {
  const meanings = resolver.meaningsOf(node, site) ?? [];
  // What a JavaScript class extends is a value, and may be passed on by a variable, which is no type.
  const isValueAsType = site.asType && site.file.rules.isDynamic && space !== "type";
  return resolver.valuesOf(isValueAsType ? followAliases(resolver, meanings, space ?? undefined) : meanings, site);
};

function selvesAt(resolver: Resolving, node: Node, file: ScopedFile): ObjectValue[] {
  const scope = selfScopeOf(scopeAt(file, node.startIndex));
  // In `impl<T: Ord> Set<T>`, the owner says what the type's parameters are bound to.
  const owner = scope?.kind === "extension" && scope.generics.length > 0 ? scope.owner : undefined;
  const stated = (owner ? resolver.evaluate(owner, { file, asType: true }) : []).filter(
    (each) => each.kind === "object",
  );
  return stated.length > 0 || !scope ? stated : typesOfScope(resolver, scope).map((type) => instanceOf(type));
}

const self: Rule = (resolver, shape, site) => {
  const ordinary = resolver.meaningsOf(shape.node, site);
  if (ordinary) return resolver.valuesOf(ordinary, site);
  if (site.receiver && site.asType) return [{ ...site.receiver.self, isClass: false }];
  return orUnknown(
    selvesAt(resolver, shape.node, site.file).map((each) => ({ ...each, isClass: hasProperty(shape, "class") })),
  );
};

const superOf: Rule = (resolver, { node }, { file }) => {
  const [own] = selvesAt(resolver, node, file);
  return own && basesOf(resolver, own).length > 0 ? [{ ...own, isSuper: true }] : [fromLibrary("object")];
};

function applyTypeArguments(values: readonly Value[], typeArguments: Value[][], file: ScopedFile): Value[] {
  return values.flatMap((value): Value[] => {
    if (value.kind === "object") return [{ ...value, typeArguments }];
    if (value.kind === "unknown") return [unknown([value, ...contentsOf(typeArguments.flat())])];
    if (value.kind !== "library") return [value];
    if (isLibraryName(file, "unionTypes", value.name)) return typeArguments.flat();
    if (/^[Tt]uple$/.test(value.name) && typeArguments.length > 1) return [{ kind: "tuple", items: typeArguments }];
    return isLibraryName(file, "wrapperTypes", value.name)
      ? (typeArguments[0] ?? [])
      : [{ ...value, holds: typeArguments }];
  });
}

const generic: Rule = (resolver, shape, site) => {
  const { file } = site;
  const nodes = shape.arguments ? namedChildrenOf(shape.arguments) : shape.inner;
  // Lifetimes are no types.
  const types = nodes.filter((node) => !textOf(node, file).match(/^'\w+$/));
  const typeArguments = types.map((node) => resolver.evaluate(node, { ...site, asType: true }));
  const meanings = followAliases(
    resolver,
    (shape.object && resolver.meaningsOf(shape.object, site, "type")) || [unknown()],
    "type",
  );
  return meanings.flatMap((meaning) =>
    meaning.kind === "declared" && meaning.binding.kind === "alias"
      ? valueOfAlias(resolver, meaning.binding, typeArguments)
      : applyTypeArguments(resolver.valuesOf([meaning], site), typeArguments, file),
  );
};

const index: Rule = (resolver, shape, site) => {
  if (site.asType) return generic(resolver, shape, site);
  const objects = objectsOf(resolver, shape, site);
  const isGeneric = objects.some((each) => each.kind === "function" || (each.kind === "object" && each.isClass));
  return isGeneric ? objects : takeSteps(resolver, objects, [{ kind: "element" }], site.file);
};

/** A type written as a string, as in Python's `"Optional[Node]"`. */
const quoted: Rule = (resolver, { inner: [content] }, site) => {
  const { file } = site;
  if (!site.asType || !content) return [fromLibrary("")];
  const [outer = [], ...inner] = (textOf(content, file).match(/[\p{L}_][\p{L}\p{N}_.]*/gu) ?? []).map((path) => {
    const [head = "", ...names] = path.split(".");
    const start = resolver.valuesOf(lookUpName(resolver, file, head, content.startIndex, "type"), site);
    return names.reduce(
      (values, name) => resolver.valuesOf(resolver.findMember(values, name, undefined, file), site),
      start,
    );
  });
  return textOf(content, file).match(/^[\w.]+\[/) ? applyTypeArguments(outer, inner, file) : [outer, ...inner].flat();
};

const call: Rule = (resolver, shape, site) => {
  const valueSite = { ...site, asType: false };
  const callees = calleesOf(resolver, shape, valueSite);
  const name = shape.name ?? (shape.callee && syntaxOf(shape.callee, site.file)?.name);
  const isDerived =
    callees.every((each) => each.kind === "unknown" && each.absentFrom) &&
    name &&
    isLibraryName(site.file, "sameMethods", textOf(name, site.file));
  // A method that the type derives, such as `clone`, is declared nowhere.
  if (isDerived)
    return callees.flatMap((each) => (each.kind === "unknown" && each.absentFrom ? [instanceOf(each.absentFrom)] : []));
  return resultsOf(resolver, callees, invocationOf(shape, valueSite));
};

/** `zip(a, b)`, or with `keyed` the likes of `enumerate(a)` and `a.items()`. */
const zip: Rule = (resolver, shape, site) => {
  const parts = evaluateParts(resolver, shape, site);
  const elements = parts.map((values) => takeSteps(resolver, values, [{ kind: "element" }], site.file));
  const keys = hasProperty(shape, "keyed") ? [parts.flat().flatMap((value) => keyOfEntry(value, site.file))] : [];
  return [fromLibrary(LIST, [[{ kind: "tuple", items: [...keys, ...elements] }]])];
};

const unreadable: Rule = () => [unknown()];

const RULES: Record<Shape["kind"], Rule> = {
  name: named,
  member: named,
  require: named,
  self,
  super: superOf,
  generic,
  index,
  quoted,
  call,
  new: call,
  zip,
  nothing: () => [],
  literal: () => [fromLibrary("")],
  same: (resolver, shape, site) => evaluateParts(resolver, shape, site).flat(),
  tuple: (resolver, shape, site) => [{ kind: "tuple", items: evaluateParts(resolver, shape, site) }],
  list: (resolver, shape, site) => [
    fromLibrary(shape.properties.name ?? LIST, [evaluateParts(resolver, shape, site).flat()]),
  ],
  element: (resolver, shape, site) =>
    takeSteps(resolver, evaluateParts(resolver, shape, site).flat(), [{ kind: "element" }], site.file),
  await: (resolver, shape, site) => awaited(evaluateParts(resolver, shape, site).flat(), site.file),
  typeof: (resolver, shape, site) => evaluateParts(resolver, shape, { ...site, asType: false }).flat(),
  cast: (resolver, { type }, site) => (type ? resolver.evaluate(type, { ...site, asType: true }) : []),
  implied: (resolver, { node }, { file }) => orUnknown(resolver.expectedAt(node, file)),
  record: unreadable,
  part: unreadable,
};

export function evaluate(resolver: Resolving, node: Node, site: ExpressionSite): Value[] {
  const shape = syntaxOf(node, site.file);
  if (shape) return RULES[shape.kind](resolver, shape, site);
  const scope = site.file.scopes.get(node.id);
  if (!scope) return [unknown()];
  if (scope.kind === "function") return [{ kind: "function", scope, receiver: site.receiver }];
  // The body of an arrow function counts among its results, and a block has no value.
  return scope.kind === "block"
    ? []
    : [{ ...instanceOf(scope, site.receiver?.holder.typeArguments), isClass: scope.kind === "class" }];
}
