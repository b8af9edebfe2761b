// Patches as git prints them in a shell.
import fc from "fast-check";
import { expect, test } from "vitest";
import { removeGitColours } from "../../src/reduce/diff/git-colours.ts";
import { reducePatch } from "../../src/reduce/diff/printed-patch.ts";
import { createSpeller, spellBytes } from "../../src/text/spell-bytes.ts";
import { reply } from "../reduce/log-support.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { writeFiles } from "../support/thresh.ts";
import { git, makeRepository } from "./repository.ts";

test("without its colours, a patch is what git prints with colours off, whatever escapes the files hold", () => {
  const piece = fc.constantFrom(
    "word",
    "é",
    " ",
    "\t",
    "\r",
    "+",
    "\x1b[31mred",
    "\x1b[32mgreen",
    "\x1b[0m",
    "x\x1b[m",
  );
  const line = fc.array(piece, { maxLength: 5 }).map((pieces) => pieces.join(""));
  const [before, after] = [1, 2].map((seed) => fc.sample(line, { seed, numRuns: 1500 }).join("\n"));
  const folder = makeRepository({ "a.txt": before });
  writeFiles(folder, { "a.txt": after });
  const plain = git(folder, "diff").split("\n");
  expect([...removeGitColours(plain)]).toEqual(plain);
  for (const flags of [[], ["--ws-error-highlight=all"], ["--color-moved=plain"]]) {
    const coloured = git(folder, "diff", "--color=always", ...flags).split("\n");
    expect([...removeGitColours(coloured)]).toEqual(plain);
  }
});

test("the lines of a stored diff_compact reply keep their escapes, and a log's lines do not", () => {
  const stored = ["a.txt (+1)", "@@ 1", "+\x1b[31m", "b.txt (untracked, +1)", "+\x1b[32m"];
  expect([...removeGitColours([...stored, "done", "+\x1b[33m"])]).toEqual([...stored, "done", "+"]);
});

test("a word diff keeps the colours that are its only marks", () => {
  const folder = makeRepository({ "a.txt": "one two\n" });
  writeFiles(folder, { "a.txt": "one three\n" });
  const spans = reducePatch(git(folder, "diff", "--color-words").split("\n"), "git diff --color-words");
  expect(spans.map((span) => span.text)).toContain("one \x1b[31mtwo\x1b[m\x1b[32mthree\x1b[m");
});

test("spelled bytes can be read back, wherever the chunks are cut", () => {
  const piece = fc.oneof(
    fc.constantFrom("a", "é", "語", "😀", "\ufeff", "\ufffd").map((text) => [...Buffer.from(text)]),
    fc.integer({ min: 0x80, max: 0xff }).map((byte) => [byte]),
  );
  const property = fc.property(fc.array(piece), fc.integer({ min: 1, max: 5 }), (pieces, size) => {
    const bytes = Buffer.from(pieces.flat());
    const chunks = Array.from({ length: bytes.length }, (_, index) => bytes.subarray(index * size, (index + 1) * size));
    const text = spellBytes(bytes);
    const parts = text.split(/\\x(..)/).map((part, index) => Buffer.from(part, index % 2 ? "hex" : "utf8"));
    expect(Buffer.concat(parts)).toEqual(bytes);
    const spell = createSpeller();
    expect(chunks.map((chunk) => spell(chunk)).join("") + spell()).toBe(text);
  });
  fc.assert(property, propertyRuns(5, 300));
  expect(spellBytes(Buffer.from([0xc3, 0xa9, 0xe9]))).toBe("é\\xE9");
});

test("any lines that look like a patch are each shown or inside a marker", () => {
  const heads = ["diff --git a/yarn.lock b/yarn.lock", 'diff --git "a/\\303" "b/\\303"', "diff --cc x", "commit 1"];
  const headers = ["* Unmerged path y", "--- a/x", "new mode 100755", "rename to z", "index 1..2"];
  const piece = fc.constantFrom(...heads, ...headers, "@@ -1 +1 @@", "@@@ -1 -1 +1 @@@", "+a", "-b", " c", "");
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (texts) => {
    const restored = reducePatch(texts, "git diff").flatMap((span) =>
      span.kind === "kept" ? span.text : texts.slice(span.startLine - 1, span.endLine),
    );
    expect(restored).toEqual(texts);
  });
  fc.assert(property, propertyRuns(3, 2000));
});

const [RED, GREEN] = ['p("\x1b[31mx")', 'p("\x1b[32mx")'];

test.for([
  ["diff a b", ["1c1", `< ${RED}`, "---", `> ${GREEN}`]],
  ["diff -c a b", ["***************", "*** 1 ****", `! ${RED}`, "--- 1 ----", `! ${GREEN}`]],
  ["git diff && make", ["diff --git a/a b/a", "@@ -1 +1 @@", `-${RED}`, `+${GREEN}`, "cc -o a a.c"]],
  ["./check", ["\x1b[1mmismatch\x1b[0m", `got: ${RED}`, `want: ${GREEN}`]],
])("lines that differ in an escape sequence alone do not read alike: %s", async ([command, lines]) => {
  expect(await reply(lines, command, 1)).toMatch(/31mx.*32mx/s);
});
