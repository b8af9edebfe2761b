// Which paths the file tools accept, asked of the workspace itself. test/server has the same through the tools.
import { symlinkSync } from "node:fs";
import path from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { readOpenedPackages, rememberOpenedPackage } from "../../src/store/opened-packages.ts";
import { keyOf, statePath, writeStateFile } from "../../src/store/state.ts";
import { childrenOf, foldersUpFrom, isFile, isFolder, isInside, realPathOf } from "../../src/system/paths.ts";
import { isTooWideForRoot, Workspace } from "../../src/system/workspace.ts";
import { resolveCwd, resolveTargets } from "../../src/tools/path-arguments.ts";
import { makeFolder } from "../support/thresh.ts";

afterEach(() => vi.unstubAllEnvs());

const emptyFiles = (...names) => makeFolder(Object.fromEntries(names.map((name) => [name, ""])));

test.for([
  ["/work/app", true],
  ["/work/app/..data/a.ts", true],
  ["/work", false],
  ["/work/app2", false],
])("%s is inside /work/app: %s", ([file, expected]) => {
  expect(isInside("/work/app", file)).toBe(expected);
});

test("a path on another drive is outside", () => {
  expect(isInside("C:\\app", "D:\\app\\a.ts", path.win32)).toBe(false);
});

test("questions about a path that is missing, or lies under a file, have plain answers", () => {
  const root = emptyFiles("real/a.txt");
  symlinkSync(path.join(root, "real"), path.join(root, "link"));
  const kindsOf = (name) => [isFile(path.join(root, name)), isFolder(path.join(root, name))];
  expect(["real/a.txt", "real", "nosuch", "real/a.txt/b", "a\0"].map(kindsOf)).toEqual([
    [true, false],
    [false, true],
    ...Array(3).fill([false, false]),
  ]);
  expect(childrenOf(path.join(root, "nosuch"))).toEqual([]);
  expect(realPathOf(path.join(root, "link/new/b.txt"))).toBe(path.join(root, "real/new/b.txt"));
  expect(foldersUpFrom("/a/b")).toEqual(["/a/b", "/a", "/"]);
});

test("only / and the home folder are too wide for a root", () => {
  const home = emptyFiles("shop/a.ts");
  vi.stubEnv("HOME", home);
  expect(["/", home, path.join(home, "shop")].map(isTooWideForRoot)).toEqual([true, true, false]);
});

test("without a root, no path is accepted", () => {
  expect(() => new Workspace([]).resolve(".")).toThrow(`No project folder is known (${process.cwd()} is too wide`);
});

test("a relative path is looked for under the base, then under each root", () => {
  const [first, second] = [emptyFiles("both", "sub/both"), emptyFiles("both", "only")];
  const workspace = new Workspace([first, second], [], path.join(first, "sub"));
  expect(workspace.resolve("both")).toBe(path.join(first, "sub/both"));
  expect(workspace.resolve("only")).toBe(path.join(second, "only"));
  expect(workspace.resolve("new", { mayBeMissing: true })).toBe(path.join(first, "sub/new"));
  expect(workspace.projectAround(path.join(second, "only"))).toEqual([first, second]);
  expect(["sub", "sub/a/b", "both"].map((name) => workspace.display(path.join(first, name)))).toEqual([
    ".",
    "a/b",
    path.join(first, "both"),
  ]);
  expect(() => workspace.resolve("../..")).toThrow(`../.. is outside the roots (${first}, ${second}). Use a path`);
});

test("a link counts by its own name and by where it leads", () => {
  const [root, outside] = [emptyFiles(".env", "plain.txt"), emptyFiles("a.txt")];
  const links = { "to-secret": ".env", ".env.link": "plain.txt", "to-plain": "plain.txt", out: outside };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(root, name));
  const workspace = new Workspace([root]);
  for (const name of ["to-secret", ".env.link"]) expect(() => workspace.resolve(name)).toThrow(`${name} is refused`);
  expect(() => workspace.resolve("out/a.txt")).toThrow("outside the roots");
  expect(workspace.resolve("to-plain")).toBe(path.join(root, "plain.txt"));
  expect(workspace.resolve(".env", { mayBeDenied: true })).toBe(path.join(root, ".env"));
});

test("a near miss of a secret file's name does not reveal that the file exists", () => {
  expect(() => new Workspace([emptyFiles("deploy.key")]).resolve("deploy.ke")).toThrow("Relative paths start at");
});

test("a missing file's message suggests its neighbours, but none that is refused or outside", () => {
  const top = emptyFiles("app/src/cart.ts", "app/src/card.ts", "app/src/cart.key", "gone2");
  const root = path.join(top, "app");
  expect(() => new Workspace([root]).resolve("src/cart.t")).toThrow(
    /^src\/cart\.t not found: no such file or folder\. Did you mean src\/cart\.ts, src\/card\.ts\?$/,
  );
  expect(() => new Workspace([root]).resolve("zzzzzz")).toThrow(`folder. Relative paths start at ${root}.`);
  expect(() => new Workspace([path.join(top, "gone")]).resolve(".")).toThrow("Relative paths start at");
});

test.for([
  ["secrets", "a/secrets/b/c.txt", true],
  ["secrets", "src/secrets.ts", false],
  ["secrets/", "secrets/c.txt", true],
  ["secrets//", "a/secrets", true],
  ["*.sqlite", "data/App.SQLITE", true],
  ["config/*.yml", "config/prod.yml", true],
  ["config/*.yml", "other/config/prod.yml", false],
  ["./private/**", "private/.hidden", true],
  ["./private", "a/private", false],
  ["v1./notes", "v1./notes", true],
  ["/private", "private/a", true],
  ["~/project/notes", "notes/a", true],
  ["!docs/a", "b", false],
  ["/", "a", false],
  ["", "a", false],
])("the deny pattern %j covers %s: %s", ([pattern, file, expected]) => {
  vi.stubEnv("HOME", "/nosuch");
  expect(new Workspace(["/nosuch/project"], [pattern]).isDenied(`/nosuch/project/${file}`)).toBe(expected);
});

test.for([
  ["build", "x/build/app", "x/build/app/a.ts", false],
  ["**/build/**", "x/build/app", "x/build/app/a.ts", false],
  ["build/", "x/build/app", "x/build/app/lib/build/a.ts", true],
  ["**/build/app/**", "x/build/app", "x/build/app/a.ts", true],
  ["build", "x/build", "x/build/a.ts", true],
  ["app/a.ts", "x/app", "x/app/a.ts", false],
  ["pkg/keys/**", "build/repo/pkg", "build/repo/pkg/keys/a.ts", true],
  ["build", "x/app", "y/build/lib/a.ts", true],
  ["build", "build/repo", "build/repo/a.ts", false],
  ["private", "build/repo/private/a", "build/repo/private/a/a.ts", true],
  ["private", "build/plain/private/a", "build/plain/private/a/a.ts", true],
])("%j, with the root %s, covers %s: %s", ([pattern, root, file, expected]) => {
  const top = emptyFiles("build/repo/.git/HEAD", "build/plain/thresh.jsonc");
  const workspace = new Workspace([path.join(top, root), path.join(top, "y/build/lib")], [pattern]);
  expect(workspace.isDenied(path.join(top, file))).toBe(expected);
});

test.for(["link", "link/**", "link/*.py", "link/a.py", "[(]link[)]/**"])(
  "the absolute deny pattern %j covers where its link leads",
  (pattern) => {
    const root = emptyFiles("(real)/a.py", "other/a.py");
    for (const name of ["link", "(link)"]) symlinkSync("(real)", path.join(root, name));
    const workspace = new Workspace([root], [`${root}/${pattern}`]);
    expect(() => workspace.resolve("(real)/a.py")).toThrow("refused");
    expect(workspace.isDenied(path.join(root, "other/a.py"))).toBe(false);
  },
);

test("a deny pattern is read from each root that holds the file", () => {
  const workspace = new Workspace(["/nosuch/a", "/nosuch/b"], ["data/x", "../b/y"]);
  expect(["a/data/x", "b/data/x", "b/y"].map((file) => workspace.isDenied(`/nosuch/${file}`))).toEqual([
    true,
    true,
    false,
  ]);
});

test("outside the roots, only the source of a package that was sliced from can be read, and only by tools that may", () => {
  const [root, packages] = [
    makeFolder(),
    emptyFiles("a/x.js", "a/Y.JS", "a/x.json", "a/node_modules/c/x.js", "b/x.js"),
  ];
  for (const name of ["a", "z"])
    rememberOpenedPackage([root], { path: path.join(packages, name), extensions: [".js"] });
  const resolve = (file, rules) => () => new Workspace([root]).resolve(path.join(packages, file), rules);
  for (const file of ["a/x.js", "a/Y.JS"]) expect(resolve(file, { mayBeInPackage: true })).not.toThrow();
  for (const file of ["a/x.json", "a/node_modules/c/x.js", "b/x.js"])
    expect(resolve(file, { mayBeInPackage: true })).toThrow("outside the roots");
  expect(resolve("a/x.js")).toThrow("outside the roots");
});

test("a project remembers its latest hundred packages, each once, and passes over damaged entries", () => {
  const roots = [makeFolder()];
  const remember = (name) => rememberOpenedPackage(roots, { path: name, extensions: [".py"] });
  const remembered = () => readOpenedPackages(roots).map((opened) => opened.path);
  expect(remembered()).toEqual([]);
  const older = Array.from({ length: 99 }, (_, index) => `/p${index}`);
  const stored = [null, { path: 7 }, ...older.map((name) => ({ path: name }))];
  writeStateFile(statePath("packages", `${keyOf(...roots)}.json`), JSON.stringify(stored));
  remember("/p0");
  expect(remembered()).toEqual(older);
  for (const name of ["/a", "/b"]) remember(name);
  expect(remembered()).toEqual(["/b", "/a", ...older.slice(0, 98)]);
});

test.for([
  ["a.ts", [["a.ts"]]],
  [" a.ts , src/b.ts, ", [["a.ts"], ["src/b.ts"]]],
  ["c, d.ts", [["c, d.ts"]]],
  ["a.ts,app/[id]/page.ts", [["a.ts"], ["app/[id]/page.ts"]]],
  ["*.ts", [["", "*.ts"]]],
  ["src/**/*.{ts,tsx}, a.ts", [["src", "**/*.{ts,tsx}"], ["a.ts"]]],
  [",", []],
])("the path argument %j", ([text, targets]) => {
  const root = emptyFiles("a.ts", "src/b.ts", "c, d.ts", "app/[id]/page.ts");
  expect(resolveTargets(text, new Workspace([root]), {})).toEqual(
    targets.map(([name, glob]) => ({ path: path.join(root, name), glob })),
  );
});

test("a glob or a missing path is checked like any other", () => {
  const workspace = new Workspace([emptyFiles("vault/a.ts")], ["vault"]);
  expect(() => resolveTargets("../*.ts", workspace, {})).toThrow("outside the roots");
  expect(() => resolveTargets("vault/*.ts", workspace, {})).toThrow("is refused");
  expect(resolveTargets("new/a.ts", workspace, { mayBeMissing: true })).toStrictEqual([
    { path: path.join(workspace.base, "new/a.ts") },
  ]);
});

test("a command may run in any folder of a root, a denied one too", () => {
  const workspace = new Workspace([emptyFiles("vault/a.ts")], ["vault"]);
  expect(resolveCwd("vault", workspace)).toBe(path.join(workspace.base, "vault"));
  expect(() => resolveCwd("vault/a.ts", workspace)).toThrow("cwd vault/a.ts is not a folder");
  expect(() => resolveCwd("..", workspace)).toThrow("outside the roots");
});
