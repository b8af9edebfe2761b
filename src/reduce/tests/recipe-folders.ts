/** Follows `make` and `just` into other folders, by the lines that they print before a run. */
import path from "node:path";
import type { Line } from "../../text/lines.ts";
import type { FoundReport } from "./find-runs.ts";

const MAKE_MOVE = /^g?make(\[\d+\])?: (Entering|Leaving) directory [`'](.+)'$/;
const ECHOED_CD = /^\(?cd ([\w./@-]+) ?(?:&&|;) /;

interface Whereabouts {
  /** The makes that have not ended, outermost first. */
  makes: { level?: string; folder: string }[];
  /** Where the last printed recipe went, until its run or its make ends. */
  recipeFolder?: string;
}

function follow({ makes, recipeFolder }: Whereabouts, { text }: Line): Whereabouts {
  const [, level, move, folder] = MAKE_MOVE.exec(text) ?? [];
  if (folder === undefined) return { makes, recipeFolder: ECHOED_CD.exec(text)?.[1] ?? recipeFolder };
  if (move === "Entering") return { makes: [...makes, { level, folder }] };
  return { makes: makes.filter((make) => make.level !== level || make.folder !== folder) };
}

/** With -j, makes of one level run side by side, and a run could be that of either. */
function folderOf({ makes, recipeFolder }: Whereabouts): string | undefined {
  if (new Set(makes.map(({ level }) => level)).size < makes.length) return undefined;
  const folder = makes.at(-1)?.folder;
  if (recipeFolder === undefined || folder === undefined || path.isAbsolute(recipeFolder))
    return recipeFolder ?? folder;
  return path.join(folder, recipeFolder);
}

/** For each run, an absolute folder, one that starts at the script's own, or undefined where the output tells none. */
export function findRecipeFolders(lines: readonly Line[], reports: readonly FoundReport[]): (string | undefined)[] {
  let whereabouts: Whereabouts = { makes: [] };
  return reports.map((report, index) => {
    const before = lines.slice(reports[index - 1]?.end ?? 0, report.sightedAt ?? report.start);
    whereabouts = before.reduce(follow, { makes: whereabouts.makes });
    return folderOf(whereabouts);
  });
}
