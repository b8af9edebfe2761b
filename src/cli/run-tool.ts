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

const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** A command leads a process group of its own, so the terminal's Ctrl-C does not reach it. */
function endCommandsAndExit(name: NodeJS.Signals): void {
  void endAllGroups().then(() => process.exit(exitCodeOf({ kind: "signal", name })));
}

export async function runTool(tool: Tool, args: Record<string, unknown>, flags: ProjectFlags): Promise<void> {
  if (tool.runsCommands) for (const name of ENDING_SIGNALS) process.on(name, endCommandsAndExit);
  try {
    const project = await openProject(flags, { from: process.cwd() });
    const session = commandLineSession();
    const { signal } = new AbortController();
    const { text, exitCode } = await callTool(tool, args, { ...project, session, signal, front: "cli" });
    printText(text);
    process.exitCode = exitCode;
    await endAllGroups();
  } finally {
    for (const name of ENDING_SIGNALS) process.off(name, endCommandsAndExit);
  }
}

export async function printStoredCopy(handle: string): Promise<void> {
  await pipeline(createReadStream(findOutput(handle)), process.stdout).catch((error) => {
    if (codeOf(error) !== "EPIPE") throw error;
  });
}
