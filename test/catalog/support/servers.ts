// Servers to put behind the proxy: real ones from npm, scripted ones, and HTTP ones on loopback.

import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { onTestFinished, vi } from "vitest";
import { replyLimitOfClient } from "../../../src/hosts/list.ts";
import { connectBuilt } from "../../support/built.ts";
import { callerOf, makeFolder, newClient, REPO } from "../../support/thresh.ts";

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
  writeFileSync(logFile, "");
  // The server may be in the middle of a write, so a line counts only once it has its newline.
  const log = () => readFileSync(logFile, "utf8").split("\n").slice(0, -1).map(JSON.parse);
  const pids = () => log().flatMap(({ pid }) => pid ?? []);
  return { entry: { command: process.execPath, args: [SCRIPTED, file] }, rewrite, log, pids };
}

export function saveConfig(config) {
  return path.join(makeFolder({ "proxy.json": JSON.stringify(config) }), "proxy.json");
}

function withShortcuts(proxy) {
  return {
    ...proxy,
    list: async () => (await proxy.client.listTools()).tools,
    search: async (input) => (await proxy.call("tool_search", input)).text,
    run: (name, input, options) => proxy.call("tool_call", { name, arguments: input }, options),
  };
}

/**
 * Serves the proxy on `transport` in this process, with a state folder of its own unless `env` names one.
 * It lasts until the test ends, or until the function that `onEnd` is given is called. `log` gives its stderr.
 */
export async function serveProxy(mcpServers, transport, { settings, env, onEnd = onTestFinished } = {}) {
  const { createProxy } = await import("../../../src/catalog/proxy/server.ts");
  const variables = { THRESH_STATE_DIR: makeFolder(), THRESH_PROXY_CHAIN: "", ...env };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const stderr = vi.spyOn(console, "error").mockImplementation(() => {});
  const { server, stop } = await createProxy(saveConfig({ mcpServers, ...settings }), replyLimitOfClient);
  server.onclose = stop;
  onEnd(async () => {
    await server.close();
    await stop();
    vi.unstubAllEnvs();
    stderr.mockRestore();
  });
  await server.connect(transport);
  return { log: () => stderr.mock.calls.join("\n") };
}

/** `serveProxy` with a client connected. */
export async function startProxy(mcpServers, { client = newClient(), ...options } = {}) {
  const [clientEnd, serverEnd] = InMemoryTransport.createLinkedPair();
  const { log } = await serveProxy(mcpServers, serverEnd, options);
  await client.connect(clientEnd);
  return withShortcuts({ client, call: callerOf(client), log });
}

/** The same for the built command, as a process of its own. */
export async function startBuiltProxy(mcpServers, { env } = {}) {
  const args = ["proxy", "--config", saveConfig({ mcpServers })];
  return withShortcuts(await connectBuilt(makeFolder(), { args, env: { THRESH_STATE_DIR: makeFolder(), ...env } }));
}

export const hitsIn = (text) => text.match(/^[\w-]+_[\w-]+(?= \(read-only\)$|$)/gm) ?? [];

/** An HTTP server on loopback until the test ends. Gives its address. */
export async function listen(handler) {
  const server = createServer(handler).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Connects a new instance of the real server-everything to `transport`, in this process. */
export async function serveEverything(transport) {
  const { createServer } = await import(path.join(PACKAGES, "server-everything", "dist", "server", "index.js"));
  const { server, cleanup } = createServer();
  await server.connect(transport);
  onTestFinished(async () => {
    cleanup(transport.sessionId);
    await server.close();
  });
}

/** Opens a session in the way of each HTTP transport, and gives the function that takes the session's later requests. */
const OPEN_SESSION = {
  async sse(_, response) {
    const { SSEServerTransport } = await import("@modelcontextprotocol/sdk/server/sse.js");
    const transport = new SSEServerTransport("/message", response);
    const served = serveEverything(transport);
    return (...exchange) => served.then(() => transport.handlePostMessage(...exchange));
  },
  async streamableHttp(request, response) {
    const { StreamableHTTPServerTransport } = await import("@modelcontextprotocol/sdk/server/streamableHttp.js");
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
    await serveEverything(transport);
    void transport.handleRequest(request, response);
    return (...exchange) => transport.handleRequest(...exchange);
  },
};

/** server-everything over `streamableHttp` or `sse`, for one session. `requests` are those that it has been sent. */
export async function everythingOver(transport, wantedPort = 0) {
  const requests = [];
  let session = null;
  const server = createServer(async (request, response) => {
    requests.push(request);
    if (transport === "sse" && request.method === "POST" && request.url === "/mcp") response.writeHead(404).end();
    else if (session) await (await session)(request, response);
    else session = OPEN_SESSION[transport](request, response);
  });
  await once(server.listen(wantedPort, "127.0.0.1"), "listening");
  const stop = () => server.close().closeAllConnections();
  onTestFinished(stop);
  const { port } = server.address();
  return { port, stop, requests, url: `http://127.0.0.1:${port}/mcp` };
}
