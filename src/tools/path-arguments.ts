/** Turns the path lists, globs and working folders that callers write into checked, absolute paths. */
import { existsSync } from "node:fs";
import picomatch from "picomatch";
import { isFolder, isInside, realPathOf, toForwardSlashes } from "../system/paths.ts";
import type { PathRules, Workspace } from "../system/workspace.ts";
import { UserError } from "../text/user-error.ts";
import type { PathTarget } from "./tool.ts";

/** A path that exists is taken as it is, whatever commas or brackets it holds: `app/[id]/page.tsx`. */
export function resolveTargets(text: string, workspace: Workspace, rules: PathRules): PathTarget[] {
  const exists = (input: string) => existsSync(workspace.locate(input));
  const inputs = exists(text) ? [text] : (text.match(/(?:\{[^{}]*\}|[^,])+/g) ?? []).map((part) => part.trim());
  return inputs.filter(Boolean).map((input) => {
    const { base, glob, isGlob } = picomatch.scan(toForwardSlashes(input));
    if (!isGlob || exists(input)) return { path: workspace.resolve(input, rules) };
    return { path: workspace.resolve(base || ".", rules), glob };
  });
}

/** A command may run anywhere in another worktree, but not above the root in the worktree around it. */
export function resolveCwd(input: string, workspace: Workspace): string {
  const real = realPathOf(workspace.locate(input));
  const isInWorktree = workspace.worktrees.some(({ top, root }) => isInside(top, real) && !isInside(top, root));
  const folder = isInWorktree ? real : workspace.resolve(input, { mayBeDenied: true });
  if (isFolder(folder)) return folder;
  throw new UserError(`cwd ${input} is not a folder. Pass a folder, or leave cwd out.`);
}
