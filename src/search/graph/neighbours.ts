/**
 * A chunk's neighbours in the graph of imports, calls, type references, extends and implements. References are
 * stored as names and resolved here, when asked for, so an edit never leaves an edge to a stale place. Syntax alone
 * cannot tell which `get` is meant, so a name with several likely definitions gives no edge.
 */
import path from "node:path";
import type { Reference } from "../../code/model.ts";
import { moduleSystemOf } from "../../code/resolve/modules/imports.ts";
import { isSecondaryFile } from "../../code/source.ts";
import { familyOf, findLanguage } from "../../code/syntax/languages.ts";
import type { Workspace } from "../../system/workspace.ts";
import type { Chunk } from "../index/chunks.ts";
import { detailsOf } from "../index/entry.ts";
import type { IndexedFile } from "../index/file-set.ts";
import { chunksHolding, KEY } from "../index/postings.ts";
import { wordsOf } from "../terms.ts";
import { importsOf, mayImport } from "./imports.ts";

interface ChunkInFile {
  file: IndexedFile;
  chunk: Chunk;
}

export interface Neighbour {
  file: IndexedFile;
  /** Absent for an import, which joins whole files. */
  chunk?: Chunk;
  relation: string;
}

const RELATIONS: Record<Reference["kind"], [outward: string, inward: string]> = {
  extends: ["extends", "extended by"],
  implements: ["implements", "implemented by"],
  call: ["calls", "called by"],
  type: ["uses", "used by"],
  import: ["imports", "imported by"],
};
const KINDS = Object.keys(RELATIONS);

/** At most this many files are checked for edges to a hit, since each check decodes that file's stored chunks. */
const MAX_INSPECTED_FILES = 12;
const MAX_NAMESAKES = 30;

const familyOfFile = ({ entry }: IndexedFile) => familyOf(entry.language);
const isBeside = (first: IndexedFile, second: IndexedFile) => path.dirname(first.file) === path.dirname(second.file);
const sharesNamesWithFolder = ({ name }: IndexedFile) => moduleSystemOf(findLanguage(name)).ownPackage !== undefined;
const isMember = ({ name, qualifiedName }: Chunk) => name !== qualifiedName;
const ownerOf = ({ name, qualifiedName }: Chunk) => qualifiedName.slice(0, -name.length);

/** A `.get(…)` or `.close()` is as likely a library's as the project's only method of that name. */
const isDistinctive = (name: string) => wordsOf(name).length > 1 || /^\p{Lu}/u.test(name);

function definitionsIn(file: IndexedFile, name: string, kind: Reference["kind"]): ChunkInFile[] {
  const found = chunksHolding(file.postings, KEY.defines(name))
    .map(({ chunk }) => ({ file, chunk: detailsOf(file.entry).chunks[chunk] as Chunk }))
    .filter(({ chunk }) => chunk.name === name && (kind === "call" || chunk.kind !== "function"));
  // A class and its constructors, overloads, and a Rust type with its `impl` blocks are one thing.
  const outermost = found.some(({ chunk }) => !isMember(chunk)) ? found.filter(({ chunk }) => !isMember(chunk)) : found;
  return outermost.filter(
    ({ chunk }, position) =>
      outermost.findIndex((each) => each.chunk.qualifiedName === chunk.qualifiedName) === position,
  );
}

/** The nearest scope that has the name decides: the class, the file, its imports, its folder, then the project. */
function findDefinition(
  from: ChunkInFile,
  name: string,
  kind: Reference["kind"],
  workspace: Workspace,
): ChunkInFile | undefined {
  const only = (places: ChunkInFile[]) => (places.length === 1 ? places[0] : undefined);
  const isLikely = ({ chunk }: ChunkInFile) => !isMember(chunk) || isDistinctive(name);
  const inFile = definitionsIn(from.file, name, kind).filter(({ chunk }) => chunk !== from.chunk);
  const inClass = inFile.filter(({ chunk }) => isMember(chunk) && ownerOf(chunk) === ownerOf(from.chunk));
  if (inFile.length > 0) return only(inClass) ?? only(inFile.filter(isLikely));
  // A function that calls its own name recurses, or calls up to a parent or a delegate that syntax does not name.
  if (name === from.chunk.name && kind === "call") return undefined;

  const key = KEY.defines(name);
  const definers = from.file.set
    .mayHold(key)
    .filter(
      (file) =>
        file !== from.file &&
        familyOfFile(file) === familyOfFile(from.file) &&
        chunksHolding(file.postings, key).length > 0,
    )
    .filter((file) => !isSecondaryFile(file.name) || isSecondaryFile(from.file.name));
  if (definers.length > MAX_NAMESAKES) return undefined;
  const scopes = [
    () => definers.filter((file) => importsOf(from.file, workspace).has(file)),
    () =>
      isDistinctive(name) || sharesNamesWithFolder(from.file)
        ? definers.filter((file) => isBeside(file, from.file))
        : [],
    () => (wordsOf(name).length > 1 ? definers : []),
  ];
  for (const scope of scopes) {
    const files = scope();
    if (files.length > 0)
      return files.length > 2
        ? undefined
        : only(files.flatMap((file) => definitionsIn(file, name, kind)).filter(isLikely));
  }
  return undefined;
}

function* outwardOf(place: ChunkInFile, workspace: Workspace): Generator<Neighbour> {
  const references = place.chunk.references.toSorted(
    ([first], [second]) => KINDS.indexOf(first) - KINDS.indexOf(second),
  );
  for (const [kind, name] of references) {
    const target = findDefinition(place, name, kind, workspace);
    if (target && `${target.chunk.qualifiedName}.` !== ownerOf(place.chunk))
      yield { ...target, relation: RELATIONS[kind][0] };
  }
}

/** The project's own code first, and other files before the chunk's own, which the agent is about to see. */
function inspectionOrder(files: IndexedFile[], home: IndexedFile): IndexedFile[] {
  const costOf = (file: IndexedFile) =>
    isSecondaryFile(file.name) ? 3 : file === home ? 2 : isBeside(file, home) ? 0 : 1;
  return files
    .map((file) => ({ file, cost: costOf(file) }))
    .sort((first, second) => first.cost - second.cost || (first.file.name < second.file.name ? -1 : 1))
    .slice(0, MAX_INSPECTED_FILES)
    .map(({ file }) => file);
}

function* inwardOf(
  { file: home, chunk: target }: ChunkInFile,
  kinds: readonly string[],
  workspace: Workspace,
): Generator<Neighbour> {
  const key = KEY.refersTo(target.name);
  const users = home.set.mayHold(key).filter((file) => chunksHolding(file.postings, key).length > 0);
  for (const file of inspectionOrder(users, home)) {
    for (const { chunk: position } of chunksHolding(file.postings, key)) {
      const chunk = detailsOf(file.entry).chunks[position] as Chunk;
      const isInside = file === home && chunk.startLine >= target.startLine && chunk.endLine <= target.endLine;
      const kind = chunk.references.find(([each, name]) => name === target.name && kinds.includes(each))?.[0];
      const resolved = kind && !isInside ? findDefinition({ file, chunk }, target.name, kind, workspace) : undefined;
      if (kind && resolved?.file === home && resolved.chunk.qualifiedName === target.qualifiedName) {
        yield { file, chunk, relation: RELATIONS[kind][1] };
      }
    }
  }
}

function* importersOf(home: IndexedFile, workspace: Workspace): Generator<Neighbour> {
  for (const file of inspectionOrder(mayImport(home), home)) {
    if (importsOf(file, workspace).has(home)) yield { file, relation: RELATIONS.import[1] };
  }
}

function* importedBy(home: IndexedFile, workspace: Workspace): Generator<Neighbour> {
  for (const file of importsOf(home, workspace)) yield { file, relation: RELATIONS.import[0] };
}

/** Up to `limit` neighbours, taken in turn from each direction. Imports fill in where a chunk has no other edges. */
export function neighboursOf(place: ChunkInFile, limit: number, workspace: Workspace): Neighbour[] {
  const found = new Map<string, Neighbour>();
  const takeFrom = (sources: Generator<Neighbour>[]) => {
    for (let source = sources.shift(); source && found.size < limit; source = sources.shift()) {
      const { done, value } = source.next();
      if (done) continue;
      const key = `${value.file.name} ${value.chunk?.qualifiedName}`;
      if (!found.has(key)) found.set(key, value);
      sources.push(source);
    }
  };
  const inward =
    place.chunk.name === ""
      ? []
      : [inwardOf(place, ["extends", "implements"], workspace), inwardOf(place, ["call", "type"], workspace)];
  takeFrom([outwardOf(place, workspace), ...inward]);
  if (found.size === 0) takeFrom([importersOf(place.file, workspace), importedBy(place.file, workspace)]);
  const order = Object.values(RELATIONS).flat();
  return [...found.values()].sort((first, second) => order.indexOf(first.relation) - order.indexOf(second.relation));
}
