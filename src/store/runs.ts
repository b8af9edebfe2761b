/** Which tests were failing after the last run of a command in a folder. The command itself is not stored. */
import { keyOf, readStateJson, statePath, writeStateFile } from "./state.ts";

function runPath(cwd: string, command: string): string {
  return statePath("runs", `${keyOf(cwd, command.trim())}.json`);
}

export function readFailing(cwd: string, command: string): string[] | undefined {
  const names = readStateJson(runPath(cwd, command));
  return Array.isArray(names) && names.every((name) => typeof name === "string") ? names : undefined;
}

export function writeFailing(cwd: string, command: string, names: readonly string[]): void {
  try {
    writeStateFile(runPath(cwd, command), JSON.stringify(names));
  } catch {
    // Without history, the next status line only lacks its comparison.
  }
}
