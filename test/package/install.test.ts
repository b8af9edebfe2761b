// Installs Thresh outside the checkout in each documented way, and uses what was installed.
import { execFileSync, execSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { connectBuilt } from "../support/built.ts";
import { readmeBlocks } from "../support/readme.ts";
import { copyFixture, makeFolder, REPO } from "../support/thresh.ts";

// A user's shell has none of the variables that `npm run` sets.
const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)));
const run = (cwd, program, ...args) => execFileSync(program, args, { cwd, env, encoding: "utf8", stdio: "pipe" });

/** A repository of the files as they are now, committed or not, in a path with a space. */
const source = path.join(makeFolder(), "thresh clone");
beforeAll(() => {
  const files = run(REPO, "git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n");
  const input = files.filter((file) => file && existsSync(path.join(REPO, file))).join("\n");
  execSync(`mkdir "$TO" && tar cf - -T - | tar xf - -C "$TO"`, { cwd: REPO, input, env: { ...env, TO: source } });
  run(source, "git", "init", "-q");
  run(source, "git", "add", ".");
  run(source, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-qm", "Snapshot");
});

async function useInstalled(...installArgs) {
  const home = makeFolder({ "package.json": "{}" });
  run(home, "npm", "install", ...installArgs);
  const bin = path.join(home, "node_modules", ".bin", "thresh");
  const project = copyFixture("demo");
  expect(run(project, bin, "skeleton", "src/money.js")).toMatch(/^ \d+-\d+ split\(parts\)/m);
  const shipped = [
    "thresh-guard.js",
    "pi/thresh.js",
    "claude-code/hooks/mod.js",
    "claude-code/.claude-plugin/plugin.json",
    "../.claude-plugin/marketplace.json",
  ];
  expect(shipped.filter((file) => !existsSync(path.join(home, "node_modules", "thresh-mcp", "plugins", file)))).toEqual(
    [],
  );

  const { call } = await connectBuilt(project, { cli: bin, args: ["serve", "--search"] });
  expect((await call("symbol_slice", { symbol: "Money.split" })).text).toContain("Math.floor(this.units / parts)");
  expect((await call("test_compress")).text).toMatch(/^exit 1 .*FAILED: 1 failed, 28 passed/);
  expect((await call("smart_exec", { command: "seq 300000" })).text).toMatch(/^exit 0, recall \w+\n/);
  expect((await call("code_search", { query: "monthly payments" })).text).toContain("planInstalments");
}

function freshClone() {
  const clone = path.join(makeFolder(), "fresh clone");
  run(source, "git", "clone", "-q", source, clone);
  return clone;
}

test("in a fresh clone, the demo is one command", () => {
  const output = run(source, "npm", "run", "demo");
  expect(output).toMatch(/FAILED: 1 failed, 28 passed[\s\S]*PASSED: 29 passed[\s\S]*In all: \d+ tokens before/);
  // This also shows that the plugin's committed mod is what the build makes.
  expect(run(source, "git", "status", "--porcelain")).toBe("");
});

test("in a fresh clone, the README's commands work, in its order", () => {
  const [clone, project, prefix] = [freshClone(), copyFixture("demo"), makeFolder()];
  const [install, ...others] = readmeBlocks("sh", { thresh: clone, project });
  const user = { ...env, npm_config_prefix: prefix, PATH: `${prefix}/bin:${env.PATH}` };
  const shell = (script, more) =>
    execFileSync("bash", ["-ec", script], { cwd: clone, env: { ...user, ...more }, encoding: "utf8", stdio: "pipe" });
  for (const line of install.trim().split("\n")) shell(line);
  const outputs = others.map((block) => shell(block, { HOME: prefix }));
  expect(existsSync(path.join(project, ".opencode/plugins/thresh-guard.js"))).toBe(true);
  expect(outputs.at(-1)).toMatch(/class Money.*Math\.floor.*planInstalments.*similar.*Net saved/s);
});

test("from a tarball, with install scripts off", async () => {
  const folder = makeFolder();
  run(source, process.execPath, "scripts/ready.mjs");
  run(source, "npm", "pack", "--pack-destination", folder);
  await useInstalled("--ignore-scripts", path.join(folder, readdirSync(folder)[0]));
});

test("from a git URL", () => useInstalled(`git+${pathToFileURL(makeBareClone())}`));

function makeBareClone() {
  const folder = makeFolder();
  run(folder, "git", "clone", "-q", "--bare", source, ".");
  return folder;
}
