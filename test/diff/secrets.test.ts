// A secret file stays hidden in diffs, under any name and by any route.
import { cpSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, handleIn, makeFolder, thresh, writeFiles } from "../support/thresh.ts";
import { commit, git, rows, serveRepository } from "./repository.ts";

const SECRET = "HOST=db.internal\nTOKEN=hunter2\nPORT=5432\n";
const DENY_PRIVATE = { "thresh.jsonc": '{"deny": ["private/"]}' };

/** Each call names `file`, and neither its reply nor its stored copy holds the secret. */
async function expectHidden(diff, file, calls) {
  for (const input of calls) {
    const text = await diff(input);
    const stored = handleIn(text) ? (await thresh(["recall", handleIn(text), "--raw"])).stdout : "";
    expect(text, JSON.stringify(input)).toMatch(new RegExp(`${file}.*secret file`));
    expect(text + stored, JSON.stringify(input)).not.toContain("hunter");
  }
}

test("a renamed secret stays hidden by every route, staged, edited again and committed", async () => {
  const { folder, diff } = await serveRepository({ ".env.prod": SECRET, "app/empty": "", "yarn.lock": "a\n" });
  const file = "app/prod.txt";
  writeFiles(folder, { "yarn.lock": rows(30, "b") });
  renameSync(path.join(folder, ".env.prod"), path.join(folder, file));
  await expectHidden(diff, file, [{}, { path: file }]);
  git(folder, "add", "-A");
  const twoFiles = [
    { path: file, against: "app/empty" },
    { path: "app/empty", against: file },
  ];
  await expectHidden(diff, file, [{ staged: true, path: "app" }, { ref: "HEAD", path: file }, ...twoFiles]);
  writeFiles(folder, { [file]: SECRET.replace("hunter2", "hunter3") });
  await expectHidden(diff, file, [{}]);
  commit(folder);
  await expectHidden(diff, file, [
    { ref: "HEAD^!", path: file },
    { ref: "HEAD..HEAD~1", path: "app" },
  ]);
});

test("a file that became a secret one does not show as deleted", async () => {
  const { folder, diff } = await serveRepository({ "settings.txt": SECRET, ".gitignore": ".env\n" });
  renameSync(path.join(folder, "settings.txt"), path.join(folder, ".env"));
  await expectHidden(diff, "settings.txt", [{}]);
});

test("copies of ignored and denied files are hidden, also when added to, resaved, or written over another file", async () => {
  const ignored = { ".env": SECRET, "private/deep/plan.md": rows(9, "hunter") };
  const { folder, diff } = await serveRepository({
    ...DENY_PRIVATE,
    ".gitignore": ".env\nprivate\n",
    "old.txt": "x\n",
  });
  const copies = {
    "old.txt": SECRET,
    "longer.txt": SECRET + rows(50, "more"),
    "windows.txt": `\ufeff${SECRET.replaceAll("\n", "\r\n")}`,
    ".env.example": SECRET,
    "plan.md": `# Plan\n${rows(8, "hunter")}`,
  };
  writeFiles(folder, { ...ignored, ...copies });
  const text = await diff();
  expect(text.match(/matches \.env, secret file/g)).toHaveLength(4);
  expect(text).toContain("plan.md (untracked, matches private/deep/plan.md, secret file");
  expect(text).not.toContain("hunter");
  git(folder, "add", "-A");
  await expectHidden(diff, "old.txt", [{ staged: true }]);
});

test("a template, and a file that a secret one was made from, are still shown", async () => {
  const config = rows(10, "setting");
  const files = { ...DENY_PRIVATE, "dev.yml": config, "private/prod.yml": `${config}hunter\n`, "private/blank": "\n" };
  const { folder, diff } = await serveRepository({ ...files, ".gitignore": ".env\n" });
  writeFiles(folder, {
    ".env": SECRET,
    ".env.example": SECRET.replace("hunter2", ""),
    "dev.yml": `${config}debug\n`,
    "notes.md": `${rows(9, "prose")}PORT=5432\n`,
    blank: "\n",
  });
  const text = await diff();
  expect(text).not.toContain("secret");
  expect(text).toMatch(/\+debug.*\+TOKEN=\n.*\+prose/s);
});

test("a key is hidden when only its middle changes, in a range where it is no longer on disk", async () => {
  const key = (word) => `-----BEGIN RSA PRIVATE KEY-----\n${rows(30, "x")}${word}\n`;
  const { folder, diff } = await serveRepository({ deploy: key("hunter1") });
  commit(folder, { deploy: key("hunter2") });
  rmSync(path.join(folder, "deploy"));
  await expectHidden(diff, "deploy", [{ ref: "HEAD^!" }, {}]);
});

test("a denied folder's tree, passed by its id, does not show its files under shorter paths", async () => {
  const { folder, diff } = await serveRepository({ ...DENY_PRIVATE, "private/a.txt": SECRET, "public/b.txt": "b\n" });
  const ref = git(folder, "rev-parse", "HEAD:public", "HEAD:private").trim().replace("\n", "..");
  await expectHidden(diff, "a.txt", [{ ref }]);
});

test("outside a repository, a copy of a secret file is not compared", async () => {
  const folder = makeFolder({ ".env": SECRET, "sub/other.txt": "" });
  cpSync(path.join(folder, ".env"), path.join(folder, "sub", "copy.txt"));
  const { call } = await connect(folder);
  expect(await call("diff_compact", { path: "sub/other.txt", against: "sub/copy.txt" })).toEqual({
    isError: true,
    text: "sub/copy.txt is refused: it matches the secret file .env. Ask the user instead.",
  });
});
