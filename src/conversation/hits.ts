/** Reads the lines of a content search, in the forms that grep, ripgrep and the hosts' own search tools print. */

import { mayBeSameFile } from "./files.ts";

export interface HitLine {
  number: number;
  /** False for a line of context around a hit. */
  isHit: boolean;
  text: string;
}

export interface FileHits {
  /** Absent when a single file was searched. */
  path?: string;
  lines: HitLine[];
}

type Row = HitLine & { path?: string };

const GAP = "--";
const UNNAMED = /^(\d+)([:-])/;
const NAMED_HIT = /^((?:\w:)?[^:\t]+):(\d+):/;
const UNDER_HEADING = /^ {2}Line (\d+): /;

/** `12:text` and `13-text`. */
function parseUnnamed(rows: readonly string[]): (Row | undefined)[] {
  return rows.map((row) => {
    const match = UNNAMED.exec(row);
    return match ? { number: Number(match[1]), isHit: match[2] === ":", text: row.slice(match[0].length) } : undefined;
  });
}

/** The paths, and each of them without some of its leading folders. */
function endingsOf(paths: Iterable<string>): Set<string> {
  const endings = new Set<string>();
  for (const path of paths) {
    endings.add(path);
    for (let at = path.indexOf("/"); at !== -1; at = path.indexOf("/", at + 1)) endings.add(path.slice(at + 1));
  }
  return endings;
}

/** `path:12:text` and `path-13-text`. A path may itself hold `-13-`, so context is known by the paths of the hits. */
function parseNamed(rows: readonly string[]): (Row | undefined)[] {
  const hits = rows.map((row) => NAMED_HIT.exec(row));
  const paths = new Set(hits.flatMap((hit) => hit?.[1] ?? []));
  const endings = endingsOf(paths);
  const isLongerForm = (path: string) => path.startsWith("/") && [...endingsOf([path])].some((each) => paths.has(each));
  return rows.map((row, index) => {
    for (const { 0: mark, 1: number, index: at } of row.slice(0, 500).matchAll(/-(\d+)(?=-)/g)) {
      const path = row.slice(0, at);
      if (endings.has(path) || isLongerForm(path))
        return { path, number: Number(number), isHit: false, text: row.slice(at + mark.length + 1) };
    }
    const hit = hits[index];
    return hit ? { path: hit[1], number: Number(hit[2]), isHit: true, text: row.slice(hit[0].length) } : undefined;
  });
}

/** `path:`, and under it `  Line 12: text`. */
function parseUnderHeadings(rows: readonly string[]): (Row | undefined)[] {
  let path: string | undefined;
  return rows.flatMap((row, index) => {
    const hit = UNDER_HEADING.exec(row);
    if (hit) return { path, number: Number(hit[1]), isHit: true, text: row.slice(hit[0].length) };
    if (row === "") return [];
    if (!row.endsWith(":") || !UNDER_HEADING.test(rows[index + 1] ?? "")) return undefined;
    path = row.slice(0, -1);
    return [];
  });
}

/** Gives each line of context the path of the hit that it is next to. Some hosts spell the two from different folders. */
function completePaths(rows: readonly Row[]): void {
  for (const [ordered, step] of [
    [rows, 1],
    [rows.toReversed(), -1],
  ] as const) {
    ordered.forEach((row, index) => {
      const neighbour = ordered[index - 1];
      const isAdjacent = !row.isHit && neighbour?.number === row.number - step;
      if (isAdjacent && mayBeSameFile(neighbour.path ?? "", row.path ?? "")) row.path = neighbour.path;
    });
  }
}

/** Undefined unless every row is understood. */
export function parseHits(printed: readonly string[]): FileHits[] | undefined {
  const rows = printed.filter((row) => row !== GAP);
  for (const parse of [parseUnnamed, parseUnderHeadings, parseNamed]) {
    const parsed = parse(rows);
    if (parsed.length === 0 || !parsed.every((row) => row !== undefined)) continue;
    // Names such as `001-intro.md` look like numbered context, but a search has hits.
    if (!parsed.some((row) => row.isHit)) continue;
    completePaths(parsed);
    const files: FileHits[] = [];
    for (const { path, ...line } of parsed) {
      const last = files.at(-1);
      if (last && last.path === path) last.lines.push(line);
      else files.push({ path, lines: [line] });
    }
    return files;
  }
  return undefined;
}
