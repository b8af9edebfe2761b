/** When a host's hook last fired, so that `doctor` can tell a working guard from one that merely loads. */
import { realpathSync, statSync } from "node:fs";
import { keyOf, statePath, writeStateFile } from "./state.ts";

export type HookedHost = "opencode" | "claude-code";

function beatPath(host: HookedHost, event: "loaded" | "fired", folder?: string): string {
  return statePath("hooks", [host, event, ...(folder ? [keyOf(realpathSync.native(folder))] : [])].join("-"));
}

/** Records the event for the project `folder` and for the host as a whole. */
export function recordBeat(host: HookedHost, event: "loaded" | "fired", folder: string): void {
  try {
    writeStateFile(beatPath(host, event), "");
    writeStateFile(beatPath(host, event, folder), "");
  } catch {
    // `doctor` reports a state folder that cannot be written.
  }
}

/** Without `folder`, the latest event in any project. */
export function lastBeat(host: HookedHost, event: "loaded" | "fired", folder?: string): Date | undefined {
  return statSync(beatPath(host, event, folder), { throwIfNoEntry: false })?.mtime;
}
