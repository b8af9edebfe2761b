// The lines of a repeated output that are shown although the agent already has them.
import { expect, test } from "vitest";
import { codeLines, Talk } from "./support.ts";

const [BEFORE, BETWEEN, AFTER] = ["a", "b", "c"].map((word) => codeLines(9, word));
const SUMMARY = "Done in 2s";

function keptOf(lines, { again = lines, name = "Bash", command = "make | cat" } = {}) {
  const talk = new Talk();
  talk.call(name, { command }, lines.join("\n"));
  const shown = talk.call(name, { command }, again.join("\n")).split("\n");
  return shown.filter((line) => !line.includes(" are unchanged: "));
}

test.for([
  ["not ok 3 - totals", "ok 2 - says not ok when it failed"],
  ["a.ts(3,1): error TS2322: no such type", "ok 2 - gives no error"],
  ["error: no such type", "ok 2 - gives no error"],
  ["Expected: 3", "ok 2 - Expected totals"],
  ["    Expected: 3", "ok 2 - Expected totals"],
])("a rerun keeps %j rather than an earlier %j", ([sign, mention]) => {
  expect(keptOf([...BEFORE, mention, ...BETWEEN, sign, ...AFTER, SUMMARY])).toEqual([sign, SUMMARY]);
});

test.for(["2 checks failed", "an unexpected token"])("where no runner wrote a sign of failure, %j is kept", (line) => {
  expect(keptOf([...BEFORE, line, ...AFTER, SUMMARY])).toEqual([line, SUMMARY]);
});

test("a failure on the first line is kept, with the summary", () => {
  expect(keptOf(["FAIL cart", ...BEFORE, SUMMARY])).toEqual(["FAIL cart", SUMMARY]);
});

test.for([
  "fatal: not a git repository",
  "npm ERR! missing script: lint",
  "make: *** No rule to make target 'all'.  Stop.",
  "sh: 1: protoc: not found",
  "cp: cannot stat 'a.db': No such file or directory",
  "./deploy.sh: Permission denied",
  "Segmentation fault (core dumped)",
])("behind a filter, a rerun keeps %j", (line) => {
  expect(keptOf([...BEFORE, line, ...AFTER, SUMMARY])).toEqual([line, SUMMARY]);
});

test("a good status and the line after it are kept", () => {
  expect(keptOf(["exit 0", ...BEFORE, SUMMARY])).toEqual(["exit 0", BEFORE[0]]);
});

test.for(["exit 4", "Exit code 4", "timeout after 120s", "signal SIGKILL"])(
  "after %j, an output with no known sign of failure keeps its end",
  (status) => {
    const end = ["the widget store is locked", "see the manual", SUMMARY];
    expect(keptOf([status, ...BEFORE, ...end])).toEqual([status, BEFORE[0], ...end]);
  },
);

test("a first line that only mentions a status is not kept", () => {
  expect(keptOf(["Running with a timeout of 5s", ...BEFORE])).toEqual([]);
});

test("the status line does not count as the first failure", () => {
  const status = "exit 1 go test FAILED: 2 failed";
  const [first, second] = ["--- FAIL: TestCart", "--- FAIL: TestOrder"];
  expect(keptOf([status, ...BEFORE, first, ...BETWEEN, second, ...AFTER])).toEqual([status, BEFORE[0], first]);
  expect(keptOf([status, first, ...BETWEEN, second, ...AFTER])).toEqual([status, first]);
});

test("a file or a page that speaks of failure has no such lines", () => {
  expect(keptOf([...BEFORE, "FAIL cart", ...AFTER], { command: "cat notes.txt" })).toEqual([]);
  expect(keptOf(["exit 1", ...BEFORE], { name: "WebFetch" })).toEqual([]);
});

test("a new line in the first file of a diff keeps that file and its hunk", () => {
  const headings = ["diff --git a/a.ts b/a.ts", "@@ -1,9 +1,9 @@"];
  const lines = [...headings, ...BEFORE, ...AFTER];
  expect(keptOf(lines, { again: [...lines, "+new"] })).toEqual([...headings, ...AFTER.slice(-3), "+new"]);
});
