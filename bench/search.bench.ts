// code_search through the real server: ranking quality, reply size, indexing speed and memory, and warm queries.
// `--corpus DIR` adds the public queries in DIR/code-queries.json. THRESH_BENCH_PARTS=speed,words,meaning picks parts.
import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { rgPath } from "@vscode/ripgrep";
import { storedBytesOf } from "../src/search/index/store.ts";
import {
  CLI,
  cached,
  countTokens,
  median,
  npmSource,
  printTable,
  pypiSource,
  run,
  SCRATCH,
  timeSideBySide,
} from "./lib/harness.ts";
import { mavenSource } from "./lib/outline/sources.ts";
import { HELD_OUT, TUNING } from "./lib/search/queries.ts";
import { mean, ndcg, publicSets } from "./lib/search/scoring.ts";

const parts = (process.env.THRESH_BENCH_PARTS ?? "speed,words,meaning").split(",");

async function serve(root) {
  const args = [CLI, "serve", "--search", "--root", root];
  const transport = new StdioClientTransport({ command: process.execPath, args, env: { ...process.env } });
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(transport);
  const call = async (name, input) => {
    const { content, isError } = await client.callTool({ name, arguments: input });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { client, call, pid: transport.pid };
}

const hitsIn = (reply) => [...reply.matchAll(/^(\S.*?):\d+-\d+(.*)/gm)].map(([, file, rest]) => ({ file, rest }));
const isWeak = (reply) => /^(\d+ weak|No matches)/.test(reply);

/** Questions that none of the packages can answer. */
const UNRELATED =
  `schedule kubernetes pods on a node|compute the sales tax of an invoice|train a neural network with gradient descent
collision detection between rigid bodies|send a push notification to a phone|resize an image and add a watermark
apply a database migration and roll it back|shortest route between two cities|play the next song in the queue|refundPayment`.split(
    /[|\n]/,
  );

async function scoreSet({ name, root, queries }, mode) {
  run(process.execPath, [CLI, "index", "update", "--root", root]);
  const { client, call } = await serve(root);
  const results = [];
  for (const { query, relevant, definition } of queries) {
    const hits = hitsIn(await call("code_search", { query, limit: 10 }));
    const reply = await call("code_search", { query });
    if (!reply.includes(mode)) throw new Error(`expected a search by ${mode}: ${reply}`);
    const files = hits.map(({ file }) => file);
    results.push({
      ndcg: ndcg(files, relevant),
      isInFive: files.slice(0, 5).some((file) => relevant.includes(file)),
      isOnDefinition: definition && hits.some(({ file, rest }) => file === relevant[0] && rest.includes(definition)),
      isWeak: isWeak(reply),
      tokens: countTokens(reply),
    });
  }
  const unrelated = [];
  for (const query of UNRELATED) unrelated.push(isWeak(await call("code_search", { query })));
  await client.close();
  return { name, results, unrelated };
}

function rowOf(name, sets) {
  const results = sets.flatMap((set) => set.results);
  const unrelated = sets.flatMap((set) => set.unrelated);
  const share = (flags) => (flags.length > 0 ? `${flags.filter(Boolean).length}/${flags.length}` : "");
  const tokens = results.map((each) => each.tokens);
  return {
    queries: name,
    "NDCG@10": mean(results.map((each) => each.ndcg)).toFixed(3),
    "hit@5": share(results.map((each) => each.isInFive)),
    "on the definition": share(results.flatMap((each) => each.isOnDefinition ?? [])),
    "called weak": share(results.map((each) => each.isWeak)),
    "unrelated called weak": share(unrelated),
    "tokens, median and most": `${median(tokens)}, ${Math.max(...tokens)}`,
  };
}

async function measureQuality(mode) {
  const corpus = process.env.THRESH_BENCH_CORPUS;
  if (!corpus) console.log("No --corpus was given, so the public queries are left out.\n");
  const groups = {
    public: corpus ? publicSets(corpus) : [],
    tuning: TUNING.map((load) => load()),
    "held out": HELD_OUT.map((load) => load()),
  };
  const rows = [];
  for (const [group, sets] of Object.entries(groups).filter(([, each]) => each.length > 0)) {
    const scored = [];
    for (const set of sets) scored.push(await scoreSet(set, mode));
    rows.push(...scored.map((set) => rowOf(set.name, [set])), rowOf(`**${group}**`, scored));
  }
  console.log(`### By ${mode}\n`);
  printTable(rows);
}

/** Real source files of up to 200 KB in six languages, spread evenly so that trees of any size have the same mix. */
function treeOf(count) {
  const folders = [
    path.join(run("go", ["env", "GOROOT"]).trim(), "src"),
    ...["rxjs@7.8.1", "eslint@9.17.0", "zod@4.6.7", "undici@7.2.0", "fastify@5.2.0"].map(npmSource),
    ...["scrapy==2.12.0", "pydantic==2.12.5", "cython==3.0.11", "rich==13.9.4"].map(pypiSource),
    ...["org.apache.commons:commons-lang3:3.17.0", "com.squareup.okhttp3:okhttp:4.12.0"].map(mavenSource),
  ];
  const files = folders.flatMap((folder, index) =>
    readdirSync(folder, { recursive: true })
      .filter((name) => /\.(go|ts|js|py|java|kt)$/.test(name) && !/vendor|node_modules/.test(name))
      .sort()
      .map((name) => ({
        from: path.join(folder, name),
        name: path.join(`part${index}`, name),
        stats: statSync(path.join(folder, name)),
      }))
      .filter(({ stats }) => stats.isFile() && stats.size < 200_000),
  );
  if (files.length < count) throw new Error(`only ${files.length} files were found`);
  const picked = Array.from({ length: count }, (_, index) => files[Math.floor((index * files.length) / count)]);
  const root = path.join(SCRATCH, `tree-${count}`);
  for (const { from, name } of picked) {
    mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    cpSync(from, path.join(root, name));
  }
  return { root, first: picked[0].name, bytes: picked.reduce((sum, { stats }) => sum + stats.size, 0) };
}

const QUERIES = [
  "parse the request headers",
  "how are errors wrapped",
  "retry after a timeout",
  "Buffer",
  "sort a slice in place",
];

/** Linux only. Processor time shows the work done even where other programs share the machine. */
function usageOf(pid) {
  if (process.platform !== "linux") return {};
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ").slice(11, 13).map(Number);
  const peakKb = /VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1];
  return { "processor s": ((user + system) / 100).toFixed(1), "peak MB": Math.round(peakKb / 1024) };
}

/** Timed by a shell, because starting any program from this large process would add to ripgrep's time. */
function timeRipgrep(cwd) {
  const script = 'TIMEFORMAT=%R; { time "$0" -n timeout . >"$1"; } 2>&1; true';
  return 1000 * Number(run("bash", ["-c", script, rgPath, path.join(SCRATCH, "matches")], { cwd }));
}

async function measureSpeed(count) {
  const { root, first, bytes } = treeOf(count);
  const { client, call, pid } = await serve(root);
  const slice = () => call("symbol_slice", { path: first, symbol: "1-3" });
  await slice();
  const start = performance.now();
  let seconds: number | undefined;
  const indexing = (async () => {
    while (/partial:/.test(await call("code_search", { query: QUERIES[0] })));
    seconds = (performance.now() - start) / 1000;
  })();
  const waits = [];
  while (seconds === undefined) {
    waits.push((await timeSideBySide({ slice }, 1)).slice);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  await indexing;
  const usage = usageOf(pid);

  let turn = 0;
  const search = () => call("code_search", { query: QUERIES[turn++ % QUERIES.length] });
  await timeSideBySide({ search }, 10);
  const rounds = [];
  for (let round = 0; round < 31; round++)
    rounds.push({ ...(await timeSideBySide({ search }, 1)), ripgrep: timeRipgrep(root) });
  await client.close();
  const cold = await timeSideBySide(
    { cli: () => run(process.execPath, [CLI, "search", QUERIES[0], "--root", root]) },
    3,
  );
  return {
    files: count,
    "source MB": (bytes / 2 ** 20).toFixed(1),
    "index s": seconds.toFixed(1),
    ...usage,
    "stored MB": (storedBytesOf(root) / 2 ** 20).toFixed(1),
    "other call ms, median and most": `${median(waits).toFixed(0)}, ${Math.max(...waits).toFixed(0)}`,
    "warm query ms": median(rounds.map((each) => each.search)).toFixed(1),
    "ripgrep ms": median(rounds.map((each) => each.ripgrep)).toFixed(0),
    "`thresh search` ms": cold.cli.toFixed(0),
  };
}

if (parts.includes("speed")) {
  const rows = [];
  for (const count of (process.env.THRESH_BENCH_FILES ?? "50,500,2500,10000").split(","))
    rows.push(await measureSpeed(Number(count)));
  printTable(rows);
  const { client } = await serve(SCRATCH);
  const { name, description, inputSchema } = (await client.listTools()).tools.find(
    (tool) => tool.name === "code_search",
  );
  console.log(`The tool's definition: ${countTokens(JSON.stringify({ name, description, inputSchema }))} tokens\n`);
  await client.close();
}
if (parts.includes("words")) await measureQuality("words only");
if (parts.includes("meaning")) {
  process.env.THRESH_EMBEDDINGS_DIR ??= cached("embeddings", () => {});
  run(process.execPath, [CLI, "embeddings", "install"]);
  await measureQuality("words and meaning");
}
