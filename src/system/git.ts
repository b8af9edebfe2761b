/** Runs git so that the user's configuration changes nothing in what it prints, and starts no other program. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { spellBytes } from "../text/spell-bytes.ts";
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

export interface Git {
  /** Runs `git ...words` with `input` as its stdin, and gives its stdout. Bytes that are not UTF-8 come as `\xE9`. */
  (words: readonly string[], input?: string): Promise<string>;
  /** The same, undecoded. */
  bytes(words: readonly string[], input?: string): Promise<Buffer>;
}

/** Splits what git prints with `-z`. */
export const splitFields = (text: string) => text.split("\0").filter(Boolean);

function explainFailure(error: { code?: unknown; stderr?: Buffer }, maxMegabytes: number): unknown {
  if (codeOf(error) === "ENOENT")
    return new UserError("git is not installed. To compare two files, pass path and against.");
  if (codeOf(error) === "ERR_CHILD_PROCESS_STDIO_MAXBUFFER") {
    return new UserError(`The diff is over ${maxMegabytes} MB. Pass a path or a narrower ref.`);
  }
  return typeof error.code === "number" ? new UserError(`git: ${String(error.stderr).trim().slice(0, 500)}`) : error;
}

/** Paths in `words` are literal, never patterns. */
export function gitIn(cwd: string, signal?: AbortSignal, maxMegabytes = MAX_OUTPUT_MEGABYTES): Git {
  const { GIT_DIFF_OPTS: _, ...env } = process.env;
  const options = { cwd, signal, env: { ...env, LC_ALL: "C" }, maxBuffer: maxMegabytes * 1024 ** 2 };
  const flags = ["--no-optional-locks", "--literal-pathspecs", ...SETTINGS.flatMap((setting) => ["-c", setting])];
  const bytes: Git["bytes"] = async (words, input) => {
    const running = promisify(execFile)("git", [...flags, ...words], { ...options, encoding: "buffer" });
    // Git may fail before it reads its input, and its exit status then tells why.
    running.child.stdin?.on("error", () => {}).end(input);
    try {
      return (await running).stdout;
    } catch (error) {
      throw explainFailure(Object(error), maxMegabytes);
    }
  };
  const text = async (words: readonly string[], input?: string) => spellBytes(await bytes(words, input));
  return Object.assign(text, { bytes });
}
