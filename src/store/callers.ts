/** For a host that sends servers no session id: its hook leaves the id here, under the call that is about to be made. */
import { rmSync } from "node:fs";
import { keyOf, readStateJson, statePath, writeStateFile } from "./state.ts";

const callPath = (tool: string, args: unknown) => statePath("calls", keyOf(tool, JSON.stringify(args ?? {})));

export function leaveCaller(tool: string, args: unknown, session: string): void {
  writeStateFile(callPath(tool, args), JSON.stringify(session));
}

export function takeCaller(tool: string, args: unknown): string | undefined {
  const session = readStateJson(callPath(tool, args));
  if (typeof session !== "string") return undefined;
  rmSync(callPath(tool, args), { force: true });
  return session;
}
