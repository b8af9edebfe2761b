// tape names its tests in comments, and dies with the first error that a test does not catch.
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
