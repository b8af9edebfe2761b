/** How a host starts Thresh: as `thresh`, which works for a whole team, or else by this machine's paths. */
import path from "node:path";
import type { Machine } from "../../system/folders.ts";
import { packagePath } from "../../system/package.ts";
import { isInside, realPathOf } from "../../system/paths.ts";
import { findOnPath } from "../../system/programs.ts";
import type { Checkout } from "../configs.ts";

export const PORTABLE_COMMAND = "thresh";

/** The `thresh` that a host would find. `npx` and `npm run` add folders to the PATH that the host will not have. */
export function findThresh({ machine, project }: Checkout): string | undefined {
  const isAddedByNpm = (file: string) => {
    const [, owner] = /^(.*[\\/])node_modules[\\/]\.bin[\\/][^\\/]+$/.exec(file) ?? [];
    if (owner === undefined) return false;
    return /[\\/]_npx[\\/]/.test(owner) || (machine.env.npm_execpath !== undefined && isInside(owner, project));
  };
  return findOnPath(PORTABLE_COMMAND, machine).find((file) => !isAddedByNpm(file));
}

/**
 * A path to this Node that outlasts an upgrade. `process.execPath` has its links resolved, so under Homebrew it names
 * a folder that the next upgrade deletes. fnm's links on the PATH last only as long as one shell.
 */
export function lastingNodePath(machine: Machine, node = process.execPath, startedAs = process.argv0): string {
  // On Linux, /bin is often just another name for /usr/bin, and no better.
  const known = [...findOnPath("node", machine), ...(path.isAbsolute(startedAs) ? [startedAs] : [])].filter(
    (file) => !/fnm_multishells|\/Cellar\//.test(file) && `/usr${file}` !== node,
  );
  const homebrew = node.replace(/\/Cellar\/([^/]+)\/[^/]+\//, "/opt/$1/");
  const isThisNode = (file: string) => realPathOf(file) === realPathOf(node);
  return [...known, homebrew].find(isThisNode) ?? node;
}

/** Node and one of our built scripts, by absolute paths. */
export function localLauncher(machine: Machine, script = "cli.js"): string[] {
  return [lastingNodePath(machine), packagePath("dist", script)];
}

/** The words that stand before a subcommand. */
export function launcherFor(checkout: Checkout): string[] {
  return findThresh(checkout) ? [PORTABLE_COMMAND] : localLauncher(checkout.machine);
}

/** True when `file` runs a copy of Thresh other than this one. A wrapper script cannot be told, and is trusted. */
export function isOtherCopy(file: string): boolean {
  const real = realPathOf(file);
  return path.basename(real) === "cli.js" && real !== realPathOf(packagePath("dist", "cli.js"));
}
