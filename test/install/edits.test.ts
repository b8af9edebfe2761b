import { chmodSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import path from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { removeValue, setValue } from "../../src/hosts/install/jsonc-edit.ts";
import { parseToml } from "../../src/system/toml.ts";
import { decodeText } from "../../src/text/decode.ts";
import { CLI } from "../support/built.ts";
import { thresh } from "../support/thresh.ts";
import { makeBinFolder, makeMachine } from "./machine.ts";

const APP_DATA = `home/${process.platform === "darwin" ? "Library/Application Support" : ".config"}`;
const DESKTOP = `${APP_DATA}/Claude/claude_desktop_config.json`;
const servers = (key) =>
  `// réglages\n{\n\t"${key}": {\n\t\t"other": { "command": "x" } // keep me\n\t}, /* and me */\n}\n`;
const TOML = '# réglages\nmodel = "m"\n\n[mcp_servers.other]\ncommand = "x" # keep me\n';

const SITES = [
  ["opencode", [], "my café/opencode.jsonc", servers("mcp")],
  ["opencode", ["--global"], "home/.config/opencode/opencode.json", servers("mcp")],
  ["claude-code", [], "my café/.mcp.json", servers("mcpServers")],
  ["claude-code", ["--global"], "home/.claude.json", servers("mcpServers")],
  ["claude-desktop", [], DESKTOP, servers("mcpServers")],
  ["cursor", [], "my café/.cursor/mcp.json", servers("mcpServers")],
  ["cursor", ["--global"], "home/.cursor/mcp.json", servers("mcpServers")],
  ["codex", [], "my café/.codex/config.toml", TOML],
  ["codex", ["--global"], "home/.codex/config.toml", TOML],
  ["copilot", [], "my café/.github/mcp.json", servers("mcpServers")],
  ["copilot", ["--global"], "home/.copilot/mcp-config.json", servers("mcpServers")],
  ["pi", [], "my café/.pi/mcp.json", servers("mcpServers")],
  ["pi", ["--global"], "home/.pi/agent/mcp.json", servers("mcpServers")],
  ["gemini", [], "my café/.gemini/settings.json", servers("mcpServers")],
  ["gemini", ["--global"], "home/.gemini/settings.json", servers("mcpServers")],
  ["vscode", [], "my café/.vscode/mcp.json", servers("servers")],
  ["vscode", ["--global"], `${APP_DATA}/Code/User/mcp.json`, servers("servers")],
];

test.for(SITES)(
  "%s %j: a dry run writes nothing, init repeats, uninstall leaves nothing",
  async ([host, flags, file, text]) => {
    for (const [files, onPath] of [
      [{}, true],
      [{ [file]: text }, false],
    ]) {
      const { init, run, snapshot, text: read } = makeMachine(files, { onPath });
      const before = snapshot();
      expect(await init(host, ...flags, "--dry-run")).toMatch(/^Would (create|change) /);
      expect(snapshot()).toEqual(before);

      expect(await init(host, ...flags)).toMatch(/^(Created|Changed) /);
      const installed = snapshot();
      if (files[file]) expect(read(file)).toMatch(/réglages[\s\S]*"x" .*keep me[\s\S]*thresh[\s\S]*cli\.js/);
      expect(await init(host, ...flags)).toMatch(/^Nothing to change/);
      expect(snapshot()).toEqual(installed);

      expect((await run("uninstall", host, ...flags)).status).toBe(0);
      expect(snapshot()).toEqual(before);
      expect((await run("uninstall", host, ...flags)).stdout).toMatch(/^Nothing to remove/);
    }
  },
);

test.for([
  ["CRLF and a BOM", (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`)],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
  ["UTF-16 LE", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["UTF-16 BE", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["no final newline", (text) => Buffer.from(text.trimEnd())],
])("a config saved with %s gets the same entry and keeps its bytes", async ([, save]) => {
  const [json, toml] = ["my café/.cursor/mcp.json", "my café/.codex/config.toml"];
  const { run, snapshot, project } = makeMachine({ [json]: save(servers("mcpServers")), [toml]: save(TOML) });
  const before = snapshot();
  for (const host of ["cursor", "codex"]) await run("init", host, "--root", project);
  const read = (file) => decodeText(Buffer.from(snapshot()[file], "latin1"));
  expect(parse(read(json)).mcpServers.thresh.args).toContain(project);
  expect(parseToml(read(toml), toml).mcp_servers.thresh.args).toContain(project);
  for (const host of ["cursor", "codex"]) await run("uninstall", host);
  expect(snapshot()).toEqual(before);
});

test.for([
  ["claude-code", "my café/.claude/settings.json", '{\n  "a": 1\n  "b": 2\n}', /settings\.json:3:3 is not valid JSON/],
  ["opencode", "my café/opencode.json", '{ "mcp": [] }', /mcp should be an object/],
  ["codex", "my café/.codex/config.toml", "a = 1\nb = \n", /config\.toml:2:\d+ is not valid TOML/],
  ["codex", "my café/.codex/config.toml", 'mcp_servers = { a = { command = "x" } }\n', /inline/],
  ["copilot", "my café/.mcp.json", "{,}", /\.mcp\.json:1:2 is not valid JSON/],
  ["gemini", "home/.gemini/policies/a.toml", "[[rule]\n", /a\.toml:1:\d+ is not valid TOML/],
  ["vscode", "my café/.vscode/mcp.json", "[]", /the top level should be an object/],
])("%s: a config that cannot be edited is named, and no file is touched", async ([host, file, text, message]) => {
  const { run, snapshot } = makeMachine({ [file]: text });
  const before = snapshot();
  expect(await run("init", host)).toMatchObject({ status: 1, stderr: expect.stringMatching(message) });
  expect(snapshot()).toEqual(before);
});

test("an upgrade repoints the entry and hook, and keeps what the user added", async () => {
  const theirs = { type: "command", command: "lint-on-save" };
  const hooks = { PostToolUse: [{ matcher: "Bash", hooks: [theirs, { command: "node /old/dist/claude-hook.cjs" }] }] };
  const entry = { command: "node", args: ["/old/dist/cli.js", "serve"], env: { A: "1" } };
  const { run, json } = makeMachine({
    "my café/.mcp.json": JSON.stringify({ mcpServers: { thresh: entry } }),
    "my café/.claude/settings.json": JSON.stringify({ hooks }),
  });
  expect(await run("doctor")).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(/FAIL .*\/old\/dist\/cli\.js/),
  });
  await run("init", "claude-code", "--search");
  const { mcpServers } = json("my café/.mcp.json");
  expect(mcpServers.thresh).toEqual({ command: process.execPath, args: [CLI, "serve", "--search"], env: { A: "1" } });
  const installed = () => json("my café/.claude/settings.json").hooks.PostToolUse.flatMap((group) => group.hooks);
  expect(installed()).toEqual([
    theirs,
    { type: "command", command: process.execPath, args: [path.join(path.dirname(CLI), "claude-hook.cjs")] },
  ]);
  await run("uninstall", "claude-code");
  expect(installed()).toEqual([theirs]);
});

test("a linked config stays a link, with its mode", async () => {
  const { run, top, project, json } = makeMachine({ "dotfiles/mcp.json": '{ "a": 1 }' });
  chmodSync(path.join(top, "dotfiles/mcp.json"), 0o600);
  symlinkSync(path.join(top, "dotfiles/mcp.json"), path.join(project, ".mcp.json"));
  await run("init", "claude-code");
  expect(lstatSync(path.join(project, ".mcp.json")).isSymbolicLink()).toBe(true);
  expect(statSync(path.join(top, "dotfiles/mcp.json")).mode & 0o777).toBe(0o600);
  expect(json("dotfiles/mcp.json").mcpServers.thresh.args).toContain("serve");
});

test("Claude Desktop gets a root, no commands and a 55 s timeout", async () => {
  const { run, json, project, home, env } = makeMachine();
  await run("init", "claude-desktop");
  expect(json(DESKTOP).mcpServers.thresh.args).toEqual([
    CLI,
    "serve",
    "--root",
    project,
    "--no-exec",
    "--timeout",
    "55",
  ]);
  await run("init", "claude-desktop", "--exec");
  expect(json(DESKTOP).mcpServers.thresh.args).not.toContain("--no-exec");
  await run("uninstall", "claude-desktop");
  expect(await thresh(["init", "claude-desktop"], { cwd: home, env })).toMatchObject({ status: 2 });
});

test("of duplicate keys the last is edited, as hosts read it, and uninstall clears them all", async () => {
  const settings = '{"permissions":{"allow":[]},"permissions":{"deny":["Bash"]}}';
  const { init, run, text } = makeMachine({
    "my café/.claude/settings.json": settings,
    "my café/.mcp.json": '{"mcpServers":{"a":{},"thresh":{"command":"dead"}},"mcpServers":{"b":{}}}',
  });
  await init("claude-code");
  expect(JSON.parse(text("my café/.claude/settings.json")).permissions.deny).toContain("mcp__thresh__smart_exec");
  expect(JSON.parse(text("my café/.mcp.json")).mcpServers.thresh.args).toContain("serve");
  await run("uninstall", "claude-code");
  expect(text("my café/.claude/settings.json")).toBe(settings);
  expect(text("my café/.mcp.json")).toBe('{"mcpServers":{"a":{}},"mcpServers":{"b":{}}}');
});

test("an emptied object stays where it hides an earlier key, which would come into force without it", () => {
  expect(removeValue('{"a":{"allow":1},"a":{"ours":1}}', ["a", "ours"])).toBe('{"a":{"allow":1},"a":{}}');
});

test("the folder that a linked .claude points at outlasts uninstall", async () => {
  const { init, run, top, project, has } = makeMachine();
  mkdirSync(path.join(top, "dotfiles"));
  symlinkSync(path.join(top, "dotfiles"), path.join(project, ".claude"));
  await init("claude-code");
  expect(await run("uninstall", "claude-code")).toMatchObject({ status: 0 });
  expect([has("my café/.claude"), has("dotfiles/settings.json")]).toEqual([true, false]);
});

test("removing a member undoes adding it, whatever the layout", async () => {
  const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* c */ ", " // c,\n");
  const layout = fc.record({ gaps: fc.array(gap, { minLength: 6, maxLength: 6 }), comma: fc.constantFrom("", ",") });
  const property = fc.property(layout, ({ gaps: [a, b, c, d, e, f], comma }) => {
    const text = `{${a}"x": 1${b},${c}"list": [${d}2${comma}${e}]${comma}${f}}`;
    for (const [where, expected] of [
      [["a", "b"], { x: 1, list: [2], a: { b: "é" } }],
      [["list", 1], { x: 1, list: [2, "é"] }],
    ]) {
      const added = setValue(text, where, "é");
      const errors = [];
      expect(parse(added, errors, { allowTrailingComma: true })).toEqual(expected);
      expect(errors).toEqual([]);
      expect(removeValue(added, where)).toBe(text);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test("init tells what it takes out of a file from what it puts in", async () => {
  const machine = makeMachine({ "my café/.mcp.json": { mcpServers: { other: { command: "other" } } } });
  await machine.init("claude-code");
  machine.env.PATH = makeBinFolder();
  const printed = await machine.init("claude-code");
  expect(printed).toContain("  taken out: PostToolUse hook\n  command tools set to ask");
  expect(printed).toContain("  taken out: server entry");
});

test("init names an older guard that OpenCode loads beside the new one", async () => {
  const { init } = makeMachine({ "home/.config/opencode/plugins/thresh-guard.js": "// 0.1.0" });
  expect(await init("opencode")).toContain("To upgrade that one: thresh init opencode --global");
  expect(await init("opencode", "--global")).not.toContain("To upgrade");
});

test("uninstall leaves a hook file that does not parse", async () => {
  const { run, has } = makeMachine({ "my café/.github/hooks/thresh.json": "{ mine" });
  expect((await run("uninstall", "copilot")).stderr).toContain("thresh.json:1:3");
  expect(has("my café/.github/hooks/thresh.json")).toBe(true);
});
