/** Runs the bundled ripgrep in one folder, and gives the paths that it prints. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, UserError } from "../text/user-error.ts";
import type { Workspace } from "./workspace.ts";

/** About 300,000 paths. */
const MAX_LISTING_MEGABYTES = 20;

/** `words` end in the paths to look at, each starting with `./`. The result is relative to `folder`. Links are not followed. */
export async function ripgrepPaths(
  workspace: Workspace,
  folder: string,
  words: readonly string[],
  signal?: AbortSignal,
): Promise<string[]> {
  const { rgPath } = await import("@vscode/ripgrep");
  const options = { cwd: folder, signal, maxBuffer: MAX_LISTING_MEGABYTES * 1024 ** 2 };
  const flags = ["--no-config", "--no-messages", "--null", "--hidden"];
  const { stdout } = await promisify(execFile)(rgPath, [...flags, ...words], options).catch((error) => {
    // 1 is "nothing found". A silent 2 is an unreadable entry, which leaves the rest of the listing good.
    if (error.code === 1 || (error.code === 2 && (error.stdout || !error.stderr))) return { stdout: `${error.stdout}` };
    if (codeOf(error) !== "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") throw error;
    throw new UserError(
      `${workspace.display(folder)} holds too many files (over ${MAX_LISTING_MEGABYTES} MB of paths). Pass a folder inside it.`,
    );
  });
  return stdout
    .split("\0")
    .slice(0, -1)
    .map((file) => file.slice("./".length));
}
