import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { gitIn } from "../../src/system/git.ts";
import { readBlobStarts, readFileStart } from "../../src/tools/diff/file-starts.ts";
import { makeFolder, writeFiles } from "../support/thresh.ts";
import { git, makeRepository } from "./repository.ts";

test("only a regular file has a start", () => {
  const folder = makeFolder({ long: "abcdef", short: "ab" });
  symlinkSync("long", path.join(folder, "link"));
  const starts = ["long", "short", "link", ".", "nosuch"].map((name) => readFileStart(path.join(folder, name), 4));
  expect(starts.map(String)).toEqual(["abcd", "ab", "", "", ""]);
});

test("blobs are read by their starts, and an id that names none, or a huge one, is left out", async () => {
  const folder = makeRepository();
  const files = { empty: "", long: "a\nb\nc\nd\ne\nf\n", short: "x", huge: Buffer.alloc(8 * 1024 ** 2 + 1) };
  writeFiles(folder, files);
  const [empty, long, short, huge] = git(folder, "hash-object", "-w", ...Object.keys(files)).split("\n");
  const wanted = [empty, undefined, "1".repeat(40), long, huge, short, long];
  const starts = await readBlobStarts(gitIn(folder, new AbortController().signal), wanted, 4);
  expect([...starts].map(([id, bytes]) => [id, String(bytes)])).toEqual([
    [empty, ""],
    [long, "a\nb\n"],
    [short, "x"],
  ]);
});
