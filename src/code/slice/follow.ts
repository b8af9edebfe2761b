/** Follows a symbol that a file or the project does not define: to a base class, through an import, or into an installed package. */
import path from "node:path";
import type { OpenedPackage } from "../../store/opened-packages.ts";
import { toForwardSlashes } from "../../system/paths.ts";
import { mentionsAt } from "../callers/mentions.ts";
import { nameOfType } from "../callers/subject.ts";
import { followAliases } from "../resolve/aliases.ts";
import { moduleSystemOf, resolveImport } from "../resolve/modules/imports.ts";
import { type ImportGap, type ImportTarget, isModule } from "../resolve/modules/module-system.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";
import { lookUpName, meaningsOfTarget } from "../resolve/names.ts";
import { occurrenceAt, offsetsOf } from "../resolve/occurrences.ts";
import { Resolver } from "../resolve/resolver.ts";
import { type Binding, hasMembers, type ScopedFile, textOf } from "../resolve/scopes.ts";
import { type Declared, declared, type Meaning } from "../resolve/values.ts";
import type { Source } from "../source.ts";
import { findLanguage } from "../syntax/languages.ts";
import { isMinified } from "../syntax/minified.ts";
import { readingsOf } from "./spelling.ts";

export interface Followed {
  /** Where it is defined: the lines on which its name is declared, and for a member its class. */
  found?: { source: Source; name: string; owner?: string; lines: number[] };
  /** The places of its definitions in other files, such as those for other platforms, from the folder of the first. */
  variants?: string[];
  /** Set when it is a whole module. */
  moduleFile?: string;
  /** Set when it is a member that the named class has from this base. */
  inheritedFrom?: string;
  /** The module that the file imports it from, as written. */
  importedFrom?: string;
  /** The installed package that holds it, or that its import leads to. */
  installed?: OpenedPackage;
  /** What that package calls it, for a search by name where its exports cannot be followed. */
  nameInPackage?: string;
  gap?: ImportGap;
  /** True when it comes from code that is not installed with the project, such as the standard library. */
  isBuiltIn?: boolean;
}

const MAX_USES_TRIED = 5;

/** A package may hold one definition in each of these forms. */
export const READABILITY = { minified: 0, declarations: 1, source: 2 };

export function readabilityOf({ file, text }: Source): number {
  if (/[.-]min\.\w+$/.test(file) || isMinified(text)) return READABILITY.minified;
  return /\.d\.[cm]?ts$|\.pyi$/.test(file) ? READABILITY.declarations : READABILITY.source;
}

function followMembers(resolver: Resolver, start: Meaning[], names: readonly string[], file: ScopedFile): Meaning[] {
  return names.reduce(
    (meanings, name) => resolver.findMember(resolver.valuesOf(meanings, { file }), name, undefined, file),
    start,
  );
}

/** A name may be imported or declared inside a function or a class, where a lookup from the top of the file would miss it. */
function meaningsOfName(resolver: Resolver, file: ScopedFile, name: string, isAlone: boolean): Meaning[] {
  const isReachable = ({ kind, scope, name: own }: Binding) =>
    own === name && (kind === "import" || kind === "class" || scope === file.top);
  const bindings = [...file.declarations.values()].flat().filter(isReachable);
  if (bindings.length > 0) return declared(bindings);
  const atTop = lookUpName(resolver, file, name, file.source.text.length, "type");
  if (atTop.some(({ kind }) => kind === "declared") || !isAlone) return atTop;
  // `New` alone stands for the `uuid.New` that the file calls.
  const uses = offsetsOf(name, file.source.text, MAX_USES_TRIED).flatMap(
    (offset) => occurrenceAt(resolver, file, name, offset)?.meanings ?? [],
  );
  return uses.filter((each) => each.kind !== "declared" || each.binding.scope.file !== file);
}

/** The ways to read `lodash.fp.map` or `github.com/a/b.New` as a module and names in it, the longest module first. */
function splitsOf(symbol: string, separator: string | undefined): [specifier: string, names: string[]][] {
  const marks = [...symbol.matchAll(/::|[.#:]/g)].filter(({ index }) => index > symbol.lastIndexOf("/"));
  const splits = marks.map(({ index }): [string, string[]] => [
    symbol.slice(0, index),
    symbol
      .slice(index)
      .split(/::|[.#:]/)
      .filter(Boolean),
  ]);
  return separator ? splits.slice(0, 1) : splits.toReversed();
}

function packageOf(target: ImportTarget, tree: ProjectTree): OpenedPackage | undefined {
  const [file] = isModule(target) ? target.files : [];
  return file === undefined ? undefined : tree.packageHolding(tree.realPathOf(file));
}

/** Reads `symbol` as a module and names in it, whether or not `file` imports that module. */
function followFromPackage(resolver: Resolver, file: ScopedFile, symbol: string): Followed | undefined {
  for (const [specifier, names] of splitsOf(symbol, file.rules.pathSeparator)) {
    const imported = resolveImport(specifier, file.source.file, file.manifest, resolver.tree);
    const target = isModule(imported)
      ? imported
      : (moduleSystemOf(file.manifest).findDependency?.(specifier, file.source.file, resolver.tree) ?? imported);
    if (!isModule(target) && (target === "library" || target.isLibrary !== "certain")) continue;
    const meanings = followMembers(resolver, meaningsOfTarget(resolver, target, specifier, file), names, file);
    return {
      installed: packageOf(target, resolver.tree),
      nameInPackage: names.join("."),
      ...describe(resolver, meanings, names.length > 1),
    };
  }
  return undefined;
}

/** Reads `head` as a name of `file`, and `names` as members of it. */
function followFromName(resolver: Resolver, file: ScopedFile, head: string, names: readonly string[]): Followed {
  const start = meaningsOfName(resolver, file, head, names.length === 0);
  const followed = describe(resolver, followMembers(resolver, start, names, file), names.length > 0);
  const passed: Binding[] = [];
  const ends = followAliases(resolver, start, undefined, passed);
  const [alias] = passed;
  const importedFrom =
    alias?.source ?? /\brequire\(\s*["'](.+?)["']/.exec(alias?.value ? textOf(alias.value, alias.scope.file) : "")?.[1];
  if (!alias || importedFrom === undefined) return followed;
  const { pathSeparator } = file.rules;
  const specifier = pathSeparator ? (importedFrom.split(pathSeparator)[0] ?? "") : importedFrom;
  const target = resolveImport(specifier, alias.scope.file.source.file, file.manifest, resolver.tree);
  const isNamespace = names.length > 0 && ends.some(({ kind }) => kind === "module");
  const own = alias.member === "default" ? head : (alias.member ?? head);
  // What a module is imported as is no name in it, though a default import of a bundle often is.
  const isOnlyModule = followed.moduleFile !== undefined && alias.kind === "import" && alias.member !== "default";
  const nameInPackage = (isNamespace || isOnlyModule ? names : [own, ...names]).join(".");
  return { installed: packageOf(target, resolver.tree), nameInPackage, importedFrom, ...followed };
}

function mainFileOf(meanings: readonly Meaning[], tree: ProjectTree): string | undefined {
  const files = meanings.flatMap((each) => (each.kind === "module" ? each.module.files : []));
  const sources = files.flatMap((file) => tree.readSource(file) ?? []);
  return sources.sort((a, b) => readabilityOf(b) - readabilityOf(a))[0]?.file;
}

function placeOf({ offset, scope: { file } }: Binding, from: Source): string {
  const name = toForwardSlashes(path.relative(path.dirname(from.file), file.source.file));
  return `${name}:${mentionsAt(file.source.text, [offset])[0]?.line}`;
}

function describe(resolver: Resolver, meanings: readonly Meaning[], isMember: boolean): Followed {
  const ends = followAliases(resolver, meanings, undefined);
  const found = ends.flatMap((each) => (each.kind === "declared" ? [each] : []));
  const fileOf = ({ binding }: Declared) => binding.scope.file.source;
  const [first] = found.toSorted((a, b) => readabilityOf(fileOf(b)) - readabilityOf(fileOf(a)));
  const followed: Followed = {
    gap: ends.flatMap((each) => ("gap" in each && each.gap) || [])[0],
    moduleFile: mainFileOf(ends, resolver.tree),
    isBuiltIn: ends.some((each) => each.kind === "library" && !each.isGlobal && !each.of?.isGlobal),
  };
  if (!first) return followed;
  const { scope, name } = first.binding;
  const { source } = scope.file;
  const offsets = found.filter(({ binding }) => binding.scope.file === scope.file).map(({ binding }) => binding.offset);
  const variants = found.filter(
    (each) => fileOf(each).file !== source.file && readabilityOf(fileOf(each)) === READABILITY.source,
  );
  const isInherited =
    isMember && first.receiver && hasMembers(scope) && first.receiver.holder.scope !== first.receiver.self.scope;
  return {
    ...followed,
    found: {
      source,
      name,
      owner: hasMembers(scope) ? nameOfType(scope) : undefined,
      lines: mentionsAt(source.text, offsets).map(({ line }) => line),
    },
    inheritedFrom: isInherited && first.receiver ? nameOfType(first.receiver.holder.scope) : undefined,
    variants: variants.map(({ binding }) => placeOf(binding, source)),
    installed: resolver.tree.packageHolding(source.file),
  };
}

/** What `symbol` means as `source` would write it. */
export async function followSymbol(symbol: string, source: Source, tree: ProjectTree): Promise<Followed> {
  const manifest = findLanguage(source.file, source.text);
  const [head, ...names] = readingsOf(symbol.replace(/!$/, ""))[0]?.segments ?? [];
  if (!manifest?.resolver || head === undefined) return {};
  return Resolver.using(tree, manifest, (resolver) => {
    const file = resolver.files.open(source.file);
    if (!file) return {};
    const byName = followFromName(resolver, file, head, names);
    const isSettled = byName.found || byName.installed || names.length === 0;
    return isSettled ? byName : (followFromPackage(resolver, file, symbol.replace(/!$/, "")) ?? byName);
  });
}

/** The folder's name, which for a package in a cache holds its version. */
export function nameOfPackage({ path: folder }: OpenedPackage): string {
  const scope = path.basename(path.dirname(folder));
  // Half of the name is in the folder above for npm's `@scope/name` and Go's `name/v5@v5.1.0`.
  const isHalf = scope.startsWith("@") || /^v\d+@/.test(path.basename(folder));
  return (isHalf ? `${scope}/` : "") + path.basename(folder);
}
