/** Names the files that a map does not outline, as exactly as the room allows. */
import path from "node:path";
import { minus, type Size } from "../../text/size.ts";
import { formatCount, plural } from "../../text/words.ts";
import { fits, sizeOfText, takeFitting } from "../budget.ts";
import { groupBy } from "../group-by.ts";

const headingFor = (names: readonly string[]) => `[not outlined: ${plural(names.length, "file")}]`;

export function listByPath(names: readonly string[]): string {
  return [headingFor(names), ...names].join("\n");
}

export function listByFolder(names: readonly string[]): string {
  const rows = [...groupBy(names, (name) => [path.posix.dirname(name)])].map(([folder, files]) =>
    files.length === 1 ? files.join("") : `${folder}/: ${files.map((file) => path.posix.basename(file)).join(", ")}`,
  );
  return [headingFor(names), ...rows].join("\n");
}

const MAX_FOLDER_DEPTH = 12;
/** Fewer folders than this say too little, so the largest ones of the next depth are shown instead. */
const MIN_USEFUL_FOLDERS = 4;

/** Counts for the deepest folders that fit. */
function listByCount(names: readonly string[], room: Size): string {
  const heading = `[not outlined: ${plural(names.length, "file")}. Map one of these folders, or raise max_tokens]`;
  const toRow = ([folder, files]: [string, string[]]) => `${folder}/ ${formatCount(files.length)}`;
  let best: string[] = [];
  for (let depth = 1; depth <= MAX_FOLDER_DEPTH; depth++) {
    const groups = [...groupBy(names, (name) => [path.posix.dirname(name).split("/", depth).join("/")])];
    if (fits([heading, ...groups.map(toRow)].join("\n"), room)) {
      best = groups.map(toRow);
      continue;
    }
    const largest = groups.sort(([, a], [, b]) => b.length - a.length).map(toRow);
    const rows = takeFitting(largest, minus(room, sizeOfText(`${heading}\nand 10000 more folders`)));
    if (best.length < MIN_USEFUL_FOLDERS && rows.length > best.length)
      best = [...rows, `and ${plural(largest.length - rows.length, "more folder")}`];
    break;
  }
  return best.length > 0 ? [heading, ...best].join("\n") : headingFor(names);
}

export function describeLeftOut(names: readonly string[], room: Size): string {
  if (names.length === 0) return "";
  return [listByPath(names), listByFolder(names)].find((text) => fits(text, room)) ?? listByCount(names, room);
}
