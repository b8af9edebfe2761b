// diff_compact on real repositories.
import { chmodSync, renameSync, rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, handleIn, makeFolder, thresh, writeFiles } from "../support/thresh.ts";
import { commit, git, rows, serveRepository } from "./repository.ts";

const MONEY = "class Money:\n    def split(self, ways):\n        share = self.cents // ways\n        return share\n";

test("shows changed lines only, under their symbol, whatever the user's git settings", async () => {
  const { folder, diff } = await serveRepository({ "my app/café.py": MONEY });
  expect(await diff()).toBe("no changes");
  writeFiles(folder, { "my app/café.py": MONEY.replace("//", "/") });
  const expected = `1 file changed, +1 -1
my app/café.py (+1 -1)
@@ 3 Money.split
-        share = self.cents // ways
+        share = self.cents / ways`;
  expect(await diff()).toBe(expected);
  const settings = { "color.ui": "always", "diff.noprefix": "true", "diff.external": "false", "core.pager": "false" };
  for (const [key, value] of Object.entries({ ...settings, "diff.context": "9" })) git(folder, "config", key, value);
  expect(await diff()).toBe(expected);
  expect(await diff({ context: 1 })).toContain("\n     def split(self, ways):\n-");
  git(folder, "add", "-A");
  expect(await diff({ staged: true })).toBe(expected);
  expect(await diff()).toBe("nothing unstaged\nstaged changes, shown with staged=true: my app/café.py");
});

test("takes refs and ranges, and refuses what is no commit", async () => {
  const { folder, diff, call } = await serveRepository({ "a.txt": "one\n", ".env": "KEY=hunter2\n" });
  git(folder, "checkout", "-qb", "topic");
  commit(folder, { "a.txt": "two\n" });
  writeFiles(folder, { "a.txt": "three\n" });
  expect(await diff({ ref: "main" })).toContain("-one\n+three");
  for (const ref of ["main..topic", "main...topic"]) expect(await diff({ ref })).toContain("-one\n+two");
  const blob = git(folder, "rev-parse", "HEAD:.env").trim();
  for (const ref of ["--output=x", "main..-p", "HEAD:.env", `${blob}..HEAD`, "nope"]) {
    expect(await call("diff_compact", { ref })).toMatchObject({
      isError: true,
      text: expect.stringContaining("Pass a branch"),
    });
  }
});

test("lists renames, modes, binaries, deletions, links, submodules and untracked files", async () => {
  const { folder, diff } = await serveRepository({
    "old.txt": rows(20, "row"),
    "run.sh": "ls\n",
    "gone.txt": "-- bye\n",
    "a.png": "\0a",
  });
  const { folder: library } = await serveRepository({ "lib.txt": "x\n" });
  renameSync(path.join(folder, "old.txt"), path.join(folder, 'new "name".txt'));
  chmodSync(path.join(folder, "run.sh"), 0o755);
  rmSync(path.join(folder, "gone.txt"));
  writeFiles(folder, { "a.png": "\0b" });
  git(folder, "submodule", "add", "-q", library, "lib");
  git(folder, "add", "-A");
  writeFiles(folder, { "notes/to do.md": "buy milk\r\n" });
  symlinkSync("/etc/hostname", path.join(folder, "link"));
  const text = await diff({ ref: "HEAD" });
  for (const part of [
    'new "name".txt (renamed from old.txt)',
    "run.sh (mode 100644 → 100755)",
    "gone.txt (deleted, -1)\n--- bye",
    "a.png (binary)",
    "submodule",
    "notes/to do.md (untracked, +1)\n+buy milk\r",
    "link (untracked, link to /etc/hostname)",
  ]) {
    expect(text).toContain(part);
  }
  expect(await diff({ path: "gone.txt", staged: true })).toMatch(/^1 file changed, -1\n/);
});

test("a merge conflict and a repository with no commit never read as no changes", async () => {
  const { folder, diff } = await serveRepository({ "a.txt": "base\n", "b.txt": "base\n" });
  git(folder, "checkout", "-qb", "topic");
  commit(folder, { "a.txt": "theirs\n", "b.txt": "theirs\n" });
  git(folder, "checkout", "-q", "main");
  rmSync(path.join(folder, "b.txt"));
  commit(folder, { "a.txt": "ours\n" });
  expect(() => git(folder, "merge", "topic")).toThrow();
  expect(await diff()).toMatch(/a\.txt \(conflict.*<<<<<<<.*ours.*theirs.*b\.txt \(conflict, deleted by us/s);
  expect(await diff({ staged: true })).toContain("a.txt (conflict");

  const fresh = await serveRepository();
  writeFiles(fresh.folder, { "added.txt": "first\n" });
  git(fresh.folder, "add", "-A");
  writeFiles(fresh.folder, { "loose.txt": "second\n" });
  expect(await fresh.diff()).toMatch(/^2 files changed.*\+first.*\+second/s);
  expect(await fresh.diff({ staged: true })).toContain("+first");
});

test("a change of line endings is named, since the lines look the same", async () => {
  const { folder, diff } = await serveRepository({ "a.txt": "x\r\ny\r\n", "b.txt": "x\r\ny\r\n" });
  writeFiles(folder, { "a.txt": "x\ny\n", "b.txt": "x\r\nz\r\n" });
  expect(await diff()).toMatch(/a\.txt \(CRLF → LF, \+2 -2\).*b\.txt \(\+1 -1\)/s);
});

test("secret files are listed without their contents, in the stored copy too", async () => {
  const key = (body) => `-----BEGIN RSA PRIVATE KEY-----\n${body}\n`;
  const { folder, diff } = await serveRepository({ ".env": "A=hunter1\n", deploy: key("hunter3"), "yarn.lock": "a\n" });
  writeFiles(folder, {
    ".env": "A=hunter2\n",
    deploy: key("hunter4"),
    ".env.local": "B=hunter5\n",
    "yarn.lock": "b\n",
  });
  const text = await diff();
  expect(text.match(/secret file/g)).toHaveLength(3);
  expect(text + (await thresh(["recall", handleIn(text), "--raw"])).stdout).not.toContain("hunter");
});

test("lockfiles and generated files fold unless they are asked for, in git's own output too", async () => {
  const banner = "// Code generated by protoc. DO NOT EDIT.\n";
  const version = (word) => ({
    "package-lock.json": rows(50, word),
    "api.go": banner + rows(50, word),
    "a.txt": `${word}\n`,
  });
  const { folder, diff, call } = await serveRepository(version("old"));
  writeFiles(folder, version("new"));
  const text = await diff();
  expect(text).toMatch(/api\.go \(generated, \+50 -50\).*package-lock\.json \(lockfile, \+50 -50\)/s);
  expect(text).not.toContain("new 7");
  expect((await call("recall", { handle: handleIn(text), find: "new 7" })).text).toContain("+new 7");
  expect(await diff({ path: "package-lock.json" })).toContain("+new 7");

  const shell = async (command) => (await call("smart_exec", { command })).text;
  expect(await shell("git diff")).toMatch(/@@ -1 \+1 @@\n-old\n\+new\n.*generated, \+50 -50.*lockfile, \+50 -50/s);
  expect(await shell("git diff package-lock.json")).toBe(`exit 0\n${git(folder, "diff", "package-lock.json")}`);
  expect(await shell("git diff > d.patch; cat d.patch")).toContain("+new 7");
});

test("over the budget every file is still listed, and recall has the rest", async () => {
  const version = (word, count, lines) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`f${index}.txt`, rows(lines, word)]));
  for (const [count, lines, input] of [
    [30, 200, {}],
    [30, 200, { max_tokens: 500 }],
    [1500, 2, {}],
  ]) {
    const { folder, diff } = await serveRepository(version("old", count, lines));
    writeFiles(folder, version("new", count, lines));
    const text = await diff(input);
    expect(text.match(/f\d+\.txt \(\+\d+ -\d+\)/g)).toHaveLength(count);
    expect(text.length).toBeLessThanOrEqual(input.max_tokens ? 2500 : 45_000);
    expect((await thresh(["recall", handleIn(text), "--raw"])).stdout.match(/^\+new/gm)).toHaveLength(count * lines);
  }
});

test("compares two plain files, and says so where there is no repository", async () => {
  const folder = makeFolder({ "a.py": MONEY, "b.py": `\ufeff${MONEY.replace("return share", "return [share]")}` });
  const { call } = await connect(folder);
  expect(await call("diff_compact")).toMatchObject({
    isError: true,
    text: expect.stringContaining("not in a git repository"),
  });
  expect((await call("diff_compact", { path: "a.py", against: "b.py" })).text).toBe(
    "1 file changed, +1 -1\na.py → b.py (+1 -1)\n@@ 4 Money.split\n-        return share\n+        return [share]",
  );
  expect((await call("diff_compact", { path: "a.py", against: "a.py" })).text).toContain("identical");
});
