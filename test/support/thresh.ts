// Drives the built product as its users do: the command, and the server through the SDK's client.
import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));
export const CLI = path.join(REPO, "dist", "cli.js");

/** A new folder holding `files` ({ "src/a.py": text or bytes }). It is removed after the test file. */
export function makeFolder(files = {}) {
  const folder = mkdtempSync(path.join(process.env.THRESH_TEST_SCRATCH, "project-"));
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, name)), { recursive: true });
    writeFileSync(path.join(folder, name), content);
  }
}

/** A scratch copy of a folder under fixtures/. */
export function copyFixture(name) {
  const folder = makeFolder();
  cpSync(path.join(REPO, "fixtures", name), folder, { recursive: true });
  return folder;
}

/** Runs `thresh ...words` and gives { status, stdout, stderr }. */
export function thresh(words, { env = {}, ...options } = {}) {
  return spawnSync(process.execPath, [CLI, ...words], {
    encoding: "utf8",
    maxBuffer: 2 ** 28,
    env: { ...process.env, ...env },
    ...options,
  });
}

/** Starts the server in `cwd`, until the test ends. `call` gives { text, isError }. */
export async function connect(cwd, { args = ["serve"], env = {}, cli = CLI, client = newClient() } = {}) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [cli, ...args],
    cwd,
    env: { ...process.env, ...env },
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const call = async (name, input = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000, ...options });
    return { text: result.content.map((block) => block.text).join("\n"), isError: result.isError === true };
  };
  return { client, call, pid: transport.pid };
}

export function newClient(name = "test", capabilities = {}) {
  return new Client({ name, version: "1.0.0" }, { capabilities });
}

/** Call with the test's context. Skips the test where `probe` cannot run, and fails it there under CI. */
export function needs(context, ...probe) {
  if (spawnSync(probe[0], probe.slice(1)).status === 0) return;
  if (process.env.CI) throw new Error(`CI needs \`${probe.join(" ")}\` to work`);
  context.skip(`needs \`${probe.join(" ")}\``);
}

export function handleIn(text) {
  return /recall ([a-z0-9]+)$/.exec(text.split("\n")[0])?.[1];
}
