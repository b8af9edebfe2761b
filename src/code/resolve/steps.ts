/** Takes a value apart: the element of a list, one item of a tuple, what a promise or a context manager gives. */

import type { LibraryNames } from "../syntax/languages.ts";
import { ancestorsOf, embeddedIn } from "./hierarchy.ts";
import type { PatternStep, ScopedFile } from "./scopes.ts";
import {
  contentsOf,
  fromLibrary,
  isLibraryName,
  type LibraryValue,
  orUnknown,
  type Resolving,
  unknown,
  type Value,
} from "./values.ts";

/** The name of a list or an array, which has none in the source. */
export const LIST = "[]";

/** In a language that declares its types, what comes out of a library and holds nothing of ours is the library's. */
export function derivedFrom(inputs: readonly Value[], source: LibraryValue, file: ScopedFile): Value[] {
  const contents = contentsOf(inputs);
  if (contents.length > 0) return [unknown(contents)];
  const plain = { ...fromLibrary(""), gap: source.gap };
  return [file.rules.isDynamic ? unknown([plain]) : plain];
}

export function elementOfLibrary(value: LibraryValue, file: ScopedFile): Value[] {
  const container = value.of && value.holds === value.of.holds ? value.of : value;
  const held = isLibraryName(file, "mapTypes", container.name) ? value.holds.at(-1) : value.holds[0];
  return held ? orUnknown(held) : derivedFrom([], value, file);
}

/** What the methods of `value` give that a list of the manifest names. */
function callMethods(resolver: Resolving, value: Value, list: keyof LibraryNames, file: ScopedFile): Value[] {
  const names = value.kind === "object" ? (file.rules.library[list]?.split(" ") ?? []) : [];
  const found = names
    .flatMap((name) => resolver.findMember([value], name, "value", file))
    .filter(({ kind }) => kind === "declared");
  return resolver.resultsOf(resolver.valuesOf(found, { file }), file).filter(({ kind }) => kind !== "unknown");
}

function elementOf(resolver: Resolving, value: Value, file: ScopedFile): Value[] {
  if (value.kind === "library") return elementOfLibrary(value, file);
  if (value.kind === "tuple") return value.items.flat();
  if (value.kind === "unknown") return [unknown(contentsOf(resolver.valuesOf(value.hints, { file })))];
  if (value.kind !== "object") return [unknown()];
  const indexed = resolver.findMember([value], LIST, undefined, file).filter(({ kind }) => kind === "declared");
  if (indexed.length > 0) return resolver.valuesOf(indexed, { file });
  const yielded = callMethods(resolver, value, "iteratorMethods", file).flatMap((iterator) =>
    iterator.kind === "object" ? callMethods(resolver, iterator, "iteratorMethods", file) : [iterator],
  );
  const wrapped = yielded.filter((each) => each.kind === "library").filter(({ holds }) => holds.length > 0);
  if (wrapped.length > 0) return wrapped.flatMap((each) => elementOfLibrary(each, file));
  // The arguments of a Rust trait, as in `impl From<Number> for Value`, do not say what the type holds.
  const lenders = file.rules.extendsLibraryTypes
    ? embeddedIn(resolver, value)
    : ancestorsOf(resolver, value.scope, true);
  const containers = lenders.filter((each) => each.kind === "library" && each.holds.length > 0);
  const elements = containers.flatMap((each) => elementOf(resolver, each, file));
  return elements.length > 0 && value.typeArguments.length === 0 ? elements : [unknown(value.typeArguments.flat())];
}

const isMap = (value: Value, file: ScopedFile): value is LibraryValue =>
  value.kind === "library" && isLibraryName(file, "mapTypes", value.name);

/** The key of a map's entry, or the index of a list's. */
export function keyOfEntry(value: Value, file: ScopedFile): Value[] {
  if (value.kind !== "library") return [unknown()];
  if (!isMap(value as Value, file)) return [fromLibrary("")];
  return value.holds.length > 1 ? (value.holds[0] ?? []) : [unknown()];
}

/** What a loop over `value` gives, which for a map is not what an index into it does. */
function iterated(resolver: Resolving, value: Value, file: ScopedFile): Value[] {
  const elements = elementOf(resolver, value, file);
  if (!isMap(value, file)) return elements;
  const keys = keyOfEntry(value, file);
  return file.rules.mapsIterate === "keys" ? keys : [{ kind: "tuple", items: [keys, elements] }];
}

export function awaited(values: readonly Value[], file: ScopedFile): Value[] {
  return values.flatMap((value) =>
    value.kind === "library" && isLibraryName(file, "futureTypes", value.name)
      ? elementOfLibrary(value, file)
      : [value],
  );
}

function entered(resolver: Resolving, value: Value, file: ScopedFile): Value[] {
  if (value.kind === "library") return value.holds.length > 0 ? elementOfLibrary(value, file) : [value];
  const results = callMethods(resolver, value, "enterMethods", file);
  // `def __enter__(self: T) -> T` gives the object itself, of which the bound of T says less.
  const isSelf = (result: Value) =>
    result.kind === "object" &&
    value.kind === "object" &&
    ancestorsOf(resolver, value.scope).some((each) => each.kind === "object" && each.scope === result.scope);
  return results.length === 0 || results.some(isSelf) ? [value] : results;
}

function takeStep(resolver: Resolving, value: Value, step: PatternStep, file: ScopedFile): Value[] {
  switch (step.kind) {
    case "member":
      return orUnknown(resolver.valuesOf(resolver.findMember([value], step.name, undefined, file), { file }));
    case "position":
      return value.kind === "tuple" ? (value.items[step.index] ?? []) : elementOf(resolver, value, file);
    case "element": {
      const indexed = callMethods(resolver, value, "indexMethods", file);
      return indexed.length > 0 ? indexed : elementOf(resolver, value, file);
    }
    case "iterate":
      return iterated(resolver, value, file);
    case "enter":
      return entered(resolver, value, file);
    case "list":
      return [fromLibrary(LIST, [[value]])];
    case "key":
      return [unknown(elementOf(resolver, value, file))];
    case "results":
      return [value];
  }
}

export function takeSteps(
  resolver: Resolving,
  start: readonly Value[],
  steps: readonly PatternStep[],
  file: ScopedFile,
): Value[] {
  let values = [...start];
  for (const [index, step] of steps.entries()) {
    // In Go's `v, ok := m[k]` and after a library's call, the value is no tuple, and each name gets all of it.
    const isWhole = (value: Value) => steps[index - 1]?.kind === "results" && value.kind !== "tuple";
    values = values.flatMap((value) => (isWhole(value) ? [value] : takeStep(resolver, value, step, file)));
  }
  return values;
}
