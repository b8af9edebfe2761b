/** Opens the project that calls are made in: its roots, deny patterns and settings. */
import { loadSettings, type Settings } from "../system/settings.ts";
import { isInside, isTooWideForRoot, realPathOf, Workspace } from "../system/workspace.ts";

/** The flags that `serve` and the tool commands share. */
export interface ProjectFlags {
  /** Absolute folders. */
  root?: string[];
  deny?: string[];
  /** The default for calls that give none, in seconds. */
  timeout?: number;
}

/** Roots come from `--root`, else from the client, else the working folder. Relative paths start at `from`, if inside. */
export async function openProject(
  flags: ProjectFlags,
  { clientRoots = [], from }: { clientRoots?: string[]; from?: string } = {},
): Promise<{ workspace: Workspace; settings: Settings }> {
  const offered = [clientRoots, [process.cwd()]].map((folders) => folders.filter((each) => !isTooWideForRoot(each)));
  const roots = [flags.root ?? [], ...offered].find((folders) => folders.length > 0) ?? [];
  const settings = await loadSettings(roots[0]);
  const base = from && roots.some((root) => isInside(realPathOf(root), realPathOf(from))) ? from : undefined;
  return {
    workspace: new Workspace([...roots, ...settings.roots], [...settings.deny, ...(flags.deny ?? [])], base),
    settings: { ...settings, timeoutSeconds: flags.timeout ?? settings.timeoutSeconds },
  };
}
