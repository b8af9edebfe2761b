import { spawn } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { CLI } from "../support/built.ts";
import { waitForPid, waitUntilGone } from "../support/processes.ts";
import { makeFolder } from "../support/thresh.ts";

/** Bare `thresh` with a pipe for stdin, spoken to by hand so that the test decides how the client goes. */
function start(root) {
  const server = spawn(process.execPath, [CLI], { cwd: root });
  onTestFinished(() => server.kill("SIGKILL"));
  const send = (id, method, params) =>
    server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
  send(1, "initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "raw", version: "1" } });
  return { server, send };
}

test.for([
  ["stdin closes", ({ server }) => server.stdin.end()],
  ["stdout closes", ({ server, send }) => server.stdout.destroy() && send(3, "ping")],
  ["SIGTERM arrives", ({ server }) => server.kill("SIGTERM")],
  ["SIGINT arrives", ({ server }) => server.kill("SIGINT")],
])("when %s, the server and its running command end", async ([, leave]) => {
  const root = makeFolder();
  const client = start(root);
  client.send(2, "tools/call", { name: "smart_exec", arguments: { command: "sleep 300 & echo $! > pid; wait" } });
  const pid = await waitForPid(path.join(root, "pid"));
  const exit = once(client.server, "exit");
  leave(client);
  expect(await exit).toEqual([0, null]);
  await waitUntilGone(pid);
});

test("stdout carries protocol only, and a malformed or unknown message does not stop the server", async () => {
  const { server, send } = start(makeFolder());
  server.stdin.write("not json\n");
  send(2, "server/discover", {});
  send(3, "tools/call", { name: "smart_exec", arguments: { command: "echo hello" } });
  let output = "";
  for await (const chunk of server.stdout) {
    output += chunk;
    if (output.includes("hello")) server.stdin.end();
  }
  const messages = output
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(messages.map((message) => message.id).sort()).toEqual([1, 2, 3]);
  expect(messages.find((message) => message.id === 2).error.code).toBe(-32601);
});
