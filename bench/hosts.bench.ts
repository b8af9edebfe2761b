// A six-turn bug fix in real OpenCode 1 with a scripted model, and what the guard and the hook add to a call.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { HOSTS, makeUser } from "../test/hosts/support/hosts.ts";
import { resultsIn } from "../test/hosts/support/model.ts";
import { BUG, FIX, RUN_TESTS, SHOP } from "../test/hosts/support/shop.ts";
import { loadLogs } from "../test/support/logs.ts";
import { countTokens, median, percent, printTable, REPO, run, SCRATCH, timeSideBySide } from "./lib/harness.ts";

run(process.execPath, ["scripts/ready.mjs", "test/hosts"], { cwd: REPO });
const GUARD = path.join(REPO, "plugins", "thresh-guard.js");
const host = HOSTS.opencode1;
const edit = { tool: "edit", args: { filePath: "billing.py", oldString: BUG, newString: FIX } };
const NATIVE = [host.read("billing.py"), host.shell(RUN_TESTS), host.read("helpers.py"), edit, host.shell(RUN_TESTS)];
const tests = host.mcp("test_compress", { command: RUN_TESTS });
// The outline gives no text to edit from, so the slice of the next read takes the faulty function too.
const WITH_TOOLS = [
  host.mcp("code_skeleton", { path: "billing.py" }),
  tests,
  host.mcp("symbol_slice", { symbol: "split_total, divide" }),
  edit,
  tests,
];

const copyGuard = (_, project) => cpSync(GUARD, path.join(project, ".opencode/plugins/thresh-guard.js"));
const init = (user) => user.thresh("init", "opencode");
const withCache = (turns) => turns.map((turn) => ({ ...turn, prompt: 9000, cached: 8000 }));
const ARMS = [
  ["no Thresh", () => {}, NATIVE],
  ["the guard alone", copyGuard, withCache(NATIVE)],
  ["init, and the model uses our tools", init, withCache(WITH_TOOLS)],
];

const promptTokens = ({ messages, tools }) => countTokens(JSON.stringify({ messages, tools }));
const rows = [];
let prefix = 0;
for (const [arm, setUp, turns] of ARMS) {
  const project = mkdtempSync(path.join(SCRATCH, "shop-"));
  for (const [name, text] of Object.entries(SHOP)) writeFileSync(path.join(project, name), text);
  const user = makeUser(SCRATCH, project);
  setUp(user, project);
  const requests = await user.run(host, turns);
  if (!/60 passed/.test(resultsIn(requests.at(-1)).at(-1))) throw new Error(`${arm}: the bug was not fixed`);
  // The host's own system prompt and tools. Whatever Thresh adds to them counts against Thresh.
  prefix ||= promptTokens(requests[0]) * requests.length;
  rows.push({ arm, total: requests.reduce((sum, request) => sum + promptTokens(request), 0) });
}
printTable(
  rows.map(({ arm, total }) => ({
    "six turns": arm,
    "prompt tokens": total,
    cut: percent(rows[0].total - total, rows[0].total),
    [`beyond the host's ${prefix}`]: total - prefix,
    "cut of those": percent(rows[0].total - total, rows[0].total - prefix),
  })),
);

const hooks = await (await import(GUARD)).default.server({ directory: SCRATCH, client: {} });
const timings = [];
for (const name of ["exec_server_log", "exec_make_buried_error", "pytest_60_one_cause"]) {
  const log = loadLogs().find((each) => each.name === name);
  const output = log.bytes.toString().slice(-50_000);
  const times = [];
  for (let round = 0; round < 21; round++) {
    const start = performance.now();
    const call = { tool: "bash", sessionID: `s${round}`, args: { command: log.command } };
    await hooks["tool.execute.after"](call, { output, metadata: { exit: log.exit } });
    times.push(performance.now() - start);
  }
  timings.push({
    "guard, 50 KB of": name,
    "first call (ms)": times[0].toFixed(1),
    "median (ms)": median(times).toFixed(1),
  });
}
printTable(timings);

const env = { PATH: process.env.PATH, HOME: SCRATCH };
const node = (words, input) => () => spawnSync(process.execPath, words, { env, input });
const hook = (tool_name, command, tool_response) =>
  node(
    [path.join(REPO, "dist", "claude-hook.cjs")],
    JSON.stringify({ session_id: "s", cwd: SCRATCH, tool_name, tool_input: { command }, tool_response }),
  );
const log = (name) =>
  loadLogs()
    .find((each) => each.name === name)
    .bytes.toString()
    .slice(0, 30_000);
writeFileSync(path.join(SCRATCH, "billing.py"), SHOP["billing.py"]);
const file = {
  filePath: path.join(SCRATCH, "billing.py"),
  content: SHOP["billing.py"],
  numLines: 450,
  totalLines: 450,
};
const times = await timeSideBySide(
  {
    "node -e 0": node(["-e", "0"]),
    "a read of 450 lines": hook("Read", undefined, { file }),
    "a short listing": hook("Bash", "ls", { stdout: "a.py\nb.py" }),
    "a passing test run": hook("Bash", "pytest -v", { stdout: log("pytest_pass_v") }),
    "30 KB of log": hook("Bash", "./serve", { stdout: log("exec_server_log") }),
  },
  31,
);
printTable(
  Object.entries(times).map(([name, ms]) => ({
    "Claude Code hook on": name,
    ms: ms.toFixed(0),
    "times bare Node": (ms / times["node -e 0"]).toFixed(2),
  })),
);
