/** How a config that is shared between clones names a root. */
import path from "node:path";
import { expandHome } from "../system/folders.ts";
import { findWorktreeTop } from "../system/worktrees.ts";
import type { Checkout } from "./configs.ts";

/** As in git's pathspecs, this starts a path at the top of the repository, whichever subfolder the host runs in. */
export const REPOSITORY_PREFIX = ":/";

/** The top of the project's repository, or the project itself outside one. */
export function repositoryTop({ project }: Checkout): string {
  return findWorktreeTop(project) ?? project;
}

export function resolveRoot(root: string, checkout: Checkout): string {
  if (!root.startsWith(REPOSITORY_PREFIX)) return path.resolve(checkout.project, expandHome(root));
  return path.resolve(repositoryTop(checkout), root.slice(REPOSITORY_PREFIX.length));
}
