// Drives the built command as its users do. Each call starts a process, so keep these for what only a process shows.
// global-setup.ts rebuilds before every run in which the source has changed.
import { spawnSync } from "node:child_process";
import path from "node:path";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";
import { callerOf, newClient, REPO } from "./thresh.ts";

export const CLI = path.join(REPO, "dist", "cli.js");

/** Runs `thresh ...words` and gives { status, stdout, stderr }. */
export function runBuilt(words, { env = {}, ...options } = {}) {
  return spawnSync(process.execPath, [CLI, ...words], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { ...process.env, ...env },
    ...options,
  });
}

/** Starts the server in `cwd`, until the test ends. `call` gives { text, isError }. */
export async function connectBuilt(cwd, { args = ["serve"], env = {}, cli = CLI, client = newClient() } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cli, ...args],
    cwd,
    env: { ...process.env, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  return { client, call: callerOf(client), pid: transport.pid };
}
