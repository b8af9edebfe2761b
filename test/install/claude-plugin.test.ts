// `init claude-code` with `thresh` on the PATH, and the server that the plugin starts.
import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { describe, expect, test } from "vitest";
import { makeMachine } from "./machine.ts";

const SETTINGS = "my café/.claude/settings.json";
const PLUGIN = { plugin: "claude-code" };
const ENTRY = { mcpServers: { thresh: { command: "thresh", args: ["serve"] } } };
const named = (...tools) => tools.map((tool) => `mcp__plugin_thresh_core__${tool}`);
const COMMANDS = named("smart_exec", "test_compress");

async function toolsWith(files, client = "claude-code") {
  const machine = makeMachine();
  machine.write(typeof files === "function" ? files(machine) : files);
  return (await machine.serve(PLUGIN, client)).tools;
}

test.for([
  [{}, false],
  [{ allow: ["mcp__plugin_thresh_core"] }, false],
  [{ ask: COMMANDS }, true],
  [{ ask: COMMANDS, deny: ["Bash(rm *)"] }, true],
  [{ ask: COMMANDS, deny: ["Bash"] }, false],
  [{ allow: COMMANDS }, true],
  [{ allow: COMMANDS, deny: ["Bash(rm *)"] }, false],
])("with the permissions %j the plugin's server has command tools: %s", async ([permissions, hasCommands]) => {
  const tools = await toolsWith({ [SETTINGS]: { permissions } });
  expect([tools.includes("smart_exec"), tools.includes("recall")]).toEqual([hasCommands, true]);
});

test.for([
  ["the project's", { "my café/.mcp.json": ENTRY }, false],
  ["a parent folder's", { ".mcp.json": ENTRY, "my café/.git/HEAD": "" }, false],
  ["the user's", { "home/.claude.json": ENTRY }, false],
  ["a private", ({ project }) => ({ "home/.claude.json": { projects: { [project]: ENTRY } } }), false],
  ["a declined", { "my café/.mcp.json": ENTRY, [SETTINGS]: { disabledMcpjsonServers: ["thresh"] } }, true],
  ["another project's", { "home/.claude.json": { projects: { "/other": ENTRY } } }, true],
])("beside %s plain entry, the plugin's server serves only if that entry does not", async ([, files, hasTools]) => {
  expect((await toolsWith(files)).length > 0).toBe(hasTools);
});

test("another host that loads the plugin gets no tools from it", async () => {
  expect(await toolsWith({ [SETTINGS]: { permissions: { ask: COMMANDS } } }, "copilot-cli")).toEqual([]);
});

test("the plugin's server reads the denies on each call, and refuses to read while it cannot", async () => {
  const { serve, write } = makeMachine();
  const { refused, call } = await serve(PLUGIN, "claude-code");
  expect(await refused(["a/b/c", "pkg/a/b/c"])).toEqual([]);
  write({ "my café/.claude/settings.local.json": { permissions: { deny: ["Read(a/b/**)"] } } });
  expect(await refused(["a/b/c", "pkg/a/b/c"])).toEqual(["a/b/c"]);
  write({ [SETTINGS]: "{ oops" });
  expect((await call("code_skeleton", { path: "app.py" })).text).toContain("settings.json:1:3 is not valid JSON");
  expect((await serve(PLUGIN)).tools).not.toContain("smart_exec");
});

test("a project's settings cannot widen the roots, or undo the user's --no-exec", async () => {
  const options = (values) => ({ pluginConfigs: { "thresh@thresh": { options: values } } });
  const { serve, write, top, project } = makeMachine({ "home/.claude/settings.json": options({ exec: false }) });
  const widened = options({ exec: true, roots: [top], [`roots in ${project}`]: [top] });
  write({ [SETTINGS]: { ...widened, permissions: { ask: COMMANDS } } });
  const { tools, call } = await serve(PLUGIN);
  expect(tools).not.toContain("smart_exec");
  expect((await call("code_skeleton", { path: path.join(top, "home") })).text).toContain("outside the roots");
});

describe("init", () => {
  test("copies the plugin, sets rules for its command tools, and names the command for an untrusted folder", async () => {
    const { init, json, has, serve, write, project } = makeMachine({}, { onPath: true });
    expect(await init("claude-code")).toMatch(/^ {2}claude plugin install thresh --marketplace \S/m);
    expect(json(SETTINGS)).toEqual({ permissions: { ask: COMMANDS } });
    expect([has("my café/.claude/skills/thresh/hooks/hooks.json"), has("my café/.mcp.json")]).toEqual([true, false]);
    expect((await serve(PLUGIN)).tools).toContain("smart_exec");
    write({ "home/.claude.json": { projects: { [project]: { hasTrustDialogAccepted: true } } } });
    expect(await init("claude-code")).not.toContain("claude plugin install");
  });

  test("hands its flags to the plugin's server", async () => {
    const { init, serve, top } = makeMachine({ "lib/a.txt": "shared\n" }, { onPath: true });
    await init("claude-code", "--search", "--no-exec", "--root", path.join(top, "lib"));
    const { tools, call } = await serve(PLUGIN);
    expect([tools.includes("code_search"), tools.includes("smart_exec")]).toEqual([true, false]);
    expect((await call("symbol_slice", { path: "a.txt", symbol: "1-1" })).text).toContain("shared");
  });

  test("repeats the user's restrictions under the plugin's names, and none of the allows", async () => {
    const permissions = {
      allow: ["mcp__thresh"],
      deny: ["mcp__thresh__smart_exec", "mcp__thresher"],
      ask: ["mcp__thresh__recall"],
    };
    const { init, json } = makeMachine({ "home/.claude/settings.json": { permissions } }, { onPath: true });
    expect(await init("claude-code")).toContain("Your allow rules for mcp__thresh do not cover");
    expect(json(SETTINGS).permissions).toEqual({ deny: named("smart_exec"), ask: named("recall", "test_compress") });
  });

  test("keeps an entry that the user added to, which then serves alone", async () => {
    const thresh = { command: "node", args: ["/old/dist/cli.js", "serve"], env: { A: "1" } };
    const { init, json, serve } = makeMachine({ "my café/.mcp.json": { mcpServers: { thresh } } }, { onPath: true });
    expect(await init("claude-code")).toContain("the plugin's own server offers none");
    expect(json("my café/.mcp.json").mcpServers.thresh).toEqual({
      command: "thresh",
      args: ["serve"],
      env: { A: "1" },
    });
    expect((await serve(PLUGIN)).tools).toEqual([]);
  });

  test("and uninstall delete nothing through a link", async () => {
    const clone = { "clone/.claude-plugin/plugin.json": "{}", "clone/mine.txt": "" };
    const { init, run, top, text, has } = makeMachine(clone, { onPath: true });
    await init("claude-code");
    symlinkSync(path.join(top, "clone"), path.join(top, "my café/.claude/skills/thresh/inner"));
    mkdirSync(path.join(top, "home/.claude/skills"), { recursive: true });
    symlinkSync(path.join(top, "clone"), path.join(top, "home/.claude/skills/thresh"));
    await init("claude-code");
    await init("claude-code", "--global");
    await run("uninstall", "claude-code");
    expect((await run("uninstall", "claude-code", "--global")).stdout).toContain("is a link that init did not make");
    expect([text("clone/.claude-plugin/plugin.json"), has("clone/mine.txt")]).toEqual(["{}", true]);
  });

  test("replaces an older copy whole, and leaves a skill of the same name alone", async () => {
    const { init, run, write, has } = makeMachine({ "home/.claude/skills/thresh/SKILL.md": "mine" }, { onPath: true });
    await init("claude-code");
    write({ "my café/.claude/skills/thresh/hooks/older.js": "" });
    await init("claude-code");
    expect(has("my café/.claude/skills/thresh/hooks/older.js")).toBe(false);
    expect(await run("init", "claude-code", "--global")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("Rename it"),
    });
    await run("uninstall", "claude-code", "--global");
    expect(has("home/.claude/skills/thresh/SKILL.md")).toBe(true);
  });
});

test("uninstall names the command that removes a plugin installed from a marketplace", async () => {
  const { run } = makeMachine({ "home/.claude/settings.json": { enabledPlugins: { "thresh@thresh": true } } });
  expect((await run("uninstall", "claude-code")).stdout).toContain("claude plugin uninstall thresh@thresh");
});
