/** Turns the path lists, globs and working folders that callers write into checked, absolute paths. */
import { execFile } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { promisify } from "node:util";
import picomatch from "picomatch";
import { isInside, type PathRules, realPathOf, toForwardSlashes, type Workspace } from "../system/workspace.ts";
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

async function isInWorktree(folder: string, root: string): Promise<boolean> {
  const listing = await promisify(execFile)("git", ["worktree", "list", "--porcelain"], { cwd: root }).catch(() => {});
  const worktrees = [...(listing?.stdout ?? "").matchAll(/^worktree (.+)$/gm)].map(([, path = ""]) => realPathOf(path));
  // The worktree around the root is left out: a root may be one folder of it on purpose.
  return worktrees.some((worktree) => isInside(worktree, folder) && !isInside(worktree, root));
}

/** Agents keep worktrees beside the project, so those count as well as the roots. */
export async function resolveCwd(input: string, workspace: Workspace): Promise<string> {
  const real = realPathOf(workspace.locate(input));
  const isWorktree = !workspace.contains(real) && (await isInWorktree(real, workspace.requireBase()));
  const folder = isWorktree ? real : workspace.resolve(input, { mayBeDenied: true });
  if (statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new UserError(`cwd ${input} is not a folder. Pass a folder, or leave cwd out.`);
}
