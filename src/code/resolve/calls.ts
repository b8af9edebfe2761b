/** Works out what a call gives, and what a function that is passed to one is called with. */
import type { Node } from "web-tree-sitter";
import { embeddedIn } from "./hierarchy.ts";
import { type Binding, closestScope, type Scope, type ScopedFile, scopeAround, textOf } from "./scopes.ts";
import { namedChildrenOf, type Shape, syntaxOf } from "./shapes.ts";
import { awaited, derivedFrom, elementOfLibrary, LIST, takeSteps } from "./steps.ts";
import {
  contentsOf,
  declared,
  type ExpressionSite,
  fromLibrary,
  instanceOf,
  isLibraryName,
  type LibraryValue,
  type ObjectValue,
  orUnknown,
  type Resolving,
  unknown,
  type Value,
} from "./values.ts";

type FunctionValue = Extract<Value, { kind: "function" }>;

export interface Invocation {
  arguments: Node[];
  typeArguments: Node[];
  isNew: boolean;
  site: ExpressionSite;
}

/** A function with more returns than this says the same in its first ones. */
const MAX_RESULTS = 8;
const MAX_INSPECTED_ARGUMENTS = 4;
/** The name of a function type that has none in the source, and holds what its first parameter is given. */
const CALLBACK = "=>";

export function resultTypeOf({ resultType, node }: Scope): Node | undefined {
  return (
    resultType ??
    ["return_type", "result", "type"].map((field) => node.childForFieldName(field)).find(Boolean) ??
    undefined
  );
}

/** The parameters that a call's arguments fill. A method's first, `self`, is filled by the object. */
export function parametersOf({ parameters, file }: Scope): Binding[] {
  const [first] = parameters;
  const name = first && file.root.descendantForIndex(first.offset);
  const isReceiver = name && first.name !== "" && (first.name === "this" || syntaxOf(name, file)?.kind === "self");
  return isReceiver ? parameters.slice(1) : parameters;
}

function resultOfFunction(resolver: Resolving, { scope, receiver }: FunctionValue, invocation: Invocation): Value[] {
  const { file } = scope;
  const type = resultTypeOf(scope);
  const call = { callee: scope, ...invocation };
  if (type) return resolver.evaluate(type, { file, asType: true, receiver, call });
  if (invocation.isNew) return [instanceOf(scope)];
  const results = resolver.once("results", scope, () =>
    scope.results.slice(0, MAX_RESULTS).flatMap((node) => resolver.evaluate(node, { file })),
  );
  // A method that returns `this` returns the subclass that it was called on.
  const asReceiver = (value: Value) =>
    value.kind === "object" && value.scope === receiver?.holder.scope ? receiver.self : value;
  return orUnknown(results.map(asReceiver));
}

/** A call of an instance runs its call signature or `__call__`, or the function that its type is declared as. */
function callablesIn(resolver: Resolving, object: ObjectValue, file: ScopedFile): Value[] {
  const name = file.rules.library.callMethods ?? "()";
  const methods = resolver.findMember([object], name, undefined, file).filter(({ kind }) => kind === "declared");
  return [...resolver.valuesOf(methods, { file }), ...embeddedIn(resolver, object)].filter(
    ({ kind }) => kind === "function",
  );
}

function typeArgumentsOf(resolver: Resolving, { typeArguments, site }: Invocation): Value[][] {
  return typeArguments.map((node) => resolver.evaluate(node, { ...site, asType: true }));
}

function resultOfLibrary(resolver: Resolving, callee: LibraryValue, invocation: Invocation): Value[] {
  const { file } = invocation.site;
  const { of: object, name } = callee;
  if (object && isLibraryName(file, "elementMethods", name)) return elementOfLibrary(object, file);
  if (object && isLibraryName(file, "valueMethods", name)) return [fromLibrary(LIST, [elementOfLibrary(object, file)])];
  if (object && object.holds.length > 0 && isLibraryName(file, "sameMethods", name)) return [object];
  const stated = typeArgumentsOf(resolver, invocation);
  const passed = invocation.arguments
    .slice(0, MAX_INSPECTED_ARGUMENTS)
    .flatMap((node) => resolver.evaluate(node, invocation.site))
    .flatMap((value) =>
      value.kind === "function"
        ? resultsOf(resolver, [value], { ...invocation, arguments: [], isNew: false })
        : [value],
    );
  const isConstructor = invocation.isNew || (file.rules.isDynamic && /^\p{Lu}/u.test(name));
  if (isConstructor) {
    const holds = [stated, callee.holds].find((each) => each.length > 0) ?? [[unknown(contentsOf(passed))]];
    return [{ ...fromLibrary(name, holds), gap: callee.gap, isGlobal: callee.isGlobal }];
  }
  return derivedFrom([...stated.flat(), ...callee.holds.flat(), ...passed], callee, file);
}

/** Of overloads, those with the fewest parameters that still take all the arguments. */
function chooseOverloads(callees: readonly Value[], argumentCount: number): readonly Value[] {
  const counts = callees.map((each) =>
    each.kind === "function" && callees.length > 1 ? parametersOf(each.scope).length : -1,
  );
  const fewest = Math.min(...counts.filter((count) => count >= argumentCount));
  return callees.filter((_, index) => counts[index] === -1 || counts[index] === fewest || !Number.isFinite(fewest));
}

function resultOf(resolver: Resolving, callee: Value, invocation: Invocation): Value[] {
  const { file } = invocation.site;
  switch (callee.kind) {
    case "function":
      return resultOfFunction(resolver, callee, invocation);
    case "library":
      return resultOfLibrary(resolver, callee, invocation);
    case "object": {
      const callables = callee.isClass ? [] : callablesIn(resolver, callee, file);
      if (callables.length > 0) return resultsOf(resolver, callables, invocation);
      const stated = typeArgumentsOf(resolver, invocation);
      return [instanceOf(callee.scope, stated.length > 0 ? stated : callee.typeArguments)];
    }
    case "unknown": {
      const hinted = resolver.valuesOf(callee.hints, { file }).filter(({ kind }) => kind !== "unknown");
      return [{ ...unknown(resultsOf(resolver, hinted, invocation)), gap: callee.gap }];
    }
    default:
      return [];
  }
}

export function resultsOf(resolver: Resolving, callees: readonly Value[], invocation: Invocation): Value[] {
  return chooseOverloads(callees, invocation.arguments.length).flatMap((callee) =>
    resultOf(resolver, callee, invocation),
  );
}

export function invocationOf({ node, kind }: Shape, site: ExpressionSite): Invocation {
  const listed = (field: string) => namedChildrenOf(node.childForFieldName(field));
  return { arguments: listed("arguments"), typeArguments: listed("type_arguments"), isNew: kind === "new", site };
}

export function calleesOf(resolver: Resolving, shape: Shape, site: ExpressionSite): Value[] {
  if (shape.callee) return resolver.evaluate(shape.callee, site);
  return resolver.valuesOf(resolver.meaningsOf(shape.node, site) ?? [], site);
}

/** The functions that run when `callee` is called: for a class, its constructors. */
function functionsBehind(resolver: Resolving, callee: Value, file: ScopedFile): Value[] {
  if (callee.kind !== "object") return [callee];
  if (!callee.isClass) return callablesIn(resolver, callee, file);
  const names = file.rules.constructorNames?.split(" ") ?? [callee.scope.binding?.name ?? ""];
  return resolver.valuesOf(
    names.flatMap((name) => resolver.findMember([callee], name, undefined, file)),
    { file },
  );
}

function parameterType(
  resolver: Resolving,
  { scope, receiver }: FunctionValue,
  index: number,
  call?: ExpressionSite["call"],
): Value[] {
  const parameter = parametersOf(scope)[index];
  const types =
    parameter?.types.flatMap((node) => resolver.evaluate(node, { file: scope.file, asType: true, receiver, call })) ??
    [];
  const isRest = parameter?.steps[0]?.kind === "list" && !scope.file.rules.hoists;
  return isRest ? takeSteps(resolver, types, [{ kind: "element" }], scope.file) : types;
}

/** True for `map` in `items.map((item) => ...)`. The callbacks of a map's methods differ from language to language. */
function callsBackWithElements({ name, of }: LibraryValue, file: ScopedFile): boolean {
  return of !== undefined && isLibraryName(file, "callbackMethods", name) && !isLibraryName(file, "mapTypes", of.name);
}

/** What `then` calls back with. A dynamic import and an `async` function with no annotation stand for what they promise. */
function promisedBy(resolver: Resolving, call: Shape, file: ScopedFile): Value[] {
  const { object, name } = (call.callee && syntaxOf(call.callee, file)) ?? call;
  if (!object || !name || !isLibraryName(file, "awaitMethods", textOf(name, file))) return [];
  return awaited(resolver.evaluate(object, { file }), file);
}

function expectedAsArgument(resolver: Resolving, node: Node, call: Shape, file: ScopedFile): Value[] {
  const invocation = invocationOf(call, { file });
  const index = invocation.arguments.findIndex(({ id }) => id === node.id);
  const others = invocation.arguments.slice(0, index);
  const callees = calleesOf(resolver, call, { file }).flatMap((callee) => functionsBehind(resolver, callee, file));
  const promised =
    index === 0 && !callees.some(({ kind }) => kind === "function") ? promisedBy(resolver, call, file) : [];
  if (promised.length > 0) return [{ ...fromLibrary(CALLBACK), holds: [promised] }];
  return chooseOverloads(callees, invocation.arguments.length).flatMap((callee): Value[] => {
    if (callee.kind === "function")
      return parameterType(resolver, callee, index, { ...invocation, arguments: others, callee: callee.scope });
    if (callee.kind === "library" && callsBackWithElements(callee, file)) return [callee];
    // Any other method of a library most likely calls back with something that its object holds.
    const meant = callee.kind === "unknown" ? callee.hints : [callee];
    return [unknown(meant.flatMap((each) => (each.kind === "library" ? each.holds.flat() : [])))];
  });
}

function expectedAsValue(resolver: Resolving, binding: Binding): Value[] {
  const { file, kind } = binding.scope;
  if (binding.types.length > 0) return binding.types.flatMap((node) => resolver.evaluate(node, { file, asType: true }));
  if (kind !== "object") return [];
  const members = resolver.findMember(resolver.expectedAt(binding.scope.node, file), binding.name, undefined, file);
  return resolver.valuesOf(members, { file });
}

/** The type that the surroundings of `node` call for: that of the variable, parameter or result which it becomes. */
export function expectedAt(resolver: Resolving, node: Node, file: ScopedFile): Value[] {
  const binding = file.bindingsByValue.get(node.id) ?? file.scopes.get(node.id)?.binding;
  if (binding) return expectedAsValue(resolver, binding);
  const around = closestScope(scopeAround(node, file), ({ kind }) => kind === "function");
  if (around?.results.some(({ id }) => id === node.id)) {
    const type = resultTypeOf(around);
    const expected = () =>
      resultsOf(resolver, resolver.expectedAt(around.node, file), {
        arguments: [],
        typeArguments: [],
        isNew: false,
        site: { file },
      });
    return awaited(type ? resolver.evaluate(type, { file, asType: true }) : expected(), file);
  }
  return expectedFromParent(resolver, node, file);
}

function expectedFromParent(resolver: Resolving, node: Node, file: ScopedFile): Value[] {
  const { parent } = node;
  if (!parent) return [];
  const shape = syntaxOf(parent, file);
  const elementsOf = (values: Value[]) => takeSteps(resolver, values, [{ kind: "element" }], file);
  if (shape?.kind === "same")
    return shape.type ? resolver.evaluate(shape.type, { file, asType: true }) : resolver.expectedAt(parent, file);
  if (shape?.kind === "cast") return resolver.evaluate(parent, { file });
  if (shape?.kind === "list" || shape?.kind === "implied") return elementsOf(resolver.expectedAt(parent, file));
  const call = parent.parent && !shape ? syntaxOf(parent.parent, file) : undefined;
  if (call?.kind === "implied") return elementsOf(resolver.expectedAt(call.node, file));
  return call?.kind === "call" || call?.kind === "new" ? expectedAsArgument(resolver, node, call, file) : [];
}

/** What a parameter with no annotation is given, going by where its function stands. */
export function impliedParameter(resolver: Resolving, { scope, node }: Binding): Value[] {
  const { file } = scope;
  const index = parametersOf(scope).findIndex((each) => each.node.id === node.id);
  return resolver.expectedAt(scope.node, file).flatMap((expected) => {
    if (expected.kind === "unknown") return [expected];
    if (expected.kind === "library" && expected.name === CALLBACK) return expected.holds[index] ?? [];
    if (expected.kind === "library" && index === 0 && callsBackWithElements(expected, file))
      return elementOfLibrary(expected, file);
    const callees =
      expected.kind === "object"
        ? [...callablesIn(resolver, expected, file), ...soleMethodOf(resolver, expected)]
        : [expected];
    return callees.flatMap((callee) =>
      callee.kind === "function" ? parameterType(resolver, callee, index) : [unknown(contentsOf([callee]))],
    );
  });
}

/** A lambda implements an interface that has one method. */
function soleMethodOf(resolver: Resolving, object: ObjectValue): Value[] {
  const { members, file } = object.scope;
  const methods = [...members.values()]
    .flat()
    .filter(({ kind, body }) => kind === "function" && !body?.node.childForFieldName("body"));
  return methods.length === 1 && !file.rules.isDynamic
    ? resolver.valuesOf(declared(methods, { self: object, holder: object }), { file })
    : [];
}

/** What a type parameter of the called function stands for: what the call states, or the argument that is declared as it. */
export function inferredFromCall(
  resolver: Resolving,
  generic: Binding,
  call: NonNullable<ExpressionSite["call"]>,
): Value[] {
  const { callee, site } = call;
  const stated = generic.scope === callee ? call.typeArguments[callee.generics.indexOf(generic)] : undefined;
  if (stated) return resolver.evaluate(stated, { ...site, asType: true });
  return parametersOf(callee).flatMap(({ types: [type] }, index) => {
    const [argument, written] = [call.arguments[index], type ? textOf(type, callee.file).replace(/^:\s*/, "") : ""];
    if (!argument || !written.split(/[^\w$]/).includes(generic.name)) return [];
    const values = resolver.evaluate(argument, site);
    if (written === generic.name) return values;
    const classes = values.flatMap((each) => (each.kind === "object" && each.isClass ? [instanceOf(each.scope)] : []));
    const inside = values.flatMap((each) => (each.kind === "object" ? each.typeArguments.flat() : contentsOf([each])));
    return classes.length > 0 ? classes : [unknown(inside.filter(({ kind }) => kind !== "function"))];
  });
}
