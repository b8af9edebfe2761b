import { utimesSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { filesEndingIn } from "../../src/hosts/config-reader.ts";
import { recordBeat, recordHookFault } from "../../src/store/heartbeat.ts";
import { statePath } from "../../src/store/state.ts";
import { UserError } from "../../src/text/user-error.ts";
import { makeMachine } from "./machine.ts";

/** With `thresh` then taken off the PATH, `doctor` starts no server, which keeps these tests quick. */
async function setUp(host, ...flags) {
  const machine = makeMachine({}, { onPath: true });
  await machine.init(host, ...flags);
  machine.env.PATH = "";
  vi.stubEnv("THRESH_STATE_DIR", machine.env.THRESH_STATE_DIR);
  onTestFinished(() => vi.unstubAllEnvs());
  return { ...machine, doctor: async () => (await machine.run("doctor", host)).stdout };
}

/** File times are coarse, so the records so far are made a minute older. */
function letTimePass() {
  const earlier = new Date(Date.now() - 60_000);
  for (const file of filesEndingIn(statePath("hooks"), "")) utimesSync(file, earlier, earlier);
}

test("doctor starts a portable entry and a local one as their hosts would, and changes nothing", async () => {
  const { init, run, snapshot, project } = makeMachine({}, { onPath: true });
  await init("vscode", "--root", project, "--search");
  await init("claude-desktop");
  const before = snapshot();
  const { status, stdout } = await run("doctor");
  expect(stdout).toMatch(/^ok +VS Code \(project\): the server starts, lists 8 tools and answers symbol_slice$/m);
  expect(stdout).toMatch(/^ok +Claude Desktop \(global\): the server starts, lists 5 tools/m);
  expect([status, snapshot()]).toEqual([0, before]);
});

test("a portable entry fails where thresh is not on the PATH, or does not serve", async () => {
  const { run, doctor, env, top } = await setUp("gemini");
  expect(await run("doctor")).toMatchObject({ status: 1, stdout: expect.stringMatching(/FAIL .*not on the PATH/) });
  writeFileSync(path.join(top, "thresh"), "#!/bin/sh\necho \"unknown option '--host'\" >&2", { mode: 0o755 });
  env.PATH = top;
  expect(await doctor()).toMatch(/FAIL .*does not serve: unknown option '--host'/);
});

test("doctor tells a guard that fired from one that only loaded, or is outdated", async () => {
  const { doctor, project, write, text } = await setUp("opencode");
  expect(await doctor()).toMatch(/warn .*the guard has never fired/);
  recordBeat("opencode", "loaded", project);
  expect(await doctor()).toMatch(/warn .*the guard loaded 0 minutes ago but has never fired/);
  recordBeat("opencode", "fired", project);
  const guard = "my café/.opencode/plugins/thresh-guard.js";
  write({ [guard]: text(guard).replaceAll("\n", "\r\n") });
  expect(await doctor()).toMatch(/ok .*the guard last fired 0 minutes ago/);
  write({ [guard]: "// older" });
  expect(await doctor()).toMatch(/warn .*another version\. Run: thresh init opencode/);
});

test("doctor says whether the mod or the plain hook is at work", async () => {
  const { doctor, project, write } = await setUp("claude-code");
  recordBeat("claude-code-mod", "fired", project);
  expect(await doctor()).toMatch(/ok .*the mod is at work/);
  letTimePass();
  recordBeat("claude-code", "fired", project);
  expect(await doctor()).toMatch(/ok .*the plain hook is at work/);
  write({ "home/.claude/settings.json": { enabledPlugins: { "thresh@skills-dir": false } } });
  expect(await doctor()).toMatch(/warn .*switched off\. Run: claude plugin enable thresh@skills-dir/);
  write({ "home/.claude/settings.json": { disableAllHooks: true } });
  expect(await doctor()).toMatch(/warn .*disableAllHooks/);
});

test("doctor shows a hook's fault", async () => {
  const { doctor, project, home } = await setUp("copilot");
  recordHookFault("copilot", new UserError("the child ended"), home);
  expect(await doctor()).toMatch(/warn +Copilot CLI: the hook had a fault 0 minutes ago in another folder, .*ended$/m);
  recordHookFault("copilot", new RangeError("Invalid string length"), project);
  expect(await doctor()).toMatch(
    /had a fault 0 minutes ago, and left the result as it was: RangeError: Invalid string/,
  );
});

test.for([
  ["opencode", { "my café/opencode.json": { permission: { bash: "deny" } } }, "set to deny"],
  ["cursor", { "my café/.cursorignore": "vault/" }, "read denies: vault/"],
  ["codex", { "my café/.codex/config.toml": 'sandbox_mode = "read-only"' }, "Codex sandbox"],
])("doctor notices a project's rules that a global init of %s never saw", async ([host, files, gap]) => {
  const { doctor, write } = await setUp(host, "--global");
  expect(await doctor()).not.toContain("carried over");
  write(files);
  expect(await doctor()).toMatch(new RegExp(`warn .*not all carried over.*${gap}.*Run: thresh init ${host}$`, "m"));
});

test("doctor notices when a new .mcp.json hides Copilot CLI's entry", async () => {
  const { doctor, write } = await setUp("copilot");
  write({ "my café/.mcp.json": { mcpServers: {} } });
  expect(await doctor()).toMatch(/warn .*no server is\. Run: thresh init copilot/);
});
