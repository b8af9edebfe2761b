// What the proxy saves, how well tool_search finds, and what a proxied call and a start cost.
// With --corpus DIR, DIR/search/tool-catalog.json is replayed and tool-queries.json is asked too.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import {
  CLI,
  cached,
  countTokens,
  median,
  npmInstalled,
  percent,
  printTable,
  REPO,
  run,
  SCRATCH,
  timeSideBySide,
} from "./lib/harness.ts";
import { OWN_QUERIES } from "./lib/proxy/queries.ts";

const SCRIPTED = path.join(REPO, "test", "catalog", "support", "scripted-server.mjs");

function save(name, value) {
  const file = path.join(SCRATCH, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, JSON.stringify(value));
  return file;
}

function realServer(name, ...args) {
  const folder = npmInstalled(`@modelcontextprotocol/server-${name}@2026.8.31`, "--ignore-scripts");
  const script = path.join(folder, "@modelcontextprotocol", `server-${name}`, "dist", "index.js");
  return { command: process.execPath, args: [script, ...args] };
}

async function connect({ command, args }, env = {}) {
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: { ...process.env, ...env }, stderr: "ignore" }));
  return { client, tools: (await client.listTools()).tools };
}

const proxy = (config, env) =>
  connect({ command: process.execPath, args: [CLI, "proxy", "--config", save("proxy.json", config)] }, env);
const sentTokens = (tools) =>
  countTokens(JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }))));

/** `@notionhq/notion-mcp-server@2.5.2` is `notion`, as a user would name it. */
function shortName(spec) {
  const [name, scope] = spec
    .replace(/^@|@[^@]*$/g, "")
    .split("/")
    .reverse();
  return name.replace(/-?\b(mcp|server)\b-?/g, "") || scope;
}

function readCorpus(name) {
  const folders = process.env.THRESH_BENCH_CORPUS ? ["search", "."] : [];
  const file = folders.map((folder) => path.join(process.env.THRESH_BENCH_CORPUS, folder, name)).find(existsSync);
  return file && JSON.parse(readFileSync(file, "utf8"));
}

async function listDirectly(server) {
  const { client, tools } = await connect(server);
  await client.close();
  return tools;
}

const real = { filesystem: realServer("filesystem", SCRATCH), memory: realServer("memory") };
const recorded = readCorpus("tool-catalog.json");
const catalog = recorded
  ? Object.entries(recorded).map(([spec, tools]) => [shortName(spec), tools])
  : await Promise.all(Object.entries(real).map(async ([name, server]) => [name, await listDirectly(server)]));
const mcpServers = Object.fromEntries(
  catalog.map(([name, tools]) => [name, { command: process.execPath, args: [SCRIPTED, save(name, { tools })] }]),
);

const direct = catalog.reduce((sum, [, tools]) => sum + sentTokens(tools), 0);
const costs = [
  { Listing: "direct", Tools: catalog.flatMap(([, tools]) => tools).length, Tokens: direct, Share: "100%" },
];
for (const mode of ["descriptions", "search"]) {
  const { client, tools } = await proxy({ mcpServers, mode });
  const tokens = sentTokens(tools);
  costs.push({ Listing: `proxy, mode ${mode}`, Tools: tools.length, Tokens: tokens, Share: percent(tokens, direct) });
  await client.close();
}
printTable(costs);

const outside = (readCorpus("tool-queries.json") ?? []).map((each) => ({ ...each, server: shortName(each.server) }));
const querySets = Object.entries({
  outside,
  "outside, direct": outside.filter(({ kind }) => kind === "direct"),
  "outside, paraphrase": outside.filter(({ kind }) => kind === "paraphrase"),
  own: OWN_QUERIES.filter(({ server }) => server in mcpServers),
}).filter(([, queries]) => queries.length > 0);

async function measureSearch(ranking, env) {
  const { client } = await proxy({ mcpServers }, env);
  const times = [];
  const rows = [];
  for (const [name, queries] of querySets) {
    const answers = [];
    for (const { query, server, tools } of queries) {
      const start = performance.now();
      const [{ text }] = (await client.callTool({ name: "tool_search", arguments: { query } })).content;
      times.push(performance.now() - start);
      if (text.includes("Ranked by words only")) throw new Error(text.split("\n").at(-1));
      const wanted = tools.map((tool) => `${server}_${tool}`);
      const rank = (text.match(/^\w\S*/gm) ?? []).findIndex((hit) => wanted.includes(hit));
      answers.push({ rank, tokens: countTokens(text) });
    }
    const hit = (top) => (answers.filter(({ rank }) => rank >= 0 && rank < top).length / answers.length).toFixed(3);
    const tokens = median(answers.map((answer) => answer.tokens));
    rows.push({
      Ranking: ranking,
      Queries: `${name} (${queries.length})`,
      "hit@1": hit(1),
      "hit@5": hit(5),
      "Median reply tokens": tokens,
    });
  }
  await client.close();
  console.log(`${ranking}: first search ${times[0].toFixed(0)} ms, median ${median(times).toFixed(1)} ms\n`);
  return rows;
}

const withModel = {
  THRESH_EMBEDDINGS_DIR: cached("embeddings", () => {}),
  XDG_CONFIG_HOME: path.join(SCRATCH, "with-model"),
};
run(process.execPath, [CLI, "embeddings", "install"], { env: { ...process.env, ...withModel } });
printTable([...(await measureSearch("words")), ...(await measureSearch("with embeddings", withModel))]);

const servers = { ...real, everything: { ...realServer("everything"), env: { API_TOKEN: "a-secret-to-look-for" } } };
const file = save("text.json", "A line of an ordinary file. ".repeat(1800));
const behind = await proxy({ mcpServers: servers });
const calls = [];
for (const [label, server, name, args] of [
  ["echo", "everything", "echo", { message: "hello" }],
  ["a small image", "everything", "get-tiny-image", {}],
  ["read 50 KB", "filesystem", "read_text_file", { path: file }],
]) {
  const { client } = await connect(servers[server]);
  const call = async (through, params) => {
    if ((await through.callTool(params)).isError) throw new Error(`${name} failed`);
  };
  const tasks = {
    alone: () => call(client, { name, arguments: args }),
    proxied: () =>
      call(behind.client, { name: "tool_call", arguments: { name: `${server}_${name}`, arguments: args } }),
  };
  const added = ({ alone, proxied }) => (proxied - alone).toFixed(2);
  const first = await timeSideBySide(tasks, 1);
  const times = await timeSideBySide(tasks, 300);
  calls.push({
    Call: label,
    "Direct ms": times.alone.toFixed(2),
    "Proxied ms": times.proxied.toFixed(2),
    "Added ms": added(times),
    "Added to its first call": added(first),
  });
  await client.close();
}
await behind.client.close();
printTable(calls);

const starts = { "thresh serve": [], "proxy, first start": [], "proxy, cached": [] };
for (let round = 0; round < 7; round++) {
  const env = { THRESH_STATE_DIR: path.join(SCRATCH, `state-${round}`) };
  for (const [name, times] of Object.entries(starts)) {
    const start = performance.now();
    const core = { command: process.execPath, args: [CLI, "serve"] };
    const { client } = await (name === "thresh serve" ? connect(core) : proxy({ mcpServers: servers }, env));
    times.push(performance.now() - start);
    await client.close();
  }
}
printTable(
  Object.entries(starts).map(([name, times]) => ({ "Spawn to tools/list": name, ms: median(times).toFixed(0) })),
);
