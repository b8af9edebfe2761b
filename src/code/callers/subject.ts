/** The definition whose callers are wanted, and the judgement of whether one use of its name is a use of it. */

import path from "node:path";
import type { Definition } from "../model.ts";
import { parametersOf } from "../resolve/calls.ts";
import { ancestorsOf, basesOf, isSubtype, namesAsBase, typesOfScope } from "../resolve/hierarchy.ts";
import type { ImportGap } from "../resolve/modules/module-system.ts";
import { isFolderFile, stemOf } from "../resolve/modules/project-tree.ts";
import type { Occurrence } from "../resolve/occurrences.ts";
import { type Binding, hasMembers, hasProperty, type Scope, type ScopedFile, textOf } from "../resolve/scopes.ts";
import {
  isInList,
  type LibraryValue,
  type Meaning,
  type Resolving,
  type UnknownValue,
  type Value,
} from "../resolve/values.ts";

/** How an undecided use looks: like one of the subject, like any other, or like one of something else. */
export type Likelihood = "likely" | "possible" | "unlikely";

export type Judgement =
  | { kind: "caller" /** The interface or base through which it is called. */; via?: string }
  | { kind: "undecided"; likelihood: Likelihood; gap?: ImportGap }
  | { kind: "other"; gap?: ImportGap };

const OTHER: Judgement = { kind: "other" };
const undecided = (likelihood: Likelihood, gap?: ImportGap): Judgement => ({ kind: "undecided", likelihood, gap });

const ORDER = ["caller", "likely", "possible", "unlikely", "other"];
const rankOf = (each: Judgement) =>
  ORDER.indexOf(each.kind === "undecided" ? each.likelihood : each.kind) +
  (each.kind === "caller" && each.via ? 0.5 : 0);

export type DefinitionExtent = Pick<Definition, "name" | "startLine" | "endLine">;

/** The bindings that the definitions of an outline stand for: of each, the first of its name within its lines. */
export function bindingsOfDefinitions(file: ScopedFile, definitions: readonly DefinitionExtent[]): Binding[] {
  const all = [...file.declarations.values()].flat().sort((a, b) => a.offset - b.offset);
  const lineStarts = [0, ...[...file.source.text.matchAll(/\n/g)].map(({ index }) => index + 1)];
  return definitions.flatMap(({ name, startLine, endLine }) => {
    const [start = 0, end = Number.POSITIVE_INFINITY] = [lineStarts[startLine - 1], lineStarts[endLine]];
    const within = all.filter(
      ({ offset, kind }) => start <= offset && offset < end && kind !== "parameter" && kind !== "import",
    );
    const first =
      within.find((each) => each.name === name) ?? within.find((each) => name === "exports" && each.name === "=");
    return first ?? [];
  });
}

export function nameOfType({ binding, owner, file, node }: Scope): string {
  return (binding ?? file.bindingsByValue.get(node.id))?.name ?? (owner ? textOf(owner, file) : "");
}

/** What a module is called in imports: its file's name, or its folder's. */
export function moduleNameOf({ source, rules }: ScopedFile): string {
  const isFolder = isFolderFile(source.file) || rules.exports === "declared";
  return isFolder ? path.basename(path.dirname(source.file)) : stemOf(source.file);
}

const isSameName = (a: Binding, b: Binding) => a.name === b.name && (a.space === b.space || !a.space || !b.space);

const squeeze = (name: string) => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, "");

const lastWordOf = (qualifier: string) =>
  squeeze(/([\w$]+)(?:\([^()]*\)|\[[^[\]]*\]|[!?])*$/.exec(qualifier.slice(-200))?.[1] ?? "");

/** True when an object is named after a class, as `session` and `self._user_session` are after `Session`. */
function isNamedAfter(qualifier: string, className: string): boolean {
  const [word, name] = [lastWordOf(qualifier), squeeze(className)];
  return word.length > 2 && name.length > 2 && (name.endsWith(word) || word.endsWith(name));
}

export class CallSubject {
  readonly bindings: readonly Binding[];
  readonly name: string;
  readonly file: ScopedFile;
  /** The types that it is a member of. */
  readonly owners: readonly Scope[];
  readonly isConstructor: boolean;
  readonly #resolver: Resolving;

  constructor(resolver: Resolving, bindings: readonly [Binding, ...Binding[]]) {
    const [{ name, scope, space }] = bindings;
    this.#resolver = resolver;
    this.name = name;
    this.file = scope.file;
    this.owners = [...new Set(bindings.flatMap((each) => this.#ownersOf(each)))];
    this.isConstructor =
      hasMembers(scope) && (space === "constructor" || isInList(scope.file.rules.constructorNames, name));
    this.bindings = bindings;
  }

  /** The types that others may extend or implement: the subject itself, or the class of a constructor. */
  get types(): readonly Scope[] {
    return this.isConstructor
      ? this.owners
      : this.bindings.flatMap(({ kind, body }) => (kind === "class" && body ? [body] : []));
  }

  /** Overloads, and a getter with its setter, are one definition. */
  is(binding: Binding): boolean {
    // `module.exports = function run() {}` gives one function two names.
    const hasSameValue = (own: Binding) =>
      own.value !== undefined && own.value.id === binding.value?.id && own.steps.length === 0;
    return this.bindings.some((own) => (own.scope === binding.scope && isSameName(own, binding)) || hasSameValue(own));
  }

  /** True for a member that overrides or implements the subject. */
  isImplementedBy(binding: Binding): boolean {
    const isAlike = binding.kind !== "field" && this.bindings.some((own) => isSameName(own, binding));
    if (!isAlike || this.isConstructor || this.is(binding)) return false;
    if (namesAsBase(this.#resolver, binding.scope, this.owners)) return true;
    return (
      this.#mayImplement(binding) &&
      this.#ownersOf(binding).some((type) => this.owners.some((own) => isSubtype(this.#resolver, type, own)))
    );
  }

  /** True for the member of an interface or a base that the subject implements. */
  implements(binding: Binding): boolean {
    return this.#judgeBinding(binding, false).kind === "caller";
  }

  /** True when a call of `callee`, which is a class or `super`, runs the constructor that is the subject. */
  isRunByCalling(callee: Value): boolean {
    if (callee.kind !== "object") return false;
    const types = callee.isSuper ? basesOf(this.#resolver, callee).slice(0, 1) : [callee];
    return types.some((type) => "scope" in type && this.#isBuiltBySubject(type.scope));
  }

  /** Once all files are read: an object that is named after another class with such a member is most likely one of those. */
  reconsider(judgement: Judgement, qualifier: string | undefined, namesakes: readonly string[]): Judgement {
    if (judgement.kind !== "undecided" || judgement.likelihood !== "possible" || !qualifier) return judgement;
    return namesakes.some((name) => isNamedAfter(qualifier, name)) ? undecided("unlikely", judgement.gap) : judgement;
  }

  judge(occurrence: Occurrence, file: ScopedFile, isCalled: boolean): Judgement {
    const { meanings, passed, qualifier, argumentCount } = occurrence;
    const copies = passed.filter(({ kind, scope }) => kind === "variable" && !hasMembers(scope));
    // After `const { size } = list`, it is the variable that is read. A call through it still runs the subject.
    if (!isCalled && copies.some(({ scope }) => scope !== scope.file.top)) return OTHER;
    if (passed.some((binding) => this.is(binding))) return { kind: "caller" };
    // Such a variable holds a member, though no dot stands before it.
    const reachedThrough = qualifier ?? (copies.length > 0 ? "" : undefined);
    const judgements = meanings.map((meaning) => {
      if (meaning.kind === "declared") return this.#judgeBinding(meaning.binding, isCalled);
      if (meaning.kind === "unknown") return this.#judgeUnknown(meaning, reachedThrough, isCalled);
      if (meaning.kind !== "library") return OTHER;
      return this.#isMember ? this.#judgeLibraryMember(meaning, file) : this.#judgeLibraryName(meaning, occurrence);
    });
    const [best = OTHER] = judgements.sort((a, b) => rankOf(a) - rankOf(b));
    if (best.kind !== "undecided" || best.gap || argumentCount === undefined || this.#mayTake(argumentCount))
      return best;
    return file.rules.isDynamic ? undecided("unlikely") : OTHER;
  }

  /** Dynamic languages have optional parameters. In Rust, `Type::method(object)` passes one argument more. */
  #mayTake(argumentCount: number): boolean {
    const { isDynamic, extendsLibraryTypes } = this.file.rules;
    return this.bindings.some(({ kind, body }) => {
      if (kind !== "function" || !body || hasProperty(body, "getter")) return true;
      const parameters = parametersOf(body);
      if (parameters.some(({ steps, properties }) => steps[0]?.kind === "list" || properties.step === "list"))
        return true;
      return (
        argumentCount <= parameters.length + Number(extendsLibraryTypes ?? 0) &&
        (isDynamic || argumentCount >= parameters.length)
      );
    });
  }

  /** A constructor is called by the name of its class, and so is none. */
  get #isMember(): boolean {
    return this.owners.length > 0 && !this.isConstructor;
  }

  #ownersOf({ scope, kind }: Binding): Scope[] {
    return hasMembers(scope) || kind === "field" ? typesOfScope(this.#resolver, scope) : [];
  }

  /** A method of a Rust `impl` with no trait implements nothing, whichever traits its type has elsewhere. */
  #mayImplement({ scope }: Binding): boolean {
    return !(scope.file.rules.extendsLibraryTypes && scope.kind === "extension" && scope.bases.length === 0);
  }

  #judgeBinding(binding: Binding, isCalled: boolean): Judgement {
    if (this.is(binding)) return { kind: "caller" };
    if (this.isConstructor)
      return isCalled && binding.body && this.#isBuiltBySubject(binding.body) ? { kind: "caller" } : OTHER;
    if (binding.name !== this.name || !this.bindings.some((own) => this.#mayImplement(own))) return OTHER;
    const base = this.#ownersOf(binding).find((type) =>
      this.owners.some((own) => isSubtype(this.#resolver, own, type)),
    );
    return base ? { kind: "caller", via: [nameOfType(base), this.name].filter(Boolean).join(".") } : OTHER;
  }

  /** True for the constructor's class, and for a subclass that inherits the constructor. */
  #isBuiltBySubject(type: Scope): boolean {
    if (type.kind !== "class" || this.owners.includes(type)) return this.owners.includes(type);
    const found = this.#resolver.findMember(
      [{ kind: "object", scope: type, typeArguments: [], isClass: true }],
      this.name,
      undefined,
      type.file,
    );
    return (
      this.file.rules.isDynamic === true && found.some((each) => each.kind === "declared" && this.is(each.binding))
    );
  }

  #libraryBases(): LibraryValue[] {
    return this.owners.flatMap((own) => ancestorsOf(this.#resolver, own)).filter((each) => each.kind === "library");
  }

  /** For a subject that is no member. */
  #judgeLibraryName({ gap, isGlobal, of }: LibraryValue, { qualifier, passed }: Occurrence): Judgement {
    const { knownGlobals } = this.file.rules;
    // Scripts share their top level, and bundlers import some names unasked.
    const isSharedName =
      knownGlobals && !isInList(knownGlobals, this.name) && this.bindings[0]?.scope === this.file.top;
    if (isGlobal && !of && isSharedName) return undecided("likely");
    if (gap?.isLibrary !== "likely" || qualifier !== undefined) return { kind: "other", gap };
    // What looks like a package that is not installed may be a bundler's alias, above all if it ends in the module's name.
    const namesModule = passed.some(({ source }) => source !== undefined && stemOf(source) === moduleNameOf(this.file));
    return undecided(namesModule ? "likely" : "unlikely", gap);
  }

  #judgeLibraryMember({ of, gap, absentFrom }: LibraryValue, file: ScopedFile): Judgement {
    if (absentFrom && this.#isBelow(absentFrom)) return undecided("likely");
    if (!of?.name) return of && this.#mayExtendLibrary(file) ? undecided("possible") : OTHER;
    // Most values of a library's type are the library's own, even where the subject's class derives from that type.
    if (this.#libraryBases().some(({ name }) => name === of.name))
      return undecided(isInList(file.rules.knownGlobals, of.name) ? "unlikely" : "possible");
    const isUnresolved = gap ? gap.isLibrary !== "certain" : of.isGlobal && !isInList(file.rules.knownGlobals, of.name);
    if (isUnresolved && this.owners.some((own) => nameOfType(own) === of.name)) return undecided("likely", gap);
    return this.#mayExtendLibrary(file) ? undecided("possible") : { kind: "other", gap };
  }

  /** A Rust trait may be implemented for a library's type, and its methods are then called where the trait is imported. */
  #mayExtendLibrary(file: ScopedFile): boolean {
    if (!this.file.rules.extendsLibraryTypes) return false;
    const isForLibraryType = this.owners.some(({ kind }) => kind === "extension");
    const traits = this.owners.filter((own) => hasProperty(own, "abstract"));
    const isImplementedOutside = (trait: Scope) =>
      trait.file.extensions.some((each) =>
        typesOfScope(this.#resolver, each).some(
          (type) => type.kind === "extension" && isSubtype(this.#resolver, type, trait),
        ),
      );
    return (
      isForLibraryType ||
      traits.some((trait) => file.source.text.includes(nameOfType(trait)) && isImplementedOutside(trait))
    );
  }

  #isBelow(type: Scope): boolean {
    return this.owners.some((own) => isSubtype(this.#resolver, own, type));
  }

  #isNamedLike(qualifier: string): boolean {
    if (this.owners.length === 0) return lastWordOf(qualifier) === squeeze(moduleNameOf(this.file));
    return this.owners.some((own) => isNamedAfter(qualifier, nameOfType(own)));
  }

  #judgeUnknown({ hints, gap, absentFrom }: UnknownValue, qualifier: string | undefined, isCalled: boolean): Judgement {
    const isHinted = (hint: Meaning) =>
      hint.kind === "declared" && this.#judgeBinding(hint.binding, isCalled).kind === "caller";
    if (hints.some(isHinted)) return undecided("likely", gap);

    if (qualifier === undefined) return undecided(this.#isMember ? "unlikely" : "likely", gap);
    // What is no member of a class is reached after a dot only through its module.
    if (!this.#isMember) return gap || this.#isNamedLike(qualifier) ? undecided("likely", gap) : OTHER;
    if (absentFrom) return this.#judgeAbsent(absentFrom, qualifier);
    if (hints.length > 0) return undecided(this.#isNamedLike(qualifier) ? "possible" : "unlikely", gap);
    if (this.#isNamedLike(qualifier)) return undecided("likely", gap);
    const isMethod = this.bindings.every((each) => each.kind === "function" && !hasProperty(each, "getter"));
    return undecided(isMethod && !isCalled ? "unlikely" : "possible", gap);
  }

  /** The object's type lacks the member, so it is narrowed to a subclass first, or is a mixin that counts on one. */
  #judgeAbsent(type: Scope, qualifier: string): Judgement {
    if (this.#isBelow(type)) return undecided("likely");
    if (!this.file.rules.isDynamic) return OTHER;
    return undecided(/^(?:self|this|cls)$/.test(qualifier) ? "possible" : "unlikely");
  }
}
