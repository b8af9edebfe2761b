// What the Claude Code plugin adds to a result in the real host, and what its child process holds.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { HOSTS, makeUser, PLUGIN_WORDS } from "../test/hosts/support/hosts.ts";
import { SHOP } from "../test/hosts/support/shop.ts";
import { loadLogs } from "../test/support/logs.ts";
import { countTokens, median, percent, printTable, REPO, run, SCRATCH } from "./lib/harness.ts";

run(process.execPath, ["scripts/ready.mjs", "test/hosts"], { cwd: REPO });
const host = HOSTS.claude;
const CALLS = 20;
const project = mkdtempSync(path.join(SCRATCH, "shop-"));
const { bytes } = loadLogs().find(({ name }) => name === "jest_npm_test");
writeFileSync(path.join(project, "run.log"), bytes);
writeFileSync(path.join(project, "check.sh"), "cat run.log; exit 1");
for (let index = 0; index < CALLS; index++) writeFileSync(path.join(project, `part${index}.py`), SHOP["billing.py"]);

const KINDS = {
  "a read of 450 lines": (index) => host.read(path.join(project, `part${index}.py`)),
  "a failing test run": () => host.shell("sh check.sh"),
};

/** The plugin's child, which is the one process that runs in the project with `--mod`. */
function findChild() {
  const pids = run("ps", ["-eo", "pid=,args="])
    .split("\n")
    .filter((line) => line.endsWith("claude-code --mod"));
  return pids
    .map((line) => Number.parseInt(line, 10))
    .find((pid) => run("readlink", [`/proc/${pid}/cwd`]).trim() === project);
}

/** The median time from one request to the next, and the child's size at the end. */
async function play(call, words) {
  const times = [];
  const child = {};
  const turns = Array.from({ length: CALLS }, (_, index) => () => times.push(performance.now()) && call(index));
  const last = async () => {
    child.pid = words.length > 0 ? findChild() : undefined;
    if (!child.pid) return {};
    await sleep(1000);
    child.megabytes = Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1]) / 1024;
    return {};
  };
  const [first] = await makeUser(SCRATCH, project, { isOnPath: true }).run(host, turns, { words, last });
  const tools = first.tools.filter((tool) => !tool.defer_loading);
  const prefix = countTokens(JSON.stringify([first.system, tools, first.messages]));
  return { ms: median(times.slice(1).map((time, index) => time - times[index])), prefix, ...child };
}

const rows = [];
for (const [kind, call] of Object.entries(KINDS)) {
  const [bare, loaded] = [[], []];
  for (let round = 0; round < 5; round++) {
    bare.push(await play(call, []));
    loaded.push(await play(call, PLUGIN_WORDS));
  }
  const [before, after] = [bare, loaded].map((runs) => median(runs.map(({ ms }) => ms)));
  await sleep(500);
  rows.push({
    "request to request": kind,
    "bare, ms": before.toFixed(0),
    "with the plugin, ms": after.toFixed(0),
    "added, ms": (after - before).toFixed(0),
    "child, MB": median(loaded.map(({ megabytes }) => megabytes)).toFixed(0),
    "child ended": findChild() === undefined,
    "first request": `${loaded[0].prefix} of ${bare[0].prefix} tokens, ${percent(loaded[0].prefix, bare[0].prefix)}`,
  });
}
printTable(rows);
