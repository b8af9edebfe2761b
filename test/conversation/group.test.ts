import { expect, test } from "vitest";
import { Talk } from "./support.ts";

const search = (...lines) => new Talk().call("Grep", { pattern: "total" }, lines.join("\n")).split("\n");
const list = (...lines) => new Talk().call("Glob", { pattern: "**" }, lines.join("\n")).split("\n");
const shell = (command, ...lines) => new Talk().shell(command, lines.join("\n")).split("\n");
const CART = "packages/shop/src/cart.ts";
const hitsOf = (file, count = 4) =>
  Array.from({ length: count }, (_, index) => `${file}:${index * 7 + 3}:  total += ${index};`);

test("each file is named once, and each hit keeps its number", () => {
  expect(
    search("Found 4 matches", ...hitsOf(CART, 2), ...hitsOf("docs/my notes-12-draft.md", 2), "", "[Showing 4 of 9]"),
  ).toEqual([
    "Found 4 matches",
    `${CART}:`,
    "3:  total += 0;",
    "10:  total += 1;",
    "docs/my notes-12-draft.md:",
    "3:  total += 0;",
    "10:  total += 1;",
    "",
    "[Showing 4 of 9]",
  ]);
});

test("lines of context lose their numbers, except where one could be misread", () => {
  const around = ["first", "  plain", "  tenth", "3 apples", "done:", "--", "(note)", "  at 10:30:00", ""];
  const rows = around.map((text, index) => `${CART}-${8 + index}-${text}`);
  expect(search(`${CART}:1:hit`, "--", ...rows, "--", `${CART}:40:hit`)).toEqual([
    `${CART}:`,
    "1:hit",
    "--",
    "8-first",
    "  plain",
    "10-  tenth",
    "11-3 apples",
    "12-done:",
    "13---",
    "14-(note)",
    "  at 10:30:00",
    "16-",
    "--",
    "40:hit",
  ]);
});

test.for(["cart.ts", `/home/dev/${CART}`])(
  "context that the host spells as %s stands under its hit's path",
  (other) => {
    expect(search(`${other}-3-a`, `${other}-4-b`, `${CART}:5:hit`, `${other}-6-c`)).toEqual([
      `${CART}:`,
      "3-a",
      "b",
      "5:hit",
      "c",
    ]);
  },
);

test("a long folder that all files share is said once", () => {
  const root = "/home/dev/projects/accounting/services/";
  const rows = ["a", "b", "c"].flatMap((name) => [
    `${root}${name}.py:`,
    "  Line 3: total = 1",
    "  Line 9:     total = 2",
    "",
  ]);
  expect(search("Found 6 matches", ...rows).slice(0, 6)).toEqual([
    "Found 6 matches",
    `[in ${root}]`,
    "a.py:",
    "3:total = 1",
    "9:    total = 2",
    "b.py:",
  ]);
});

test("a search in one file has no heading", () => {
  expect(search("1-one", "2-two", "3-three", "4:hit", "5-five")).toEqual(["1-one", "two", "three", "4:hit", "five"]);
});

test("a listing keeps its order", () => {
  const root = "/home/dev/projects/shop/";
  const names = ["src/a.ts", "src/b.ts", "README.md", "test/a.ts", "src/c.ts", "src/ui/", "LICENSE"];
  expect(list(...names.map((name) => root + name), "(Results are truncated.)")).toEqual([
    `[in ${root}]`,
    "src/:",
    "  a.ts",
    "  b.ts",
    "README.md",
    "test/a.ts",
    "src/:",
    "  c.ts",
    "  ui/",
    "LICENSE",
    "(Results are truncated.)",
  ]);
});

test.for([
  [[...hitsOf(CART), "Binary file logo.png: matches", ...hitsOf(CART)]],
  [["001-intro.md", "002-usage.md", "003-limits.md"]],
  [["src/deep/folder/a.ts", "src/deep/folder/b.ts", "  src/deep/folder/c.ts"]],
  [[`${CART}:3:only`]],
])("lines in no known form stay as they are: %j", ([lines]) => {
  expect(search(...lines)).toEqual(lines);
});

test("with grouping off, nothing is grouped", () => {
  const text = hitsOf(CART).join("\n");
  expect(new Talk({ group: false }).call("Grep", { pattern: "total" }, text)).toBe(text);
});

test("in a command that searches, blocks of hits are grouped among the other lines, and keep every number", () => {
  const lines = ["== uses", ...hitsOf(CART, 5), `${CART}-32-next`, "== done"];
  expect(shell("echo '== uses'; git grep -n -A1 total; echo '== done'", ...lines)).toEqual([
    "== uses",
    `${CART}:`,
    ...hitsOf(CART, 5).map((hit) => hit.slice(CART.length + 1)),
    "32-next",
    "== done",
  ]);
});

test("a command's hits stay as they are when they are few, are no search's, or run into hits with no path", () => {
  for (const [command, lines] of [
    ["grep -rn total .", hitsOf(CART, 2)],
    ["cat findings.txt", hitsOf(CART, 9)],
    ["npx eslint .", hitsOf(CART, 9)],
    ["grep -rn total . > out; cat out", hitsOf(CART, 9)],
    ["grep -rn total src; grep -n total b.ts", [...hitsOf(CART, 9), "4:total"]],
  ])
    expect(shell(command, ...lines), command).toEqual(lines);
});

test("only a command that does nothing but list files has its paths grouped", () => {
  const paths = Array.from({ length: 10 }, (_, index) => `./packages/shop/src/part${index}.ts`);
  expect(shell("find . -name '*.ts' | sort", ...paths).slice(0, 2)).toEqual(["[in ./packages/shop/src/]", "part0.ts"]);
  expect(shell("find . -name '*.ts'", ...paths.slice(1))).toEqual(paths.slice(1));
  expect(shell("find . -name '*.ts'; pwd", ...paths)).toEqual(paths);
});

test.for([
  ["Edit", "The file /p/src/a.ts has been updated successfully.", "The file has been updated successfully."],
  ["Write", "File created successfully at: /p/src/a.ts", "File created successfully."],
  [
    "edit",
    "Successfully replaced text in /p/src/a.ts. Changed 4 characters.",
    "Successfully replaced text. Changed 4 characters.",
  ],
  [
    "Edit",
    "The file /p/src/b.ts has been updated successfully.",
    "The file /p/src/b.ts has been updated successfully.",
  ],
])("%s does not repeat its call's path in %j", ([tool, text, expected]) => {
  expect(new Talk().call(tool, { file_path: "/p/src/a.ts" }, text)).toBe(expected);
});

test("with grouping off, a confirmation keeps its path", () => {
  const text = "File created successfully at: /p/src/a.ts";
  expect(new Talk({ group: false }).call("Write", { file_path: "/p/src/a.ts" }, text)).toBe(text);
});

test("the host's remarks around a long search stay, and the hits between them are grouped", () => {
  const before = ["<persisted-output>", "Output too large (90KB).", "Preview (first 2KB):", "Found 120 matches"];
  const after = ["...", "</persisted-output>"];
  expect(search(...before, `${CART}:3:a`, `${CART}:9:b`, ...after)).toEqual([
    ...before,
    `${CART}:`,
    "3:a",
    "9:b",
    ...after,
  ]);
});

test.for([
  "total(items)",
  "totals[0]",
  "log('Found 3 totals')",
  "log('No files found')",
  "log('Output too large')",
  "showPreview (total)",
  "tag = <persisted-output>",
  "and so on...",
])("a last hit on %j is not taken for a remark of the host's", (text) => {
  expect(search(`${CART}:3:a`, `${CART}:5:b`, `${CART}:9:${text}`)).toEqual([`${CART}:`, "3:a", "5:b", `9:${text}`]);
});

test.for(["(shop)", "[id]", "...rest"])("nor is a path in the folder %s", (folder) => {
  const inside = `${folder}/components/checkout/`;
  expect(list(`${inside}a.ts`, `${inside}b.ts`, "README.md")).toEqual([`${inside}:`, "  a.ts", "  b.ts", "README.md"]);
});

test.for(["  count--", "-- a comment", "  else:", "key: value", "url:port", "  // Found it", "  // No tax", ""])(
  "the context line %j needs no number",
  (text) => {
    expect(search(`${CART}:1:hit`, `${CART}-2-${text}`, `${CART}-3-end`)).toEqual([`${CART}:`, "1:hit", text, "end"]);
  },
);

test("a blank line that ends the last context keeps its number", () => {
  expect(search(`${CART}:1:hit`, `${CART}-2-a`, `${CART}-3-`)).toEqual([`${CART}:`, "1:hit", "a", "3-"]);
});

test("numbers of several digits are read in every form", () => {
  expect(search("101-one", "102-two", "103:hit", "104-four")).toEqual(["101-one", "two", "103:hit", "four"]);
  expect(search("a.py:", "  Line 103: a", "  Line 109: b")).toEqual(["a.py:", "103:a", "109:b"]);
});

test("a path may start with a drive", () => {
  const file = `C:/dev/${CART}`;
  expect(search(`${file}:3:a`, `${file}:9:b`)).toEqual([`${file}:`, "3:a", "9:b"]);
  expect(list("C:/dev/shop/a.ts", "C:/dev/shop/b.ts")).toEqual(["C:/dev/shop/:", "  a.ts", "  b.ts"]);
});

test("counts, and names with spaces, are grouped like other paths", () => {
  expect(search("docs/user/guide/first steps.md:12", "docs/user/guide/faq.md:3")).toEqual([
    "docs/user/guide/:",
    "  first steps.md:12",
    "  faq.md:3",
  ]);
});

test("paths stay whole where their shared folder would save little", () => {
  const folder = "packages/shop/src/checkout/";
  expect(search(...hitsOf(`${folder}a.ts`), ...hitsOf(`${folder}b.ts`))).toContain(`${folder}b.ts:`);
  expect(list(`${folder}a.ts`, `${folder}b.ts`)).toEqual([`${folder}:`, "  a.ts", "  b.ts"]);
});

test("a listed folder keeps its own line above its files", () => {
  const root = "/home/dev/projects/accounting/services/";
  expect(list(`${root}api/`, `${root}api/a.py`, `${root}api/b.py`)).toEqual([
    `[in ${root}]`,
    "api/",
    "api/:",
    "  a.py",
    "  b.py",
  ]);
});

test("absolute and relative paths share no folder", () => {
  expect(list("/home/dev/shop/a.ts", "/home/dev/shop/b.ts", "c.ts")).toEqual([
    "/home/dev/shop/:",
    "  a.ts",
    "  b.ts",
    "c.ts",
  ]);
});

test.for([
  [["a.py:", "  Line 3: a", "  Line 4: b", "Skipped a large file", "  Line 9: c"]],
  [["a.py:", "  Line 3: a", "  Line 4: b", "Could not read these:", "b.py:", "  Line 9: c"]],
  [["a.py:", "  Line 3: a", "  Line 4: b", "Stopped at  Line 9: too long"]],
  [[...hitsOf(CART), "error: b.ts:3:unreadable"]],
  [[`${CART}:total`, `${CART}:sum`, "packages/shop/src/order.ts"]],
])("a search with a line that is not understood loses none: %j", ([lines]) => {
  expect(search(...lines)).toEqual(lines);
});

test.for(["see b.ts:3: moved", "--- b.ts", "done --"])("in a command, the line %j ends a block of hits", (line) => {
  const grouped = shell("grep -rn total; ./check", ...hitsOf(CART, 5), line);
  expect([grouped[0], ...grouped.slice(-2)]).toEqual([`${CART}:`, "31:  total += 4;", line]);
});

test("hits with no path are known by numbers of any length", () => {
  const lines = [...hitsOf(CART, 9), "140:total"];
  expect(shell("grep -rn total src; grep -n total b.ts", ...lines)).toEqual(lines);
});
