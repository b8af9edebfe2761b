// Callers through the built command: how right and how complete on real packages, and how fast in 5,000 files.
// THRESH_BENCH_PARTS picks among the sets of packages, and speed; THRESH_BENCH_ONLY packages; THRESH_BENCH_SHOW prints misses.
import { readFileSync } from "node:fs";
import path from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { judgePackage, PACKAGES } from "./lib/callers/judges.ts";
import { measureSpeed } from "./lib/callers/speed.ts";
import { CLI, percent, printTable } from "./lib/harness.ts";

const SAMPLES_PER_KIND = 40;
const {
  THRESH_BENCH_PARTS: parts = "development,second look,held out,speed",
  THRESH_BENCH_ONLY: only = "",
  THRESH_BENCH_SHOW,
} = process.env;
const cli = process.env.THRESH_BENCH_CLI ?? CLI;

/** Evenly spaced definitions that are used, and whose name is also used for something else. */
function sample({ definitions, uses }, kind) {
  const usesByName = new Map();
  for (const use of uses) if (!usesByName.get(use.name)?.push(use)) usesByName.set(use.name, [use]);
  const merged = new Map();
  for (const each of definitions.filter((one) => one.kind === kind && !/^__|^init$/.test(one.name))) {
    const earlier = merged.get(`${each.same}`);
    merged.set(`${each.same}`, { ...(earlier ?? each), bases: [...(earlier?.bases ?? []), ...each.bases] });
  }
  const candidates = [...merged.values()]
    .map((each) => ({ ...each, family: new Set([...each.same, ...each.bases]) }))
    .filter(({ name, family }) => {
      const named = (usesByName.get(name) ?? []).filter(({ isImport, targets }) => !isImport && targets.length > 0);
      const own = named.filter(({ targets }) => targets.some((target) => family.has(target)));
      return own.length > 0 && own.length < named.length;
    })
    .sort((a, b) => (a.place < b.place ? -1 : 1));
  return candidates.filter((_, index) => index % Math.ceil(candidates.length / SAMPLES_PER_KIND) === 0);
}

function score(reply, { name, family, place }, { uses, root }) {
  const listed = new Set(reply.slice(reply.indexOf("[callers")).match(/^[^\s:[]+:\d+(?=[ :]|$)/gm));
  const references = uses.filter(({ targets }) => targets.some((target) => family.has(target)));
  const right = new Set(references.map((use) => use.place));
  // A call of a library's base method, such as `Map.has`, may be listed and need not be.
  const isOwn = ({ targets }) => targets.some((target) => family.has(target) && !target.startsWith(".."));
  const truth = new Set(references.filter((use) => !use.isImport && isOwn(use)).map((use) => use.place));
  const decided = new Set(uses.filter((use) => use.name === name && use.targets.length > 0).map((use) => use.place));
  const wrong = [...listed].filter((each) => !right.has(each));
  const missed = [...truth].filter((each) => !listed.has(each));
  const unjudged = wrong.filter((each) => !decided.has(each));
  const show = (label, places) => {
    for (const each of THRESH_BENCH_SHOW ? places.slice(0, 2) : []) {
      const [file, line] = each.split(":");
      const code = readFileSync(path.join(root, file), "utf8").split("\n")[line - 1].trim().slice(0, 110);
      console.log(`${label} ${places.length} ${name} (${place}) ${each}: ${code}`);
    }
  };
  show(
    "wrong",
    wrong.filter((each) => decided.has(each)),
  );
  show("unjudged", unjudged);
  show("missed", missed);
  const marked = reply.match(/\[undecided\]$/gm)?.length ?? 0;
  return {
    symbols: 1,
    listed: listed.size,
    wrong: wrong.length,
    unjudged: unjudged.length,
    marked,
    truth: truth.size,
    missed: missed.length,
  };
}

const add = (a, b) => Object.fromEntries(Object.keys(b).map((key) => [key, (a[key] ?? 0) + b[key]]));

async function measurePackage(language, spec) {
  const judged = await judgePackage(language, spec);
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [cli, "serve", "--root", judged.root],
      env: process.env,
    }),
  );
  const totals = { function: {}, method: {} };
  for (const kind of Object.keys(totals)) {
    for (const definition of sample(judged, kind)) {
      const [file, line] = definition.place.split(":");
      const { content } = await client.callTool({
        name: "symbol_slice",
        arguments: { path: file, symbol: line, callers: true },
      });
      totals[kind] = add(totals[kind], score(content[0].text, definition, judged));
    }
  }
  await client.close();
  return totals;
}

function rowOf(name, kind, { symbols, listed, wrong, unjudged, marked, truth, missed }) {
  return {
    package: name,
    kind,
    symbols,
    listed,
    marked,
    right: percent(listed - wrong, listed),
    "right, of those judged": percent(listed - wrong, listed - unjudged),
    "true callers": truth,
    found: percent(truth - missed, truth),
  };
}

async function measureSet(languages) {
  const rows = [];
  const addRows = (name, totals) =>
    rows.push(...Object.entries(totals).flatMap(([kind, sums]) => (sums.symbols ? [rowOf(name, kind, sums)] : [])));
  for (const [language, specs] of Object.entries(languages)) {
    const all = { function: {}, method: {} };
    for (const spec of specs.filter((each) => new RegExp(only).test(`${language} ${each}`))) {
      const totals = await measurePackage(language, spec);
      addRows(spec, totals);
      for (const kind of Object.keys(all)) all[kind] = { ...all[kind], ...add(all[kind], totals[kind]) };
    }
    addRows(`**${language}**`, all);
  }
  if (rows.length > 0) printTable(rows);
}

for (const [name, languages] of Object.entries(PACKAGES).filter(([each]) => parts.includes(each))) {
  console.log(`Packages: ${name}\n`);
  await measureSet(languages);
}
if (parts.includes("speed")) measureSpeed(cli);
