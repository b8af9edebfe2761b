import { expect, test } from "vitest";
import { configFileFor, configFilesInForce, hostConfigFiles } from "../../src/system/host-configs.ts";
import { makeMachine } from "../install/machine.ts";

const MAC = { machine: { platform: "darwin", home: "/Users/zoé", env: {} }, project: "/Users/zoé/repo/app" };
const WINDOWS = { machine: { platform: "win32", home: "C:\\Users\\Zoé", env: {} }, project: "D:\\repo\\app" };

const withEnv = (place, env) => ({ ...place, machine: { ...place.machine, env } });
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
])("the user's own config of %s on macOS and Windows", ([host, mac, windows]) => {
  expect(configFileFor(host, { ...MAC, isGlobal: true }, only())).toBe(mac);
  expect(configFileFor(host, { ...WINDOWS, isGlobal: true }, only())).toBe(windows);
});

test("Claude Desktop follows APPDATA, and its Store build's own copy", () => {
  const site = { ...withEnv(WINDOWS, { APPDATA: "E:\\Roaming", LOCALAPPDATA: "E:\\Local" }), isGlobal: true };
  const store = "E:\\Local\\Packages\\Claude_pzs8sxrjxfjjc\\LocalCache\\Roaming\\Claude\\claude_desktop_config.json";
  expect(configFileFor("claude-desktop", site, only())).toBe("E:\\Roaming\\Claude\\claude_desktop_config.json");
  expect(configFileFor("claude-desktop", site, only(store))).toBe(store);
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
  const site = { ...withEnv(WINDOWS, { OPENCODE_CONFIG: "E:\\team.json" }), isGlobal: false };
  expect(configFilesInForce("opencode", site, exists).filter(exists)).toEqual(inForce);
  expect(configFilesInForce("opencode", { ...site, isGlobal: true }, exists).filter(exists)).toEqual(
    inForce.slice(0, 2),
  );
  expect(configFileFor("opencode", site, exists)).toBe(inForce.at(-1));
  expect(configFileFor("opencode", site, only("D:\\repo\\opencode.jsonc"))).toBe("D:\\repo\\app\\opencode.jsonc");
});

test("a file in the home folder stays the user's own when a project lies under it", () => {
  const found = hostConfigFiles("codex", MAC, only()).filter(({ file }) => file === "/Users/zoé/.codex/config.toml");
  expect(found.map(({ scope }) => scope)).toEqual(["user"]);
});

test("init keeps to shell rules in a parent folder, and uninstall finds the entry after another config appears", () => {
  const machine = makeMachine({ "opencode.json": '{"permission": {"bash": "deny"}}', "my café/opencode.json": "{}" });
  machine.run("init", "opencode");
  expect(machine.json("my café/opencode.json").permission.thresh_smart_exec).toBe("deny");
  const later = makeMachine({
    "my café/opencode.json": machine.text("my café/opencode.json"),
    "my café/.opencode/opencode.json": '{"model": "a/b"}',
  });
  later.run("uninstall", "opencode");
  expect(JSON.stringify(later.snapshot())).not.toContain("thresh");
});
