import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";
import { openFiles, openFolder, pythonFunction, repeat } from "./support.ts";

const pythonClass = (name, methods) =>
  `class ${name}:\n${repeat(methods, (index) => pythonFunction(`step${index}`, "    "))}`;

test("the two definitions stay within their budgets", async () => {
  const { tools } = await (await openFiles({})).client.listTools();
  const [skeleton, slice] = tools.map(({ name, description, inputSchema }) =>
    countTokens(JSON.stringify({ name, description, inputSchema })),
  );
  expect(skeleton).toBeLessThanOrEqual(130);
  expect(slice).toBeLessThanOrEqual(160);
});

test("a file is outlined, to a depth if asked, and a small one comes back whole", async () => {
  const small = "def a():\r\n\treturn 1\r\n";
  const { skeleton } = await openFiles({ "a.py": pythonClass("Cart", 5), "small.py": small, "empty.py": "" });
  expect((await skeleton("a.py")).text).toMatch(
    /^a\.py \(56 lines\)\n1-55 class Cart.*\n 2-11 def step0\(self, amount\) \.\.\.\n/,
  );
  expect((await skeleton("a.py", { depth: 1 })).text).not.toContain("step0");
  expect((await skeleton("small.py")).text).toBe(
    `small.py (2 lines) whole, as an outline would save little:\n${small}`,
  );
  expect((await skeleton("empty.py")).text).toContain("empty");
});

test("a bad file is an error alone, and a note among others", async () => {
  const { skeleton } = await openFiles({
    "a.py": pythonClass("Cart", 5),
    "logo.py": Buffer.from([0, 1, 2]),
    "a.cob": "MOVE 1 TO TOTAL.\n".repeat(200),
    "huge.py": "x = 1\n".repeat(1_000_000),
    "app.js": repeat(9000, (index) => `function f${index}(){return ${index}}`),
  });
  const errors = {
    "logo.py": /binary/,
    "a.cob": /unknown.*line range/,
    "huge.py": /too large/,
    "app.js": /minified/,
    "b.py": /not found/,
    "*.rs": /No files match/,
  };
  const together = await skeleton([...Object.keys(errors), "a.py"].join(","));
  expect(together).toEqual({ isError: false, text: expect.stringContaining("class Cart") });
  for (const [file, message] of Object.entries(errors)) {
    expect(await skeleton(file)).toEqual({ isError: true, text: expect.stringMatching(message) });
    expect(together.text).toMatch(message);
  }
});

test("over a budget, detail goes first, and the full outline can be paged", async () => {
  const methods = repeat(70, (index) => `    def step${index}(self):\n        return 1\n`);
  const { skeleton } = await openFiles({ "a.py": repeat(30, (index) => `class Part${index}:\n${methods}`) });
  const { text } = await skeleton("a.py", { max_tokens: 600 });
  expect(countTokens(text)).toBeLessThanOrEqual(600);
  expect(text).toMatch(/Part0.*Part29.*left out/s);
  const seen = new Set();
  for (let next = "a.py:1-"; next; ) {
    const page = (await skeleton(next)).text;
    for (const entry of page.match(/\d+-\d+ def step/g)) seen.add(entry);
    next = /Next: code_skeleton with path "(.+)"/.exec(page)?.[1];
  }
  expect(seen.size).toBe(2100);
});

const SHOP = {
  "shop/zcore.py": `${pythonFunction("_hidden")}${pythonClass("Money", 4)}`,
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, index) => [
      `shop/part${index}.py`,
      `from shop.zcore import Money\n${pythonClass(`Part${index}`, 4)}`,
    ]),
  ),
  "logo.png": Buffer.from([0, 1]),
};

test("a map leads with the most referenced file, and gives up detail before files", async () => {
  const { skeleton } = await openFiles(SHOP);
  for (const budget of [120, 250, 500, 4000]) {
    const { text } = await skeleton(".", { max_tokens: budget });
    expect(countTokens(text)).toBeLessThanOrEqual(budget);
    expect(text).toMatch(/^shop\/zcore\.py.*Money/s);
    for (const file of Object.keys(SHOP)) expect(text).toContain(path.basename(file));
    expect(text.includes("_hidden")).toBe(budget === 4000);
  }
  expect((await skeleton("shop/part{1,2}.py")).text.match(/^shop\S+/gm)).toEqual(["shop/part1.py", "shop/part2.py"]);
});

test("a tree too large to name is counted by folder, and a cancelled map leaves the server well", async () => {
  const files = Array.from({ length: 500 }, (_, index) => [
    `pkg${index % 5}/file${index}.py`,
    `def run${index}():\n    pass\n`,
  ]);
  const { skeleton, call } = await openFiles(Object.fromEntries(files));
  await expect(call("code_skeleton", { path: "." }, { signal: AbortSignal.timeout(5) })).rejects.toThrow();
  const { text } = await skeleton(".", { max_tokens: 500 });
  expect(countTokens(text)).toBeLessThanOrEqual(500);
  const counted = [...text.matchAll(/^pkg\d\/ (\d+)$/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
  expect(counted + text.match(/\(2 lines\)/g).length).toBe(500);
});

test.for([true, false])("ignored, secret, denied and linked files stay out of a map (git: %s)", async (isGit) => {
  const code = "def unwanted():\n    pass\n";
  const folder = makeFolder({
    ".gitignore": "/src/out/\n*.gen.py\n",
    "src/kept.py": "def kept():\n    pass\n",
    ...Object.fromEntries(
      ["src/out/x.py", "src/x.gen.py", "src/node_modules/x.py", "src/private/x.py", "src/.env"].map((file) => [
        file,
        code,
      ]),
    ),
  });
  symlinkSync(makeFolder({ "x.py": code }), path.join(folder, "src", "link"));
  if (isGit) execFileSync("git", ["init", "-q"], { cwd: folder });
  const { skeleton } = await openFolder(folder, { flags: { deny: ["private"] } });
  for (const target of [".", "src", "**/*.py"]) {
    const { text } = await skeleton(target);
    expect(text).toContain("def kept");
    expect(text).not.toMatch(/unwanted|x\.|\.env|\.git\//);
  }
  expect((await skeleton("src/out")).text).toContain("unwanted");
});

test("an outline books a saving, and a map claims none", async () => {
  const savedAfter = async (target) => {
    const { skeleton, call } = await openFiles(SHOP);
    await skeleton(target);
    return Number(/code_skeleton.*saved (-?\d+)/.exec((await call("token_ledger")).text)[1]);
  };
  expect(await savedAfter("shop/zcore.py")).toBeGreaterThan(200);
  expect(await savedAfter("shop")).toBe(0);
});

test("a monorepo's map starts with its packages and which depends on which", async () => {
  const { skeleton } = await openFiles({
    "package.json": '{ "workspaces": ["js/*"] }',
    "js/web/package.json": '{ "name": "@shop/web", "dependencies": { "@shop/core": "*", "react": "19" } }',
    "js/core/package.json": '{ "name": "@shop/core" }',
    "js/core/test/fixtures/a/package.json": '{ "name": "sample" }',
    "js/broken/package.json": "{",
    "go/api/go.mod": "module shop/api\nrequire shop/db v0.0.0\n",
    "go/db/go.mod": "module shop/db\n",
    "rs/cli/Cargo.toml": '[package]\nname = "cli"\n[dependencies]\nkit = { package = "tools", path = "../tools" }\n',
    "rs/tools/Cargo.toml": '[package]\nname = "tools"\n',
    "py/jobs/pyproject.toml": '[project]\nname = "jobs"\ndependencies = ["Shop_Models>=1"]\n',
    "py/models/pyproject.toml": '[project]\nname = "shop-models"\n',
    "jvm/app/pom.xml":
      "<project><parent><artifactId>top</artifactId></parent><dependencies><dependency><artifactId>lib</artifactId></dependency></dependencies><artifactId>app</artifactId></project>",
    "jvm/lib/pom.xml": "<project><artifactId>lib</artifactId></project>",
  });
  const lines = (await skeleton(".")).text.split("\n");
  expect(lines[0]).toMatch(/^\[10 packages/);
  expect(lines.slice(6, 11)).toEqual([
    "go/api/ shop/api -> shop/db",
    "js/web/ @shop/web -> @shop/core",
    "jvm/app/ app -> lib",
    "py/jobs/ jobs -> shop-models",
    "rs/cli/ cli -> tools",
  ]);
  expect((await skeleton(".", { max_tokens: 200 })).text).toMatch(/^\[10 packages.*more packages/s);
  expect((await skeleton("js/core")).text).not.toContain("packages");
});

test("a map ranks by imports in a tree too large to parse whole, through aliases and submodules", async () => {
  const users = Array.from({ length: 30 }, (_, index) => [
    [`app/a${index}.ts`, 'import "#/zlib";\n'],
    [`pkg/b${index}.py`, "from . import zcore\n"],
  ]);
  const { skeleton } = await openFiles({
    ...Object.fromEntries(users.flat()),
    "tsconfig.json": '{ "compilerOptions": { "paths": { "#/*": ["./shared/*"] } } }',
    "shared/zlib.ts": "export const a = 1;\n",
    "pkg/zcore.py": "b = 1\n",
  });
  expect((await skeleton(".", { max_tokens: 400 })).text).toMatch(/^pkg\/zcore\.py.*\nshared\/zlib\.ts/);
});
