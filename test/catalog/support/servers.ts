// Servers to put behind the proxy: real ones from npm, scripted ones, and HTTP ones on loopback.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished } from "vitest";
import { connectBuilt } from "../../support/built.ts";
import { makeFolder, REPO } from "../../support/thresh.ts";

const PACKAGES = path.join(REPO, "test", "packages", "main", "node_modules", "@modelcontextprotocol");
const SCRIPTED = path.join(REPO, "test", "catalog", "support", "scripted-server.mjs");

/** The entry of `filesystem`, `memory` or `everything`. */
export function real(name, ...args) {
  return { command: process.execPath, args: [path.join(PACKAGES, `server-${name}`, "dist", "index.js"), ...args] };
}

export const tool = (name, more = {}) => ({
  name,
  description: `Does ${name}.`,
  inputSchema: { type: "object" },
  ...more,
});

/** A scripted server. `rewrite` changes what its next start does; `log` is what it has been sent, and its pids. */
export function scripted(script) {
  const folder = makeFolder();
  const [file, logFile] = ["script.json", "log"].map((name) => path.join(folder, name));
  const rewrite = ({ tools = [], ...rest }) => {
    const definitions = tools.map((each) => (typeof each === "string" ? tool(each) : each));
    writeFileSync(file, JSON.stringify({ ...rest, tools: definitions, log: logFile }));
  };
  rewrite(script);
  const log = () => (existsSync(logFile) ? readFileSync(logFile, "utf8").trim().split("\n").map(JSON.parse) : []);
  const pids = () => log().flatMap(({ pid }) => pid ?? []);
  return { entry: { command: process.execPath, args: [SCRIPTED, file] }, rewrite, log, pids };
}

export function saveConfig(config) {
  return path.join(makeFolder({ "proxy.json": JSON.stringify(config) }), "proxy.json");
}

/** Starts the proxy until the test ends, with a state folder of its own unless `env` names one. */
export async function startProxy(mcpServers, { settings, env, client } = {}) {
  const args = ["proxy", "--config", saveConfig({ mcpServers, ...settings })];
  const proxy = await connectBuilt(makeFolder(), { args, env: { THRESH_STATE_DIR: makeFolder(), ...env }, client });
  return {
    ...proxy,
    list: async () => (await proxy.client.listTools()).tools,
    search: async (input) => (await proxy.call("tool_search", input)).text,
    run: (name, input, options) => proxy.call("tool_call", { name, arguments: input }, options),
  };
}

export const hitsIn = (text) => text.match(/^[\w-]+_[\w-]+(?= \(read-only\)$|$)/gm) ?? [];

/** An HTTP server on loopback until the test ends. Gives its address. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** server-everything listens on every interface, so this narrows it to loopback and prints the port that it got. */
const ON_LOOPBACK = `
import { Server } from "node:net";
const { listen } = Server.prototype;
Server.prototype.listen = function (port) {
  return listen.call(this, Number(port), "127.0.0.1", () => process.send(this.address().port));
};`;

/** The real server-everything over `streamableHttp` or `sse`, until the test ends. */
export async function everythingOver(transport, wantedPort = 0) {
  const preload = pathToFileURL(path.join(makeFolder({ "loopback.mjs": ON_LOOPBACK }), "loopback.mjs")).href;
  const child = spawn(process.execPath, ["--import", preload, ...real("everything", transport).args], {
    env: { PORT: String(wantedPort) },
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  const exited = once(child, "exit");
  const stop = async () => {
    child.kill("SIGKILL");
    await exited;
  };
  onTestFinished(stop);
  const [port] = await once(child, "message");
  return { port, stop, url: `http://127.0.0.1:${port}/${transport === "sse" ? "sse" : "mcp"}` };
}
