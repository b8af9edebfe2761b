// Real hosts load what `init` wrote, and their rules mean to us what they mean to them.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, needs, REPO } from "../support/thresh.ts";
import { newNode } from "./new-node.ts";
import { resultsIn } from "./support/model.ts";
import { LAUNCHES, makeTeammate } from "./teammate.ts";

const APP = { "app.py": "def main():\n    return 'from the app'\n" };
const TOOLS = [
  "code_skeleton",
  "symbol_slice",
  "smart_exec",
  "test_compress",
  "diff_compact",
  "token_ledger",
  "recall",
];

/** The names of our tools whose definitions a request holds, once for each definition. */
const ourToolsIn = (request) =>
  [...JSON.stringify(request).matchAll(/"name":"[\w-]*"/g)]
    .flatMap(([name]) => TOOLS.filter((tool) => name.endsWith(`${tool}"`)))
    .sort();

test.for(Object.keys(LAUNCHES))(
  "%s lists and calls our tools in a second clone, with another home",
  async (name, context) => {
    if (name === "pi") needs(context, newNode(), "--version");
    const first = makeTeammate(APP);
    first.thresh("init", name);
    const second = makeTeammate(first.project);
    const requests = await second.run(name, [LAUNCHES[name].mcp("symbol_slice", { path: "app.py", symbol: "main" })]);
    expect(ourToolsIn(requests[0])).toEqual(TOOLS.toSorted());
    expect(JSON.stringify(requests.at(-1))).toContain("from the app");
    expect(second.thresh("doctor", name)).toContain("lists 7 tools and answers symbol_slice");
  },
);

test.for(["opencode", "pi"])("with a setup of the user and one of the project, %s acts once", async (name, context) => {
  if (name === "pi") needs(context, newNode(), "--version");
  const user = makeTeammate(APP);
  for (const flags of [["--global"], []]) user.thresh("init", name, ...flags);
  const requests = await user.run(name, [{ tool: "bash", args: { command: "echo no; exit 3", description: "Fail" } }]);
  expect(ourToolsIn(requests[0])).toEqual(TOOLS.toSorted());
  expect(JSON.parse(user.thresh("ledger", "--json")).calls).toBe(1);
});

test("the mod in the copy that init made is at work, as doctor says", async () => {
  const user = makeTeammate({ "a.test.js": 'require("node:test")("adds", () => require("node:assert").equal(1, 2));' });
  user.thresh("init", "claude-code");
  const requests = await user.run("claude-code", [LAUNCHES["claude-code"].shell("node --test")]);
  expect(resultsIn(requests.at(-1))[0]).toMatch(/^exit 1 .*FAILED: 1 failed/);
  expect(user.thresh("doctor")).toMatch(/^ok .*the mod is at work$/m);
});

test("in a folder that Claude Code does not trust, the command that init names installs the plugin", async () => {
  const user = makeTeammate(APP);
  const [, command] = /^ {2}claude (plugin install .*)$/m.exec(user.thresh("init", "claude-code"));
  const {
    command: [claude],
    env,
  } = LAUNCHES["claude-code"].launch("http://127.0.0.1:9", user.project);
  user.exec(["sh", "-c", `"$0" ${command}`, claude], env);
  const [request] = await user.run("claude-code", [], (launch) => ({ ...launch, files: {} }));
  expect(ourToolsIn(request)).toEqual(TOOLS.toSorted());
});

test("beside a local entry, Claude Code gets our tools once", async () => {
  const user = makeTeammate(APP, { onPath: false });
  user.thresh("init", "claude-code");
  const withPlugin = (launch) => ({
    ...launch,
    command: [...launch.command, "--plugin-dir", path.join(REPO, "plugins/claude-code")],
  });
  const [request] = await makeTeammate(user.project).run("claude-code", [], withPlugin);
  expect(ourToolsIn(request)).toEqual(TOOLS.toSorted());
});

test("Claude Code and our tools refuse the same files", async () => {
  const patterns = [
    "one/**",
    "./two/**",
    "/three/**",
    "a/b/**",
    "app/(admin)/**",
    "s/*",
    "*.{x,y}",
    "/top.txt",
    "./any.txt",
    "r/[id]/**",
    "c++/**",
  ];
  const names = [
    "one/f",
    "two/f",
    "three/f",
    "a/b/f",
    "app/(admin)/f",
    "app/admin/f",
    "s/f",
    "s/d/f",
    "f.x",
    "f.{x,y}",
    "top.txt",
    "any.txt",
    "r/i/f",
    "c++/f",
    "cc/f",
  ];
  const files = names.flatMap((name) => [name, `pkg/${name}`]);
  const user = makeTeammate(
    {
      ...Object.fromEntries(files.map((file) => [file, "hunter2\n"])),
      ".claude/settings.json": { permissions: { deny: patterns.map((pattern) => `Read(${pattern})`) } },
    },
    { onPath: false },
  );
  user.thresh("init", "claude-code");
  const requests = await user.run(
    "claude-code",
    files.map((file) => LAUNCHES["claude-code"].read(path.join(user.project, file))),
  );
  const results = resultsIn(requests.at(-1));
  const { call } = await connect(user.project);
  const ours = await Promise.all(files.map((file) => call("symbol_slice", { path: file, symbol: "1-1" })));
  const refusedByHost = files.filter((_, index) => !results[index].includes("hunter2"));
  expect(refusedByHost.length).toBeGreaterThan(15);
  expect(files.filter((_, index) => ours[index].isError)).toEqual(refusedByHost);
});

test("Copilot CLI runs no command through an entry that Claude Code's rules restrict", async () => {
  const user = makeTeammate(
    { ...APP, ".claude/settings.json": { permissions: { deny: ["Bash"] } } },
    { onPath: false },
  );
  user.thresh("init", "claude-code");
  const [request] = await user.run("copilot", [LAUNCHES.copilot.mcp("smart_exec", { command: "touch ran" })]);
  expect(ourToolsIn(request)).toContain("symbol_slice");
  expect(existsSync(path.join(user.project, "ran"))).toBe(false);
});

test("under Codex, commands have the toolchains' variables, and the model has our whole instructions", async () => {
  const user = makeTeammate(APP, { env: { VIRTUAL_ENV: "/my/venv", JAVA_HOME: "/my/jdk", MY_TOKEN: "hunter2" } });
  user.thresh("init", "codex");
  // Nobody is there to answer the prompt, so this user has approved the tool for good.
  const config = path.join(user.project, ".codex/config.toml");
  writeFileSync(config, readFileSync(config, "utf8").replaceAll('"prompt"', '"approve"'));
  const requests = await user.run("codex", [
    LAUNCHES.codex.mcp("smart_exec", { command: 'echo "[$VIRTUAL_ENV $JAVA_HOME $MY_TOKEN]"' }),
  ]);
  expect(JSON.stringify(requests[0])).toContain("use recall instead of rerunning");
  expect(JSON.stringify(requests.at(-1))).toContain("[/my/venv /my/jdk ]");
});

test("a teammate's Codex profile holds for the entry that another committed", async () => {
  const first = makeTeammate({ "private/a.py": "def key():\n    return 'hunter2'\n" });
  first.thresh("init", "codex");
  const profile =
    'default_permissions = "mine"\npermissions.mine = { extends = ":workspace", filesystem = { ":workspace_roots" = { private = "deny" } } }';
  const withProfile = (launch) => ({
    ...launch,
    files: { ".codex/config.toml": profile + launch.files[".codex/config.toml"] },
  });
  const slice = LAUNCHES.codex.mcp("symbol_slice", { path: "private/a.py", symbol: "key" });
  const requests = await makeTeammate(first.project).run("codex", [slice], withProfile);
  expect(ourToolsIn(requests[0])).not.toContain("smart_exec");
  expect(JSON.stringify(requests.at(-1))).toContain("private/a.py is refused");
});
