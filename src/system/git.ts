/** Runs git so that the user's configuration changes nothing in what it prints, and starts no other program. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { codeOf, UserError } from "../text/user-error.ts";

const MAX_OUTPUT_MEGABYTES = 64;

const SETTINGS = ["core.quotePath=false", "core.fsmonitor=false", "diff.suppressBlankEmpty=false"];

export const PLAIN_DIFF = [
  "diff",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--src-prefix=a/",
  "--dst-prefix=b/",
  "--relative",
  "--find-renames",
  "--diff-algorithm=myers",
  "--inter-hunk-context=0",
  "--submodule=short",
  "--ignore-submodules=untracked",
  "-O/dev/null",
];

export type Git = (words: readonly string[], input?: string) => Promise<string>;

/** Paths in `words` are literal, never patterns. */
export function gitIn(cwd: string, signal?: AbortSignal): Git {
  const { GIT_DIFF_OPTS: _, ...env } = process.env;
  const options = { cwd, signal, env: { ...env, LC_ALL: "C" }, maxBuffer: MAX_OUTPUT_MEGABYTES * 1024 ** 2 };
  const flags = ["--no-optional-locks", "--literal-pathspecs", ...SETTINGS.flatMap((setting) => ["-c", setting])];
  return async (words, input) => {
    const running = promisify(execFile)("git", [...flags, ...words], options);
    // Git may fail before it reads its input, and its exit status then tells why.
    running.child.stdin?.on("error", () => {}).end(input);
    const { stdout } = await running.catch((error) => {
      if (codeOf(error) === "ENOENT")
        throw new UserError("git is not installed. To compare two files, pass path and against.");
      if (codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
        throw new UserError(`The diff is over ${MAX_OUTPUT_MEGABYTES} MB. Pass a path or a narrower ref.`);
      }
      throw typeof error.code === "number" ? new UserError(`git: ${String(error.stderr).trim().slice(0, 500)}`) : error;
    });
    return stdout;
  };
}
