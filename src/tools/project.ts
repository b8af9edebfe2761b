/** Opens the project that calls are made in: its roots, deny patterns and settings. */

import { isInside, realPathOf } from "../system/paths.ts";
import { loadSettings, type Settings } from "../system/settings.ts";
import { isTooWideForRoot, Workspace } from "../system/workspace.ts";

/** The flags that `serve` and the tool commands share. */
export interface ProjectFlags {
  /** Absolute folders. */
  root?: string[];
  deny?: string[];
  /** The default for calls that give none, in seconds. */
  timeout?: number;
}

interface Surroundings {
  clientRoots?: string[];
  workingFolder?: string;
  /** Where relative paths start, if that is inside a root. Otherwise they start at the first root. */
  from?: string;
}

/** Roots come from `--root`, else from the client, else the working folder. */
export async function openProject(
  flags: ProjectFlags,
  { clientRoots = [], workingFolder = process.cwd(), from }: Surroundings = {},
): Promise<{ workspace: Workspace; settings: Settings }> {
  const offered = [clientRoots, [workingFolder]].map((folders) => folders.filter((each) => !isTooWideForRoot(each)));
  const roots = [flags.root ?? [], ...offered].find((folders) => folders.length > 0) ?? [];
  const settings = await loadSettings(roots[0]);
  const base = from && roots.some((root) => isInside(realPathOf(root), realPathOf(from))) ? from : undefined;
  return {
    workspace: new Workspace([...roots, ...settings.roots], [...settings.deny, ...(flags.deny ?? [])], base),
    settings: {
      ...settings,
      timeoutSeconds: flags.timeout ?? settings.timeoutSeconds,
      testTimeoutSeconds: flags.timeout ?? settings.testTimeoutSeconds,
    },
  };
}
