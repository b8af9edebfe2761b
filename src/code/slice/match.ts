/** Decides which of a file's definitions a symbol names, and how closely. */
import { type NestedDefinition, namePath, qualifiedName } from "../definitions.ts";
import { documentFormatNamed } from "../documents/formats.ts";
import type { Definition, FileOutline } from "../model.ts";
import type { Source } from "../source.ts";
import { keyPathsOf, type NameReading, RELATIVE_QUALIFIERS, readingsOf, segmentsOf, slugOf } from "./spelling.ts";

/** How closely a symbol names a definition. Lower is closer. */
export const FIT = {
  whole: 0,
  withoutModules: 1,
  ending: 2,
  /** The symbol starts with the file's package or module. */
  withPackage: 3,
  /** Names in the middle are left out, as a Kotlin companion's is. */
  withGaps: 4,
  /** A definition inside a function that the symbol does not name, or a constructor that bears its class's name. */
  incidental: 5,
  /** A heading or a test's title, with case and punctuation set aside. */
  title: 6,
  titleEnding: 7,
} as const;

export interface SymbolMatch extends NestedDefinition {
  fit: number;
}

export interface OutlinedFile extends Pick<FileOutline, "language" | "definitions" | "unread"> {
  source: Source;
  walked: readonly NestedDefinition[];
}

const endsWith = (path: readonly string[], tail: readonly string[]) =>
  tail.length <= path.length && tail.every((name, index) => name === path[path.length - tail.length + index]);

function isSubsequence(wanted: readonly string[], path: readonly string[]): boolean {
  return path.reduce((found, name) => (name === wanted[found] ? found + 1 : found), 0) === wanted.length;
}

function withoutModules({ definition, ancestors }: NestedDefinition): NestedDefinition {
  return { definition, ancestors: ancestors.filter(({ kind }) => kind !== "module") };
}

/** True when the last qualifier is one of the file's folders, its own name, or a package that it declares. */
function isPackageOf(qualifiers: readonly string[], { file, text }: Source): boolean {
  const last = qualifiers.at(-1) ?? "";
  const declared = text.slice(0, 20_000).match(/\b(?:package|namespace) [\w.\\]+/g) ?? [];
  const names = [file.replace(/\.\w+$/, ""), ...declared].flatMap((each) =>
    each.replaceAll("-", "_").split(/[^\p{L}\p{N}_]/u),
  );
  return RELATIVE_QUALIFIERS.has(last) || names.includes(last.replaceAll("-", "_"));
}

/** True when the definition has the last name that the symbol has, and the kind and trait that it states. */
function mayBeMeant({ definition, ancestors }: NestedDefinition, { segments, trait, isType }: NameReading): boolean {
  if (segmentsOf(definition.name).at(-1) !== segments.at(-1)) return false;
  if (isType && definition.kind !== "class" && definition.kind !== "type") return false;
  return !trait || [definition, ...ancestors.slice(-1)].some(({ signature }) => signature.split(/\W/).includes(trait));
}

function fitCode(nested: NestedDefinition, reading: NameReading, source: Source): number | undefined {
  if (!mayBeMeant(nested, reading)) return undefined;
  const { segments } = reading;
  const path = namePath(nested).flatMap(segmentsOf);
  const inner = namePath(withoutModules(nested)).flatMap(segmentsOf);
  if (endsWith(path, segments)) {
    if (path.length === segments.length) return FIT.whole;
    if (inner.length <= segments.length) return FIT.withoutModules;
    const isLocal = nested.ancestors.some(({ kind }) => kind === "function" || kind === "test");
    const isConstructor = segments.length === 1 && path.at(-2) === path.at(-1);
    return isLocal || isConstructor ? FIT.incidental : FIT.ending;
  }
  const isQualified = (own: string[]) => endsWith(segments, own) && isPackageOf(segments.slice(0, -own.length), source);
  if (isQualified(path) || isQualified(inner)) return FIT.withPackage;
  return isSubsequence(segments, path) ? FIT.withGaps : undefined;
}

/** Keys are compared as joined text, since a key may hold dots. A path also names the dotted keys that continue it. */
function fitKey(nested: NestedDefinition, wanted: string): number | undefined {
  const { name } = nested.definition;
  if (!wanted.endsWith(name) && !name.includes(".")) return undefined;
  const path = namePath(nested).join(".");
  const inner = namePath(withoutModules(nested)).join(".");
  if (path === wanted || path.startsWith(`${wanted}.`)) return FIT.whole;
  if (inner === wanted || inner.startsWith(`${wanted}.`)) return FIT.withoutModules;
  return path.endsWith(`.${wanted}`) ? FIT.ending : undefined;
}

function fitTitle(nested: NestedDefinition, symbol: string, slug: string): number | undefined {
  const { name, signature } = nested.definition;
  if (qualifiedName(nested) === symbol) return FIT.whole;
  if (name === symbol || signature === symbol) return FIT.title;
  const own = slugOf(name);
  if (own === "" || !slug.endsWith(own)) return undefined;
  const path = namePath(nested).map(slugOf);
  const isEnding = path.some((_, index) => path.slice(index).join("") === slug);
  return isEnding || (slug !== own && isSubsequence(symbol.split(">").map(slugOf), path)) ? FIT.titleEnding : undefined;
}

type Fitter = (nested: NestedDefinition) => number | undefined;

const isHeading = ({ definition }: NestedDefinition) => definition.kind === "heading";

/** A test that a string names, as in `describe("Money")`. Asking for `Money` means the class, and not this block. */
function isTestBlock({ definition: { kind, signature, name } }: NestedDefinition): boolean {
  return kind === "test" && /["'`]/.test(signature[signature.indexOf(name) - 1] ?? "");
}

/** The ways to match `symbol` against a definition. They are tried in order, until one finds something. */
function fittersFor(symbol: string, { source, language }: OutlinedFile): Fitter[] {
  const slug = slugOf(symbol);
  if (documentFormatNamed(language)) {
    const byKey = (wanted: string) => (nested: NestedDefinition) =>
      isHeading(nested) ? undefined : fitKey(nested, wanted);
    return [
      (nested) => (isHeading(nested) ? fitTitle(nested, symbol, slug) : undefined),
      ...keyPathsOf(symbol).map(byKey),
    ];
  }
  const byName = (reading: NameReading) => (nested: NestedDefinition) =>
    isTestBlock(nested) ? undefined : fitCode(nested, reading, source);
  const byNames = readingsOf(symbol).map(byName);
  const byTitle: Fitter = (nested) => {
    const fit = nested.definition.kind === "test" ? fitTitle(nested, symbol, slug) : undefined;
    return fit === undefined ? undefined : Math.max(fit, FIT.title);
  };
  // A name with unusual punctuation must still be found when it is copied from one of our replies.
  const asPrinted: Fitter = (nested) =>
    symbol.endsWith(nested.definition.name) && qualifiedName(nested) === symbol ? FIT.title : undefined;
  return /\s/.test(symbol) ? [byTitle, ...byNames, asPrinted] : [...byNames, byTitle, asPrinted];
}

/** Every definition that `symbol` may name, in the file's order. One inside as close a match does not count. */
export function findMatches(symbol: string, searched: OutlinedFile): SymbolMatch[] {
  for (const fitOf of fittersFor(symbol, searched)) {
    const fits = new Map<Definition, number>();
    const matches = searched.walked.flatMap((nested) => {
      const fit = fitOf(nested);
      if (fit === undefined) return [];
      const isInsideMatch = (outer: Definition) => outer.kind !== "module" && (fits.get(outer) ?? fit + 1) <= fit;
      if (nested.ancestors.some(isInsideMatch)) return [];
      fits.set(nested.definition, fit);
      return [{ ...nested, fit }];
    });
    if (matches.length > 0) return matches;
  }
  return [];
}

/** The closest matches when they share one qualified name (overloads, a getter and its setter); else none. */
export function chooseMatches(symbol: string, matches: readonly SymbolMatch[]): SymbolMatch[] {
  const best = matches.reduce((least, { fit }) => Math.min(least, fit), Number.POSITIVE_INFINITY);
  const closest = matches.filter(({ fit }) => fit === best);
  // A key path may match several keys, and all are wanted: the TOML tables under it, or the key in each YAML document.
  if (best <= FIT.withoutModules && closest.every(({ definition }) => definition.kind === "key")) return closest;
  // `size` and `#size` have the same segments, so the spelling decides.
  const spelt = closest.filter(({ definition }) => symbol.endsWith(definition.name));
  const longest = spelt.reduce((most, { definition }) => Math.max(most, definition.name.length), 0);
  const chosen = spelt.length > 0 ? spelt.filter(({ definition }) => definition.name.length === longest) : closest;
  return new Set(chosen.map((match) => namePath(match).flatMap(segmentsOf).join("."))).size === 1 ? chosen : [];
}

/** True when all are one function, whatever namespaces its header and its source file each wrap it in. */
export function isOneFunction(matches: readonly SymbolMatch[]): boolean {
  const names = new Set(matches.map((match) => namePath(withoutModules(match)).flatMap(segmentsOf).join(".")));
  return names.size === 1 && matches.every(({ definition }) => definition.kind === "function");
}
