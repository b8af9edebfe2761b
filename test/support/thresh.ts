// Drives the product from its source, in this process: the command, and the server through the SDK's client.
// built.ts does the same with the built command, for what only a real process shows.
import { spawnSync } from "node:child_process";
import { Console } from "node:console";
import { cpSync, mkdirSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Readable, Writable } from "node:stream";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { onTestFinished, vi } from "vitest";

export const REPO = fileURLToPath(new URL("../..", import.meta.url));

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

/** Sets variables until the returned function is called. */
function setVariables(env) {
  const before = Object.keys(env).map((name) => [name, process.env[name]]);
  const assign = (entries) => {
    for (const [name, value] of entries) {
      if (value === undefined) delete process.env[name];
      else process.env[name] = value;
    }
  };
  assign(Object.entries(env));
  return () => assign(before);
}

function collector() {
  const chunks = [];
  const stream = new Writable({ write: (chunk, _, done) => done(void chunks.push(chunk)) });
  return { stream, bytes: () => Buffer.concat(chunks) };
}

/**
 * Runs `thresh ...words` in this process and gives { status, stdout, stderr }.
 * It borrows the process's folder, variables and streams, so two calls must not overlap.
 */
export async function thresh(words, { cwd = process.cwd(), env = {}, input = "", encoding = "utf8" } = {}) {
  const [stdout, stderr] = [collector(), collector()];
  const { runCommandLine } = await import("../../src/cli/program.ts");
  const printer = new Console(stdout.stream, stderr.stream);
  const spies = [
    vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)])),
    vi.spyOn(process, "stdout", "get").mockReturnValue(stdout.stream),
    vi.spyOn(process, "stderr", "get").mockReturnValue(stderr.stream),
    vi.spyOn(console, "log").mockImplementation(printer.log),
    vi.spyOn(console, "error").mockImplementation(printer.error),
  ];
  const [folderBefore, restoreVariables] = [process.cwd(), setVariables(env)];
  try {
    process.chdir(cwd);
    await runCommandLine(words);
    const read = ({ bytes }) => (encoding === "buffer" ? bytes() : bytes().toString(encoding));
    return { status: process.exitCode ?? 0, stdout: read(stdout), stderr: read(stderr) };
  } finally {
    process.exitCode = undefined;
    process.chdir(folderBefore);
    restoreVariables();
    for (const spy of spies) spy.mockRestore();
  }
}

/** The `call` of a connected client, which gives { text, isError }. */
export function callerOf(client) {
  return async (name, input = {}, options = {}) => {
    const result = await client.callTool({ name, arguments: input }, undefined, { timeout: 300_000, ...options });
    return { text: result.content.map((block) => block.text).join("\n"), isError: result.isError === true };
  };
}

/** Serves `cwd` in this process, until the test ends. `flags` are those of `thresh serve`, as an object. */
export async function connect(cwd, { flags = {}, env = {}, client = newClient() } = {}) {
  const { createServer } = await import("../../src/mcp/server.ts");
  const restoreVariables = setVariables(env);
  const { server, stop } = createServer({ exec: true, search: false, ...flags }, cwd);
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  server.onclose = stop;
  await server.connect(serverEnd);
  await client.connect(clientEnd);
  onTestFinished(async () => {
    await client.close();
    await stop();
    restoreVariables();
  });
  return { client, call: callerOf(client) };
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
