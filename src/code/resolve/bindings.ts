/** Works out the value of a declared name: from its annotation, or else from what is assigned or passed to it. */
import { followAliases } from "./aliases.ts";
import { impliedParameter, inferredFromCall } from "./calls.ts";
import { firstExtensionOf } from "./hierarchy.ts";
import { lookUpName } from "./names.ts";
import { type Binding, hasProperty, type PatternStep } from "./scopes.ts";
import { syntaxOf } from "./shapes.ts";
import { takeSteps } from "./steps.ts";
import {
  type Declared,
  type ExpressionSite,
  instanceOf,
  isLibraryName,
  type Meaning,
  type Resolving,
  unknown,
  type Value,
} from "./values.ts";

/** A variable that is assigned more often than this gets the same kinds of value each time. */
const MAX_ASSIGNMENTS = 6;
const MAX_VALUES = 16;

const isAnnotated = ({ types: [type], scope }: Binding) =>
  type !== undefined && syntaxOf(type, scope.file)?.kind !== "implied";

function stepsOf({ properties: { step }, steps }: Binding, from: "type" | "value"): PatternStep[] {
  // A loop's variable has the type that it is declared with, whereas `items ...Item` declares a list.
  const applies = step && (step === "list") === (from === "type");
  return applies ? [{ kind: step } as PatternStep, ...steps] : steps;
}

function assignedValues(resolver: Resolving, binding: Binding): Value[] {
  const { scope, value, name, kind } = binding;
  const { file } = scope;
  const initial = value ? resolver.evaluate(value, { file }) : [];
  const own = takeSteps(
    resolver,
    kind === "parameter" ? impliedParameter(resolver, binding) : initial,
    stepsOf(binding, "value"),
    file,
  );
  // A default is only one of the values that a parameter may be given.
  if (kind === "parameter") return own.length > 0 ? own : [unknown(initial)];
  const later = (kind === "variable" ? (file.assignments.get(name) ?? []) : [])
    .filter(({ offset }) => scope.start <= offset && offset < scope.end)
    .slice(0, MAX_ASSIGNMENTS);
  const values = [...own, ...later.flatMap(({ node }) => resolver.evaluate(node, { file }))];
  const extension = values.some((each) => "scope" in each) ? undefined : firstExtensionOf(name, scope);
  return extension && scope.kind === "file" ? [instanceOf(extension), ...values] : values;
}

function valueOfVariable(resolver: Resolving, { binding, receiver }: Declared, site: ExpressionSite): Value[] {
  const { file } = binding.scope;
  // In an annotation, Python's `Json = dict[str, Any]` is a type.
  if (site.asType && binding.value && binding.steps.length === 0 && file.rules.hoists) {
    const { value } = binding;
    return resolver.once("as type", binding, () => resolver.evaluate(value, { file, asType: true }));
  }
  if (!isAnnotated(binding)) return resolver.once("value", binding, () => assignedValues(resolver, binding));
  const types = binding.types.flatMap((node) => resolver.evaluate(node, { file, asType: true, receiver }));
  // `*args: T` gives the type of each item, and `...args: T[]` that of the list.
  const steps = stepsOf(binding, "type").filter(
    ({ kind }) => kind !== "list" || binding.properties.step || file.rules.hoists,
  );
  return takeSteps(resolver, types, steps, file);
}

function boundsOf(resolver: Resolving, generic: Binding): Value[] {
  const { scope, name } = generic;
  const { file } = scope;
  return resolver.once("bounds", generic, () => {
    const inWhere = (file.bounds.get(name) ?? []).filter(({ offset }) => scope.start <= offset && offset < scope.end);
    const nodes = [...generic.types, ...inWhere.map(({ node }) => node)];
    const bounds = nodes.flatMap((node) => resolver.evaluate(node, { file, asType: true }));
    if (bounds.length > 0 || !file.rules.hoists || scope === file.top) return bounds;
    // `class Box(Generic[T])` only lists a variable that is declared, with its bound, outside.
    return resolver.valuesOf(lookUpName(resolver, file, name, Math.max(0, scope.start - 1), "type"), {
      file,
      asType: true,
    });
  });
}

function valueOfGeneric(resolver: Resolving, generic: Binding, { receiver, call }: ExpressionSite): Value[] {
  const { scope } = generic;
  const isOfReceiver = scope === receiver?.holder.scope || scope.kind === "extension" || scope.kind === "block";
  const given = isOfReceiver ? receiver?.holder.typeArguments[scope.generics.indexOf(generic)] : undefined;
  const inferred = given ?? (call ? inferredFromCall(resolver, generic, call) : []);
  const known = inferred.filter(({ kind }) => kind !== "unknown");
  if (known.length > 0) return known;
  const bounds = boundsOf(resolver, generic).filter(({ kind }) => kind !== "unknown");
  return bounds.length > 0 ? bounds : [unknown([...inferred, ...(receiver?.holder.typeArguments.flat() ?? [])])];
}

/** `typeArguments` fill the parameters of a generic alias, which are declared in the scope that its node opens. */
export function valueOfAlias(resolver: Resolving, binding: Binding, typeArguments: Value[][] = []): Value[] {
  const { value, node, scope } = binding;
  const { file } = scope;
  if (!value) return [unknown()];
  if (typeArguments.length === 0)
    return resolver.once("alias", binding, () => resolver.evaluate(value, { file, asType: true }));
  const holder = instanceOf(file.scopes.get(node.id) ?? scope, typeArguments);
  return resolver.evaluate(value, { file, asType: true, receiver: { self: holder, holder } });
}

function valueOfDeclared(resolver: Resolving, meaning: Declared, site: ExpressionSite): Value[] {
  const { binding, receiver } = meaning;
  const { body, kind, scope } = binding;
  if (kind === "alias") return valueOfAlias(resolver, binding);
  if (kind === "generic") return valueOfGeneric(resolver, binding, site);
  if (!body) return valueOfVariable(resolver, meaning, site);
  if (kind !== "function") return [{ ...instanceOf(body), isClass: !site.asType }];
  const method: Value = { kind: "function", scope: body, receiver };
  return hasProperty(body, "getter") ? resolver.resultsOf([method], scope.file) : [method];
}

/** Of the bindings of one name, those that state its type say more than those that only assign to it. */
function mostTelling(meanings: readonly Meaning[]): readonly Meaning[] {
  if (meanings.length < 2) return meanings;
  const states = ({ binding }: Declared) =>
    binding.kind === "generic" || isAnnotated(binding) || hasProperty(binding, "getter");
  const stating = new Set(
    meanings.flatMap((each) => (each.kind === "declared" && states(each) ? [each.binding.name] : [])),
  );
  return meanings.filter(
    (each) =>
      each.kind !== "declared" || each.binding.kind === "class" || states(each) || !stating.has(each.binding.name),
  );
}

export function valuesOf(resolver: Resolving, meanings: readonly Meaning[], site: ExpressionSite): Value[] {
  const space = site.asType ? "type" : undefined;
  const values = mostTelling(followAliases(resolver, meanings, site.file.rules.hoists ? undefined : space))
    .slice(0, MAX_VALUES)
    .flatMap((each) => (each.kind === "declared" ? valueOfDeclared(resolver, each, site) : [each]));
  const isAny = (value: Value) => value.kind === "library" && isLibraryName(site.file, "anyTypes", value.name);
  return values.slice(0, MAX_VALUES).map((value) => (isAny(value) ? unknown() : value));
}
