/** How a config that is shared between clones names a root. */
import path from "node:path";
import { expandHome } from "../system/folders.ts";
import { type Checkout, repositoryTop } from "./configs.ts";

/** As in git's pathspecs, this starts a path at the top of the repository, whichever subfolder the host runs in. */
export const REPOSITORY_PREFIX = ":/";

export function resolveRoot(root: string, checkout: Checkout): string {
  if (!root.startsWith(REPOSITORY_PREFIX)) return path.resolve(checkout.project, expandHome(root));
  return path.resolve(repositoryTop(checkout), root.slice(REPOSITORY_PREFIX.length));
}
