/** Looks up a place that a tool printed: the code on that line, and the definition around it, ready for `symbol_slice`. */
import { isInside } from "../system/paths.ts";
import type { Workspace } from "../system/workspace.ts";
import type { Place } from "../text/reduction.ts";
import { enclosingDefinition, qualifiedName } from "./definitions.ts";
import { locateFiles } from "./locate-file.ts";
import { readEach, type Source, tryOutline } from "./source.ts";

/** A symbol's name and a quoted line only add to a test report, so neither is worth a long parse or a guess among many files. */
const MAX_FILE_BYTES = 512 * 1024;
const MAX_CANDIDATE_FILES = 4;
const MAX_QUOTED_CHARACTERS = 160;

type Answer = string | undefined;

/** A relative `place.file` starts at `cwd`. Never throws: an unknown, refused or unparsable file gives nothing. */
async function lookUp(
  place: Place,
  cwd: string,
  workspace: Workspace,
  find: (source: Source) => Answer | Promise<Answer>,
) {
  try {
    const located = await locateFiles(place.file, cwd, workspace);
    const nearby = located.filter((file) => isInside(cwd, file));
    const files = nearby.length > 0 ? nearby : located;
    if (files.length > MAX_CANDIDATE_FILES) return undefined;
    const answers = new Set<Answer>();
    for await (const source of readEach(files, { workspace }, MAX_FILE_BYTES)) answers.add(await find(source));
    answers.delete(undefined);
    // Files of one base name may disagree, and a wrong answer is worse than none.
    return answers.size === 1 ? [...answers][0] : undefined;
  } catch {
    return undefined;
  }
}

export function nameEnclosingSymbol(place: Place, cwd: string, workspace: Workspace): Promise<Answer> {
  return lookUp(place, cwd, workspace, async (source) => {
    const nested = enclosingDefinition((await tryOutline(source))?.definitions ?? [], place.line);
    return nested && qualifiedName(nested);
  });
}

export function quoteLine(place: Place, cwd: string, workspace: Workspace): Promise<Answer> {
  return lookUp(place, cwd, workspace, ({ text }) => {
    const code = text.split("\n", place.line)[place.line - 1]?.trim();
    return code && code.length <= MAX_QUOTED_CHARACTERS ? code : undefined;
  });
}
