// `init` never gives the agent a way round the user's shell rules or path denies.
import { expect, test } from "vitest";
import { ConfigReader } from "../../src/hosts/config-reader.ts";
import { hostNamed } from "../../src/hosts/list.ts";
import { writeFiles } from "../support/thresh.ts";
import { makeMachine } from "./machine.ts";

const CONFIG = "my café/opencode.json";
const both = (effect) => ({ thresh_smart_exec: effect, thresh_test_compress: effect });

async function initWith(host, files, options) {
  const machine = makeMachine(files, options);
  return { ...machine, output: await machine.init(host) };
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
  [{ deny: ["PowerShell"] }, "deny"],
  [{ ask: ["PowerShell(Remove-Item *)"] }, "ask"],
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
  ["gemini", "my café/.geminiignore", "\ufeff/src/vault\n*.secret.py\n"],
])("%s's path denies hold for our tools, and a blanket deny does not", async ([host, file, rules]) => {
  const hidden = ["src/vault/deep/a.py", "src/b.secret.py"];
  const { project, serve, run } = await initWith(host, { [file]: rules });
  writeFiles(project, Object.fromEntries(hidden.map((name) => [name, "def hidden():\n    return 'hunter2'\n"])));
  const { call } = await serve();
  for (const path of hidden) expect((await call("symbol_slice", { path, symbol: "hidden" })).text).toContain("refused");
  expect((await call("symbol_slice", { symbol: "hidden" })).text).not.toContain("hunter2");
  expect((await call("symbol_slice", { path: "app.py", symbol: "main" })).text).toContain("return 1");
  await run("uninstall", host);
  expect((await call("symbol_slice", { path: hidden[0], symbol: "hidden" })).isError).toBe(false);
});

test.for([
  ["private/**", ["private/a", "pkg/private/a"], ["privateer/a"]],
  ["./private/**", ["private/a", "pkg/private/deep/a"], []],
  ["/private/**", ["private/a"], ["pkg/private/a"]],
  ["a/b/**", ["a/b/c"], ["pkg/a/b/c"]],
  ["app/(admin)/**", ["app/(admin)/a"], ["app/admin/a"]],
  ["e\\(x\\)/**", ["e(x)/a"], ["ex/a"]],
  ["*.{a,b}", ["d/f.{a,b}"], ["f.a"]],
  ["c++/a|b", ["c++/a|b"], ["cc/a", "b"]],
  ["a/b/** ", ["a/b/c"], ["a/c"]],
  ["a//b", ["a/b"], ["a/c"]],
  ["key[!0-4]", ["key7"], ["key3"]],
])("Claude Code's Read(%s) refuses the same files in our tools", async ([pattern, hidden, shown]) => {
  const settings = { permissions: { deny: [`Read(${pattern})`] } };
  const { serve } = await initWith("claude-code", { "my café/.claude/settings.json": settings });
  expect(await (await serve()).refused([...hidden, ...shown])).toEqual(hidden);
});

const TOUCH_AND_SEC = { permissions: { deny: ["Bash(touch *)", "Read(**/sec/**)"] } };

test.for([
  ["a managed drop-in", { "managed/managed-settings.d/10-rules.json": TOUCH_AND_SEC }],
  ["settings from the organisation's server", { "home/.claude/remote-settings.json": TOUCH_AND_SEC }],
  ["the local settings at the repository's top", { ".git/HEAD": "", ".claude/settings.local.json": TOUCH_AND_SEC }],
  [
    "the local settings of a worktree's main checkout",
    { "my café/.git": "gitdir: ../main/.git/worktrees/a\n", "main/.claude/settings.local.json": TOUCH_AND_SEC },
  ],
])("Claude Code's rules in %s are carried over", async ([, files]) => {
  const { init, json, env, top } = makeMachine(files);
  env.CLAUDE_CODE_MANAGED_SETTINGS_PATH = `${top}/managed`;
  await init("claude-code");
  expect(json("my café/.claude/settings.json").permissions.ask).toContain("mcp__thresh__smart_exec");
  expect(json("my café/thresh.jsonc").hostDeny).toEqual({ "claude-code": ["**/sec/**"] });
});

test("where Claude Code obeys only managed rules, ours would be void, so commands are off", async () => {
  const managed = { ...TOUCH_AND_SEC, allowManagedPermissionRulesOnly: true };
  const { json, output } = await initWith("claude-code", { "home/.claude/remote-settings.json": managed });
  expect(json("my café/.mcp.json").mcpServers.thresh.args).toContain("--no-exec");
  expect(json("my café/.claude/settings.json").permissions).toBeUndefined();
  expect(output).toContain("Commands are off (--no-exec), since your administrator allows only managed rules");
});

/** Reads `files` in place of the disk, for the folders that only an administrator can write to. */
function readerWith(files) {
  const reader = new ConfigReader();
  reader.bytes = (file) => (file in files ? Buffer.from(files[file]) : undefined);
  return reader;
}

test.for([
  ["linux", "/etc/opencode/opencode.json"],
  ["darwin", "/Library/Application Support/opencode/opencode.jsonc"],
  ["win32", "C:\\ProgramData\\opencode\\opencode.json"],
])("OpenCode's managed rules on %s count", async ([platform, file]) => {
  const host = hostNamed("opencode");
  const site = { host, machine: { platform, home: "/none", env: {} }, project: "/none/app", isGlobal: true };
  const configs = readerWith({ [file]: JSON.stringify({ permission: { read: { "*.secret": "deny" } } }) });
  expect((await host.rules()).readDenies(configs, site)).toEqual(["*.secret"]);
});

test("OPENCODE_PERMISSION counts, and where it overrides the rules that init adds, commands are off", async () => {
  const withRules = (rules) => initWith("opencode", {}, { env: { OPENCODE_PERMISSION: JSON.stringify(rules) } });
  const narrow = (await withRules({ bash: "deny" })).json("my café/opencode.jsonc");
  expect([narrow.permission, narrow.mcp.thresh.command.includes("--no-exec")]).toEqual([both("deny"), false]);
  const overriding = (await withRules({ "*": "allow", bash: "deny" })).json("my café/opencode.jsonc");
  expect(overriding.mcp.thresh.command).toContain("--no-exec");
});

const profile = (name, parent, rules = "") =>
  `[permissions.${name}]\nextends = "${parent}"\n[permissions.${name}.filesystem.":workspace_roots"]\n${rules}\n`;
const PRIVATE = profile("base", ":workspace", '"private" = "deny"\n"**/*.{secret,other}" = "deny"');

test.for([
  ['default_permissions = ":read-only"', false, []],
  ['default_permissions = ":workspace"', true, []],
  [`default_permissions = "a"\n${profile("a", ":read-only")}`, false, []],
  [`default_permissions = "a"\n${profile("a", ":read-only", '"." = "write"')}`, true, []],
  [`default_permissions = "a"\n${profile("a", "a")}`, false, []],
  [`default_permissions = "a"\n${profile("a", "base")}${PRIVATE}`, false, ["private/a.py", "pkg/b.secret"]],
  [`default_permissions = "a"\n${profile("a", "base", '"private" = "read"')}${PRIVATE}`, false, ["pkg/b.secret"]],
  [`default_permissions = "base"\nsandbox_mode = "workspace-write"\n${PRIVATE}`, true, []],
])("Codex's permission profile %#", async ([config, hasCommands, hidden]) => {
  const { text, serve } = await initWith("codex", { "home/.codex/config.toml": config });
  expect(text("my café/.codex/config.toml").includes("--no-exec")).toBe(!hasCommands);
  expect(await (await serve()).refused(["private/a.py", "pkg/private/a.py", "pkg/b.secret"])).toEqual(hidden);
});

test("what an administrator requires of Codex counts", async () => {
  const host = hostNamed("codex");
  const site = { host, machine: { platform: "linux", home: "/none", env: {} }, project: "/none/app", isGlobal: true };
  const configs = readerWith({ "/etc/codex/requirements.toml": '[permissions.filesystem]\ndeny_read = ["/srv/keys"]' });
  const { readDenies, commandRisk } = await host.rules();
  expect([readDenies(configs, site), commandRisk(configs, site)]).toEqual([["/srv/keys"], expect.any(String)]);
});

const policy = (fields) => ({ "home/.gemini/policies/mine.toml": `[[rule]]\n${fields}\npriority = 1\n` });

test.for([
  [policy('toolName = "run_shell_command"\ncommandPrefix = "rm"\ndecision = "deny"'), false],
  [policy('commandRegex = "git push"\ndecision = "ask_user"'), false],
  [policy('toolName = ["run_shell_command"]\ndecision = "allow"'), true],
  [policy('toolName = "write_file"\ndecision = "deny"'), true],
  [{ "home/.gemini/settings.json": { tools: { exclude: ["run_shell_command(rm)"] } } }, false],
  [{ "home/.gemini/settings.json": { tools: { core: ["read_file", "run_shell_command(git)"] } } }, false],
  [{ "home/.gemini/settings.json": { tools: { core: ["run_shell_command"] } } }, true],
])("Gemini CLI with %j has command tools: %s", async ([files, hasCommands]) => {
  const { text } = await initWith("gemini", files);
  expect(text("my café/.gemini/settings.json").includes("--no-exec")).toBe(!hasCommands);
});

test.for(["copilot-cli", "Visual Studio Code"])(
  "%s gets no command tools from an entry that Claude Code restricts",
  async (client) => {
    const { serve, init, write } = makeMachine();
    await init("claude-code");
    expect((await serve({}, client)).tools).toContain("smart_exec");
    write({ "my café/.claude/settings.local.json": { permissions: { deny: ["Bash"] } } });
    const { tools, call } = await serve({}, client);
    expect(tools).toContain("symbol_slice");
    expect(tools).not.toContain("smart_exec");
    expect((await call("smart_exec", { command: "true" })).text).toContain("this entry is Claude Code's");
  },
);

test("Copilot CLI's entry in .mcp.json is no way round Claude Code's rules, and each uninstall keeps the other's", async () => {
  const { serve, init, run, json } = makeMachine({
    "my café/.mcp.json": { mcpServers: { other: { command: "x" } } },
    "my café/.claude/settings.local.json": { permissions: { deny: ["Bash(rm *)", "Read(a.txt)"] } },
  });
  await init("copilot");
  expect((await serve({ host: "copilot" }, "copilot-cli")).tools).toContain("smart_exec");
  const claude = await serve({ host: "copilot" }, "claude-code");
  expect(claude.tools).not.toContain("smart_exec");
  expect(await claude.refused(["a.txt", "b.txt"])).toEqual(["a.txt"]);

  await init("claude-code");
  await run("uninstall", "claude-code");
  expect(json("my café/.mcp.json").mcpServers.thresh.args).toContain("copilot");
  await run("uninstall", "copilot");
  await init("claude-code");
  expect(await init("copilot")).toContain("uses Claude Code's entry");
  await run("uninstall", "copilot");
  expect(json("my café/.mcp.json").mcpServers.thresh.args).toEqual([expect.any(String), "serve"]);
});

test.for([
  ["opencode", { "home/.config/opencode/opencode.json": { permission: { bash: "deny", read: { "a.txt": "deny" } } } }],
  ["cursor", { "home/.cursor/cli-config.json": { permissions: { deny: ["Shell(rm)", "Read(a.txt)"] } } }],
  [
    "codex",
    { "home/.codex/config.toml": `default_permissions = "a"\n${profile("a", ":workspace", '"a.txt" = "deny"')}` },
  ],
])("an entry for %s obeys rules that init never saw, as a teammate's", async ([host, files]) => {
  const { serve, write } = await initWith(host, {});
  const running = await serve({ host });
  expect(running.tools).toContain("smart_exec");
  write(files);
  expect((await running.call("smart_exec", { command: "true" })).text).toMatch(/^smart_exec is off, since/);
  expect(await running.refused(["a.txt", "b.txt"])).toEqual(["a.txt"]);

  const restarted = await serve({ host });
  expect(restarted.tools).not.toContain("smart_exec");
  expect(restarted.client.getInstructions()).not.toContain("smart_exec");
  expect((await serve({ host, forceExec: true })).tools).toContain("smart_exec");
});

test("--exec overrides the rules, says so, and is kept", async () => {
  const { init, text } = makeMachine({ "my café/.cursor/cli.json": { permissions: { deny: ["Shell(rm)"] } } });
  expect(await init("cursor", "--exec")).toContain("Commands are on (--exec), although your Shell rules");
  expect(await init("cursor")).toMatch(/^Nothing to change/);
  expect(text("my café/.cursor/mcp.json")).toContain("--force-exec");
});
