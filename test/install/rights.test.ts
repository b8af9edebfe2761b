// `init` never gives the agent a way round the user's shell rules or path denies.
import { expect, test } from "vitest";
import { connectBuilt } from "../support/built.ts";
import { writeFiles } from "../support/thresh.ts";
import { makeMachine } from "./machine.ts";

const CONFIG = "my café/opencode.json";
const both = (effect) => ({ thresh_smart_exec: effect, thresh_test_compress: effect });

async function initWith(host, files) {
  const texts = Object.entries(files).map(([name, value]) => [
    name,
    typeof value === "string" ? value : JSON.stringify(value),
  ]);
  const machine = makeMachine(Object.fromEntries(texts));
  expect(await machine.run("init", host)).toMatchObject({ status: 0 });
  return machine;
}

test.for([
  [{ permission: { bash: "deny" } }, "deny"],
  [{ permission: { bash: "ask" } }, "ask"],
  [{ permission: { bash: { "*": "allow", "git push *": "deny" } } }, "ask"],
  [{ permission: { bash: { "*": "deny", "git status": "allow" } } }, "deny"],
  [{ permission: { thresh_smart_exec: "ask", "*": "allow", bash: "ask" } }, "ask"],
  [{ tools: { bash: false } }, "deny"],
])("OpenCode %j sets the command tools to %s, last", async ([config, effect]) => {
  const { permission } = (await initWith("opencode", { [CONFIG]: config })).json(CONFIG);
  expect(Object.entries(permission).slice(-2)).toEqual(Object.entries(both(effect)));
});

test("OpenCode without shell rules keeps the tools from the plan agent only", async () => {
  const config = (await initWith("opencode", { [CONFIG]: { permission: { bash: "allow" } } })).json(CONFIG);
  expect(config.permission).toEqual({ bash: "allow" });
  expect(config.agent).toEqual({ plan: { permission: both("deny") } });
  expect(config.mcp.thresh).toMatchObject({ type: "local", codemode: false });
});

test("OpenCode's global rules and each agent's own rules count too", async () => {
  const { permission, agent } = (
    await initWith("opencode", {
      [CONFIG]: { agent: { docs: { tools: { bash: false } } } },
      "home/.config/opencode/opencode.jsonc": { permission: { bash: { "rm *": "ask" } } },
      "my café/.opencode/agents/review.md": "---\r\npermission:\r\n  bash: deny\r\n---\r\nReview.",
    })
  ).json(CONFIG);
  expect(permission).toEqual(both("ask"));
  expect([agent.docs.permission, agent.review.permission]).toEqual([both("deny"), both("deny")]);
});

test("OpenCode 2's own shapes are read and written", async () => {
  const rule = { action: "shell", resource: "git push *", effect: "deny" };
  const { json, run } = await initWith("opencode", { [CONFIG]: { mcp: { servers: { a: {} } }, permissions: [rule] } });
  expect(json(CONFIG).permissions).toContainEqual({ action: "thresh_smart_exec", resource: "*", effect: "ask" });
  expect(Object.keys(json(CONFIG).mcp.servers)).toEqual(["a", "thresh"]);
  await run("uninstall", "opencode");
  expect(json(CONFIG)).toEqual({ mcp: { servers: { a: {} } }, permissions: [rule] });
});

test.for([
  [{ deny: ["Bash"] }, "deny"],
  [{ deny: ["Bash(git push:*)"] }, "ask"],
  [{ allow: ["Bash(npm test)"] }, "ask"],
])("Claude Code %j sets the command tools to %s, and allows nothing", async ([permissions, list]) => {
  const { json } = await initWith("claude-code", { "my café/.claude/settings.local.json": { permissions } });
  expect(json("my café/.claude/settings.json").permissions).toEqual({
    [list]: ["mcp__thresh__smart_exec", "mcp__thresh__test_compress"],
  });
});

test("Cursor and Codex get no command tools where commands are forbidden", async () => {
  const cursor = await initWith("cursor", { "my café/.cursor/cli.json": { permissions: { deny: ["Shell(rm)"] } } });
  expect(cursor.text("my café/.cursor/mcp.json")).toContain("--no-exec");
  const rule = 'prefix_rule(pattern = ["git", "push"], decision = "forbidden")';
  const codex = await initWith("codex", { "home/.codex/rules/default.rules": rule });
  expect(codex.text("my café/.codex/config.toml")).toContain("--no-exec");
  expect((await initWith("codex", {})).text("my café/.codex/config.toml")).toContain('approval_mode = "prompt"');
});

test.for([
  ["opencode", CONFIG, { permission: { read: { "*": "deny", "*/vault/*": "deny", "*.secret.py": "ask" } } }],
  [
    "claude-code",
    "home/.claude/settings.json",
    { permissions: { deny: ["Read", "Read(./src/vault/**)", "Read(*.secret.py)"] } },
  ],
  ["cursor", "my café/.cursorignore", "# private\r\nvault/\r\n*.secret.py\r\n"],
])("%s's path denies hold for our tools, and a blanket deny does not", async ([host, file, rules]) => {
  const hidden = ["src/vault/deep/a.py", "src/b.secret.py"];
  const { project, env, run } = await initWith(host, { [file]: rules });
  writeFiles(project, Object.fromEntries(hidden.map((name) => [name, "def hidden():\n    return 'hunter2'\n"])));
  const { call } = await connectBuilt(project, { env });
  for (const path of hidden) expect((await call("symbol_slice", { path, symbol: "hidden" })).text).toContain("refused");
  expect((await call("symbol_slice", { symbol: "hidden" })).text).not.toContain("hunter2");
  expect((await call("symbol_slice", { path: "app.py", symbol: "main" })).text).toContain("return 1");
  await run("uninstall", host);
  expect((await call("symbol_slice", { path: hidden[0], symbol: "hidden" })).isError).toBe(false);
});

test("doctor notices rules that were added after init", async () => {
  const { run, project } = makeMachine();
  await run("init", "opencode", "--global");
  expect((await run("doctor")).stdout).not.toContain("carried over");
  writeFiles(project, { "opencode.json": '{ "permission": { "bash": "deny" } }' });
  expect((await run("doctor")).stdout).toMatch(/warn .*not all carried over.*deny.*Run: thresh init opencode$/m);
});
