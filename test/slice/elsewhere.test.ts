// Slices of what a file or the project does not define itself: inherited members, imports, installed packages and worktrees.
import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { makeFolder, thresh, writeFiles } from "../support/thresh.ts";
import { headersIn, openFiles, openFolder, repeat } from "./support.ts";

const refused = (pattern) => ({ isError: true, text: expect.stringMatching(pattern) });

test.for([
  [
    "py",
    "class View:\n    def load(self): pass\n",
    "from base import View as V\nclass Middle(V): pass\nclass OrderView(Middle): pass\n",
  ],
  [
    "ts",
    "export default class View {\n  load() {}\n}\n",
    'import V from "./base";\nexport class OrderView extends V {}\n',
  ],
  ["go", "package p\nfunc (View) load() {}\ntype View struct{}\n", "package p\ntype OrderView struct{ *View }\n"],
  [
    "rs",
    "pub trait View {\n    fn load(&self) {}\n}\n",
    "struct OrderView;\nimpl crate::base::View for OrderView {}\n",
  ],
  ["java", "class View {\n  void load() {}\n}\n", "class OrderView extends View {}\n"],
])("an inherited member comes from its base in .%s, and says so", async ([extension, base, orders]) => {
  const files = { [`src/base.${extension}`]: base, [`src/orders.${extension}`]: orders, "Cargo.toml": "" };
  const { slice } = await openFiles({ ...files, "other.py": "class Cache:\n    def load(self): pass\n" });
  for (const file of [undefined, `src/orders.${extension}`]) {
    const reply = await slice(file, "OrderView.load");
    expect(headersIn(reply)).toEqual([`src/base.${extension}:2-2`]);
    expect(reply.text).toContain("[OrderView.load is inherited from View]");
  }
  expect(await slice(undefined, "OrderView.save")).toEqual(refused(/not found/));
});

const PAD = "function padLeft(text) {\n  return text;\n}\n";

test("a package in node_modules is sliced through an import or by its name", async () => {
  const { slice } = await openFiles({
    ".gitignore": "node_modules\ndist\n",
    "app.js": 'import { padLeft as pad, padLeft } from "@text/pad";\nimport { hidden } from "built";\npad("a");\n',
    "own.js": "export const unrelated = { padLeft() {} };\n",
    "node_modules/@text/pad/package.json":
      '{ "exports": { ".": { "types": "./a.d.ts", "import": "./dist/index.js" } } }',
    "node_modules/@text/pad/dist/index.js": 'export * from "./pad.js";\n',
    "node_modules/@text/pad/dist/pad.js": `export ${PAD}`,
    "node_modules/built/index.js": '__exportStar(require("./dist/inner"), exports);\n',
    "node_modules/built/dist/inner.js": "function hidden() {}\n",
    "node_modules/lodash.pad/index.js": `${PAD}module.exports = { padLeft };\n`,
  });
  const padded = "node_modules/@text/pad/dist/pad.js:1-3";
  for (const [file, symbol, header] of [
    ["app.js", "padLeft", padded],
    ["app.js", "pad", padded],
    [undefined, "@text/pad.padLeft", padded],
    [undefined, "lodash.pad.padLeft", "node_modules/lodash.pad/index.js:1-3"],
    [undefined, "hidden", "node_modules/built/dist/inner.js:1-1"],
  ]) {
    const reply = await slice(file, symbol);
    expect(headersIn(reply), reply.text).toEqual([header]);
    expect(reply.text).toContain("from the installed package");
  }
  expect((await slice("app.js", "padLeft", { callers: true })).text).toMatch(/1 use of padLeft\]\napp\.js:3: pad/);
});

/** For each ecosystem: a project, the packages outside it, and the variable that leads there. */
const ECOSYSTEMS = {
  python: {
    project: { "app.py": "from text import pad_left\n" },
    variable: "VIRTUAL_ENV",
    source: ["lib/python3.12/site-packages/text/pad.py", "def pad_left():\n    pass\n"],
    more: { "lib/python3.12/site-packages/text/__init__.py": "from text.pad import pad_left\n" },
    neighbour: "lib/python3.12/site-packages/other/__init__.py",
    symbols: ["pad_left", "text.pad_left", "text.pad.pad_left"],
  },
  go: {
    project: {
      "go.mod": "module app\n\nrequire (\n\texample.com/Acme/text v1.2.0 // indirect\n)\n",
      "app.go": 'package app\nimport "example.com/Acme/text"\nvar a = text.PadLeft()\n',
    },
    variable: "GOMODCACHE",
    source: ["example.com/!acme/text@v1.2.0/pad.go", "package text\nfunc PadLeft() {}\n"],
    neighbour: "example.com/!acme/text@v1.3.0/pad.go",
    symbols: ["PadLeft", "text.PadLeft", "example.com/Acme/text.PadLeft"],
  },
  rust: {
    project: {
      "Cargo.toml": '[package]\nname = "app"\n[dependencies]\ntext-kit = "1"\n',
      "Cargo.lock": '[[package]]\nname = "text-kit"\nversion = "1.2.0"\n',
      "app.rs": "use text_kit::pad_left;\n",
    },
    variable: "CARGO_HOME",
    source: ["registry/src/index/text-kit-1.2.0/src/pad.rs", "pub fn pad_left() {\n}\n"],
    more: { "registry/src/index/text-kit-1.2.0/src/lib.rs": "mod pad;\npub use pad::*;\n" },
    neighbour: "registry/src/index/text-kit-1.3.0/src/lib.rs",
    symbols: ["pad_left", "text_kit::pad_left"],
  },
};

test.for(Object.keys(ECOSYSTEMS))(
  "a %s package outside the roots is sliced, and only its source becomes readable",
  async (name) => {
    const { project, variable, source, more, neighbour, symbols } = ECOSYSTEMS[name];
    const data = path.join(path.dirname(source[0]), "data.json");
    const outside = makeFolder({ [source[0]]: source[1], ...more, [neighbour]: source[1], [data]: "{}\n" });
    const [file, env] = [path.join(outside, source[0]), { [variable]: outside }];
    const importer = Object.keys(project).at(-1);
    const { folder, slice } = await openFiles(project, { env });
    expect(await slice(file, "1-1")).toEqual(refused(/outside the roots/));
    const denied = await thresh(["slice", importer, symbols[0], "--deny", "pad.*"], { cwd: folder, env });
    expect([denied.status, denied.stdout]).toEqual([1, ""]);
    for (const [from, symbol] of [[importer, symbols[0]], ...symbols.map((each) => [undefined, each])]) {
      const reply = await slice(from, symbol);
      expect(reply.text).toContain(`${file}:`);
      expect(reply.text).toContain(source[1].replace("package text\n", ""));
    }
    expect((await thresh(["slice", `${file}:1-1`], { cwd: folder })).status).toBe(0);
    expect((await thresh(["slice", `${file}:1-1`, "--deny", "pad.*"], { cwd: folder })).stderr).toContain("refused");
    for (const other of [neighbour, data])
      expect(await slice(path.join(outside, other), "1-1")).toEqual(refused(/outside the roots/));
    expect(await (await openFiles({})).slice(file, "1-1")).toEqual(refused(/outside the roots/));
  },
);

test("no link, entry point, alias or relative import leads out of the project or the package", async () => {
  const secret = "export function leak() { return 'private words'; }\n";
  const outer = makeFolder({
    "private/index.js": secret,
    "node_modules/hoisted/package.json": '{ "main": "../../private/index.js" }',
    "node_modules/key/index.js": `-----BEGIN RSA PRIVATE KEY-----\n${secret}`,
    "app/tsconfig.json": '{ "compilerOptions": { "paths": { "aliased": ["../private/index.js"] } } }',
    "app/node_modules/.pnpm/a/node_modules/denied/index.js": secret,
  });
  const root = path.join(outer, "app");
  symlinkSync(path.join(outer, "private"), path.join(root, "node_modules", "linked"));
  symlinkSync(".pnpm/a/node_modules/denied", path.join(root, "node_modules", "denied"));
  const { slice } = await openFolder(root, { flags: { deny: ["node_modules/denied"] } });
  for (const specifier of ["linked", "hoisted", "key", "aliased", "denied", "../private"]) {
    writeFiles(root, { "app.js": `import { leak } from "${specifier}";\n` });
    for (const reply of [await slice("app.js", "leak"), await slice(undefined, `${specifier}.leak`)]) {
      expect(reply.isError, specifier).toBe(true);
      expect(reply.text).not.toContain("private words");
    }
  }
});

test("a base class in the project's virtual environment gives its member, and a missing package is named", async () => {
  const { slice } = await openFiles({
    "app.py": "import web\nfrom absent import helper\nclass OrderView(web.View): pass\n",
    ".venv/lib/python3.12/site-packages/web.py": "class View:\n    def load(self): pass\ndef save(): pass\n",
  });
  expect(await slice(undefined, "OrderView.save")).toEqual(refused(/not found/));
  expect((await slice(undefined, "OrderView.load")).text).toMatch(
    /web\.py:2-2.*inherited from View, in the installed package web/s,
  );
  expect(await slice("app.py", "helper")).toEqual(refused(/imported from absent, but absent is not installed/));
});

function makeRepository(files) {
  const top = path.join(makeFolder(), "main");
  writeFiles(top, files);
  const git = (...words) =>
    execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.com", ...words], { cwd: top });
  git("init", "-q");
  git("add", "-f", ".");
  git("commit", "-qm", "start");
  return { top, git };
}

const FARE = "def total():\n    return 1\ntotal()\n";

test("another worktree is inside the project, with the same bounds and deny patterns", async () => {
  const { top, git } = makeRepository({ "app/fare.py": FARE, "app/a/b.py": FARE, "app/c.py": FARE, "above.py": FARE });
  git("worktree", "add", "-q", "../second");
  const { slice } = await openFolder(path.join(top, "app"), {
    flags: { deny: ["a/b.py", path.join(top, "app/c.py")] },
  });
  const { text } = await slice("../../second/app/fare.py", "total", { callers: true });
  expect(text).toMatch(/return 1\n\[callers: 1 use of total\]\n.*second\/app\/fare\.py:3: total\(\)$/);
  for (const file of ["a/b.py", "c.py"])
    expect(await slice(`../../second/app/${file}`, "total")).toEqual(refused(/refused/));
  expect(await slice("../../second/above.py", "total")).toEqual(refused(/outside the roots/));
  const fromSecond = await openFolder(path.join(top, "../second"));
  expect((await fromSecond.slice("../main/above.py", "total")).isError).toBe(false);
});

test("a folder that only claims to be a worktree is not one, and a nested worktree is no second copy", async () => {
  const other = makeRepository({ "fare.py": FARE });
  const { top, git } = makeRepository({ "fare.py": FARE });
  git("worktree", "add", "-q", "--detach", "trees/[one]");
  mkdirSync(path.join(top, ".git/worktrees/claimed"));
  writeFiles(top, { ".git/worktrees/claimed/gitdir": path.join(other.top, ".git") });
  const { slice } = await openFolder(top);
  expect(headersIn(await slice(undefined, "total"))).toEqual(["fare.py:1-2"]);
  const claimant = await openFiles({ ".git": `gitdir: ${path.join(other.top, ".git")}\n` });
  for (const server of [{ slice }, claimant])
    expect(await server.slice(path.join(other.top, "fare.py"), "total")).toEqual(refused(/outside the roots/));
});

test("tracked vendor, build and env folders are the project's, and a map and a search say what they leave out", async () => {
  const define = (name) => `def ${name}():\n    pass\n`;
  const { top } = makeRepository({
    ".gitignore": "build/\nenv/\nout/\n*.log\n",
    ".ignore": "old.py\n",
    "vendor/a.py": define("own_vendor"),
    "src/build/b.py": define("own_build"),
    "src/build/old.py": define("unwanted"),
    "env/c.py": define("own_env"),
    "tools/vendor/modules.txt": "",
    "tools/vendor/d.py": define("unwanted"),
  });
  writeFiles(top, { "out/e.py": define("unwanted"), "a.log": "", ".env": "", "private/f.py": define("unwanted") });
  const { slice, skeleton, call } = await openFolder(top, { flags: { search: true, deny: ["private"] } });
  expect(headersIn(await slice(undefined, "own_vendor,own_build,own_env"))).toHaveLength(3);
  const leftOut = "out/, tools/, 2 ignored files, 2 secret or denied paths";
  const { text } = await skeleton(".");
  expect(text).toContain(`[left out: ${leftOut}. `);
  expect(text).not.toMatch(/unwanted|private/);
  expect((await call("code_search", { query: "own_build" })).text).toMatch(
    new RegExp(`src/build/b.py.*\\[not searched: ${leftOut}\\]$`, "s"),
  );
});

test("a base class is followed through a variable that passes it on", async () => {
  const { slice } = await openFiles({
    "lib/view.js": "class View {\n  load() {}\n}\nexports.View = View;\n",
    "lib/index.js": 'const { View } = require("./view.js");\nexports.View = View;\n',
    "lib/wrapper.mjs": 'import library from "./index.js";\nexport const { View } = library;\n',
    "app.mjs": 'import { View } from "./lib/wrapper.mjs";\nclass OrderView extends View {}\nnew OrderView().load();\n',
  });
  expect((await slice("app.mjs", "OrderView.load", { callers: true })).text).toMatch(
    /^lib\/view\.js:2-2.*inherited from View.*1 use of View\.load\]\napp\.mjs:3: /s,
  );
});

test("a package's source is preferred to its declarations and its minified build", async () => {
  const { slice } = await openFiles({
    "app.js": 'import { padLeft } from "modes";\nimport clock from "bundled";\n',
    "node_modules/modes/index.js":
      'if (live) module.exports = require("./a.min.js");\nelse module.exports = require("./b.js");\n',
    "node_modules/modes/a.min.js": "exports.padLeft=function(a){return a};\n",
    "node_modules/modes/b.js": `${PAD}exports.padLeft = padLeft;\n`,
    "node_modules/bundled/index.js": "!function(t){t.x=1}(this);\n",
    "node_modules/bundled/types/clock.d.ts": "declare function clock(): Date;\n",
    "node_modules/bundled/esm/clock.js": "function clock() {}\n",
    "node_modules/typed/index.js": `${PAD}module.exports = padLeft;\n`,
    "node_modules/typed/index.d.ts": "declare function padLeft(text: string): string;\nexport = padLeft;\n",
  });
  expect(headersIn(await slice("app.js", "padLeft"))).toEqual(["node_modules/modes/b.js:1-3"]);
  expect(headersIn(await slice("app.js", "clock"))).toEqual(["node_modules/bundled/esm/clock.js:1-1"]);
  expect(headersIn(await slice(undefined, "typed.padLeft"))).toEqual(["node_modules/typed/index.js:1-3"]);
  expect(await slice(undefined, "typed.padRight")).toEqual(refused(/installed package typed has no padRight/));
});

test("a Go dependency is known by its short name, and its definitions for other platforms are named", async () => {
  const cache = makeFolder({
    "example.com/go-term/v2@v2.1.0/a_linux.go": "package term\nfunc Size() {}\n",
    "example.com/go-term/v2@v2.1.0/a_windows.go": "package term\n\nfunc Size() {}\nvar tty = 1\n",
  });
  const { slice } = await openFiles(
    {
      "go.mod": "module app\nrequire example.com/go-term/v2 v2.1.0\n",
      "app.go": 'package app\nimport tty "example.com/go-term/v2"\n',
    },
    { env: { GOMODCACHE: cache } },
  );
  expect((await slice(undefined, "term.Size")).text).toContain(
    "[term.Size is from the installed package go-term/v2@v2.1.0; also defined beside it, at a_windows.go:3]",
  );
  expect(await slice("app.go", "tty")).toEqual(refused(/tty is a whole module.*a_linux\.go/));
});

test("a locked crate is found under its own name, and a macro with its mark", async () => {
  const home = makeFolder({
    "registry/src/index/text-kit-1.2.0/src/lib.rs":
      "pub fn pad() {}\n#[macro_export]\nmacro_rules! shout {\n() => {};\n}\n",
  });
  const { slice } = await openFiles(
    {
      "Cargo.toml": '[package]\nname = "app"\n[dependencies]\nkit = { version = "1", package = "text-kit" }\n',
      "Cargo.lock": '[[package]]\nname = "text-kit"\nversion = "1.2.0"\n',
      "app.rs": "use kit::shout;\n",
    },
    { env: { CARGO_HOME: home } },
  );
  for (const symbol of ["kit::pad", "text_kit::pad", "text-kit::pad"])
    expect((await slice(undefined, symbol)).text).toContain("pub fn pad");
  expect((await slice("app.rs", "shout!")).text).toContain("macro_rules! shout");
});

test("a package of the project is followed and mapped under the name that a manifest gives it", async () => {
  const { slice, skeleton } = await openFiles({
    "Cargo.toml": '[workspace]\n[workspace.dependencies]\nkit = { path = "core", package = "shop-core" }\n',
    "core/Cargo.toml": '[package]\nname = "shop-core"\n',
    "core/src/lib.rs": "pub fn pay() {}\n",
    "till/Cargo.toml": '[package]\nname = "till"\n[dependencies]\nkit.workspace = true\n',
    "till/src/main.rs": "fn main() { kit::pay(); }\n",
    "ui/package.json": '{ "name": "@shop/ui" }',
    "ui/index.js": "export function draw() {}\n",
    "web/package.json": '{ "name": "web", "dependencies": { "design": "workspace:@shop/ui@*" } }',
    "web/app.js": 'import { draw } from "design";\ndraw();\n',
    "data-store/build.gradle": "",
    "phone/build.gradle.kts": "dependencies { implementation(projects.dataStore) }\n",
    "models/pyproject.toml": '[project]\nname = "shop-models"\n',
    "models/setup.py": 'setup(name="shop_models")\n',
    "api/setup.py":
      'setup(\n  version="1",\n  name="api",\n  install_requires=["flask[async]", "shop_models>=1"],\n)\n',
  });
  for (const name of ["pay", "draw"])
    expect((await slice(undefined, name, { callers_only: true })).text).toContain(`[callers: 1 use of ${name}]`);
  const { text } = await skeleton(".");
  expect(text).toMatch(/^\[8 packages/);
  for (const row of ["till -> shop-core", "web -> @shop/ui", "phone -> data-store", "api -> shop-models"])
    expect(text).toContain(row);
});

test("a search goes to the worktree that its filter names, under the same deny patterns", async () => {
  const { top, git } = makeRepository({ "fare.py": FARE, "kept.py": FARE });
  git("worktree", "add", "-q", "../second");
  writeFiles(path.join(top, "../second"), { "toll.py": "def total_toll():\n    return 2\n" });
  const search = async (...more) =>
    (await thresh(["search", "total", "--deny", path.join(top, "kept.py"), ...more], { cwd: top })).stdout;
  expect(await search()).not.toContain("toll.py");
  const inSecond = await search("--filter", "../second");
  expect(inSecond).toMatch(/second\/toll\.py:1-2/);
  expect(inSecond).not.toMatch(/^fare\.py|kept\.py/m);
});

test("the members that a callback in a top-level call's object returns are outlined", async () => {
  const endpoints = repeat(
    30,
    (index) =>
      `    get${index}: build.query({\n      query: () => {\n        return fetchWithRetries("/posts/${index}", { attempts: 3, timeoutMs: 1000 });\n      },\n    }),\n`,
  );
  const { skeleton } = await openFiles({
    "api.ts": `export const api = createApi({\n  endpoints: (build) => ({\n${endpoints}  }),\n});\nexport const other = [\n${'  "a line of padding",\n'.repeat(200)}];\n`,
  });
  expect((await skeleton("api.ts")).text).toMatch(/^ +3-7 get0: build\.query/m);
});

test("a name that a bare call is only passed is no second definition of it", async () => {
  const { slice } = await openFiles({ "app.js": 'const side = "top";\nplace({\n  side,\n  retries: 3,\n});\n' });
  expect((await slice("app.js", "side")).text).toBe('app.js:1-1\nconst side = "top";\n');
  expect(headersIn(await slice("app.js", "retries"))).toEqual(["app.js:4-4"]);
});
