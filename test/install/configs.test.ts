import { expect, test } from "vitest";
import { configFileFor, configsInForce } from "../../src/hosts/configs.ts";
import { hostNamed } from "../../src/hosts/list.ts";
import { makeMachine } from "./machine.ts";

const MAC = { machine: { platform: "darwin", home: "/Users/zoé", env: {} }, project: "/Users/zoé/repo/app" };
const WINDOWS = { machine: { platform: "win32", home: "C:\\Users\\Zoé", env: {} }, project: "D:\\repo\\app" };

const withEnv = (place, env) => ({ ...place, machine: { ...place.machine, env } });
const filesInForce = (site, exists) => configsInForce(site, exists).map(({ file }) => file);
const only =
  (...files) =>
  (file) =>
    files.includes(file);

test.for([
  ["opencode", "/Users/zoé/.config/opencode/opencode.jsonc", "C:\\Users\\Zoé\\.config\\opencode\\opencode.jsonc"],
  ["claude-code", "/Users/zoé/.claude.json", "C:\\Users\\Zoé\\.claude.json"],
  [
    "claude-desktop",
    "/Users/zoé/Library/Application Support/Claude/claude_desktop_config.json",
    "C:\\Users\\Zoé\\AppData\\Roaming\\Claude\\claude_desktop_config.json",
  ],
  ["cursor", "/Users/zoé/.cursor/mcp.json", "C:\\Users\\Zoé\\.cursor\\mcp.json"],
  ["codex", "/Users/zoé/.codex/config.toml", "C:\\Users\\Zoé\\.codex\\config.toml"],
  ["copilot", "/Users/zoé/.copilot/mcp-config.json", "C:\\Users\\Zoé\\.copilot\\mcp-config.json"],
  ["pi", "/Users/zoé/.pi/agent/mcp.json", "C:\\Users\\Zoé\\.pi\\agent\\mcp.json"],
  ["gemini", "/Users/zoé/.gemini/settings.json", "C:\\Users\\Zoé\\.gemini\\settings.json"],
  [
    "vscode",
    "/Users/zoé/Library/Application Support/Code/User/mcp.json",
    "C:\\Users\\Zoé\\AppData\\Roaming\\Code\\User\\mcp.json",
  ],
])("the user's own config of %s on macOS and Windows", ([host, mac, windows]) => {
  expect(configFileFor({ host: hostNamed(host), ...MAC, isGlobal: true }, only())).toBe(mac);
  expect(configFileFor({ host: hostNamed(host), ...WINDOWS, isGlobal: true }, only())).toBe(windows);
});

test("Claude Desktop follows APPDATA, and its Store build's own copy", () => {
  const site = {
    host: hostNamed("claude-desktop"),
    ...withEnv(WINDOWS, { APPDATA: "E:\\Roaming", LOCALAPPDATA: "E:\\Local" }),
    isGlobal: true,
  };
  const store = "E:\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude\\claude_desktop_config.json";
  expect(configFileFor(site, only())).toBe("E:\\Roaming\\Claude\\claude_desktop_config.json");
  expect(configFileFor(site, only(store))).toBe(store);
});

test("OpenCode's files run from the user's own through the repository's folders, and stop at its top", () => {
  const inForce = [
    "C:\\Users\\Zoé\\.config\\opencode\\opencode.json",
    "E:\\team.json",
    "D:\\repo\\opencode.jsonc",
    "D:\\repo\\app\\opencode.json",
    "D:\\repo\\app\\.opencode\\opencode.jsonc",
  ];
  const exists = only(...inForce, "D:\\repo\\.git", "D:\\opencode.json");
  const site = {
    host: hostNamed("opencode"),
    ...withEnv(WINDOWS, { OPENCODE_CONFIG: "E:\\team.json" }),
    isGlobal: false,
  };
  expect(filesInForce(site, exists).filter(exists)).toEqual(inForce);
  expect(filesInForce({ ...site, isGlobal: true }, exists).filter(exists)).toEqual(inForce.slice(0, 2));
  expect(configFileFor(site, exists)).toBe(inForce.at(-1));
  expect(configFileFor(site, only("D:\\repo\\opencode.jsonc"))).toBe("D:\\repo\\app\\opencode.jsonc");
});

test("a file in the home folder stays the user's own when a project lies under it", () => {
  const found = configsInForce({ host: hostNamed("codex"), ...MAC }, only()).filter(
    ({ file }) => file === "/Users/zoé/.codex/config.toml",
  );
  expect(found.map(({ scope }) => scope)).toEqual(["user"]);
});

test("init keeps to shell rules in a parent folder, and uninstall finds the entry after another config appears", async () => {
  const machine = makeMachine({ "opencode.json": '{"permission": {"bash": "deny"}}', "my café/opencode.json": "{}" });
  await machine.run("init", "opencode");
  expect(machine.json("my café/opencode.json").permission.thresh_smart_exec).toBe("deny");
  const later = makeMachine({
    "my café/opencode.json": machine.text("my café/opencode.json"),
    "my café/.opencode/opencode.json": '{"model": "a/b"}',
  });
  await later.run("uninstall", "opencode");
  expect(JSON.stringify(later.snapshot())).not.toContain("thresh");
});
