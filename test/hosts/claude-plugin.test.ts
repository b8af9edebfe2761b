// The plugin in real Claude Code, against a scripted model. Every assertion is on what the model received.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder, needs, REPO, writeFiles } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { HOSTS, makeUser, PLUGIN_WORDS } from "./support/hosts.ts";
import { resultsIn } from "./support/model.ts";
import { BUG, FIX, noisy, RUN_TESTS, SHOP } from "./support/shop.ts";
import { talkInTerminal } from "./support/terminal.ts";

const host = HOSTS.claude;
const POINTER = "are unchanged";
const NOISY = "sh job.sh";

/** Mods have a remote switch. With telemetry off, Claude Code reads its cached value only when told to. */
const READ_CACHED_SWITCHES = { CLAUDE_CODE_GB_DISK_CACHE_WHEN_TELEMETRY_OFF: "1" };

/** 490 lines of about the usual length, and the shop's bug at the end. */
const MODULE = `from helpers import divide
${Array.from(
  { length: 53 },
  (_, tier) => `

def fee_${tier}(order):
    """Return the fee of tier ${tier}, in cents."""
    total = order.total()
    if total < ${tier * 100}:
        return 0
    rate = order.region.rate
    return total * rate // 100
`,
).join("")}
${SHOP["billing.py"].slice(SHOP["billing.py"].indexOf("\ndef split_total"))}`;

function open(files = {}, { isOnPath = true } = {}) {
  const project = makeFolder({ ...SHOP, "job.sh": noisy(600), ...files });
  const user = makeUser(process.env.THRESH_TEST_SCRATCH, project, { isOnPath });
  const billing = path.join(project, "billing.py");
  return {
    project,
    user,
    read: host.read(billing),
    edit: { tool: "Edit", args: { file_path: billing, old_string: BUG, new_string: FIX } },
    run: (turns, ...words) => user.run(host, turns, { words: [...PLUGIN_WORDS, ...words] }),
  };
}

const prefixTokens = ({ system, tools }) =>
  countTokens(JSON.stringify([system, tools.filter((tool) => !tool.defer_loading)]));

test("with only the host's own tools, tests, reads and the fixed prefix all shrink, and a denied command stays denied", async () => {
  const { project, user, read, edit, run } = open({
    "billing.py": MODULE,
    "test_billing.py": SHOP["test_billing.py"].replace("5800", "8800").replace("[3, 6, 7]", "[2, 3, 7]"),
    ".claude/settings.json": '{ "permissions": { "deny": ["Bash(touch:*)"] } }',
  });
  const bare = await makeUser(process.env.THRESH_TEST_SCRATCH, project).run(host, [read]);
  const cut = host.shell("seq -f 'step %g of the import' 3000; exit 2");
  const search = { tool: "ToolSearch", args: { query: "select:ListAgents" } };
  const requests = await run([host.shell(RUN_TESTS), read, edit, read, host.shell("touch ran"), cut, search]);
  const [failed, first, edited, second, denied, long] = resultsIn(requests.at(-1));
  const hostRead = countTokens(resultsIn(bare[1])[0]);

  expect(failed).toMatch(/^exit 1 pytest FAILED: 2 failed, 88 passed/);
  expect(countTokens(failed)).toBeLessThan(250);
  expect(countTokens(first)).toBeLessThan(hostRead * 0.9);
  for (const line of MODULE.split("\n")) expect(first).toContain(line);
  expect(edited).toContain("has been updated");
  expect(second).toContain(FIX);
  expect(countTokens(second)).toBeLessThan(hostRead * 0.15);
  expect(denied).toMatch(/denied/);
  expect(existsSync(path.join(project, "ran"))).toBe(false);
  expect(long).toMatch(/^exit 2, .*failures may be missing: run it again as `thresh exec/);

  const names = (request) => request.tools.map(({ name }) => name).join();
  expect(names(requests[0])).toContain("mcp__plugin_thresh_core__symbol_slice");
  expect(names(requests[0])).not.toMatch(/smart_exec|test_compress|ListAgents/);
  expect(names(requests.at(-1))).toContain("ListAgents");
  expect(prefixTokens(requests[0])).toBeLessThan(prefixTokens(bare[0]) * 0.8);
  expect(JSON.stringify(requests.at(-1)).match(/Cheaper: mcp__plugin_thresh_core__code_skeleton/g)).toHaveLength(1);

  const ledger = JSON.parse(user.thresh("ledger", "--json").stdout);
  expect(ledger.tools.find(({ tool }) => tool === "shell").calls).toBe(2);
  expect(ledger.steps.point).toBeGreaterThan(2000);
});

test("each subagent is a context of its own, and one with no recall gets nothing cut", async () => {
  const agent = "---\nname: plain\ndescription: Runs commands\ntools: Bash, Read\n---\nRun it.\n";
  const { read, run } = open({ ".claude/agents/plain.md": agent });
  const delegate = (type) => ({
    tool: "Agent",
    args: { description: "Look", prompt: "Look", subagent_type: type, run_in_background: false },
  });
  const requests = await run([
    read,
    delegate("general-purpose"),
    read,
    read,
    host.shell(NOISY),
    {},
    delegate("plain"),
    host.shell(NOISY),
    read,
    {},
    read,
  ]);
  const [first, second, reduced] = resultsIn(requests[5]);
  expect(first).toContain("def sales_tax_28");
  expect(second).toContain(POINTER);
  expect(reduced).toMatch(/^exit 0, recall/);
  expect(resultsIn(requests[9])[0]).toContain("job 300 done");
  expect(JSON.stringify(requests[9].messages)).not.toContain("Cheaper");
  expect(resultsIn(requests.at(-1)).at(-1)).toContain(POINTER);
});

test("neither a compaction nor a resume leaves a pointer dangling", async () => {
  const { read, edit, run } = open();
  const requests = await run([read, edit, { ...read, prompt: 990_000 }, host.shell("true"), read]);
  expect(JSON.stringify(requests[3].messages)).toContain("ran out of context");
  expect(resultsIn(requests[3])).toEqual([expect.stringContaining("def sales_tax_28")]);

  const resumed = await run([read], "--continue");
  expect(resultsIn(resumed[0]).map((text) => text.slice(0, 500))).toEqual(
    resultsIn(requests.at(-1)).map((text) => text.slice(0, 500)),
  );
  expect(resultsIn(resumed[1]).at(-1)).toContain("def sales_tax_28");
});

test("a child that dies is replaced, its fault is recorded, and nothing points at what the new one has not seen", async () => {
  const { user, read, run } = open();
  const ownChild = `ps -o pid=,args= --ppid "$CLAUDE_PID" | awk '/claude-code --mo[d]/ { print $1 }'`;
  const requests = await run([read, host.shell(`kill $(${ownChild}); sleep 1; sh job.sh`), read, host.shell(NOISY)]);
  const [, unreduced, again, reduced] = resultsIn(requests.at(-1));
  expect(unreduced).toContain("job 300 done");
  expect(again).toContain("def sales_tax_28");
  expect(reduced).toMatch(/^exit 0, recall/);
  expect(user.thresh("doctor", "claude-code").stdout).toContain("its child process");
});

test("with mods off the plain hook does what it can, and doctor says which is at work", async () => {
  const { project, user } = open();
  const trust = { projects: { [project]: { hasTrustDialogAccepted: true } } };
  writeFiles(user.home, { ".claude.json": JSON.stringify(trust) });
  user.thresh("init", "claude-code");
  await user.run(host, [host.shell(NOISY)]);
  expect(user.thresh("doctor", "claude-code").stdout).toMatch("the mod is at work");

  const turns = [host.shell(NOISY), host.shell(RUN_TESTS)];
  writeFiles(user.home, {
    ".claude.json": JSON.stringify({ ...trust, cachedGrowthBookFeatures: { tengu_plugin_hooks_modules: false } }),
  });
  const [reduced, failed] = resultsIn((await user.run(host, turns, { variables: READ_CACHED_SWITCHES })).at(-1));
  expect(reduced).toMatch(/^exit 0, recall/);
  expect(failed).toMatch(/^Exit code 1/);
  expect(user.thresh("doctor", "claude-code").stdout).toMatch(/fired.*the plain hook/);
});

test("without thresh on the PATH, results stay as they were and the user is told once", async () => {
  const { user, read, run } = open({}, { isOnPath: false });
  const requests = await run([host.shell(NOISY), read, read]);
  expect(resultsIn(requests.at(-1)).join()).not.toMatch(/recall|are unchanged/);
  const folder = path.join(user.home, ".claude/projects");
  const transcript = readdirSync(folder, { recursive: true }).find((name) => name.endsWith(".jsonl"));
  const told = spawnSync(
    "grep",
    ["-c", '"type":"hook_system_message".*not on the PATH', path.join(folder, transcript)],
    { encoding: "utf8" },
  );
  expect(told.stdout).toBe("1\n");
});

test("in a terminal, old results are cleared when a turn completes, but none with rules attached", async (context) => {
  needs(context, "script", "--version");
  const big = SHOP["helpers.py"].repeat(3);
  const { project, user, read } = open({ "web/CLAUDE.md": "Use tabs here.\n", "web/app.py": big });
  const cached = { prompt: 30_000, cached: 25_000 };
  const firstTurn = [
    host.read(path.join(project, "web/app.py")),
    host.shell("seq 1001 2900"),
    host.shell("seq 5001 6900"),
    {},
  ];
  const turns = [...firstTurn, read, {}, read, {}].map((turn) => ({ ...turn, ...cached }));
  const requests = await talkInTerminal(user, project, turns, [
    ["first", 4],
    ["second", 6],
    ["/clear", 6],
    ["third", 8],
  ]);
  const [ruled, ...old] = resultsIn(requests[4]);
  expect(ruled).toContain("def shipping_fee_19");
  expect(JSON.stringify(requests[4].messages)).toContain("Use tabs here.");
  expect(old).toEqual(Array(2).fill(expect.stringMatching(/^\[thresh: cleared 1900 lines of output, recall \w+\]/)));
  expect(user.thresh("recall", /recall (\w+)/.exec(old[1])[1], "--lines", "2").stdout).toContain("5002");
  expect(resultsIn(requests[7])).toEqual([expect.stringContaining("def sales_tax_28")]);
});

test("the plugin is valid, and installs from the repository's marketplace", async () => {
  const { project, user } = open();
  const env = { ...user.env, ...host.env("http://127.0.0.1:1") };
  const claude = (...words) =>
    spawnSync(host.command[0], ["plugin", ...words], { cwd: project, env, encoding: "utf8" });
  expect(claude("validate", PLUGIN_WORDS[1])).toMatchObject({ status: 0 });
  expect(claude("install", "thresh", "--marketplace", REPO)).toMatchObject({ status: 0 });
  expect(resultsIn((await user.run(host, [host.shell(RUN_TESTS)]))[1])[0]).toMatch(/^exit 1 pytest FAILED/);
});
