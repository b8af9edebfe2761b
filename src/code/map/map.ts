/**
 * Maps many files within a budget. Every file is named if the names fit; what room is left buys detail,
 * a level at a time and the most referenced files first. Only files that could be shown are parsed.
 */
import path from "node:path";
import { countLines } from "../../text/lines.ts";
import { isOverdrawn, minus, type Size, scaleSize } from "../../text/size.ts";
import { fits, sizeOfText } from "../budget.ts";
import { qualifiedName } from "../definitions.ts";
import { headerOf, renderAt } from "../file-skeleton.ts";
import type { Definition, FileOutline } from "../model.ts";
import { languageOf } from "../outline.ts";
import { ProjectTree } from "../resolve/modules/project-tree.ts";
import { isDocument, type ReadContext, readEach, type Source, tryOutline } from "../source.ts";
import { describeLeftOut, listByFolder, listByPath } from "./left-out.ts";
import { describePackages } from "./packages.ts";
import {
  countImporters,
  countUsers,
  indexUsers,
  MAX_MAPPED_BYTES,
  orderByReferences,
  sampleImports,
  topDefinitions,
} from "./rank.ts";

/** The most source that one map parses, which takes a second or two. */
const MAX_PARSED_CHARACTERS = 3_000_000;
/** The fewest tokens that a file takes in a map. The budget divided by this is how many files are worth parsing. */
const LEAST_FILE_TOKENS = 20;
const MAX_PARSED_FILES = 600;
const NAMES_PER_FILE = 8;
/** The most of a map that its list of packages may take. */
const PACKAGES_SHARE = 0.4;
const THINNED_NOTE = "[detail was left out to fit: code_skeleton on one file gives all of it]";

interface Parsed {
  source: Source;
  outline: FileOutline;
}

async function outlineBest(ranked: readonly string[], count: number, reader: ReadContext) {
  const parsed = new Map<string, Parsed>();
  let characters = 0;
  for await (const source of readEach(ranked.slice(0, count), reader, MAX_MAPPED_BYTES)) {
    const outline = await tryOutline(source, { references: true });
    if (outline) parsed.set(source.file, { source, outline });
    characters += source.text.length;
    if (characters > MAX_PARSED_CHARACTERS) break;
  }
  return parsed;
}

/** Among names that are used equally, these kinds go first. Keys, headings and tests keep the file's order. */
const KIND_WEIGHTS: Partial<Record<Definition["kind"], number>> = { class: 2, type: 1, function: 0.5, value: 0 };

/** Names such as `T` and `__getattr__`. Many files define their own, so their uses say nothing about any one file. */
const SAYS_LITTLE = /^(?:\w|__\w+__)$/;

/** One line: the file's public names, the most used first. */
function renderNames(source: Source, { definitions }: FileOutline, users: ReadonlyMap<string, string[]>): string {
  const tops = topDefinitions(definitions);
  const all = tops.length === 1 && tops[0]?.kind === "heading" ? [...tops, ...tops[0].children] : tops;
  const publics = all.filter(({ isPublic }) => isPublic);
  const weightOf = ({ name, kind, owner }: Definition) =>
    kind in KIND_WEIGHTS && !owner && !SAYS_LITTLE.test(name)
      ? (KIND_WEIGHTS[kind] ?? 0) + (users.get(name)?.length ?? 0)
      : 0;
  const ordered = (publics.length > 0 ? publics : all).toSorted((a, b) => weightOf(b) - weightOf(a));
  const names = [...new Set(ordered.map((definition) => qualifiedName({ definition, ancestors: [] }).slice(0, 60)))];
  const more = names.length > NAMES_PER_FILE ? ` +${names.length - NAMES_PER_FILE}` : "";
  return `${headerOf(source)}${names.length > 0 ? ": " : ""}${names.slice(0, NAMES_PER_FILE).join(", ")}${more}`;
}

/** The room kept for the files that get no outline, and what a file gives back of it when it gets one. */
interface Reserve {
  size: Size;
  refundFor(name: string): Size;
}

/** Whole paths are the easiest to use, but names grouped by folder leave more room. Failing both, folders are counted. */
function reserveNames(names: readonly string[], room: Size): Reserve {
  const [byPath, byFolder] = [listByPath(names), listByFolder(names)];
  if (fits(byPath, scaleSize(room, 0.6))) return { size: sizeOfText(byPath), refundFor: sizeOfText };
  // In a row of its folder a name takes less than on a line of its own, so only part of that size is given back.
  const refundFor = (name: string) => ({ ...scaleSize(sizeOfText(path.posix.basename(name)), 0.6), lines: 0 });
  if (fits(byFolder, scaleSize(room, 0.9))) return { size: sizeOfText(byFolder), refundFor };
  return { size: sizeOfText(describeLeftOut(names, scaleSize(room, 0.25))), refundFor: () => sizeOfText("") };
}

type Level = (source: Source, outline: FileOutline) => string;

/** Raises every file by one level, in order, and stops after the first level that not all of them could reach. */
function buyDetail(ranked: readonly Parsed[], levels: readonly Level[], room: Size, reserve: Reserve) {
  const shown = new Map<string, string>();
  let left = minus(room, reserve.size);
  let isComplete = true;
  for (const render of levels) {
    for (const { source, outline } of ranked) {
      const text = render(source, outline);
      const previous = shown.get(source.file);
      // A file with nothing public renders as a bare header at this level, so it keeps its line of names.
      if (previous !== undefined && countLines(text) === 1) continue;
      const freed = previous === undefined ? reserve.refundFor(source.name) : sizeOfText(previous);
      const after = minus(left, minus(sizeOfText(text), freed));
      isComplete &&= !isOverdrawn(after);
      if (isOverdrawn(after)) continue;
      shown.set(source.file, text);
      left = after;
    }
    if (!isComplete) break;
  }
  return { shown, isComplete };
}

/** Parses the files that a map of this size could show, and orders them. */
async function rankForMap(tree: ProjectTree, nameOf: (file: string) => string, room: Size, reader: ReadContext) {
  const known = tree.files.filter((file) => languageOf(file));
  const code = known.filter((file) => !isDocument(file));
  const count = Math.min(MAX_PARSED_FILES, Math.max(40, room.tokens / LEAST_FILE_TOKENS));
  const sampled =
    code.length > count ? countImporters(await sampleImports(code, reader), code.length, tree) : undefined;
  const parsed = await outlineBest(orderByReferences(known, nameOf, sampled ? [sampled] : []), count, reader);
  const outlines = new Map([...parsed].map(([file, { outline }]) => [file, outline]));
  const users = indexUsers(outlines);
  const importers = sampled ?? countImporters(outlines, outlines.size, tree);
  const order = orderByReferences([...parsed.keys()], nameOf, [importers, countUsers(outlines, users)]);
  return { ranked: order.flatMap((file) => parsed.get(file) ?? []), users };
}

export async function mapFiles(
  files: readonly string[],
  wholeRoom: Size,
  depth: number | undefined,
  reader: ReadContext,
): Promise<string> {
  const names = new Map(files.map((file) => [file, reader.workspace.display(file)]));
  const nameOf = (file: string) => names.get(file) ?? file;
  const tree = new ProjectTree(reader.workspace, files);
  const packages = describePackages(tree, scaleSize(wholeRoom, PACKAGES_SHARE));
  const room = minus(wholeRoom, sizeOfText(packages));
  const { ranked, users } = await rankForMap(tree, nameOf, room, reader);

  const levels: Level[] = [
    (source, outline) => renderNames(source, outline, users),
    (source, outline) => renderAt(source, outline, { depth: 1, publicOnly: true, docs: false }),
    (source, outline) => renderAt(source, outline, { depth: Math.min(2, depth ?? 2), publicOnly: true, docs: false }),
    (source, outline) => renderAt(source, outline, { depth: depth ?? (isDocument(source.file) ? 2 : undefined) }),
  ];
  const reserve = reserveNames([...names.values()], room);
  const { shown, isComplete } = buyDetail(ranked, levels, minus(room, sizeOfText(THINNED_NOTE)), reserve);
  const body = [...shown.values(), ...(isComplete || shown.size === 0 ? [] : [THINNED_NOTE])].join("\n");
  const rest = files.filter((file) => !shown.has(file)).map(nameOf);
  return [packages, body, describeLeftOut(rest, minus(room, sizeOfText(body)))].filter(Boolean).join("\n");
}
