/** Finds the other names that a file gives a definition, by importing, exporting or destructuring it. */
import { followAliases } from "../resolve/aliases.ts";
import { type Binding, hasProperty, type ScopedFile, textOf } from "../resolve/scopes.ts";
import { declared, type Resolving } from "../resolve/values.ts";
import type { CallSubject } from "./subject.ts";

/** The names under which the subject is known to be exported so far. */
export interface KnownNames {
  words: ReadonlySet<string>;
  /** True once some module has it as its default export, which may be imported under any name. */
  isExportedWhole: boolean;
}

const isWholeModule = (name: string | undefined) => name === "default" || name === "=";

/** True for `export default` and `module.exports =`, and not for a function that is called `default`. */
export function isWholeExport(binding: Binding): boolean {
  return isWholeModule(binding.name) && (binding.kind === "export" || hasProperty(binding, "exported"));
}

/** Following every alias would parse all that the file imports, so only those are followed that take a known name. */
function mayStandFor(binding: Binding, { words, isExportedWhole }: KnownNames): boolean {
  const { kind, name, member, node, value, steps, source = "", scope } = binding;
  const mentionsWord = () => [...words].some((word) => textOf(node, scope.file).includes(word));
  if (kind === "export") return isWholeModule(name) || isExportedWhole || mentionsWord();
  if (kind === "import") {
    const takesWhole = isWholeModule(member) || (member === undefined && scope.file.rules.exports === "marked");
    return takesWhole ? isExportedWhole : words.has(member ?? source.replace(/.*\W/, ""));
  }
  if (steps.length > 0) return steps.some((step) => step.kind === "member" && words.has(step.name));
  if (kind !== "variable" || !value) return false;
  return scope.file.source.text.startsWith("require(", value.startIndex) && (isExportedWhole || mentionsWord());
}

function standsFor(resolver: Resolving, binding: Binding, subject: CallSubject): boolean {
  const passed: Binding[] = [];
  const meanings = followAliases(resolver, declared([binding]), undefined, passed);
  const reached = [...passed, ...meanings.flatMap((each) => (each.kind === "declared" ? [each.binding] : []))];
  return reached.some((each) => subject.is(each) || (each.body !== undefined && subject.types.includes(each.body)));
}

export function findAliases(resolver: Resolving, file: ScopedFile, subject: CallSubject, known: KnownNames): Binding[] {
  const bindings = [...file.declarations.values()].flat();
  return bindings.filter((binding) => mayStandFor(binding, known) && standsFor(resolver, binding, subject));
}

/** True when other files can reach the subject under this alias. */
export function isSeenOutside(alias: Binding): boolean {
  const { kind, scope } = alias;
  const { top, rules } = scope.file;
  // A search for a name of a letter or two would find half of the project.
  const isAtOpenTop = rules.exports === "all" && scope === top && alias.name.length > 2;
  // `module.exports = { launch: require("./start") }`
  const isInObject = scope.kind === "object" && scope.parent === top;
  return kind === "export" || hasProperty(alias, "exported") || isAtOpenTop || isInObject;
}
