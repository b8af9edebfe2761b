/**
 * Ends the processes that we started, with all that they started in turn, and never any other.
 *
 * Each child leads a new session and process group. Signalling that group is not enough: `timeout` moves its command to
 * another group, `setsid` to another session, and a daemon also leaves its parent. So descendants are looked up in the
 * process table by session, by parent, and by a variable that they inherit.
 */
import { type ChildProcess, spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { listProcesses, type ProcessRow } from "./process-table.ts";

/** Time to clean up between SIGTERM and SIGKILL. The least patient host signals us 2 s after closing our stdin. */
const GRACE_MS = 1000;
const POLL_MS = 20;
/** How often trees whose leader has exited are looked at. An empty session's id can be given to a stranger. */
const SWEEP_MS = 2000;
/** A process may start another between being listed and being killed. */
const MAX_KILL_ROUNDS = 5;

/** It holds one id for each Thresh above the process, since a command may itself run Thresh. */
const TREE_VARIABLE = "THRESH_PROCESS_TREE";

const trees = new Set<ProcessTree>();
let isSweepDue = false;

/** False when there is no such process, or for a negative id no such group. Signal 0 only asks. */
function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch {
    return false;
  }
}

/** The processes that may have lost their parent since we started. The system hands those to init or an ancestor of ours. */
function findOrphans(table: readonly ProcessRow[]): ProcessRow[] {
  const byPid = new Map(table.map((row) => [row.pid, row]));
  const self = byPid.get(process.pid);
  const adopters = new Set([1]);
  for (let row = self; row && !adopters.has(row.pid); row = byPid.get(row.parent)) adopters.add(row.pid);
  return table.filter((row) => self && adopters.has(row.parent) && row.startTime >= self.startTime);
}

/** Adds the children of `members`, and the rest of each session that one of them leads, to any depth. */
function addDescendants(members: Set<ProcessRow>, table: readonly ProcessRow[]): void {
  for (const { pid } of members) {
    for (const row of table) if (row.parent === pid || row.session === pid) members.add(row);
  }
}

export class ProcessTree {
  readonly #id = randomUUID();
  #leader?: ChildProcess;
  /** The leader's id, for as long as the group and the session of that id are ours. */
  #session?: number;
  /** The start time of each member at the last look, by which it is still known once its parent has gone. */
  #seen = new Map<number, number>();

  /** To add to the leader's environment. */
  get variables(): Record<string, string> {
    return { [TREE_VARIABLE]: [process.env[TREE_VARIABLE], this.#id].filter(Boolean).join(",") };
  }

  /** `leader` has just been spawned, detached and with `variables`. Its tree ends when we exit, at the latest. */
  track(leader: ChildProcess): void {
    this.#leader = leader;
    this.#session = leader.pid;
    if (!process.listeners("exit").includes(killAllTrees)) process.on("exit", killAllTrees);
    trees.add(this);
    leader.once("exit", scheduleSweep);
  }

  get isLeaderRunning(): boolean {
    return this.#leader?.exitCode === null && this.#leader.signalCode === null;
  }

  /** Sends SIGTERM, and SIGKILL to what is left after the grace period. */
  async end(): Promise<void> {
    if (!trees.has(this)) return;
    const deadline = Date.now() + GRACE_MS;
    let isAlive = process.platform !== "win32" && this.#signal("SIGTERM");
    while (isAlive && Date.now() < deadline) {
      await sleep(POLL_MS);
      isAlive = this.isAlive(listProcesses());
    }
    if (isAlive || process.platform === "win32") this.kill();
    trees.delete(this);
  }

  kill(): void {
    if (process.platform === "win32") {
      const words = ["/pid", String(this.#session), "/t", "/f"];
      if (this.isLeaderRunning) spawnSync("taskkill", words, { windowsHide: true });
      return;
    }
    for (let round = 0; round < MAX_KILL_ROUNDS; round++) if (!this.#signal("SIGKILL")) return;
  }

  isAlive(table: readonly ProcessRow[]): boolean {
    const members = this.#findMembers(table);
    // Without a process table, only the leader's own group can be asked about.
    return table.length > 0 ? members.length > 0 : this.#session !== undefined;
  }

  /** False when nothing was left to signal. */
  #signal(signal: NodeJS.Signals): boolean {
    const table = listProcesses();
    const members = this.#findMembers(table);
    if (this.#session !== undefined) sendSignal(-this.#session, signal);
    for (const { pid, group } of members) if (group !== this.#session) sendSignal(pid, signal);
    return table.length > 0 ? members.length > 0 : this.#session !== undefined;
  }

  /** The system reuses an id only once no process, group or session has it. */
  #ownsSession(session: number, table: readonly ProcessRow[]): boolean {
    if (this.isLeaderRunning) return true;
    if (table.some((row) => row.pid === session)) return false;
    return table.some((row) => row.session === session) || (process.platform !== "win32" && sendSignal(-session, 0));
  }

  #findMembers(table: readonly ProcessRow[]): ProcessRow[] {
    if (this.#session !== undefined && !this.#ownsSession(this.#session, table)) this.#session = undefined;
    // Only an orphan is ours by its variable. A stranger's service may pass our variables on to a child of its own.
    const members = new Set([
      ...table.filter((row) => row.session === this.#session || this.#seen.get(row.pid) === row.startTime),
      ...findOrphans(table).filter((row) => row.readEnvironment().includes(this.#id)),
    ]);
    addDescendants(members, table);
    this.#seen = new Map([...members].map((row) => [row.pid, row.startTime]));
    return [...members];
  }
}

function killAllTrees(): void {
  for (const tree of trees) tree.kill();
}

/** A tree outlives its leader when a job was put in the background. It is forgotten once it is empty. */
function sweep(): void {
  isSweepDue = false;
  const leaderless = [...trees].filter((tree) => !tree.isLeaderRunning);
  const table = leaderless.length > 0 ? listProcesses() : [];
  for (const tree of leaderless) {
    if (tree.isAlive(table)) scheduleSweep();
    else trees.delete(tree);
  }
}

function scheduleSweep(): void {
  if (!isSweepDue) setTimeout(sweep, SWEEP_MS).unref();
  isSweepDue = true;
}

export async function endAllGroups(): Promise<void> {
  await Promise.all([...trees].map((tree) => tree.end()));
}
