// A diff withholds what may not be read, and nothing else. test/diff/secrets.test.ts follows a copy along every route.
import { rmSync, symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { commit, git, rows, serveRepository } from "../diff/repository.ts";
import { connect, makeFolder, writeFiles } from "../support/thresh.ts";

const SECRET = "HOST=db.internal\nTOKEN=hunter2\nPORT=5432\n";
const DENY_PRIVATE = { "thresh.jsonc": '{"deny": ["private/"]}' };

test("a secret or denied file that is rewritten is listed without its old or its new contents", async () => {
  const { folder, diff } = await serveRepository({ ...DENY_PRIVATE, ".env": SECRET, "private/pin": "hunter\n" });
  writeFiles(folder, { ".env": "TOKEN=hunter3\n", "private/pin": "hunter4\n", "open.txt": "for all\n" });
  const text = await diff();
  expect(text).toContain(".env (secret file, contents not shown");
  expect(text).toContain("private/pin (secret file, contents not shown");
  expect(text).toContain("+for all");
  expect(text).not.toContain("hunter");
});

// Only the start of a file is compared with the secret ones, and git's own pairing sees all of it.
const BODY = rows(24_000, "hunter");
const [OLD, NEW] = ["old", "new"].map((word) => rows(8000, `${word} row`) + BODY);

test.for([
  ["out of", "private/users.csv", "app/users.csv"],
  ["into", "app/users.csv", "private/users.csv"],
])("a file that moves %s a denied folder and gets a new start stays hidden", async ([, from, to]) => {
  const others = { "app/keep.txt": "", "app/a.txt": rows(9, "plain") };
  const { folder, diff } = await serveRepository({ ...DENY_PRIVATE, ...others, [from]: OLD });
  rmSync(path.join(folder, from));
  git(folder, "mv", "app/a.txt", "app/b.txt");
  commit(folder, { [to]: NEW, "app/b.txt": `${rows(9, "plain")}for all\n` });
  const text = await diff({ ref: "HEAD^!", path: "app" });
  expect(text).toMatch(/app\/users\.csv \(\w+, matches private\/users\.csv, secret file/);
  expect(text).toContain("+for all");
  expect(await diff({ ref: "HEAD^!" })).not.toMatch(/hunter|(?:old|new) row/);
});

test("a copy is hidden when the secret file is left only in HEAD", async () => {
  const { folder, diff } = await serveRepository({ "a.txt": "a\n" });
  commit(folder, { "copy.txt": SECRET });
  commit(folder, { ".env": SECRET });
  git(folder, "rm", "-q", ".env");
  expect(await diff({ ref: "HEAD~1^!" })).toContain("copy.txt (new, matches .env, secret file");
});

test("a copy is hidden before the first commit", async () => {
  const { folder, diff } = await serveRepository();
  writeFiles(folder, { ".env": SECRET, "copy.txt": SECRET });
  expect(await diff()).toContain("copy.txt (untracked, matches .env, secret file");
});

test("a copy of one line with no line end is hidden, also beside a secret file that cannot be read", async () => {
  const { folder, diff } = await serveRepository({ ".gitignore": ".env*\n" });
  symlinkSync("gone", path.join(folder, ".env.local"));
  writeFiles(folder, { ".env": "TOKEN=hunter2", "copy.txt": "TOKEN=hunter2" });
  git(folder, "add", "copy.txt");
  expect(await diff({ staged: true })).toContain("copy.txt (new, matches .env, secret file");
});

test("a copy is hidden when a pattern denies what is in an ignored folder, and not the folder itself", async () => {
  const { folder, diff } = await serveRepository({ "thresh.jsonc": '{"deny": ["vault/*"]}', ".gitignore": "vault\n" });
  writeFiles(folder, { "vault/db": SECRET, "copy.txt": SECRET });
  expect(await diff()).toContain("copy.txt (untracked, matches vault/db, secret file");
});

test("a secret file is compared even when over a thousand denied files come before it", async () => {
  const denied = Array.from({ length: 1001 }, (_, index) => [`private/${index}`, ""]);
  const { folder, diff } = await serveRepository(DENY_PRIVATE);
  writeFiles(folder, { ...Object.fromEntries(denied), "web/.env": SECRET, "copy.txt": SECRET });
  expect(await diff({ path: "copy.txt" })).toContain("matches web/.env, secret file");
});

test("a dependency's secret file in an ignored folder hides nothing", async () => {
  const { folder, diff } = await serveRepository({ ".gitignore": "vendor\n" });
  writeFiles(folder, { "vendor/lib/.env": rows(9, "default"), "defaults.txt": rows(9, "default") });
  expect(await diff()).toContain("+default 8");
});

test("outside a repository, two ordinary files that are alike are compared", async () => {
  const folder = makeFolder({ ".env": SECRET, "a.txt": rows(9, "plain"), "b.txt": rows(10, "plain") });
  const { call } = await connect(folder);
  expect((await call("diff_compact", { path: "b.txt", against: "a.txt" })).text).toMatch(/^[-+]plain 9$/m);
});
