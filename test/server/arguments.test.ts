import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, test } from "vitest";
import { connect, makeFolder, newClient, writeFiles } from "../support/thresh.ts";

const SOURCE = "def total(items):\n    return sum(items)\n";

test("each bad call gets one clear error, and the next call works", async () => {
  const outside = makeFolder({ "other.py": SOURCE });
  const root = makeFolder({
    "app.py": SOURCE,
    "logo.py": Buffer.from([0x89, 0x50, 0, 0, 1, 2]),
    ".env.local": "TOKEN=hunter2\n",
    deploy_key: "-----BEGIN OPENSSH PRIVATE KEY-----\nhunter2\n",
  });
  symlinkSync(outside, path.join(root, "link"));
  symlinkSync(path.join(root, ".env.local"), path.join(root, "notes.txt"));
  const { call } = await connect(root);

  for (const [tool, args, message] of [
    ["code_skeleton", { path: "ap.py" }, /ap\.py not found.*Did you mean app\.py/],
    ["code_skeleton", { path: path.join(outside, "other.py") }, /outside the roots/],
    ["code_skeleton", { path: "link/other.py" }, /outside the roots/],
    ["code_skeleton", { path: "../*/*.py" }, /outside the roots/],
    ["code_skeleton", { path: "logo.py" }, /binary/],
    ["code_skeleton", {}, /path is required/],
    ["code_skeleton", { path: "app.py", dept: 1 }, /Unknown argument dept.*path, depth, max_tokens/],
    ["code_skeleton", { path: "app.py", depth: "deep" }, /depth must be an integer/],
    ["symbol_slice", { path: "app.py", symbol: "totl" }, /total/],
    ["symbol_slice", { path: ".env.local", symbol: "1-1" }, /secret/],
    ["symbol_slice", { path: "notes.txt", symbol: "1-1" }, /secret/],
    ["symbol_slice", { path: "deploy_key", symbol: "1-2" }, /private key/],
    ["diff_compact", {}, /git repository/],
    ["smart_exec", { command: "true", cwd: "app.py" }, /not a folder/],
    ["smart_exec", { command: "true", cwd: outside }, /outside the roots/],
    ["smart_exec", { command: "true", timeout: -1 }, /timeout must be a number above 0/],
    ["smart_exec", { command: { run: "ls" } }, /command must be a string/],
    ["test_compress", {}, /No test command.*Pass one/],
    ["token_ledger", { verbose: true }, /takes no arguments/],
    ["recall", { handle: "zzzzzzzz" }, /expired.*Run the command again/],
    ["recall", { handle: "../../app.py" }, /no handle/],
  ]) {
    const { text, isError } = await call(tool, args);
    expect({ tool, args, isError, text }).toEqual({ tool, args, isError: true, text: expect.stringMatching(message) });
    expect(text).not.toContain("hunter2");
    expect((await call("symbol_slice", { path: "app.py", symbol: "total" })).text).toContain("return sum(items)");
  }
});

test("other spellings, strings for numbers, arrays and nulls are accepted", async () => {
  const { call } = await connect(makeFolder({ "a.py": SOURCE, "b, c.py": SOURCE, "app/[id]/page.py": SOURCE }));
  const plain = await call("code_skeleton", { path: "a.py" });
  for (const key of ["filepath", "filePath", "file_path"]) {
    expect(await call("code_skeleton", { [key]: "a.py", depth: "5", max_tokens: null })).toEqual(plain);
  }
  const several = await call("code_skeleton", { path: ["b, c.py", "app/[id]/page.py"] });
  expect(several.text).toMatch(/b, c\.py[\s\S]*app\/\[id\]\/page\.py/);
  const { text } = await call("smart_exec", { command: "cat /etc/services /etc/passwd", max_lines: 10 });
  expect(text.split("\n").length).toBeLessThan(40);
});

test("roots come from --root, else from the client, and follow its changes", async () => {
  const [first, second, flagged] = ["first", "second", "flagged"].map((name) => makeFolder({ "name.txt": name }));
  let offered = first;
  const withRoots = () => {
    const client = newClient("test", { roots: { listChanged: true } });
    client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(offered).href }] }));
    return client;
  };
  const nameFrom = async ({ call }) => (await call("smart_exec", { command: "cat name.txt" })).text;

  const server = await connect(makeFolder(), { client: withRoots() });
  expect(await nameFrom(server)).toBe("exit 0\nfirst");
  offered = second;
  await server.client.sendRootsListChanged();
  expect(await nameFrom(server)).toBe("exit 0\nsecond");
  const pinned = await connect(first, { client: withRoots(), flags: { root: [flagged] } });
  expect(await nameFrom(pinned)).toBe("exit 0\nflagged");
});

test("neither / nor the home folder becomes a root by default", async () => {
  const home = makeFolder({ "a.py": SOURCE });
  for (const cwd of ["/", home]) {
    const { call } = await connect(cwd, { env: { HOME: home } });
    const reply = await call("code_skeleton", { path: path.join(home, "a.py") });
    expect(reply).toEqual({ isError: true, text: expect.stringContaining("--root") });
  }
});

test("deny patterns hold at once, and a project's settings cannot widen the roots", async () => {
  const outside = makeFolder({ "other.py": SOURCE });
  const root = makeFolder({ "vault/deep/a.py": SOURCE, "b.py": SOURCE, ".env.example": "TOKEN=\n" });
  mkdirSync(path.join(root, ".git"));
  const { call } = await connect(root);
  const isRefused = async (file) => (await call("symbol_slice", { path: file, symbol: "1-1" })).isError;

  expect(await isRefused("vault/deep/a.py")).toBe(false);
  writeFiles(root, { "thresh.jsonc": JSON.stringify({ deny: ["vault"], roots: [outside] }) });
  expect(await isRefused("vault/deep/a.py")).toBe(true);
  expect(await isRefused(path.join(outside, "other.py"))).toBe(true);
  expect(await isRefused("b.py")).toBe(false);
  expect(await isRefused(".env.example")).toBe(false);
});
