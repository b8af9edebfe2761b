// The server's start, overhead, scaling and leaks. Memory and descriptors are read from /proc, so it needs Linux.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { recentDays } from "../src/store/ledger.ts";
import { CLI, median, npmInstalled, printTable, REPO, run, SCRATCH, timeSideBySide } from "./lib/harness.ts";

const project = path.join(SCRATCH, "project");
cpSync(path.join(REPO, "fixtures", "demo"), project, { recursive: true });

/** Cleared, for the peers' sake and because variables such as NODE_EXTRA_CA_CERTS slow Node's own start. */
const env = { PATH: process.env.PATH, HOME: path.join(SCRATCH, "home"), TMPDIR: SCRATCH };

/** A bare JSON-RPC client, so that the SDK's own cost is not measured. Resolves once tools are listed. */
async function start(args = [CLI, "serve"]) {
  const child = spawn(process.execPath, args, { cwd: project, env, stdio: ["pipe", "pipe", "ignore"] });
  const waiting = new Map();
  createInterface({ input: child.stdout }).on("line", (line) => {
    const { id, result } = JSON.parse(line);
    waiting.get(id)?.(result);
    waiting.delete(id);
  });
  let lastId = 0;
  const send = (message) => child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(++lastId, resolve);
      send({ id: lastId, method, params });
    });
  await request("initialize", {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: "bench", version: "1" },
  });
  send({ method: "notifications/initialized" });
  await request("tools/list");
  const proc = `/proc/${child.pid}`;
  return {
    request,
    call: async (name, input) => (await request("tools/call", { name, arguments: input })).content[0].text,
    megabytes: (field) =>
      Math.round(new RegExp(`${field}:\\s*(\\d+)`).exec(readFileSync(`${proc}/status`, "utf8"))[1] / 1024),
    cpuSeconds() {
      const [user, system] = readFileSync(`${proc}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13);
      return (Number(user) + Number(system)) / 100;
    },
    descriptors: () => readdirSync(`${proc}/fd`).length,
    children: () => readFileSync(`${proc}/task/${child.pid}/children`, "utf8").split(" ").filter(Boolean).length,
    stop: () => child.kill("SIGKILL") && once(child, "exit"),
  };
}

function peer(name, version, ...args) {
  const folder = path.join(npmInstalled(`${name}@${version}`, "--ignore-scripts"), name);
  const { bin } = JSON.parse(readFileSync(path.join(folder, "package.json"), "utf8"));
  return [path.join(folder, bin[name] ?? bin), ...args];
}

async function measureStart() {
  const servers = {
    thresh: [CLI, "serve"],
    "thresh, with flags": [CLI, "serve", "--root", project],
    "context-mode 1.0.169": peer("context-mode", "1.0.169"),
    "repomix 1.18.1 --mcp": peer("repomix", "1.18.1", "--mcp"),
  };
  const tasks = Object.entries(servers).map(([name, args]) => [name, async () => void (await start(args)).stop()]);
  const times = await timeSideBySide({
    node: () => run(process.execPath, ["-e", "0"], { env }),
    ...Object.fromEntries(tasks),
  });
  const rows = [];
  for (const [name, args] of Object.entries(servers)) {
    const server = await start(args);
    await sleep(1000);
    const ratio = (times[name] / times.node).toFixed(1);
    rows.push({
      server: name,
      "to tools/list, ms": times[name].toFixed(0),
      "x node -e 0": ratio,
      "idle MB": server.megabytes("VmRSS"),
    });
    await server.stop();
  }
  printTable(rows);
}

async function measureOverhead() {
  const server = await start();
  const tasks = {
    bare: () => once(spawn("bash", ["-c", "true"], { env }), "close"),
    thresh: () => server.call("smart_exec", { command: "true" }),
  };
  const { bare, thresh } = await timeSideBySide(tasks, 200);
  console.log(`smart_exec of true: ${thresh.toFixed(1)} ms; a bare spawn: ${bare.toFixed(1)} ms`);
  await sleep(8000);
  console.log(`Idle after those calls and their exact counts: ${server.megabytes("VmRSS")} MB\n`);
  await server.stop();
}

function serverLog(megabytes) {
  const lines = [];
  for (let index = 0, bytes = 0; bytes < megabytes * 2 ** 20; index++) {
    const id = ((index * 2654435761) >>> 0).toString(16);
    const request = `12:${index % 60}:07 INFO ${["GET", "PUT"][index % 2]} /orders/${id} 200 in ${index % 97} ms`;
    lines.push(index % 50_000 === 25_000 ? `ERROR order ${id} has no customer` : request);
    bytes += lines.at(-1).length + 1;
  }
  return lines.join("\n");
}

/** No two lines are alike, since files have names and not numbers. One in seven steps gives a warning. */
function buildLog(megabytes) {
  const steps = [];
  for (let index = 0, bytes = 0; bytes < megabytes * 2 ** 20; index++) {
    const name = ((index * 2654435761) >>> 0).toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit]);
    const warning = `src/${name}.c:3:9: warning: unused variable 'spare' [-Wunused-variable]\n    3 |   int spare;`;
    const step = index % 2 ? `Generating ${name}.h from ${name}.idl` : `gcc -O2 -c src/${name}.c -o obj/${name}.o`;
    steps.push(index % 7 ? step : warning);
    bytes += steps.at(-1).length + 1;
  }
  return steps.join("\n");
}

async function measureHardOutput() {
  const size = 5 * 2 ** 20;
  const outputs = {
    "log, 10 MB": () => serverLog(10),
    "log, 100 MB": () => serverLog(100),
    "build log, 100 MB": () => buildLog(100),
    "250 MB of yes": () => "y\n".repeat(125 * 2 ** 20),
    "one line, 5 MB": () => "some words, ".repeat(size / 12),
    "5 MB of =": () => "=".repeat(size),
    "5 MB of spaces": () => `${" ".repeat(size)}x`,
    "5 MB of newlines": () => `${"\n".repeat(size)}x`,
    "5 MB of escapes": () => "\x1b[".repeat(size / 2),
    "5 MB of <endoftext>": () => "<|endoftext|>".repeat(size / 13),
    "random bytes, 5 MB": () => randomBytes(size),
  };
  writeFileSync(path.join(project, "job.sh"), "cat output\n");
  const rows = [];
  for (const [name, make] of Object.entries(outputs)) {
    writeFileSync(path.join(project, "output"), make());
    const server = await start();
    const pings = [];
    const pinger = setInterval(async () => {
      const sent = performance.now();
      await server.request("ping");
      pings.push(performance.now() - sent);
    }, 20);
    const { ms } = await timeSideBySide({ ms: () => server.call("smart_exec", { command: "sh job.sh" }) }, 1);
    clearInterval(pinger);
    const slowest = Math.max(0, ...pings).toFixed(0);
    rows.push({
      output: name,
      ms: Math.round(ms),
      "CPU, s": server.cpuSeconds(),
      "peak MB": server.megabytes("VmHWM"),
      "slowest ping, ms": slowest,
    });
    await server.stop();
  }
  printTable(rows);
  console.log(`Ten times the log takes ${(rows[1].ms / rows[0].ms).toFixed(1)} times as long.\n`);
}

async function measureSoak() {
  run("git", ["init", "-q"], { cwd: project });
  const server = await start();
  const handle = /recall (\w+)/.exec(await server.call("smart_exec", { command: "seq 20000" }))[1];
  const calls = [
    () => ["code_skeleton", { path: "src/money.js" }],
    () => ["symbol_slice", { symbol: "Money.split" }],
    (index) => ["smart_exec", { command: `seq ${index} ${index + 3000}` }],
    () => ["test_compress", { command: `sh -c 'cat "$0"; exit 1' '${REPO}/fixtures/logs/tests/pytest_default.log'` }],
    () => ["recall", { handle, lines: "100-120" }],
    () => ["diff_compact", { path: "src" }],
    () => ["symbol_slice", { path: "missing.js", symbol: "x" }],
    () => ["token_ledger", {}],
  ];
  const rows = [];
  const samples = [];
  for (let index = 1; index <= 5000; index++) {
    await server.call(...calls[index % calls.length](index));
    if (index % 50 === 0) samples.push(server.megabytes("VmRSS"));
    if (index % 1000 > 0) continue;
    rows.push({
      calls: index,
      "median MB": median(samples.splice(0)),
      descriptors: server.descriptors(),
      children: server.children(),
    });
  }
  printTable(rows);
  await server.stop();
}

async function measureLedger() {
  const reader = (days) => {
    const state = path.join(SCRATCH, `ledger-${days}`);
    for (const day of recentDays(days)) {
      const record = `${JSON.stringify({ at: day, kind: "reply", tool: "shell", shown: 100, baseline: 900 })}\n`;
      mkdirSync(path.join(state, "v1", "ledger", day), { recursive: true });
      for (let session = 0; session < 10; session++) {
        writeFileSync(path.join(state, "v1", "ledger", day, `${day}-${session}.jsonl`), record.repeat(300));
      }
    }
    return () => run(process.execPath, [CLI, "ledger"], { env: { ...env, THRESH_STATE_DIR: state } });
  };
  const { week, year } = await timeSideBySide({ week: reader(7), year: reader(365) });
  console.log(
    `thresh ledger at 3,000 calls a day: ${week.toFixed(0)} ms after a week, ${year.toFixed(0)} ms after a year\n`,
  );
}

await measureStart();
await measureOverhead();
await measureLedger();
await measureHardOutput();
await measureSoak();
