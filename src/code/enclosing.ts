/** Names the definition around a place, ready for `symbol_slice`. */
import { isInside, type Workspace } from "../system/workspace.ts";
import type { Place } from "../text/reduction.ts";
import { enclosingDefinition, qualifiedName } from "./definitions.ts";
import { locateFiles } from "./locate-file.ts";
import { readEach, tryOutline } from "./source.ts";

/** A name is a convenience: it is not worth a long parse, or a guess among many files. */
const MAX_FILE_BYTES = 512 * 1024;
const MAX_CANDIDATE_FILES = 4;

/** A relative `place.file` starts at `cwd`. Never throws: an unknown, refused or unparsable file has no name. */
export async function nameEnclosingSymbol(
  place: Place,
  cwd: string,
  workspace: Workspace,
): Promise<string | undefined> {
  try {
    const located = await locateFiles(place.file, cwd, workspace);
    const nearby = located.filter((file) => isInside(cwd, file));
    const files = nearby.length > 0 ? nearby : located;
    if (files.length > MAX_CANDIDATE_FILES) return undefined;
    const names = new Set<string>();
    for await (const source of readEach(files, { workspace }, MAX_FILE_BYTES)) {
      const nested = enclosingDefinition((await tryOutline(source))?.definitions ?? [], place.line);
      if (nested) names.add(qualifiedName(nested));
    }
    // Files of one base name that disagree leave the place unnamed: a wrong name is worse than none.
    return names.size === 1 ? [...names][0] : undefined;
  } catch {
    return undefined;
  }
}
