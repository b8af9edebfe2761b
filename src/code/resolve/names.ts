/** Finds what a bare name means where it stands: in the scopes around it, through imports, or in its package. */
import type { ResolverRules } from "../syntax/languages.ts";
import { moduleSystemOf, resolveImport } from "./modules/imports.ts";
import { type ImportTarget, isModule, type Module, notFound } from "./modules/module-system.ts";
import {
  type Binding,
  closestScope,
  hasMembers,
  hasProperty,
  type NameSpace,
  type Scope,
  type ScopedFile,
  scopeAt,
} from "./scopes.ts";
import { declared, fromLibrary, instanceOf, type Meaning, type Resolving, unknown } from "./values.ts";

export function inSpace(bindings: readonly Binding[] | undefined, space: NameSpace): Binding[] {
  return (bindings ?? []).filter((each) => space === undefined || each.space === undefined || each.space === space);
}

const readyAt = ({ value, node }: Binding) => (value ?? node).endIndex;

/** Of the assignments before `offset`, the last that always runs before it, and those after that one. */
function reachingAssignments(bindings: readonly Binding[], offset: number): Binding[] {
  const before = bindings.filter((each) => readyAt(each) <= offset).sort((a, b) => a.offset - b.offset);
  const last = before.findLastIndex(({ block }) => offset < block.end);
  // An earlier annotation still says what later values are.
  const annotated =
    before[last]?.kind === "variable" ? before.slice(0, last).filter(({ types }) => types.length > 0) : [];
  return [...annotated, ...before.slice(Math.max(0, last))];
}

/** `isInRunningOrder` is false for a use inside a nested function, which may run at any time. */
function visibleAt(bindings: readonly Binding[], offset: number, isInRunningOrder: boolean): Binding[] {
  const [first] = bindings;
  if (!first) return [];
  const { scope } = first;
  const parametersEnd = scope.kind === "function" ? (scope.node.childForFieldName("parameters")?.endIndex ?? 0) : 0;
  const inReach = bindings.filter(({ kind }) => kind !== "parameter" || offset >= parametersEnd);
  if (scope.file.rules.hoists && isInRunningOrder) {
    const reaching = reachingAssignments(inReach, offset);
    return reaching.length > 0 || scope.kind === "class" ? reaching : inReach;
  }
  const shadowing = inReach.findLast((each) => hasProperty(each, "after") && readyAt(each) <= offset);
  return shadowing ? [shadowing] : inReach.filter((each) => !hasProperty(each, "after"));
}

interface Lookup {
  name: string;
  space: NameSpace;
  offset: number;
}

function findInScope(resolver: Resolving, scope: Scope, lookup: Lookup, isInRunningOrder: boolean): Meaning[] {
  const { name, space, offset } = lookup;
  const visible = (table: Scope["names"]) =>
    visibleAt(
      inSpace(table.get(name), space).filter((each) => !resolver.following.has(each)),
      offset,
      isInRunningOrder,
    );
  const own = visible(scope.names);
  if (own.length > 0 || !hasMembers(scope)) return declared(own);
  const { classScope } = scope.file.rules;
  if (classScope === "body") return isInRunningOrder ? declared(visible(scope.members)) : [];
  if (classScope !== "everywhere") return [];
  return resolver.findMember([instanceOf(scope)], name, space, scope.file).filter(({ kind }) => kind === "declared");
}

/** What the imports of a whole module, such as `from a import *`, give for a name. */
function findInWildcards(
  resolver: Resolving,
  wildcards: readonly Binding[],
  name: string,
  space: NameSpace,
): Meaning[] {
  const gaps: Meaning[] = [];
  for (const wildcard of wildcards.filter((each) => !resolver.following.has(each))) {
    const found = whileFollowing(resolver, wildcard, () => {
      const { file } = wildcard.scope;
      const modules = resolver.once("wildcard", wildcard, () =>
        resolver.valuesOf(meaningsOfSource(resolver, wildcard, "type"), { file }),
      );
      return resolver.findMember(modules, name, space, file);
    });
    // Any lower-case name passes for a Java package, so only a module with files counts.
    const sure = found.filter(
      (each) => each.kind === "declared" || (each.kind === "module" && each.module.files.length > 0),
    );
    if (sure.length > 0) return sure;
    gaps.push(...found.filter((each) => each.kind === "unknown" && each.gap));
  }
  return gaps;
}

function findLexically(resolver: Resolving, file: ScopedFile, lookup: Lookup): Meaning[] {
  let isInRunningOrder = true;
  for (let scope: Scope | undefined = scopeAt(file, lookup.offset); scope; scope = scope.parent) {
    const found = findInScope(resolver, scope, lookup, isInRunningOrder);
    if (found.length > 0) return found;
    const imported = scope.parent ? findInWildcards(resolver, scope.wildcards, lookup.name, lookup.space) : [];
    if (imported.some(({ kind }) => kind !== "unknown")) return imported;
    if (scope.kind === "function") isInRunningOrder = false;
  }
  const ownPackage = moduleSystemOf(file.manifest).ownPackage?.(file.source.file, resolver.tree);
  const inPackage = ownPackage ? findInModule(resolver, ownPackage, lookup.name, lookup.space, file) : [];
  const beside = inPackage.filter(({ kind }) => kind === "declared");
  if (beside.length > 0) return beside;
  const wildcards = file.top.wildcards.filter((each) => !hasProperty(each, "exported"));
  return findInWildcards(resolver, wildcards, lookup.name, lookup.space);
}

/** `self` and `super` inside a module that is written in the file itself. */
function findInlineModule(resolver: Resolving, file: ScopedFile, name: string, offset: number): Meaning[] | undefined {
  const { own = "", outer } = file.rules.moduleWords ?? {};
  const inline = closestScope(scopeAt(file, offset), ({ kind }) => kind === "module");
  if (!inline || (name !== own && name !== outer)) return undefined;
  const scope = name === own ? inline : closestScope(inline.parent, ({ kind }) => kind === "module");
  return scope ? [instanceOf(scope)] : meaningsOfModule(resolver, own, file);
}

export function meaningsOfModule(resolver: Resolving, specifier: string, file: ScopedFile): Meaning[] {
  const target = resolveImport(specifier, file.source.file, file.manifest, resolver.tree);
  return meaningsOfTarget(resolver, target, specifier, file);
}

export function lookUpName(
  resolver: Resolving,
  file: ScopedFile,
  name: string,
  offset: number,
  space: NameSpace,
): Meaning[] {
  const inline = findInlineModule(resolver, file, name, offset);
  if (inline) return inline;
  const found = findLexically(resolver, file, { name, space, offset });
  if (found.length > 0) return found;
  // What is exported or extended is named like a value, and may be a type.
  const types =
    space === "value" && file.rules.exports === "marked"
      ? findLexically(resolver, file, { name, space: "type", offset })
      : [];
  if (types.length > 0) return types;
  const startsPath =
    file.rules.pathSeparator !== undefined && (space === "type" || !file.rules.moduleWords) && space !== "method";
  const target = startsPath ? resolveImport(name, file.source.file, file.manifest, resolver.tree) : "library";
  return target === "library"
    ? [{ ...fromLibrary(name), isGlobal: true }]
    : meaningsOfTarget(resolver, target, name, file);
}

export function meaningsOfTarget(resolver: Resolving, target: ImportTarget, name: string, from: ScopedFile): Meaning[] {
  if (target === "library") return [fromLibrary(name)];
  if (!isModule(target)) return [{ ...(target.isLibrary === "no" ? unknown() : fromLibrary(name)), gap: target }];
  if (!target.only) return [{ kind: "module", module: target, from }];
  const found = findInModule(resolver, { files: target.files }, target.only, undefined, from);
  return found.length > 0 ? found : [unknown()];
}

export function whileFollowing<Result>(resolver: Resolving, binding: Binding, follow: () => Result): Result {
  resolver.following.add(binding);
  try {
    return follow();
  } finally {
    resolver.following.delete(binding);
  }
}

/** What the module or path that an import writes means. `space` is that of the path's last name. */
export function meaningsOfSource(resolver: Resolving, binding: Binding, space: NameSpace): Meaning[] {
  const { source = "", scope, node } = binding;
  const { file } = scope;
  const { pathSeparator, moduleWords } = file.rules;
  const [head = "", ...names] = pathSeparator ? source.split(pathSeparator) : [source];
  let meanings =
    moduleWords && !hasProperty(binding, "submodule")
      ? lookUpName(resolver, file, head, node.startIndex, "type")
      : meaningsOfModule(resolver, head, file);
  // `mod a;` names a file of the project, even where an attribute or a build script puts it out of reach.
  if (hasProperty(binding, "submodule") && !meanings.some(({ kind }) => kind === "module"))
    return meaningsOfTarget(resolver, notFound(`the file of module ${head}`), head, file);
  for (const [index, name] of names.entries()) {
    meanings = resolver.findMember(
      resolver.valuesOf(meanings, { file }),
      name,
      index === names.length - 1 ? space : "type",
      file,
    );
  }
  return meanings;
}

function isExported(binding: Binding): boolean {
  const { file, kind } = binding.scope;
  if (file.rules.exports === "all") return true;
  if (binding.kind === "import") return false;
  // A declaration file, and a namespace in one, need not mark what they export.
  if (file.rules.exports === "declared" || kind === "module" || /\.d\.\w+$/.test(file.source.file)) return true;
  return file.exportedRanges.some(([start, end]) => start <= binding.offset && binding.offset < end);
}

/** What a file, or a module written inside one, offers under a name. */
export function findExport(resolver: Resolving, scope: Scope, name: string, space: NameSpace): Meaning[] {
  const candidates = [...(scope.exports.get(name) ?? []), ...(scope.names.get(name) ?? []).filter(isExported)];
  const own = inSpace(candidates, space).filter((each) => !resolver.following.has(each));
  if (own.length > 0) return declared(own);
  const { exports } = scope.file.rules;
  const wildcards = scope.wildcards.filter((each) => exports === "all" || hasProperty(each, "exported"));
  return name === "default" ? [] : findInWildcards(resolver, wildcards, name, space);
}

/** Those of `files` whose text matches `template`, a pattern in which NAME stands for the name. */
export function filesMatching(resolver: Resolving, files: readonly string[], template: string, name: string): string[] {
  // A word boundary means nothing beside a letter that is not ASCII.
  const bounded = /^\w+$/.test(name) ? template : template.replaceAll("\\b", "");
  const pattern = new RegExp(bounded.replaceAll("NAME", name.replace(/[^\p{L}\p{N}_]/gu, ".")), "m");
  return files.filter((file) => {
    const text = resolver.tree.readSource(file)?.text ?? "";
    return text.includes(name) && pattern.test(text);
  });
}

/** The files of a module that may offer a name, going by their text. A barrel's other modules are then never parsed. */
function filesOffering(
  resolver: Resolving,
  { files }: Module,
  name: string,
  { declares, reExports }: ResolverRules,
): string[] {
  return resolver.tree.remember(`offering ${files[0]} ${files.length} ${name}`, () => {
    if (declares) return filesMatching(resolver, files, declares, name);
    const mayOffer = (text = "") => (name !== "=" && text.includes(name)) || new RegExp(reExports ?? "").test(text);
    return files.filter((file) => mayOffer(resolver.tree.readSource(file)?.text));
  });
}

export function findInModule(
  resolver: Resolving,
  module: Module,
  name: string,
  space: NameSpace,
  from: ScopedFile,
): Meaning[] {
  const files = filesOffering(resolver, module, name, from.rules).flatMap((file) => resolver.files.open(file) ?? []);
  const found = files.flatMap((file) => findExport(resolver, file.top, name, space));
  if (found.some(({ kind }) => kind !== "unknown")) return found;
  const inner = moduleSystemOf(from.manifest).submodule?.(module, name, resolver.tree);
  if (inner) return meaningsOfTarget(resolver, inner, name, from);
  const whole = name === "=" ? [] : files.flatMap(({ top }) => declared(top.exports.get("=") ?? []));
  return whole.length > 0 ? resolver.findMember(resolver.valuesOf(whole, { file: from }), name, space, from) : found;
}
