import { execFile } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { detailsOf, ENTRY_REVISION, hashText } from "../../src/search/index/entry.ts";
import { indexFolderOf, SHARD_COUNT, Shards } from "../../src/search/index/store.ts";
import { search as searchHere } from "../../src/search/search.ts";
import { openProject } from "../../src/tools/project.ts";
import { CLI } from "../support/built.ts";
import { copyFixture, makeFolder, REPO, thresh, writeFiles } from "../support/thresh.ts";
import { filesIn, placesIn, pythonFunction, searchServer } from "./support.ts";

const index = (action, cwd) => thresh(["index", action], { cwd });
const shardsOf = (root) =>
  readdirSync(indexFolderOf(root))
    .filter((name) => name.endsWith(".bin"))
    .map((name) => path.join(indexFolderOf(root), name));

/** Enough text that workers read it. */
function largeProject(count = 60) {
  const padded = (name) => `${pythonFunction(name)}${`#${" ".repeat(200)}\n`.repeat(4)}`;
  const sourceOf = (file) => Array.from({ length: 4 }, (_, each) => padded(`job${file}x${each}`)).join("");
  return makeFolder(
    Object.fromEntries(Array.from({ length: count }, (_, file) => [`p${file % 7}/m${file}.py`, sourceOf(file)])),
  );
}

describe("a running server", () => {
  test.for([1, 3])(
    "sees each edit, new file, rename and deletion at once, after %i searches",
    async (searchesBefore) => {
      const folder = makeFolder({ "src/a.py": pythonFunction("alpha") });
      mkdirSync(path.join(folder, "empty", "deep"), { recursive: true });
      const { search } = await searchServer(folder);
      const afterChange = async (change, query) => {
        // Stamps are trusted only once they are a little old, which is the case worth testing.
        await sleep(50);
        // By the third search of a quiet project, a watch has taken over from them on Linux.
        for (let turn = 0; turn < searchesBefore; turn++) await search(query);
        change();
        return placesIn(await search(query));
      };
      const write = (name, text) => () => writeFiles(folder, { [name]: text });
      expect(await afterChange(write("src/a.py", `\n\n${pythonFunction("alpha")}`), "alpha")).toEqual(["src/a.py:3-4"]);
      expect(await afterChange(write("empty/deep/b.py", pythonFunction("beta")), "beta")).toEqual([
        "empty/deep/b.py:1-2",
      ]);
      expect(await afterChange(() => renameSync(path.join(folder, "src"), path.join(folder, "lib")), "alpha")).toEqual([
        "lib/a.py:3-4",
      ]);
      expect(await afterChange(write(".gitignore", "lib\n"), "alpha")).toEqual([]);
      expect(await afterChange(write(".gitignore", "bin\n"), "alpha")).toEqual(["lib/a.py:3-4"]);
      expect(await afterChange(() => rmSync(path.join(folder, "lib", "a.py")), "alpha")).toEqual([]);
    },
  );

  test("sees an edit that keeps the size and the modification time", async () => {
    const folder = makeFolder();
    const { search } = await searchServer(folder);
    for (const name of ["alpha", "gamma", "delta", "omega"]) {
      writeFiles(folder, { "a.py": pythonFunction(name) });
      utimesSync(path.join(folder, "a.py"), 1e9, 1e9);
      expect(await search(name)).toContain(`a.py:1-2 def ${name}()`);
    }
  });

  test("finds what was written an instant before, every time", async () => {
    const folder = makeFolder({ "src/deep/a.py": "" });
    const { search } = await searchServer(folder);
    for (let turn = 0; turn < 20; turn++) {
      await search("anything");
      writeFiles(folder, { "src/deep/a.py": pythonFunction(`job${turn}x`) });
      expect(await search(`job${turn}x`)).toContain(`def job${turn}x()`);
    }
  });

  test("answers searches that overlap, and other tools, while it indexes", async () => {
    const { search, call } = await searchServer(largeProject());
    const searches = Promise.all([search("job7x3"), search("job54x0")]);
    expect(await Promise.race([searches, call("token_ledger").then(() => "ledger")])).toBe("ledger");
    await searches;
    await expect.poll(async () => placesIn(await search("job54x0"))[0], { timeout: 100_000 }).toBe("p5/m54.py:1-2");
  });
});

test("past its wait, a search answers from what there is and says so, and the next goes on", async () => {
  const root = largeProject();
  const context = { ...(await openProject({ root: [root] })), signal: new AbortController().signal, front: "cli" };
  // The clock runs a hundred thousand times too fast, so the wait is over before a worker has started.
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() * 100_000);
  onTestFinished(() => clock.mockRestore());
  expect(await searchHere({ query: "job7x3" }, context)).toMatch(/partial: \d+ of 60 files indexed/);
  clock.mockRestore();
  expect((await index("update", root)).stdout).toMatch(/up to date\ncode +60 files/);
});

describe("the stored index", () => {
  test("status, update, rebuild and clear", async () => {
    const root = copyFixture("search/shop");
    writeFiles(root, { "bundle.js": "var a=1;".repeat(1000), "blob.raw": Buffer.from([0, 1, 2]) });
    const before = readdirSync(root, { recursive: true });
    expect((await index("status", root)).stdout).toContain("not built: 11 files to index");
    const rebuilt = await index("rebuild", root);
    expect(rebuilt.stderr).toMatch(/\[#{30}\] 11\/11 files/);
    expect(rebuilt.stdout).toMatch(/up to date\ncode +7 files.*\ndocs +1 file, 3 chunks\nconfig +1 file, 2 chunks/);
    expect(rebuilt.stdout).toContain("1 file, minified: bundle.js");
    expect(readdirSync(root, { recursive: true })).toEqual(before);
    expect(statSync(shardsOf(root)[0]).mode & 0o077).toBe(0);
    writeFiles(root, { "src/web/retry.ts": "" });
    expect((await index("status", root)).stdout).toContain("out of date: 1 file to index");
    expect((await index("update", root)).stderr).toContain("1/1 files");
    expect((await index("clear", root)).status).toBe(0);
    expect(existsSync(indexFolderOf(root))).toBe(false);
  });

  const flipByte = (file) =>
    writeFileSync(
      file,
      readFileSync(file).map((byte, at, all) => (at === all.length - 9 ? ~byte : byte)),
    );
  test.for([
    ["cut short", (file) => truncateSync(file, statSync(file).size >> 1)],
    ["emptied", (file) => truncateSync(file, 0)],
    ["changed in one byte", flipByte],
  ])("rebuilds itself when %s", async ([, damage]) => {
    const cwd = copyFixture("search/shop");
    const sound = (await thresh(["search", "compute tax"], { cwd })).stdout;
    shardsOf(cwd).forEach(damage);
    expect((await index("status", cwd)).stdout).toContain("not built");
    expect((await thresh(["search", "compute tax"], { cwd })).stdout).toBe(sound);
    expect((await index("status", cwd)).stdout).toContain("up to date");
  });

  test("is shared by processes that build it at once", async () => {
    const cwd = largeProject();
    const build = () => promisify(execFile)(process.execPath, [CLI, "index", "update"], { cwd });
    const outputs = [...(await Promise.all([build(), build()])), await index("status", cwd)];
    for (const { stdout } of outputs) expect(stdout).toMatch(/up to date\ncode +60 files, 300 chunks/);
  });

  test("is per worktree, and goes a day after its folder does", async () => {
    const [first, second] = ["alpha", "beta"].map((name) => makeFolder({ "a.py": pythonFunction(name) }));
    expect(filesIn((await thresh(["search", "alpha"], { cwd: first })).stdout)).toEqual(["a.py"]);
    rmSync(first, { recursive: true });
    utimesSync(indexFolderOf(first), new Date(), new Date(Date.now() - 2 * 86_400_000));
    expect(filesIn((await thresh(["search", "alpha"], { cwd: second })).stdout)).toEqual([]);
    expect([first, second].map((root) => existsSync(indexFolderOf(root)))).toEqual([false, true]);
  });

  test("is not needed: search works, and says so, where it cannot be saved", async () => {
    const env = { THRESH_STATE_DIR: path.join(makeFolder({ file: "" }), "file") };
    const { stdout } = await thresh(["search", "compute_tax"], { cwd: copyFixture("search/shop"), env });
    expect(stdout).toMatch(/could not be saved \(ENOTDIR.*\nsrc\/billing\/invoice\.py:19-21/);
  });

  test("format version 1 opens", async () => {
    const root = copyFixture("search/shop");
    cpSync(path.join(REPO, "fixtures/formats/v1/search/shop"), indexFolderOf(root), { recursive: true });
    const read = (kind) =>
      Array.from({ length: SHARD_COUNT }, (_, shard) => new Shards(root, kind).readNew(shard)).flat();
    const [entry, vectors] = ["words", "vectors"].map((kind) =>
      read(kind).find(({ name }) => name === "src/billing/money.py"),
    );
    expect(entry.hash).toBe(hashText(readFileSync(path.join(root, entry.name), "utf8")));
    expect(detailsOf(entry).chunks.map(({ qualifiedName }) => qualifiedName)).toContain("Money.split_evenly");
    expect([vectors.hash, vectors.data.length]).toEqual([entry.hash, 384 * (vectors.chunks.length + 1)]);
    // Its entries are of an earlier revision, so the files are read again. The vectors stay, to be matched by passage.
    expect(placesIn((await thresh(["search", "lost remainder"], { cwd: root })).stdout)).toEqual([
      "src/billing/money.py:11-14",
    ]);
    expect(read("words").map(({ revision }) => revision)).toEqual(Array(9).fill(ENTRY_REVISION));
    expect(read("vectors").find(({ name }) => name === entry.name)).toEqual(vectors);
  });
});
