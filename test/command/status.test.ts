// From the runners' reports and the command's ending to the words of the status line.
import { expect, test } from "vitest";
import { describeEnding, describeTests, exitCodeOf, listTestNotes } from "../../src/deliver/status.ts";
import { compareRuns } from "../../src/reduce/history.ts";
import { newReport } from "../../src/reduce/tests/report.ts";
import { summarise } from "../../src/reduce/tests/summarise.ts";

const exit = (code) => ({ kind: "exit", code });
const report = (counts, more) => ({ ...newReport("jest", 0, 1), hasSummary: true, counts, ...more });
const failure = (name, kind = "test") => ({ name, kind });
const PASS = report({ passed: 3 });
const GREEN = summarise([PASS]);

test.for([
  [exit(3), "exit 3", 3],
  [{ kind: "signal", name: "SIGKILL" }, "signal SIGKILL", 137],
  [{ kind: "timeout" }, "timeout", 124],
  [{ kind: "timeout", seconds: 30 }, "timeout after 30s", 124],
  [{ kind: "overflow" }, "signal SIGTERM (stopped: output passed the 256 MB limit)", 143],
])("the ending %j", ([ending, words, code]) => {
  expect([describeEnding(ending), exitCodeOf(ending)]).toEqual([words, code]);
});

test.for([
  ["jest PASSED: 6 passed", [PASS, PASS]],
  ["jest+go FAILED: 1 failed, 3 passed", [PASS, report({ failed: 1 }, { runner: "go" })]],
  ["jest FAILED: 3 passed", [PASS, report({}, { sawFailure: true })]],
  ["jest FAILED", [report({}, { failures: [failure("a.js", "suite")] })]],
  ["jest INCOMPLETE: 3 passed", [PASS, report({}, { hasSummary: false })]],
  ["jest NO TESTS: 2 skipped", [report({ passed: 0, skipped: 2, todo: 0 })]],
  ["jest PASSED: 1 passed, 1 warning, 2 packages ok", [report({ passed: 1, warning: 1, "package ok": 2 })]],
  ["jest PASSED: 1 passed, 2 no error", [report({ passed: 1, "no error": 2 })]],
  ["jest PASSED: 1 package ok", [report({ passed: 0 }), report({ "package ok": 1 })]],
])("with exit 0: %s", ([words, reports]) => {
  expect(describeTests(summarise(reports), exit(0))).toBe(words);
});

test.for([
  [GREEN, exit(1), "jest FAILED: 3 passed"],
  [GREEN, { kind: "timeout" }, "jest INCOMPLETE: 3 passed"],
  [summarise([PASS], ["a doubt"]), exit(0), "jest INCOMPLETE: 3 passed"],
  [summarise([PASS], ["a doubt"]), exit(1), "jest FAILED: 3 passed"],
  [{ ...GREEN, failures: ["a"] }, exit(0), "jest FAILED: 3 passed"],
  [undefined, exit(0), "INCOMPLETE: no test summary recognised"],
  [undefined, exit(1), "FAILED: no test summary recognised"],
])("a run without a failed count %#", ([run, ending, words]) => {
  expect(describeTests(run, ending)).toBe(words);
});

test("the runs of one command add up", () => {
  const skips = { skipped: 1, ignored: 1, pending: 1, todo: 1, xfailed: 1, disabled: 1, incomplete: 1, deselected: 1 };
  const first = report({ failed: 1 }, { failures: [failure("a"), failure("leak", "problem")], durationSeconds: 2 });
  const second = report(skips, { failures: [failure("a")], skipped: ["b"], running: ["c"], durationSeconds: 3 });
  expect(summarise([first, PASS, second], ["twice", "twice"])).toMatchObject({
    failures: ["a"],
    skipped: { count: 7, names: ["b"] },
    running: ["c"],
    durationSeconds: 5,
    doubts: ["twice"],
  });
  expect(summarise([first]).hasProblem).toBe(false);
  expect(GREEN.durationSeconds).toBeUndefined();
});

test.for([
  [{ failures: [failure("a"), failure("b")] }, false],
  [{ failures: [failure("a"), failure("b")], stoppedEarly: true }, true],
  [{ failures: [failure("a"), failure("b.js", "suite")] }, true],
  [{ failures: [failure("a")] }, true],
])("a run with two failed tests and %j may have stopped early: %s", ([more, expected]) => {
  expect(summarise([PASS, report({ failed: 2 }, more)]).stoppedEarly).toBe(expected);
});

const NO_CHANGE = { added: [], fixedCount: 0, skippedCount: 0 };

test.for([
  [[], {}, ""],
  [["a"], {}, " (0 new, 0 fixed)"],
  [["a"], { added: ["a"], fixedCount: 2 }, " (1 new, 2 fixed)"],
  [[], { skippedCount: 1 }, " (0 new, 0 fixed)"],
])("the failures %j and the change %j read %j", ([failures, change, words]) => {
  const run = { ...GREEN, failures };
  expect(describeTests(run, exit(0), { ...NO_CHANGE, ...change })).toBe(describeTests(run, exit(0)) + words);
});

const LONG_NAME = `${"suite ".repeat(30)}case`;

test.for([
  [{}, exit(0), { change: NO_CHANGE }, []],
  [{}, exit(0), { change: { skippedCount: 1, areSkipsNamed: true } }, ["1 earlier failure now skipped"]],
  [{}, exit(0), { change: { skippedCount: 2 } }, ["2 earlier failures may now be skipped"]],
  [{ doubts: ["first", "second"] }, exit(0), {}, ["first"]],
  [{ doubts: ["first"], failed: 1 }, exit(1), {}, []],
  [{ doubts: ["first"], failures: ["a"] }, exit(1), {}, []],
  [{ doubts: ["first"], hasProblem: true }, exit(1), {}, []],
  [{ exitCodeOwner: "grep" }, exit(1), {}, ["the exit code is that of grep"]],
  [{ exitCodeOwner: "grep" }, exit(0), {}, []],
  [{ running: ["a", LONG_NAME] }, exit(1), {}, [`running: a and ${LONG_NAME.slice(-120)}`]],
  [{ running: ["a", "b", "c"] }, exit(1), {}, ["running: a and b and 1 more"]],
  [{ durationSeconds: 10 }, exit(0), {}, ["took 10s"]],
  [{ durationSeconds: 60 }, exit(0), { elapsedSeconds: 9.9 }, []],
  [{ doubts: ["first"] }, { kind: "timeout" }, { elapsedSeconds: 30 }, ["pass a larger timeout to allow more time"]],
  [undefined, exit(0), {}, []],
])("the notes on %j, %j and %j", ([facts, ending, extras, notes]) => {
  expect(listTestNotes(facts && { ...GREEN, ...facts }, ending, extras)).toEqual(notes);
});

/** Each run is `[its failures, how many tests it skipped, the names of those, whether it reached every test]`. */
test.for([
  ["one is fixed and one is new", [["ab"], ["bc"]], { added: ["c"], fixedCount: 1, skippedCount: 0 }],
  ["a run that stopped fixes nothing", [["ab"], ["", 1, "a", false]], { fixedCount: 0, skippedCount: 0 }],
  ["what it did not reach still fails", [["ab"], ["", 0, "", false], ["a"]], { added: [], fixedCount: 1 }],
  [
    "as many skips as before",
    [
      ["ab", 3],
      ["", 3],
    ],
    { fixedCount: 2, skippedCount: 0 },
  ],
  [
    "one more skip",
    [
      ["ab", 3],
      ["", 4],
    ],
    { fixedCount: 1, skippedCount: 1, areSkipsNamed: false },
  ],
  ["more skips than failures", [["a"], ["", 5]], { fixedCount: 0, skippedCount: 1 }],
  [
    "a skip is told once",
    [
      ["ab", 3],
      ["", 5],
      ["", 5],
    ],
    { fixedCount: 0, skippedCount: 0 },
  ],
  [
    "a run that stopped keeps the count of skips",
    [
      ["ab", 3],
      ["a", 0, "", false],
      ["", 3],
    ],
    { fixedCount: 2 },
  ],
  ["another test is skipped", [["ab"], ["", 1, "c"]], { fixedCount: 2 }],
  ["a failure is skipped by name", [["ab"], ["", 1, "a"]], { fixedCount: 1, skippedCount: 1, areSkipsNamed: true }],
  ["and then passes", [["ab"], ["", 1, "a"], [""]], { fixedCount: 1, record: [] }],
])("a failure is fixed only if it ran: %s", ([, runs, expected]) => {
  let change = { record: [] };
  for (const [failures, count = 0, names = "", ranAll = true] of runs)
    change = compareRuns(change.record, { failures: [...failures], skipped: { count, names: [...names] } }, ranAll);
  expect(change).toMatchObject(expected);
});
