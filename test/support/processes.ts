// Watching processes that a test's commands started.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { vi } from "vitest";

function readOrEmpty(file) {
  try {
    return readFileSync(file, "utf8");
  } catch {
    return "";
  }
}

/** A process that has ended but is not yet reaped counts as gone. */
export function isRunning(pid) {
  if (process.platform === "linux") return /\) [^Z][^)]*$/.test(readOrEmpty(`/proc/${pid}/stat`));
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).stdout.trim());
}

const PATIENCE = { timeout: 30_000, interval: 50 };

export function waitUntilGone(pid) {
  return vi.waitUntil(() => !isRunning(pid), PATIENCE);
}

/** The id that a command wrote with `echo $! > FILE`. */
export function waitForPid(file) {
  return vi.waitFor(() => Number(/^(\d+)\n/.exec(readFileSync(file, "utf8"))[1]), PATIENCE);
}
