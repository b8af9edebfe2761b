/** Names the definition around a place, ready for `symbol_slice`. */
import type { Workspace } from "../system/workspace.ts";
import type { Place } from "../text/reduction.ts";

/** A relative `place.file` starts at `cwd`. Never throws: an unknown, refused or unparsable file has no name. */
export async function nameEnclosingSymbol(
  _place: Place,
  _cwd: string,
  _workspace: Workspace,
): Promise<string | undefined> {
  return undefined;
}
