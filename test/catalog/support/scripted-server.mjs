// An MCP server for what real ones cannot be made to do on cue. Its one argument is a JSON file, read at start:
// { tools, pageSize, instructions, log, silent, stubborn, exitWith }. Its tools act by name; others echo their arguments.
import { spawn } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const script = JSON.parse(readFileSync(process.argv[2], "utf8"));
const { tools = [], pageSize = 1000 } = script;
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const log = (entry) => script.log && appendFileSync(script.log, `${JSON.stringify(entry)}\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

log({ pid: process.pid });
console.log("A banner that is not JSON");
if (script.stubborn) {
  const options = { stdio: "ignore", detached: script.stubborn === "detached" };
  log({ pid: spawn("sh", ["-c", "trap '' TERM; exec sleep 60"], options).pid });
  process.on("SIGTERM", () => {});
  setTimeout(() => {}, 60_000);
}
if (script.exitWith) {
  console.error(script.exitWith);
  process.exit(3);
}

function call(id, { name, arguments: args }) {
  if (name === "crash") process.exit(7);
  if (name === "hang") return;
  if (name === "env") return send({ id, result: text(JSON.stringify(process.env)) });
  if (name === "raw") return process.stdout.write(`{"jsonrpc":"2.0","id":${id},"result":${args.result}}\n`);
  if (name === "refuse") return send({ id, error: { code: -32000, message: args.message } });
  if (name === "become") {
    tools.splice(0, tools.length, ...args.tools);
    send({ method: "notifications/tools/list_changed" });
  }
  send({ id, result: text(name === "large" ? "x".repeat(args.size) : JSON.stringify({ name, args })) });
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  log({ method, params, line });
  if (script.silent) continue;
  if (method === "initialize") {
    const { protocolVersion } = params;
    const about = { serverInfo: { name: "scripted", version: "1" }, instructions: script.instructions };
    send({ id, result: { protocolVersion, capabilities: { tools: { listChanged: true } }, ...about } });
  } else if (method === "tools/list") {
    const [start, end] = [0, pageSize].map((offset) => Number(params?.cursor ?? 0) + offset);
    send({ id, result: { tools: tools.slice(start, end), nextCursor: end < tools.length ? String(end) : undefined } });
  } else if (method === "tools/call") {
    call(id, params);
  }
}
