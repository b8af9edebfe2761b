/** Says each path once: in the hits of a search, in a list of files, and in the confirmation of an edit. */
import type { ToolCall } from "./events.ts";
import type { Subject } from "./files.ts";
import { type FileHits, type HitLine, parseHits } from "./hits.ts";
import { NUMBER_EVERY } from "./thin.ts";

/** A host's own remarks before and after the hits or paths. */
const REMARK =
  /^$|^Found \d+ |^\(.*\)$|^\[.*\]$|^No (?:files|matches) found|^<\/?persisted-output>$|^Output too large|^Preview \(|^\.\.\.$/;

/** Without its number, a context line like this would read as a numbered line, a heading, a gap or a remark. */
const NEEDS_NUMBER = /^[\d[(<]|^--$|^\S.*:\s*$|^Found |^No /;

const MIN_SAVED_CHARACTERS = 60;
const MIN_LISTED_PATHS = 10;

const folderOf = (file: string) => file.slice(0, Math.max(file.lastIndexOf("/", file.length - 2), -1) + 1);

function commonFolderOf(files: readonly string[]): string {
  let common = folderOf(files[0] ?? "");
  for (const file of files)
    while (!file.startsWith(common) || file === common) common = common === "/" ? "" : folderOf(common);
  return common;
}

function formatNumbered({ number, isHit, text }: HitLine): string {
  return `${number}${isHit ? ":" : "-"}${text}`;
}

/** Every hit keeps its number. Of the lines around it, the first and every tenth do. */
function formatThinned(line: HitLine, previous?: HitLine, next?: HitLine): string {
  const { number, isHit, text } = line;
  const isEdge = previous?.number !== number - 1 || (text === "" && next?.number !== number + 1);
  return isHit || isEdge || number % NUMBER_EVERY === 0 || NEEDS_NUMBER.test(text) ? formatNumbered(line) : text;
}

function groupHits(files: readonly FileHits[], formatLine: typeof formatThinned): string[] {
  const paths = files.flatMap(({ path }) => path ?? []);
  const common = commonFolderOf(paths);
  // A path that stands whole can be copied into the next call, so a folder is taken out only where that saves much.
  const root = common.length * (paths.length - 1) > MIN_SAVED_CHARACTERS ? common : "";
  const rows = files.flatMap(({ path, lines }) => [
    ...(path ? [`${path.slice(root.length)}:`] : []),
    ...lines.flatMap((line, index) => {
      const previous = lines[index - 1];
      const hasGap = previous !== undefined && previous.number !== line.number - 1 && !(line.isHit && previous.isHit);
      return [...(hasGap ? ["--"] : []), formatLine(line, previous, lines[index + 1])];
    }),
  ]);
  return [...(root ? [`[in ${root}]`] : []), ...rows];
}

/** The order stays, since some hosts sort by the time of the last change. */
function groupPaths(paths: readonly string[]): string[] | undefined {
  if (paths.some((file) => /^\s|\t/.test(file))) return undefined;
  const common = commonFolderOf(paths);
  const root = common.length * (paths.length - 1) > MIN_SAVED_CHARACTERS ? common : "";
  const rows = paths.flatMap((file, index) => {
    const folder = folderOf(file);
    const [follows, leads] = [index - 1, index + 1].map((at) => folderOf(paths[at] ?? "") === folder);
    if (folder === root || !(follows || leads)) return [file.slice(root.length)];
    return [...(follows ? [] : [`${folder.slice(root.length)}:`]), `  ${file.slice(folder.length)}`];
  });
  return [...(root ? [`[in ${root}]`] : []), ...rows];
}

/** A search for file names gives paths, and one with counts gives `path:3`. */
const looksLikePaths = (rows: readonly string[]) => rows.every((row) => /^(?:\w:)?[^:]+(?::\d+)?$/.test(row));

/** The lines of a search or a listing, grouped. Undefined where they are in no form that is known. */
export function groupLines(lines: readonly string[]): string[] | undefined {
  const start = lines.findIndex((line) => !REMARK.test(line));
  const end = lines.findLastIndex((line) => !REMARK.test(line)) + 1;
  const rows = lines.slice(start, end);
  if (rows.length < 2) return undefined;
  const files = parseHits(rows);
  const grouped = files ? groupHits(files, formatThinned) : looksLikePaths(rows) ? groupPaths(rows) : undefined;
  return grouped && [...lines.slice(0, start), ...grouped, ...lines.slice(end)];
}

const NAMED_LINE = /^[^\s:]+[:-]\d+[:-]|^--$/;

/**
 * Groups each block of hits in the output of a command that searches, among whatever else it printed.
 * Every line keeps its number, so that none of those other lines can be taken for a line of the file.
 */
function groupHitBlocks(lines: readonly string[]): string[] {
  const blocks: string[][] = [];
  for (const [index, line] of lines.entries()) {
    const continues = NAMED_LINE.test(line) && NAMED_LINE.test(lines[index - 1] ?? "");
    if (continues) blocks.at(-1)?.push(line);
    else blocks.push([line]);
  }
  return blocks.flatMap((block, index) => {
    // The hits of a search in one file have no path, and would seem to stand under this block's last heading.
    const isFollowedByHits = /^\d+[:-]/.test(blocks[index + 1]?.[0] ?? "");
    const files = block.length > 1 && !isFollowedByHits ? parseHits(block) : undefined;
    const grouped = files?.[0]?.path === undefined ? block : groupHits(files, formatNumbered);
    return block.join().length - grouped.join().length > MIN_SAVED_CHARACTERS ? grouped : block;
  });
}

const BARE_PATH = /^[^\s:]*\/[^\s:]*$/;

/** The output of a command that searches. A command can print anything, so less is assumed than of a search tool. */
export function groupCommandOutput(lines: readonly string[], { searches }: Subject): string[] {
  const isListing =
    searches === "only" && lines.length >= MIN_LISTED_PATHS && lines.every((line) => BARE_PATH.test(line));
  return (isListing ? groupPaths(lines) : undefined) ?? groupHitBlocks(lines);
}

/** The confirmation of an edit or a write, without the path that its call has just given. */
export function omitEchoedPath({ path }: ToolCall, text: string): string {
  if (path === undefined) return text;
  const [opening, shorter] = [
    [`The file ${path} has been`, "The file has been"],
    [`File created successfully at: ${path}`, "File created successfully."],
    [`Successfully replaced text in ${path}.`, "Successfully replaced text."],
  ].find(([each = ""]) => text.startsWith(each)) ?? ["", ""];
  return shorter + text.slice(opening?.length);
}
