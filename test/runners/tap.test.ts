// TAP from producers other than node:test. tape names its tests in comments, and dies with the first uncaught error.
import { expect, test } from "vitest";
import { reply } from "../reduce/log-support.ts";

const OPENING = ["TAP version 13", "# adds", "ok 1 should be strictly equal", "# loads"];
const WHOLE = [...OPENING, "ok 2 has a port", "", "1..2", "# tests 2", "# pass  2", "", "# ok"];
const CRASH = [
  "/shop/test/config.js:4",
  "  config.port;",
  "         ^",
  "",
  "TypeError: Cannot read properties of undefined (reading 'port')",
  "    at Test.<anonymous> (/shop/test/config.js:4:10)",
  "    at Test.run (/shop/node_modules/tape/lib/test.js:158:28)",
  "",
  "Node.js v20.20.2",
];

test("a pass is one line", async () => {
  expect(await reply(WHOLE, "tape test/*.js")).toMatch(/^exit 0 tap PASSED: 2 passed, recall \w+$/);
});

test("a crash is the failure of the test that it ended", async () => {
  expect(await reply([...OPENING, ...CRASH], "node test/config.js", 1)).toMatch(
    /^exit 1 tap FAILED: 1 failed, 1 passed.*\nloads\n.*config.js:4\n {2}TypeError: Cannot read [^\n]*$/,
  );
});

test.for(["node a.js; node b.js", "node a.js && node b.js", "make test"])(
  "the counts of a later run do not close one that died: %s",
  async (command) => {
    expect(await reply([...OPENING, ...WHOLE], command)).toMatch(/^exit 0 tap INCOMPLETE: 3 passed.*running: loads/);
  },
);

const point = (line, details, indent = "") => [line, "  ---", ...details, "  ..."].map((text) => indent + text);

test("a cause under a key of AVA's own is shown", async () => {
  const details = ["  name: AssertionError", "  details:", "    'Difference:': |-", "      - '1'", "      + 'x'"];
  const lines = ["TAP version 13", ...point("not ok 1 - b", details), "1..1", "# tests 1", "# pass 0", "# fail 1"];
  expect(await reply(lines, "ava --tap", 1)).toMatch(/AssertionError\n.*Difference.*\n +- '1'\n +\+ 'x'/);
});

test("node-tap's failures have their diffs, and its plan ends a run", async () => {
  const diff = ["  diff: |", "    -  2", "    +  1", "  stack: |", "    Test.<anonymous> (a.test.js:3:5)"];
  const run = (inner, result) => [
    ...["TAP version 14", "# Subtest: cart", ...inner, "    1..1"],
    ...[`${result} 1 - cart # time=22ms`, "", "1..1", "# { total: 1 }", "# time=58ms"],
  ];
  expect(await reply(run(point("not ok 1 - totals", diff, "    "), "not ok"), "node a.test.js", 1)).toMatch(
    /^exit 1 tap FAILED: 1 failed.*\ncart › totals\n {2}a.test.js:3\n {2}- {2}2\n {2}\+ {2}1$/,
  );
  expect(await reply(run(["    ok 1 - totals"], "ok"), "node a.test.js")).toMatch(/^exit 0 tap PASSED: 1 passed.*$/);
});
