/** How the project's types relate: what extends each from outside, what it derives from, and which interfaces it fits. */
import path from "node:path";
import { moduleSystemOf } from "./modules/imports.ts";
import { filesMatching } from "./names.ts";
import { type Binding, hasMembers, hasProperty, type Scope, textOf } from "./scopes.ts";
import { instanceOf, isLibraryName, type ObjectValue, type Resolving, type Value } from "./values.ts";

const scopesIn = (values: readonly Value[]) =>
  values.flatMap((value) => (value.kind === "object" || value.kind === "function" ? [value.scope] : []));

/** The first extension in the file of an owner with this text. It stands for an owner that has no scope of its own. */
export function firstExtensionOf(ownerText: string, { file }: Scope): Scope | undefined {
  return file.extensions.find(({ owner }) => owner && textOf(owner, file) === ownerText);
}

/** The types that have the members of `scope`: itself, or those that it extends. */
export function typesOfScope(resolver: Resolving, scope: Scope): Scope[] {
  const { owner, file } = scope;
  if (scope.kind !== "extension" || !owner) return [scope];
  return resolver.once("owners", scope, () => {
    const owners = scopesIn(resolver.evaluate(owner, { file, asType: !file.rules.isDynamic }));
    return owners.length > 0 ? owners : [firstExtensionOf(textOf(owner, file), scope) ?? scope];
  });
}

/** The scopes that add members to `type`: Go's methods, Rust's `impl` blocks, assignments to a prototype. */
export function extensionsOf(resolver: Resolving, type: Scope): Scope[] {
  return resolver.once("extensions", type, () => {
    const { file, binding } = type;
    const name = binding?.name ?? "";
    const listed = name ? moduleSystemOf(file.manifest).extenders?.(file.source.file, resolver.tree) : undefined;
    const others = listed
      ? filesMatching(resolver, [...listed, ...resolver.extraExtenders], file.rules.extends ?? "", name).flatMap(
          (each) => resolver.files.open(each) ?? [],
        )
      : [];
    // Resolving every owner would parse the files of unrelated types.
    const mayNameType = ({ owner, node, file: { source } }: Scope) =>
      textOf(owner ?? node, { source }).includes(name) || source.text.includes(`${name} as `);
    const isOwn = (extension: Scope) =>
      extension !== type && (!listed || mayNameType(extension)) && typesOfScope(resolver, extension).includes(type);
    return [...new Set([file, ...others])].flatMap(({ extensions }) => extensions.filter(isOwn));
  });
}

function declaredBases(resolver: Resolving, object: ObjectValue, part: Scope, which: "bases" | "embedded"): Value[] {
  const { file } = part;
  // An object literal spreads values. Everything else names types.
  const asType = !(which === "embedded" && file.rules.isDynamic);
  const workOut = () =>
    part[which].flatMap((node) =>
      resolver.evaluate(node, { file, asType, receiver: { self: object, holder: object } }),
    );
  const bases = object.typeArguments.length > 0 ? workOut() : resolver.once(which, part, workOut);
  return bases.filter((base) => !(base.kind === "library" && isLibraryName(file, "emptyTypes", base.name)));
}

/** What `object` is also an instance of. An anonymous class is one of the type that its place calls for. */
export function basesOf(resolver: Resolving, object: ObjectValue): Value[] {
  const { scope } = object;
  const { file, owner, parent } = scope;
  const written = [scope, ...extensionsOf(resolver, scope)].flatMap((part) =>
    declaredBases(resolver, object, part, "bases"),
  );
  if (hasProperty(scope, "variant") && parent) return [...written, instanceOf(parent)];
  if (scope.kind !== "object") return written;
  const implied = resolver.once("implied", scope, () =>
    owner
      ? resolver.evaluate(owner, { file, asType: true })
      : resolver.expectedAt(scope.node, file).filter(({ kind }) => kind === "object"),
  );
  return [...written, ...implied];
}

/** What lends `object` its members without being a base: an embedded struct, a spread object, the target of a `Deref`. */
export function embeddedIn(resolver: Resolving, object: ObjectValue): Value[] {
  const parts = [object.scope, ...extensionsOf(resolver, object.scope)];
  return parts.flatMap((part) => declaredBases(resolver, object, part, "embedded"));
}

const MAX_ANCESTORS = 200;

/** Every base of `type`, at any remove. With `withEmbedded`, all that it has members from. */
export function ancestorsOf(resolver: Resolving, type: Scope, withEmbedded = false): Value[] {
  return resolver.once(withEmbedded ? "lenders" : "ancestors", type, () => {
    const seen = new Set([type]);
    const found: Value[] = [];
    for (const scope of seen) {
      const object = instanceOf(scope);
      const direct = [...basesOf(resolver, object), ...(withEmbedded ? embeddedIn(resolver, object) : [])];
      found.push(...direct);
      if (seen.size < MAX_ANCESTORS) for (const each of scopesIn(direct)) seen.add(each);
    }
    return found;
  });
}

/** True for a scope that itself names one of `types` as its base, as `impl Shape for Box<T>` does. */
export function namesAsBase(resolver: Resolving, { bases, file }: Scope, types: readonly Scope[]): boolean {
  const named = bases.flatMap((node) => scopesIn(resolver.evaluate(node, { file, asType: true })));
  return named.some((base) => types.includes(base));
}

export function derivesFrom(resolver: Resolving, type: Scope, base: Scope): boolean {
  return type !== base && scopesIn(ancestorsOf(resolver, type)).includes(base);
}

/** The methods that `type` has, its own and inherited ones. */
export function methodsOf(resolver: Resolving, type: Scope): Binding[] {
  return resolver.once("methods", type, () =>
    [type, ...scopesIn(ancestorsOf(resolver, type, true))]
      .flatMap((scope) => [scope, ...extensionsOf(resolver, scope)])
      .filter(hasMembers)
      .flatMap(({ members }) => [...members.values()].flat())
      .filter(({ kind }) => kind === "function"),
  );
}

/** The types of the parameters without their packages, which differ from file to file. */
function parameterTypesOf({ body, scope: { file } }: Binding): string {
  const types = (body?.parameters ?? []).map(({ types: [type] }) => (type ? textOf(type, file) : ""));
  return types
    .map((type) => (type.includes("(") ? "function" : type.replace(/\w+\.|\s/g, "").replace("interface{}", "any")))
    .join();
}

const folderOf = ({ scope }: Binding) => path.dirname(scope.file.source.file);

function embedsLibraryType(resolver: Resolving, type: Scope): boolean {
  return ancestorsOf(resolver, type, true).some((each) => each.kind === "library" && each.of !== undefined);
}

/** True when `type` has every method of an interface that need not be named to be implemented. */
export function fitsStructure(resolver: Resolving, type: Scope, structure: Scope): boolean {
  if (type === structure || !hasProperty(structure, "structural")) return false;
  const [wanted, offered] = [methodsOf(resolver, structure), methodsOf(resolver, type)];
  const { isDynamic } = structure.file.rules;
  // In Go, a private method can be implemented only in its own package.
  const isPrivate = ({ name }: Binding) => new RegExp(structure.file.manifest.privateName ?? "^$", "u").test(name);
  const isOutOfReach = (method: Binding, offer: Binding) =>
    !isDynamic && isPrivate(method) && folderOf(method) !== folderOf(offer);
  const comparesTypes = !isDynamic && structure.generics.length === 0;
  const isAlike = (a: Binding, b: Binding) =>
    a.name === b.name && !isOutOfReach(a, b) && (!comparesTypes || parameterTypesOf(a) === parameterTypesOf(b));
  // A type that embeds a library's has methods that cannot be seen from here.
  const hidesMethods = embedsLibraryType(resolver, type);
  // An interface that embeds a library's, such as `io.Closer`, wants at least one method more than it shows.
  const hasMore = hidesMethods || offered.some(({ name }) => !wanted.some((method) => method.name === name));
  if (!isDynamic && !hasMore && embedsLibraryType(resolver, structure)) return false;
  const isOffered = (method: Binding) =>
    offered.some((each) => isAlike(method, each)) ||
    (hidesMethods && !offered.some(({ name }) => name === method.name));
  return wanted.some((method) => offered.some((each) => isAlike(method, each))) && wanted.every(isOffered);
}

export function isSubtype(resolver: Resolving, type: Scope, base: Scope): boolean {
  return derivesFrom(resolver, type, base) || fitsStructure(resolver, type, base);
}
