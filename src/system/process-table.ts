/** Lists the machine's running processes: from /proc on Linux, and from `ps` on other Unix systems. */
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

export interface ProcessRow {
  pid: number;
  parent: number;
  group: number;
  /** The same as `group` where `ps` is the source, since it gives no session ids on macOS. */
  session: number;
  /** In the source's own unit. It tells a process from a later one that is given the same id. */
  startTime: number;
  /** The variables that the process was started with, as one text. Empty for another user's process. */
  readEnvironment(): string;
}

/** A process may end between being listed and being read. */
function readOrEmpty(file: string): string {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

function readProcRow(name: string): ProcessRow[] {
  const stat = readOrEmpty(`/proc/${name}/stat`);
  // The fields follow the program's name, which may itself hold spaces and parentheses.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const [state, parent, group, session] = fields;
  if (!state || state === "Z") return [];
  return [
    {
      pid: Number(name),
      parent: Number(parent),
      group: Number(group),
      session: Number(session),
      startTime: Number(fields[19]),
      readEnvironment: () => readOrEmpty(`/proc/${name}/environ`),
    },
  ];
}

function listFromProc(): ProcessRow[] {
  // A sandbox may have no /proc, or that of another namespace, whose ids would name other processes here.
  if (!readOrEmpty("/proc/self/stat").startsWith(`${process.pid} `)) return [];
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap(readProcRow);
}

function listFromPs(): ProcessRow[] {
  const columns = ["pid", "ppid", "pgid", "stat", "lstart", "command"].flatMap((column) => ["-o", `${column}=`]);
  const options = { encoding: "utf8", env: { ...process.env, LC_ALL: "C" }, maxBuffer: 256 * 1024 ** 2 } as const;
  const listing = spawnSync("ps", ["axeww", ...columns], options).stdout ?? "";
  const rows = listing.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* +(\w+ \w+ +\d+ [\d:]+ \d+)(.*)$/gm);
  return [...rows].map(([, pid, parent, group, started = "", commandAndVariables = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    group: Number(group),
    session: Number(group),
    startTime: Date.parse(started),
    readEnvironment: () => commandAndVariables,
  }));
}

/** Processes that have ended but are not yet reaped are left out. Empty where the system gives no list. */
export function listProcesses(): ProcessRow[] {
  if (process.platform === "win32") return [];
  return process.platform === "linux" ? listFromProc() : listFromPs();
}
