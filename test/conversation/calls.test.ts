// Each host spells its tools and their arguments in its own way. The engine treats them alike.
import { expect, test } from "vitest";
import { describeCall, isThreshTool, quotedLinesOf } from "../../src/conversation/calls.ts";
import { COLD, codeLines, isCleared, numbered, pointersIn, Talk } from "./support.ts";

const LINES = codeLines(150);
const OUTPUT = LINES.join("\n");
const patch = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");

test.for([
  ["view", { path: "a.ts" }],
  ["read", { filePath: "a.ts" }],
  ["Read", { file_path: "a.ts", offset: 0 }],
])("%s with %j is a read of that file", ([name, args]) => {
  const talk = new Talk();
  talk.call(name, args, OUTPUT, { isNumbered: false });
  expect(talk.read("a.ts", LINES)).toContain("lines 1-150 of the earlier read.");
});

test.for(["shell", "PowerShell", "thresh_smart_exec", "mcp__thresh__test_compress"])("%s runs a command", (name) => {
  const talk = new Talk();
  talk.call(name, { command: "./report" }, OUTPUT);
  expect(talk.shell("./report", OUTPUT)).toContain("the earlier result of this call. Run again");
});

test.for(["workdir", "cwd"])("a command with another %s is another call", (key) => {
  const talk = new Talk();
  const run = (folder) => talk.call("shell", { command: "make", [key]: folder }, OUTPUT);
  run("api");
  expect(run("web")).toContain("the earlier output of `make`");
});

test.for(["rg", "find", "LS", "list"])("the paths that %s gives are grouped", (name) => {
  const paths = ["packages/shop/src/a.ts", "packages/shop/src/b.ts", "README.md"];
  expect(new Talk().call(name, {}, paths.join("\n"))).toBe("packages/shop/src/:\n  a.ts\n  b.ts\nREADME.md");
});

test.for([
  ["MultiEdit", { file_path: "src/cart.ts" }],
  ["NotebookEdit", { notebook_path: "src/cart.ts" }],
  ["create", { path: "src/cart.ts" }],
  ["Write", { file_path: "src\\cart.ts" }],
  ["patch", { dryRun: false, reason: "Round it", patchText: patch("*** Update File: src/cart.ts \r", "-a", "+b") }],
  ["apply_patch", patch("*** Add File: notes.md", "+*** Update File: other.ts", "*** Delete File: src/cart.ts")],
])("%s with %j is work on cart.ts, whose read then stays", ([name, args]) => {
  const talk = new Talk();
  for (const file of ["src/cart.ts", "other.ts"]) talk.read(file, LINES);
  talk.call(name, args, "Done.");
  expect(talk.nextTurn(COLD).map(isCleared)).toEqual([false, true, false]);
});

test.for([
  ["thresh_code_skeleton", true],
  ["mcp__thresh__code_search", true],
  ["thresh-diff_compact", true],
  ["recall", true],
  ["web_search", true],
  ["mcp__notes__web_search", false],
  ["web_search_history", false],
])("the result of %s can be had again, and so is cleared: %s", ([name, clears]) => {
  const talk = new Talk();
  talk.call(name, {}, OUTPUT);
  expect(isCleared(talk.nextTurn(COLD)[0])).toBe(clears);
});

test("calls whose input is a bare text are told apart by it", () => {
  const talk = new Talk();
  const texts = [7, 8, 7].map((input) => talk.call("page", input, OUTPUT));
  expect(texts.map((text) => pointersIn(text).length)).toEqual([0, 0, 1]);
});

test("a call that only names a file is no view of it", () => {
  const talk = new Talk();
  talk.call("mcp__git__show", { path: "a.ts", command: "cat a.ts" }, OUTPUT);
  expect(pointersIn(talk.read("a.ts", LINES))).toEqual([]);
});

test("a read that names no file is still thinned", () => {
  expect(new Talk().call("read", { uri: "a.ts" }, numbered(LINES))).toContain(`\n${LINES[1]}\n`);
});

test.for([
  ["thresh_code_search", true],
  ["mcp__plugin_thresh_core__smart_exec", true],
  ["recall", true],
  ["Read", false],
  ["mcp__images__set_thresh_value", false],
])("a replay knows %s for one of Thresh's tools: %s", ([name, isOurs]) => {
  expect(isThreshTool(name)).toBe(isOurs);
});

test.for([
  [{ oldString: "one\n two", newString: "three" }],
  [{ old_str: "one\n two", new_str: "three" }],
  [{ edits: [{ oldText: "one" }, { oldText: " two", newText: "three" }] }],
  [{ input: patch("*** Update File: a-b.ts", "@@", " one", "- two", "+three") }],
])("a replay finds the lines that %j has to quote", ([args]) => {
  expect(quotedLinesOf(describeCall("id", "edit", args))).toEqual(["one", " two"]);
});
