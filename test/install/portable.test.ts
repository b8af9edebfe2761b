// What `init` writes can be committed, and it upgrades what the first release wrote.
import { cpSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { HOSTS } from "../../src/hosts/list.ts";
import { parseToml } from "../../src/system/toml.ts";
import { connectBuilt } from "../support/built.ts";
import { REPO } from "../support/thresh.ts";
import { makeBinFolder, makeMachine } from "./machine.ts";

const PROJECT_HOSTS = HOSTS.map(({ name }) => name).filter((name) => name !== "claude-desktop");
const FIRST_RELEASE = JSON.parse(readFileSync(path.join(REPO, "fixtures/installs/0.1.0.json"), "utf8"));

const filesUnder = (snapshot, folder) => Object.entries(snapshot).filter(([name]) => name.startsWith(folder));

function machinePathsIn(files, { top, env }) {
  const paths = [top, env.PATH, path.resolve(REPO), process.execPath];
  return files.filter(([, text]) => paths.some((each) => text.includes(each))).map(([name]) => name);
}

test("a project holds no path of this machine, and works from a second clone with another home", async () => {
  const first = makeMachine({ "my café/.git/HEAD": "", "my café/lib/a.txt": "" }, { onPath: true });
  const deny = [`Read(/${first.project}/lib/sec/**)`, `Read(/${first.top}/elsewhere/**)`];
  first.write({ "home/.claude/settings.json": { permissions: { deny } } });
  for (const host of PROJECT_HOSTS) expect(await first.init(host, "--root", "lib")).not.toContain("is local");
  expect(machinePathsIn(filesUnder(first.snapshot(), "my café"), first)).toEqual([]);

  const second = makeMachine({}, { onPath: true });
  cpSync(first.project, second.project, { recursive: true });
  second.write({ "my café/lib/b.txt": "second\n", "my café/lib/sec/c.txt": "", "my café/sub/d.txt": "" });
  for (const host of PROJECT_HOSTS.filter((name) => name !== "claude-code")) {
    expect(await second.init(host)).toMatch(/^Nothing to change/);
  }
  const [program, ...args] = second.json("my café/opencode.jsonc").mcp.thresh.command;
  expect([program, ...args]).toEqual(["thresh", "serve", "--host", "opencode", "--root", ":/lib"]);
  const { call } = await connectBuilt(path.join(second.project, "sub"), { args, env: second.env });
  expect((await call("symbol_slice", { path: "b.txt", symbol: "1-1" })).text).toContain("second");
});

test("a deny with a path outside the project is kept in the user's own settings, until uninstall", async () => {
  const { init, run, write, json, has, top, project } = makeMachine();
  write({ "home/.claude/settings.json": { permissions: { deny: [`Read(/${project}/a/**)`, `Read(/${top}/b/**)`] } } });
  await init("claude-code");
  expect(json("my café/thresh.jsonc").hostDeny).toEqual({ "claude-code": ["./a/**"] });
  expect(Object.values(json("home/.config/thresh/thresh.jsonc").hostDeny)).toEqual([[`${top}/b/**`]]);
  await run("uninstall", "claude-code");
  expect(has("home/.config")).toBe(false);
});

test.for(PROJECT_HOSTS)(
  "without thresh on the PATH, init %s says that it is local, and later makes it portable",
  async (host) => {
    const machine = makeMachine();
    expect(await machine.init(host)).toMatch(
      /This setup is local.*Do not commit it\.\nTo make it portable, .*npm link/,
    );
    expect(machinePathsIn(Object.entries(machine.snapshot()), machine)).not.toEqual([]);
    machine.env.PATH = makeBinFolder();
    await machine.init(host);
    expect(machinePathsIn(Object.entries(machine.snapshot()), machine)).toEqual([]);
  },
);

test("a thresh that only npx or npm run puts on the PATH does not count", async () => {
  const { init, env, top } = makeMachine({}, { onPath: true, env: { npm_execpath: "npm-cli.js" } });
  const bin = env.PATH;
  for (const folder of ["my café", "home/.npm/_npx/1"]) {
    mkdirSync(path.join(top, folder, "node_modules"), { recursive: true });
    env.PATH = path.join(top, folder, "node_modules/.bin");
    symlinkSync(bin, env.PATH);
    expect(await init("gemini", "--dry-run")).toContain("is local");
  }
});

test("init again keeps the earlier flags and the user's own, until a flag changes them", async () => {
  const { init, json, write } = makeMachine({}, { onPath: true });
  const args = ["serve", "--deny", "*.db", "--search", "--no-exec", "--timeout=9"];
  write({ "my café/.cursor/mcp.json": { mcpServers: { thresh: { command: "thresh", args } } } });
  const argsNow = () => json("my café/.cursor/mcp.json").mcpServers.thresh.args.join(" ");
  expect(await init("cursor")).toContain("Commands stay off");
  expect(argsNow()).toBe("serve --host cursor --deny *.db --search --no-exec --timeout 9");
  await init("cursor", "--no-search", "--exec");
  expect(argsNow()).toBe("serve --host cursor --deny *.db --timeout 9");
});

test("Codex gets direct tools and the toolchains' variables, except those kept from its own shell", async () => {
  const { init, text } = makeMachine({
    "home/.codex/config.toml": '[shell_environment_policy]\nexclude = ["go*"]',
    "my café/.codex/config.toml": '[mcp_servers.thresh]\nenv_vars = ["MINE", { name = "B", source = "local" }]\n',
  });
  await init("codex");
  const entry = parseToml(text("my café/.codex/config.toml"), "").mcp_servers.thresh;
  expect(entry.omit_tools_from).toEqual(["deferred", "code_mode"]);
  expect(entry.env_vars).toEqual(
    expect.arrayContaining(["MINE", { name: "B", source: "local" }, "VIRTUAL_ENV", "JAVA_HOME"]),
  );
  expect(entry.env_vars).not.toContain("GOPATH");
});

test("Pi gets an entry only for flags, since its extension adds the plain server", async () => {
  const { init, json, has } = makeMachine({}, { onPath: true });
  await init("pi", "--search");
  expect(json("my café/.pi/mcp.json").mcpServers.thresh).toEqual({
    command: "thresh",
    args: ["serve", "--search"],
    exposure: "direct",
  });
  await init("pi", "--no-search");
  expect([has("my café/.pi/mcp.json"), has("my café/.pi/extensions/thresh.js")]).toEqual([false, true]);
});

/** A machine as the first release's `init` left it, had that been this copy of Thresh. */
function installFirstRelease({ before, after }) {
  const machine = makeMachine(before, { onPath: true });
  const untouched = machine.snapshot();
  const places = { "<node>": process.execPath, "<thresh>": path.resolve(REPO), "<top>": machine.top };
  const fill = (text) => text.replace(/<\w+>/g, (name) => places[name]);
  machine.write(Object.fromEntries(Object.entries(after).map(([name, text]) => [name, fill(text)])));
  return { ...machine, untouched };
}

// The recorded paths are those of Linux.
const RECORDED = FIRST_RELEASE.filter(({ words }) => process.platform === "linux" || words[0] !== "claude-desktop");

test.for(RECORDED)("the first release's init $words is upgraded with its choices, or uninstalled", async (recorded) => {
  const [host, ...flags] = recorded.words;
  const site = flags.filter((flag) => flag === "--global");
  const fresh = makeMachine(recorded.before, { onPath: true });
  await fresh.init(host, ...flags);
  const upgraded = installFirstRelease(recorded);
  await upgraded.init(host, ...site);
  const settled = ({ snapshot, top, json }) =>
    Object.entries(snapshot()).map(([name, text]) => {
      if (name.endsWith(".toml")) return [name, parseToml(text, name)];
      return [name, /\.jsonc?$/.test(name) ? JSON.parse(JSON.stringify(json(name)).replaceAll(top, "")) : text];
    });
  expect(Object.fromEntries(settled(upgraded))).toEqual(Object.fromEntries(settled(fresh)));

  for (const { run, snapshot, untouched } of [upgraded, installFirstRelease(recorded)]) {
    await run("uninstall", host, ...site);
    expect(snapshot()).toEqual(untouched);
  }
});

test("left alone, the first release's setup of Claude Code still passes doctor", async () => {
  const { run } = installFirstRelease(
    FIRST_RELEASE.find(({ words }) => words.join(" ") === "claude-code --global --no-exec"),
  );
  const { status, stdout } = await run("doctor", "claude-code");
  expect([status, stdout.match(/^warn.*/gm)]).toEqual([0, [expect.stringContaining("has never fired")]]);
  expect(stdout).toContain("lists 5 tools and answers symbol_slice");
});

test("init with no host finds those in use, and changes them only with --yes", async () => {
  const { init, run, snapshot, has, env } = makeMachine(
    { "home/.codex/history": "", "my café/GEMINI.md": "", "my café/.cursor/mcp.json": "{ oops" },
    { onPath: true },
  );
  symlinkSync(path.join(env.PATH, "thresh"), path.join(env.PATH, "opencode"));
  const before = snapshot();
  const { stdout } = await run("init");
  expect(stdout).toMatch(
    /^Found OpenCode, Cursor, Codex, Gemini CLI\.\nOpenCode:\n {2}Would create .*Nothing was written/s,
  );
  expect(stdout).toMatch(/^Cursor is left alone: .*mcp\.json:1:3 is not valid JSON/m);
  expect(snapshot()).toEqual(before);

  expect(await run("init", "--yes")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("Restart OpenCode, Codex, Gemini CLI,"),
  });
  expect(["opencode.jsonc", ".codex", ".gemini", ".claude"].map((name) => has(`my café/${name}`))).toEqual([
    true,
    true,
    true,
    false,
  ]);
  expect(await init("codex")).toMatch(/^Nothing to change/);
  expect(await makeMachine().run("init")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("No host was found"),
  });
});

test("a global hook of the first release beside a project's plugin is pointed out", async () => {
  const recorded = FIRST_RELEASE.find(({ words }) => words.join(" ") === "claude-code --global --no-exec");
  const { init } = installFirstRelease(recorded);
  expect(await init("claude-code")).toMatch(/own server offers none.*plain hook.*thresh init claude-code --global/s);
});
