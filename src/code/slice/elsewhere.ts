/** Finds the definition of a symbol that is not where it was asked for, and says where it was found, or why it was not. */
import { rememberOpenedPackage } from "../../store/opened-packages.ts";
import type { FileScope } from "../../system/list-files.ts";
import { isSourceOf, type Workspace } from "../../system/workspace.ts";
import type { CallersRequest } from "../callers/callers.ts";
import { definitionsAt, type NestedDefinition } from "../definitions.ts";
import { groupBy } from "../group-by.ts";
import type { ProjectTree } from "../resolve/modules/project-tree.ts";
import { describeProblem, type ReadContext, readEach, type Source } from "../source.ts";
import { findLanguage } from "../syntax/languages.ts";
import { type Followed, followSymbol, nameOfPackage, READABILITY, readabilityOf } from "./follow.ts";
import { FIT, type OutlinedFile } from "./match.ts";
import { type FileMatches, findInProject, listFilesWithWord, openForSearch } from "./project.ts";
import { readingsOf, searchTermsOf } from "./spelling.ts";

export type Elsewhere =
  | {
      kind: "definitions";
      searched: OutlinedFile;
      chosen: NestedDefinition[];
      note: string;
      tree: ProjectTree;
      field?: CallersRequest["field"];
    }
  | { kind: "line"; source: Source; line: number; note: string }
  /** Found by name alone, so there may be several. */
  | { kind: "matches"; symbol: string; found: FileMatches[]; note: string }
  | { kind: "nowhere"; reason: string };

/** Each file that is tried costs a parse of itself and of what it imports the name from. */
const MAX_FILES_TRIED = 6;
const MAX_VARIANTS_NAMED = 5;

function describeOrigin(symbol: string, { inheritedFrom, importedFrom, installed }: Followed): string {
  const from = installed && nameOfPackage(installed);
  if (inheritedFrom)
    return `${symbol} is inherited from ${inheritedFrom}${from ? `, in the installed package ${from}` : ""}`;
  if (from) return `${symbol} is from the installed package ${from}`;
  return importedFrom ? `${symbol} is imported from ${importedFrom}` : `${symbol} is defined here`;
}

function noteOn(symbol: string, followed: Followed): string {
  const { variants = [] } = followed;
  const more = variants.length > MAX_VARIANTS_NAMED ? ` and ${variants.length - MAX_VARIANTS_NAMED} more` : "";
  const others =
    variants.length > 0
      ? `; also defined beside it, at ${variants.slice(0, MAX_VARIANTS_NAMED).join(", ")}${more}`
      : "";
  return describeOrigin(symbol, followed) + others;
}

/** Of a package's copies of a definition, those in the most readable form. */
function mostReadable(found: readonly FileMatches[]): FileMatches[] {
  const best = Math.max(...found.map(({ searched }) => readabilityOf(searched.source)));
  return found.filter(({ searched }) => readabilityOf(searched.source) === best);
}

/** A build's exports may be beyond the resolver, and the definition is then looked for by name in that package alone. */
async function searchPackage(
  symbol: string,
  followed: Followed,
  reader: ReadContext,
): Promise<Extract<Elsewhere, { kind: "matches" }> | undefined> {
  const { installed, nameInPackage: name } = followed;
  if (!installed || !name) return undefined;

  const scope: FileScope = { path: installed.path, isPackage: true };
  const { found } = await findInProject(name, [scope], reader);
  const own = mostReadable(found.filter(({ searched }) => isSourceOf(installed, searched.source.file)));
  return own.length > 0
    ? { kind: "matches", symbol: name, found: own, note: `${describeOrigin(symbol, followed)}, found there by name` }
    : undefined;
}

/** Where exports lead only to a function's declaration or to minified code: its source, if one file of the package has it. */
async function findSourceOf(
  symbol: string,
  followed: Followed,
  { source }: OutlinedFile,
  chosen: readonly NestedDefinition[],
  reader: ReadContext,
): Promise<Elsewhere | undefined> {
  const readability = readabilityOf(source);
  const isFunction = chosen.some(({ definition }) => definition.kind === "function");
  if (readability === READABILITY.source || (readability === READABILITY.declarations && !isFunction)) return undefined;
  const byName = await searchPackage(symbol, followed, reader);
  const [only, ...others] = byName?.found ?? [];
  const isSource =
    only &&
    readabilityOf(only.searched.source) === READABILITY.source &&
    only.matches.some(({ fit, definition }) => fit === FIT.whole && definition.name === followed.found?.name);
  return isSource && others.length === 0 ? byName : undefined;
}

async function findDefinitions(
  symbol: string,
  followed: Followed,
  tree: ProjectTree,
  reader: ReadContext,
): Promise<Elsewhere | undefined> {
  const { found } = followed;
  const note = noteOn(symbol, followed);
  const searched = found && (await openForSearch(found.source).catch((error) => void describeProblem(error)));
  const chosen = searched ? definitionsAt(searched.definitions, found.name, found.lines) : [];
  const inSource = searched && (await findSourceOf(symbol, followed, searched, chosen, reader));
  if (inSource) return inSource;
  if (searched && chosen.length > 0) {
    const {
      name,
      owner,
      lines: [line = 1],
    } = found;
    const isUnlisted = owner && !chosen.some(({ definition }) => definition.name === name);
    const field = isUnlisted ? { name, qualifiedName: `${owner}.${name}`, line } : undefined;
    return { kind: "definitions", searched, chosen, note, tree, field };
  }
  const byName = await searchPackage(symbol, followed, reader);
  return byName ?? (found && { kind: "line", source: found.source, line: found.lines[0] ?? 1, note });
}

function explainMiss(symbol: string, followed: Followed, workspace: Workspace): string | undefined {
  const { gap, installed, importedFrom, isBuiltIn, moduleFile, nameInPackage } = followed;
  if (moduleFile) return `${symbol} is a whole module. Slice a name in it, or outline ${workspace.display(moduleFile)}`;
  const origin = importedFrom
    ? `${symbol} is imported from ${importedFrom}`
    : `${symbol} comes from outside the project`;
  if (gap) return `${origin}, but ${gap.reason}`;
  if (!importedFrom) return installed && `The installed package ${nameOfPackage(installed)} has no ${nameInPackage}`;
  if (installed) return `${origin}, where no readable file defines it`;
  return isBuiltIn ? `${origin}, whose source is built in, refused or not installed with the project` : undefined;
}

async function present(
  symbol: string,
  followed: Followed,
  tree: ProjectTree,
  reader: ReadContext,
): Promise<Elsewhere | undefined> {
  const { workspace } = reader;
  const { installed } = followed;
  const answer = await findDefinitions(symbol, followed, tree, reader);
  if ((answer || followed.moduleFile) && installed && !workspace.contains(installed.path))
    rememberOpenedPackage(workspace.roots, installed);
  const reason = explainMiss(symbol, followed, workspace);
  return answer ?? (reason === undefined ? undefined : { kind: "nowhere", reason });
}

/** Follows `symbol` from the first of `sources` that leads somewhere. */
export async function findFrom(
  symbol: string,
  sources: readonly Source[],
  newTree: () => Promise<ProjectTree>,
  reader: ReadContext,
): Promise<Elsewhere | undefined> {
  let miss: Elsewhere | undefined;
  for (const source of sources.filter(({ file, text }) => findLanguage(file, text)?.resolver)) {
    const tree = await newTree();
    const answer = await present(symbol, await followSymbol(symbol, source, tree), tree, reader);
    if (answer && answer.kind !== "nowhere") return answer;
    miss ??= answer;
  }
  return miss;
}

/** The files from which a symbol may be followed: those that define its class, that name it, or any of each language. */
export async function startingPointsFor(
  symbol: string,
  scopes: readonly FileScope[],
  tree: ProjectTree,
  reader: ReadContext,
): Promise<Source[]> {
  const segments = readingsOf(symbol)[0]?.segments ?? [];
  const owner = segments.slice(0, -1).join(".");
  const definers = owner
    ? (await findInProject(owner, scopes, reader)).found.map(({ searched }) => searched.source)
    : [];
  const isResolved = (file: string) => findLanguage(file)?.resolver !== undefined;
  const holdersOf = async (name = "") => {
    const { word } = searchTermsOf(name);
    return word ? (await listFilesWithWord(word, scopes, reader)).filter(isResolved) : [];
  };
  const [byFirst, byLast] = await Promise.all([holdersOf(segments[0]), holdersOf(segments.at(-1))]);
  const lastHolders = new Set(byLast);
  const oneOfEach = [
    ...groupBy(owner ? tree.files.filter(isResolved) : [], (file) => [
      findLanguage(file)?.resolver?.modules ?? "",
    ]).values(),
  ];
  const holders = [...new Set([...byFirst.filter((file) => lastHolders.has(file)), ...byFirst])].slice(
    0,
    MAX_FILES_TRIED,
  );
  const sources = definers.slice(0, MAX_FILES_TRIED);
  for await (const source of readEach(new Set([...holders, ...oneOfEach.flatMap(([first]) => first ?? [])]), reader))
    sources.push(source);
  return sources;
}
