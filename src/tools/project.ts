/** Opens the project that calls are made in: its roots, deny patterns and settings. */
import { statSync } from "node:fs";
import path from "node:path";
import { expandHome } from "../system/folders.ts";
import { loadSettings, type Settings } from "../system/settings.ts";
import { isInside, isTooWideForRoot, realPathOf, Workspace } from "../system/workspace.ts";
import { UsageError } from "../text/user-error.ts";

/** The flags that `serve` and the tool commands share. */
export interface ProjectFlags {
  root?: string[];
  deny?: string[];
  /** The default for calls that give none, in seconds. */
  timeout?: number;
}

export function checkRoots(roots: readonly string[] = []): string[] {
  return roots.map((root) => {
    const folder = path.resolve(expandHome(root));
    if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
    throw new UsageError(`--root ${root} is not a folder. Pass the project's folder.`);
  });
}

/** Roots come from `--root`, else from the client, else the working folder. Relative paths start at `from`, if inside. */
export async function openProject(
  flags: ProjectFlags,
  { clientRoots = [], from }: { clientRoots?: string[]; from?: string } = {},
): Promise<{ workspace: Workspace; settings: Settings }> {
  const offered = [clientRoots, [process.cwd()]].map((folders) => folders.filter((each) => !isTooWideForRoot(each)));
  const roots = [checkRoots(flags.root), ...offered].find((folders) => folders.length > 0) ?? [];
  const settings = await loadSettings(roots[0]);
  const base = from && roots.some((root) => isInside(realPathOf(root), realPathOf(from))) ? from : undefined;
  return {
    workspace: new Workspace([...roots, ...settings.roots], [...settings.deny, ...(flags.deny ?? [])], base),
    settings: { ...settings, timeoutSeconds: flags.timeout ?? settings.timeoutSeconds },
  };
}
