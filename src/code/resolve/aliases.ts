/** Follows a binding that only passes a name on, such as an import, a re-export or `const { a } = b`, to what it stands for. */
import { impliedParameter } from "./calls.ts";
import { findInModule, meaningsOfSource, whileFollowing } from "./names.ts";
import { type Binding, type NameSpace, textOf } from "./scopes.ts";
import { syntaxOf } from "./shapes.ts";
import { type Meaning, orUnknown, type Resolving, unknown } from "./values.ts";

/**
 * The declarations that stand for a whole module. `name` is `=` for what it assigns to `module.exports` or
 * `export =`, and `default` for its default export.
 */
export function wholeExportOf(resolver: Resolving, meanings: readonly Meaning[], name = "="): Meaning[] {
  return meanings.flatMap((each) =>
    each.kind === "module" && each.from.rules.exports === "marked"
      ? findInModule(resolver, each.module, name, undefined, each.from).filter(({ kind }) => kind === "declared")
      : [],
  );
}

function describeDeadEnd(resolver: Resolving, { name, member = name, source }: Binding): Meaning {
  const isCycle = [...resolver.following].filter((each) => each.kind === "import").length > 1;
  const reason = isCycle
    ? `the imports of ${member} form a cycle or lead nowhere`
    : `${member} was not found in ${source}`;
  return { ...unknown(), gap: { reason, isLibrary: "no" } };
}

function followImport(resolver: Resolving, binding: Binding, space: NameSpace): Meaning[] {
  const { member, scope } = binding;
  const modules = meaningsOfSource(resolver, binding, binding.space ?? space);
  if (member === undefined) return [...wholeExportOf(resolver, modules), ...modules];
  if (member !== "default") return resolver.findMember(resolver.valuesOf(modules, scope), member, space, scope.file);
  const found = [...wholeExportOf(resolver, modules, "default"), ...wholeExportOf(resolver, modules)];
  return found.length > 0 ? found : modules;
}

/** A variable is an alias when it takes a member under the member's own name, or is how a CommonJS file imports. */
function followVariable(resolver: Resolving, binding: Binding, space: NameSpace): Meaning[] | undefined {
  const { value, steps, scope, name, kind } = binding;
  const { file } = scope;
  const shape = value && binding.types.length === 0 && !binding.properties.step ? syntaxOf(value, file) : undefined;
  if (!value || !shape) return undefined;
  const [step, ...deeper] = steps;
  if (step?.kind === "member" && deeper.length === 0) {
    return resolver.findMember(resolver.evaluate(value, { file }), step.name, space, file);
  }
  const isImport = [shape, shape.object && syntaxOf(shape.object, file)].some((each) => each?.kind === "require");
  const isAlias = kind === "export" || isImport || (shape.name !== undefined && textOf(shape.name, file) === name);
  return isAlias && !step ? resolver.meaningsOf(value, { file }, kind === "export" ? space : undefined) : undefined;
}

/** A parameter is an alias when it takes a name from a module, as in `import("./a").then(({ run }) => ...)`. */
function followParameter(resolver: Resolving, binding: Binding, space: NameSpace): Meaning[] | undefined {
  const [step, ...deeper] = binding.steps;
  if (step?.kind !== "member" || deeper.length > 0 || binding.types.length > 0) return undefined;
  const modules = impliedParameter(resolver, binding).filter(({ kind }) => kind === "module");
  return modules.length > 0 ? resolver.findMember(modules, step.name, space, binding.scope.file) : undefined;
}

function followOnce(resolver: Resolving, binding: Binding, space: NameSpace): Meaning[] | undefined {
  if (binding.kind === "parameter") return followParameter(resolver, binding, space);
  if (binding.kind === "variable" || binding.kind === "export") return followVariable(resolver, binding, space);
  if (binding.kind !== "import") return undefined;
  const found = followImport(resolver, binding, space);
  return found.length > 0 ? found : [describeDeadEnd(resolver, binding)];
}

/** What `meanings` stand for in the end. Each alias on the way is added to `passed`. */
export function followAliases(
  resolver: Resolving,
  meanings: readonly Meaning[],
  space: NameSpace,
  passed: Binding[] = [],
): Meaning[] {
  const ends = meanings.flatMap((meaning) => {
    if (meaning.kind !== "declared") return [meaning];
    const { binding } = meaning;
    if (resolver.following.has(binding)) return [];
    return whileFollowing(resolver, binding, () => {
      const next = followOnce(resolver, binding, space);
      if (!next) return [meaning];
      passed.push(binding);
      return orUnknown(followAliases(resolver, next, space, passed));
    });
  });
  // A name may be imported twice, as a module and a function are in Rust. The one in the other name space leads nowhere.
  const isFound = ends.some(({ kind }) => kind === "declared" || kind === "module");
  return isFound ? ends.filter((each) => each.kind !== "unknown" || !each.gap) : ends;
}
