/** Finds the member of a value: in its class, in what extends that, and up its bases. */
import { basesOf, derivesFrom, embeddedIn, extensionsOf } from "./hierarchy.ts";
import { findExport, findInModule, inSpace } from "./names.ts";
import type { Binding, NameSpace, Scope, ScopedFile } from "./scopes.ts";
import {
  type Declared,
  declared,
  fromLibrary,
  type Meaning,
  type ObjectValue,
  type Resolving,
  unknown,
  type Value,
} from "./values.ts";

interface Search {
  name: string;
  space: NameSpace;
  file: ScopedFile;
  self: ObjectValue;
  seen: Set<Scope>;
}

const isDeclared = (meaning: Meaning): meaning is Declared => meaning.kind === "declared";

/** `self.a = b` in a subclass sets the base's field, if the base has one. */
const isOnlyAssigned = (bindings: readonly Binding[]) =>
  bindings.every(({ kind, types }) => kind === "field" && types.length === 0);

function ownMembers(resolver: Resolving, { scope }: ObjectValue, { name, space }: Search): Binding[] {
  const own = inSpace(scope.members.get(name), space);
  if (!isOnlyAssigned(own)) return own;
  return [...own, ...extensionsOf(resolver, scope).flatMap(({ members }) => inSpace(members.get(name), space))];
}

/** The first base that has the member gives it, unless a later one overrides it: `class D(B, C)` where only C does. */
function findInherited(resolver: Resolving, parents: readonly Value[], search: Search): Meaning[] {
  const found = parents.map((parent) =>
    parent.kind === "object" ? findInObject(resolver, parent, search) : findInValue(resolver, parent, search),
  );
  const holders = found.flatMap((each) =>
    each.filter(isDeclared).flatMap(({ receiver }) => receiver?.holder.scope ?? []),
  );
  const isOverridden = ({ receiver }: Declared) =>
    receiver !== undefined && holders.some((other) => derivesFrom(resolver, other, receiver.holder.scope));
  const declaring = found.filter((each) => each.some(isDeclared));
  const best = declaring.length > 1 ? declaring.find((each) => !each.filter(isDeclared).some(isOverridden)) : undefined;
  return best ?? declaring[0] ?? found.flat();
}

function findInObject(resolver: Resolving, holder: ObjectValue, search: Search): Meaning[] {
  if (search.seen.has(holder.scope)) return [];
  search.seen.add(holder.scope);
  if (holder.scope.kind === "module") return findExport(resolver, holder.scope, search.name, search.space);
  const own = holder.isSuper ? [] : ownMembers(resolver, holder, search);
  const found = declared(own, { self: search.self, holder });
  if (!isOnlyAssigned(own)) return found;
  const inherited = findInherited(resolver, [...basesOf(resolver, holder), ...embeddedIn(resolver, holder)], search);
  if (own.length === 0) return inherited;
  return [...inherited.filter(isDeclared), ...found];
}

function findInValue(resolver: Resolving, value: Value, search: Omit<Search, "self" | "seen">): Meaning[] {
  const { name, space, file } = search;
  switch (value.kind) {
    case "object": {
      const found = findInObject(resolver, value, { ...search, self: { ...value, isSuper: false }, seen: new Set() });
      return found.map((each) => (each.kind === "library" ? { ...each, absentFrom: value.scope } : each));
    }
    case "function":
      return declared(extensionsOf(resolver, value.scope).flatMap(({ members }) => members.get(name) ?? []));
    case "module": {
      const found = findInModule(resolver, value.module, name, space, value.from);
      // A package with no file in the project is a library's.
      return found.length === 0 && value.module.files.length === 0 ? [fromLibrary(name)] : found;
    }
    case "library":
      return [{ ...fromLibrary(name, value.holds), of: value, gap: value.gap }];
    case "tuple":
      return value.items[Number(name)] ?? [fromLibrary(name, [value.items.flat()])];
    case "unknown": {
      const hinted = resolver.valuesOf(value.hints, { file }).filter(({ kind }) => kind !== "unknown");
      return [{ ...unknown(findMember(resolver, hinted, name, space, file)), gap: value.gap }];
    }
  }
}

export function findMember(
  resolver: Resolving,
  values: readonly Value[],
  name: string,
  space: NameSpace,
  file: ScopedFile,
): Meaning[] {
  const found = values.flatMap((value) => findInValue(resolver, value, { name, space, file }));
  return found.some(isDeclared) ? found.filter(({ kind }) => kind !== "library") : found;
}

/** What stands for a member that none of `values` has. */
export function absentMember(values: readonly Value[]): Meaning[] {
  if (values.length === 0) return [unknown()];
  return values.map((value) => {
    if (value.kind === "function") return fromLibrary("");
    if (value.kind !== "object") return unknown();
    // An object literal may be given more members at any time.
    return value.scope.kind === "class" ? { ...unknown(), absentFrom: value.scope } : unknown();
  });
}
