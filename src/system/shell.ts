/** Which shell runs a command, and how words are quoted for it. */
import { existsSync } from "node:fs";
import path from "node:path";
import { type Machine, thisMachine } from "./folders.ts";

/** PowerShell's own exit code is only 0 or 1, so the last program's code is passed on. */
const POWERSHELL_EXIT = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }";

export function shellInvocation(command: string, { platform, env }: Machine = thisMachine()): [string, string[]] {
  if (platform === "win32") {
    return ["powershell.exe", ["-NoLogo", "-NoProfile", "-NonInteractive", "-Command", command + POWERSHELL_EXIT]];
  }
  // Agents write POSIX syntax, which fish and nushell do not read.
  const preferred = env.SHELL && /(^|\/)(bash|zsh)$/.test(env.SHELL) ? [env.SHELL] : [];
  const onPath = (env.PATH ?? "")
    .split(":")
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, "bash"));
  return [[...preferred, ...onPath, "/bin/bash"].find((file) => existsSync(file)) ?? "/bin/sh", ["-c", "--", command]];
}

/** A command line that passes each word to the program as it is. */
export function quoteWords(words: readonly string[], platform = process.platform): string {
  if (platform !== "win32") {
    return words
      .map((word) => (/^[\w@%+:,./-][\w@%+=:,./-]*$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
      .join(" ");
  }
  const line = words
    .map((word) => (/^[\w./\\-]+$/.test(word) ? word : `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`))
    .join(" ");
  return line.startsWith("'") ? `& ${line}` : line;
}
