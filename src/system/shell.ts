/** Which shell runs a command, and how words are quoted for it. */
import { existsSync } from "node:fs";
import path from "node:path";
import { type Machine, thisMachine } from "./folders.ts";
import { findOnPath } from "./programs.ts";

/** PowerShell's own exit code is only 0 or 1, so the last program's code is passed on. */
const POWERSHELL_EXIT = "\nif (-not $?) { if ($LASTEXITCODE) { exit $LASTEXITCODE } else { exit 1 } }";

/** PowerShell 7 where it is installed: the `powershell.exe` that comes with Windows is 5.1, which has no `&&`. */
function findPowerShell(machine: Machine): string {
  const usual = path.join(machine.env.ProgramFiles || "C:\\Program Files", "PowerShell", "7", "pwsh.exe");
  const onPath = findOnPath("pwsh", machine).find((file) => file.endsWith(".exe"));
  return onPath ?? (existsSync(usual) ? usual : "powershell.exe");
}

export function shellInvocation(command: string, machine: Machine = thisMachine()): [string, string[]] {
  const { platform, env } = machine;
  if (platform === "win32") {
    const flags = ["-NoLogo", "-NoProfile", "-NonInteractive"];
    return [findPowerShell(machine), [...flags, "-Command", command + POWERSHELL_EXIT]];
  }
  // Agents write POSIX syntax, which fish and nushell do not read.
  const preferred = env.SHELL && /(^|\/)(bash|zsh)$/.test(env.SHELL) ? [env.SHELL] : [];
  const shells = [...preferred, ...findOnPath("bash", machine), "/bin/bash"];
  return [shells.find((file) => existsSync(file)) ?? "/bin/sh", ["-c", "--", command]];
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
