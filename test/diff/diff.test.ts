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
@@ 2 Money.split
     def split(self, ways):
-        share = self.cents // ways
+        share = self.cents / ways
         return share`;
  expect(await diff()).toBe(expected);
  const settings = { "color.ui": "always", "diff.noprefix": "true", "diff.external": "false", "core.pager": "false" };
  for (const [key, value] of Object.entries({ ...settings, "diff.context": "9" })) git(folder, "config", key, value);
  expect(await diff()).toBe(expected);
  expect(await diff({ context: 2 })).toContain("@@ 1 Money.split\n class Money:\n");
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
  for (const ref of [
    "--output=x",
    "main..-p",
    "main --output=x",
    "HEAD:.env",
    `${blob}..HEAD`,
    "nope",
    "^main",
    "a.txt",
    "main topic main",
  ]) {
    expect(await call("diff_compact", { ref })).toMatchObject({
      isError: true,
      text: expect.stringContaining("Pass a branch"),
    });
  }
});

test("takes git's other revision forms", async () => {
  const { folder, diff } = await serveRepository({ "a.txt": "one\n" });
  git(folder, "checkout", "-qb", "topic");
  commit(folder, { "b.txt": "side\n" });
  git(folder, "checkout", "-q", "main");
  commit(folder, { "a.txt": "two\n" }, "fix: count on");
  writeFiles(folder, { "a.txt": "three\n", "loose.txt": "x\n" });
  for (const ref of ["HEAD^!", "@^-", "HEAD~1..", "HEAD~1 HEAD", "topic...", "HEAD^{/fix: count}^!"]) {
    expect(await diff({ ref }), ref).toBe("1 file changed, +1 -1\na.txt (+1 -1)\n@@ 1\n-one\n+two");
  }
  for (const ref of [":/fix: count", "main@{0}", "main@{2099-01-01 10:00:00}", "HEAD^{tree}"]) {
    expect(await diff({ ref }), ref).toContain("-two\n+three\nloose.txt");
  }
  expect(await diff({ ref: "HEAD~1^!" })).toBe("1 file changed, +1\na.txt (new, +1)\n+one");
  expect(await diff({ ref: "HEAD^!", staged: true })).toContain("exclude each other");
  git(folder, "merge", "-q", "--no-edit", "topic");
  expect(await diff({ ref: "HEAD^!" })).toMatch(
    /b\.txt \(new, \+1\)\n\+side\na merge, compared with its first parent$/,
  );
});

test("in a small diff a short change gets a line on each side, and nowhere else", async () => {
  const before = rows(200, "row");
  const { folder, diff } = await serveRepository({ "a.txt": before });
  const after = before.replace("row 0\n", "").replace("row 9\nrow 10\nrow 11\n", "x\n").replace("row 20\n", "y\n");
  writeFiles(folder, { "a.txt": after.replace("row 22\n", "row 22\nz\n"), "new.txt": rows(100, "new") });
  const body = async (input) => /\n(@@.*)\nnew\.txt/s.exec(await diff(input))[1].replaceAll("\n", "|");
  const long = "@@ 9|-row 9|-row 10|-row 11|+x";
  expect(await body()).toBe(`@@ 1|-row 0| row 1|${long}|@@ 17| row 19|-row 20|+y| row 21| row 22|+z| row 23`);
  const bare = `@@ 1|-row 0|${long}|@@ 18|-row 20|+y|@@ 21|+z`;
  expect([await body({ context: 0 }), await body({ max_tokens: 200 })]).toEqual([bare, bare]);

  writeFiles(folder, {
    "a.txt": before.replace(/^row \d*[05]\n/gm, (line, at) => (at % 3 ? `${line}more\n` : "")).replace(/7$/gm, ""),
  });
  expect(await diff()).toBe(await diff({ context: 0 }));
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
  for (const [count, lines, inputs] of [
    [30, 100, [{}, { max_tokens: 500 }]],
    [1500, 2, [{}]],
  ]) {
    const { folder, diff } = await serveRepository(version("old", count, lines));
    writeFiles(folder, version("new", count, lines));
    for (const input of inputs) {
      const text = await diff(input);
      expect(text.match(/f\d+\.txt \(\+\d+ -\d+\)/g)).toHaveLength(count);
      expect(text.length).toBeLessThanOrEqual(input.max_tokens ? 2500 : 45_000);
      expect((await thresh(["recall", handleIn(text), "--raw"])).stdout.match(/^\+new/gm)).toHaveLength(count * lines);
    }
  }
});

const latin1 = (text) => Buffer.from(text, "latin1");
const LOOKALIKES = [
  ["trailing spaces", "a\nb\n", "a\nb  \n", "(trailing whitespace differs, +1 -1)\n@@ 1\n a\n-b\n+b  "],
  ["one line's ending", "a\nb\n", "a\r\nc\n", "(line endings differ, +2 -2)\n@@ 1\n-a\n-b\n+a\r\n+c"],
  ["a CR inside a line", "ab\n", "a\rb\n", "-ab\n+a\rb"],
  ["an escape", "\x1b[31mx\n", "\x1b[32mx\n", "-\x1b[31mx\n+\x1b[32mx"],
  ["a BOM", "a\n", "\ufeffa\n", "(BOM added, +1 -1)\n@@ 1\n-a\n+\ufeffa"],
  ["Latin-1", latin1("café\n"), latin1("cafè\n"), "-caf\\xE9\n+caf\\xE8"],
  ["an encoding", latin1("café\n"), "café\n", "-caf\\xE9\n+café"],
  ["a final newline", "a\n", "a", "-a\n+a\n\\ No newline at end of file"],
  ["binary data", "\0a", "\0b", "(binary)"],
];

test("files that look alike never read alike: in git, as two files, in a shell, and untracked", async () => {
  const version = (side, suffix = "") =>
    Object.fromEntries(LOOKALIKES.map((row, index) => [`${index}.txt${suffix}`, row[side]]));
  const { folder, diff, call } = await serveRepository({ ...version(1), ...version(1, ".old") });
  writeFiles(folder, version(2));
  const whole = await diff();
  const printed = (await call("smart_exec", { command: "git diff --color=always" })).text;
  for (const [index, [name, , , expected]] of LOOKALIKES.entries()) {
    expect(whole, name).toContain(expected);
    expect(await diff({ path: `${index}.txt.old`, against: `${index}.txt` }), name).toContain(expected);
    expect(printed, name).toContain(expected.replace(/^\(.*(\n@@ 1)?/, ""));
  }
  writeFiles(folder, { "new.sh": Buffer.concat([Buffer.from("\ufeff"), latin1("é")]) });
  chmodSync(path.join(folder, "new.sh"), 0o755);
  expect(await diff({ path: "new.sh" })).toContain("(untracked, mode 100755, +1)\n+\ufeff\\xE9\n\\ No newline");
});

test("two files are identical only with the same bytes and mode", async () => {
  const wide = Buffer.from("\ufeffa\n", "utf16le");
  const folder = makeFolder({ plain: "a\n", runnable: "a\n", wide, png: "\0a", copy: "\0a", empty: "", bom: "\ufeff" });
  chmodSync(path.join(folder, "runnable"), 0o755);
  const { call } = await connect(folder);
  const compare = async (path, against) => (await call("diff_compact", { path, against })).text;
  expect(await compare("plain", "runnable")).toBe("1 file changed\nplain → runnable (mode 100644 → 100755)");
  expect(await compare("plain", "wide")).toBe("1 file changed\nplain → wide (UTF-8 → UTF-16LE)");
  expect(await compare("empty", "bom")).toContain("+\ufeff");
  expect(await compare("png", "copy")).toBe("no changes: png and copy are identical");
});

test("compares two plain files, and says so where there is no repository", async () => {
  const folder = makeFolder({ "a.py": MONEY, "b.py": MONEY.replace("return share", "return [share]") });
  const { call } = await connect(folder);
  expect(await call("diff_compact")).toMatchObject({
    isError: true,
    text: expect.stringContaining("not in a git repository"),
  });
  expect((await call("diff_compact", { path: "a.py", against: "b.py", context: 0 })).text).toBe(
    "1 file changed, +1 -1\na.py → b.py (+1 -1)\n@@ 4 Money.split\n-        return share\n+        return [share]",
  );
  writeFiles(folder, { "long.txt": rows(2000, "row"), "longer.txt": rows(2001, "row") });
  const long = await call("diff_compact", { path: "long.txt", against: "longer.txt" });
  expect(long.text).toContain("@@ 2000\n row 1999\n+row 2000");
  expect((await call("diff_compact", { path: "a.py", against: "a.py" })).text).toContain("identical");
});
