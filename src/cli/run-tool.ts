/** Runs one tool call for the command line and prints its reply. */
import { createReadStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import { exitCodeOf } from "../deliver/status.ts";
import { findOutput } from "../store/outputs.ts";
import { endAllGroups } from "../system/process-groups.ts";
import { codeOf } from "../text/user-error.ts";
import { callTool } from "../tools/dispatch.ts";
import { openProject, type ProjectFlags } from "../tools/project.ts";
import type { Tool } from "../tools/tool.ts";
import { commandLineSession } from "./session.ts";

export function printText(text: string): void {
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

export async function runTool(tool: Tool, args: Record<string, unknown>, flags: ProjectFlags): Promise<void> {
  // A command leads a process group of its own, so the terminal's Ctrl-C does not reach it.
  for (const name of tool.runsCommands ? (["SIGINT", "SIGTERM", "SIGHUP"] as const) : []) {
    process.on(name, () => void endAllGroups().then(() => process.exit(exitCodeOf({ kind: "signal", name }))));
  }
  const project = await openProject(flags, { from: process.cwd() });
  const session = commandLineSession();
  const { signal } = new AbortController();
  const { text, exitCode } = await callTool(tool, args, { ...project, session, signal, front: "cli" });
  printText(text);
  process.exitCode = exitCode;
  await endAllGroups();
}

export async function printStoredCopy(handle: string): Promise<void> {
  await pipeline(createReadStream(findOutput(handle)), process.stdout).catch((error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}
