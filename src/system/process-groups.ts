/** The process groups that commands lead. A group outlives its call when a job was put in the background. */
import { spawnSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";

/** Time to clean up between SIGTERM and SIGKILL. OpenCode 1.19 sends its own SIGTERM 2 s after closing stdin. */
const GRACE_MS = 1000;

const groups = new Set<number>();

/** False when nothing is left of the group. Signal 0 only asks. */
function signalGroup(leader: number, signal: NodeJS.Signals | 0): boolean {
  if (process.platform === "win32") {
    if (signal !== 0) spawnSync("taskkill", ["/pid", String(leader), "/t", "/f"], { windowsHide: true });
    return false;
  }
  try {
    return process.kill(-leader, signal);
  } catch {
    return false;
  }
}

function killGroups(): void {
  for (const leader of groups) signalGroup(leader, "SIGKILL");
}

/** An empty group's id can be given to a stranger's process, so it must not stay on the list. */
export function forgetWhenEmpty(leader: number): void {
  if (signalGroup(leader, 0)) setTimeout(forgetWhenEmpty, GRACE_MS, leader).unref();
  else groups.delete(leader);
}

export function trackGroup(leader: number): void {
  if (!process.listeners("exit").includes(killGroups)) process.on("exit", killGroups);
  groups.add(leader);
}

export async function endGroup(leader: number): Promise<void> {
  const deadline = Date.now() + GRACE_MS;
  signalGroup(leader, "SIGTERM");
  while (signalGroup(leader, 0) && Date.now() < deadline) await sleep(10);
  if (signalGroup(leader, 0)) signalGroup(leader, "SIGKILL");
  groups.delete(leader);
}

export async function endAllGroups(): Promise<void> {
  await Promise.all([...groups].map(endGroup));
}
