// What each parser must tell about a run besides its failures.
import { expect, test } from "vitest";
import { readSeconds } from "../../src/reduce/tests/report.ts";
import { deliverLog, loadLogs } from "../support/logs.ts";
import { replyTo } from "./support.ts";

test.for([
  ["pytest_printed_summary", "pytest PASSED: 3 passed,"],
  ["pytest_quiet_printed_summary", "pytest PASSED: 3 passed,"],
  ["pytest_printed_summary_then_exit", "pytest INCOMPLETE,"],
  ["unittest_printed_summary", "unittest PASSED: 3 passed, 1 skipped,"],
  ["unittest_unbuffered_printed_summary", "unittest PASSED: 3 passed, 1 skipped,"],
  ["go_printed_summary", "go PASSED: 2 passed,"],
  ["go_inner_run", "go PASSED: 1 passed,"],
  ["maven_quiet", "surefire FAILED: 1 failed, 3 passed, 2 errors,"],
  ["cargo_printed_summary", "cargo PASSED: 2 passed,"],
  ["cargo_backtrace", "cargo FAILED: 2 failed, 2 warnings,"],
  ["jest_printed_summary", "jest PASSED: 3 passed,"],
  ["vitest_printed_summary", "vitest PASSED: 3 passed,"],
  ["mocha_printed_summary", "mocha PASSED: 3 passed,"],
  ["node_spec_printed_summary", "node:test PASSED: 3 passed,"],
  ["node_tap_printed_summary", "node:test PASSED: 3 passed,"],
  ["maven_printed_summary", "surefire PASSED: 1 passed, 1 skipped,"],
])("a summary that a test prints is not the runner's: %s", async ([name, verdict]) => {
  expect((await replyTo(name)).status).toContain(verdict);
});

test("a Go test that fails once under -count keeps its failure", async () => {
  expect((await replyTo("go_flaky")).body).toMatch(/^TestFlaky\n.*\n {2}lost the race/);
});

test.for(["pytest_dead_then_pass", "pytest_quiet_dead_then_pass"])(
  "a run that dies in mid-line is not merged with the next: %s",
  async (name) => {
    expect((await replyTo(name)).status).toContain("pytest INCOMPLETE");
  },
);

test.for([
  ["node_tap_pass", 9],
  ["node_tap_pass", 7],
  ["node_spec_pass", 7],
])("node:test's counts are read after tail: %s, %i lines", async ([name, tail]) => {
  const { run } = await replyTo(name, { command: `node --test | tail -${tail}`, tail });
  expect(run).toMatchObject({ passed: 3, failed: 0 });
});

test("where the command may start several runs, no summary is taken for a print", async () => {
  expect((await replyTo("mocha_printed_summary", { command: "make check" })).status).toContain("FAILED");
});

test.for(["unittest", "vitest", "node_tap", "node_spec"])(
  "a lone expected failure is a test that ran: %s",
  async (runner) => {
    expect((await replyTo(`${runner}_expected_failure`)).status).toContain("PASSED: 1 xfailed");
  },
);

test.for([
  ["pytest_s"],
  ["pytest_s_quiet"],
  ["pytest_s_verbose"],
  ["pytest_passes_durations"],
  ["unittest_unbuffered_printed_summary"],
  ["go_prints"],
  ["cargo_nocapture"],
  ["cargo_quiet_show_output"],
  ["jest_pass"],
  ["vitest_pass"],
  ["mocha_pass", "mocha good.test.js --grep rates"],
  ["node_tap_pass", "node --test --test-name-pattern=rates"],
  ["node_spec_pass", "node --test --test-name-pattern=rates"],
  ["maven_printed_summary", "mvn test -Dtest=FakeTest#prints"],
])("prints that were asked for are shown, and silent tests are not named: %s", async ([name, command]) => {
  const { status, body } = await replyTo(name, command && { command });
  expect(status).toContain("PASSED");
  expect(body).toContain("rate is 0.1875");
  expect(body).not.toMatch(/quiet|\/rustc\//i);
});

test("Go's prints stand under their tests, also parallel ones and one without a newline", async () => {
  const { body } = await replyTo("go_prints");
  expect(body).toContain("TestTable/usd: rate_test.go:6: size 3");
  expect(body).toContain("TestPrint: no newline");
});

test.for([
  ["pytest_pass", "1 warning", undefined],
  ["cargo_pass", "2 warnings", undefined],
  ["jest_pass", "2 warnings", "jest"],
  ["vitest_pass", "1 warning", "vitest run"],
  ["mocha_pass", "1 warning", undefined],
  ["node_tap_pass", "1 warning", undefined],
  ["node_spec_pass", "1 warning", undefined],
])("a pass is one line, which counts its warnings: %s", async ([name, warnings, command]) => {
  const { status, body } = await replyTo(name, command && { command });
  expect(status).toMatch(new RegExp(`PASSED: .*, ${warnings},`));
  expect(body).toBe("");
});

test.for([
  ["pytest_s_verbose", "test_p.py::test_later"],
  ["unittest_unbuffered_printed_summary", "ut_fake.T.test_d"],
  ["go_prints", "TestLater"],
  ["cargo_pass", "good::later"],
  ["jest_pass", "./good.test.js › rates › later"],
  ["vitest_pass", "good.test.js > rates > later"],
  ["mocha_pass", "rates › later"],
  ["node_tap_pass", "rates › later"],
  ["node_spec_pass", "rates › later"],
])("a skipped test is named as a failure would be: %s", async ([name, skipped]) => {
  expect((await replyTo(name)).run.skipped.names).toEqual([skipped]);
});

test.for([
  ["pytest_hang", "test 3 of test_slow.py", 1],
  ["pytest_verbose_hang", "test_slow.py::test_hangs", 1],
  ["pytest_xdist_hang", "test_slow.py::test_hangs", 1],
  ["unittest_hang", "ut_slow.T.test_hangs", 1],
  ["go_hang", "TestHangs/bank", 1],
  ["cargo_hang", "slow::hangs", 1],
  ["mocha_hang", "the test after bank › bad", 1],
  ["node_tap_hang", "a test in bank", 1],
  ["maven_hang", "com.example.SlowCheck", undefined],
])("a timeout names what was running, and counts what was seen: %s", async ([name, running, passed]) => {
  const { status, run } = await replyTo(name);
  expect(run).toMatchObject({ running: [running], passed, hasSummary: false });
  expect(status).toContain(running);
});

test("pytest -qq is counted by its progress, and passes only beside its own exit code", async () => {
  expect((await replyTo("pytest_qq")).status).toContain("PASSED: 4 passed, 1 skipped, 1 xfailed, 1 warning");
  expect((await replyTo("pytest_qq_whitespace")).status).toContain("FAILED: 9 failed, 4 passed");
  expect((await replyTo("pytest_qq", { command: "pytest -qq | tail" })).status).toContain("INCOMPLETE: 4 passed");
});

test.for([
  ["pytest_s", 0.2],
  ["unittest_unbuffered_printed_summary", 0.01],
  ["go_prints", 0.013],
  ["cargo_nocapture", 0.22],
  ["jest_pass", 1.426],
  ["vitest_pass", 0.882],
  ["mocha_pass", 0.017],
  ["node_spec_pass", 0.226],
  ["node_tap_pass", 0.458],
  ["maven_printed_summary", 0.518],
])("a run has the time that its runner gives: %s", async ([name, seconds]) => {
  expect((await replyTo(name)).run.durationSeconds).toBeCloseTo(seconds, 3);
});

test("nextest and the JSON reporters give their time too", async () => {
  const logs = loadLogs().filter(({ name }) => /^(?:nextest_pass|mocha_json|vitest_json)$/.test(name));
  expect(logs).toHaveLength(3);
  for (const log of logs) expect((await deliverLog(log)).run.durationSeconds, log.name).toBeGreaterThan(0);
});

test.for([
  ["500 ms", 0.5],
  ["1m 15s", 75],
  ["2 minutes 3.5 seconds", 123.5],
  ["1:01:15", 3675],
  ["soon", undefined],
])("%s is read as a duration", ([text, seconds]) => {
  expect(readSeconds(text)).toBe(seconds);
});
