// Which XML counts as a run's report. test/reduce/junit.test.ts has what is made of it.
import { expect, test } from "vitest";
import { collectJUnitReports } from "../../src/deliver/junit-reports.ts";
import { failedCases } from "../../src/reduce/tests/junit/model.ts";
import { Capture } from "../../src/store/capture.ts";
import { makeFolder } from "../support/thresh.ts";
import { deliver, RUN } from "./support.ts";

const suite = (cases = '<testcase name="a"/>', attributes = "") => `<testsuite ${attributes}>${cases}</testsuite>`;
const failing = (name) => `<testcase name="${name}"><failure>wanted 1\ngot 2</failure></testcase>`;

/** The command runs in `app`, and every one of `files` counts as written by it. */
function collect(files, { output = "", ...run } = {}) {
  const cwd = `${makeFolder(files)}/app`;
  return collectJUnitReports(Capture.of(output).raw, { command: "pytest", cwd, startedAtMs: 0, ...run });
}
const pathsOf = async (...args) => (await collect(...args)).map((report) => report.path);

test.for([
  ["cd . && pytest", false, true],
  ["gradle build", false, true],
  ["./gradlew build", false, true],
  ["./check", true, true],
  ["make all", true, true],
  ["./check -q --reporter=JUnit", false, true],
  ["./check -q", false, false],
  ["./gradle-cache; ./my-gradle", false, false],
  ["cat junit.xml", true, false],
])("%s, called as a test run (%s), may write reports: %s", async ([command, expectsTests, writes]) => {
  expect(await pathsOf({ "app/out/a.xml": suite() }, { command, expectsTests })).toEqual(writes ? ["out/a.xml"] : []);
});

test.for([
  ["pytest --junitxml=../out/a.xml", true],
  ["pytest -q --junitxml ../out/a.xml", true],
  ["./unit --gtest_output=xml:../out", true],
  ["cd ../out && pytest", true],
  ["pytest --rootdir ../out", false],
  ["pytest test-report ../out", false],
])("%s names a place outside its folder: %s", async ([command, isNamed]) => {
  expect(await pathsOf({ "out/a.xml": suite() }, { command })).toEqual(isNamed ? ["../out/a.xml"] : []);
});

test.for([
  [`\n<?xml version="1.0"?>\n<!-- made by a tool -->\n<testsuites>${suite()}</testsuites>`, true],
  [`<?xml version="1.0"?><!--a--><!DOCTYPE testsuite [<!ELEMENT testsuite ANY>]>\n${suite()}`, true],
  [`<phpunit>${suite()}</phpunit>`, false],
  ["<testsuitelist/>", false],
])("the file %j is a report: %s", async ([xml, isReport]) => {
  expect(await pathsOf({ "app/a.xml": xml })).toHaveLength(Number(isReport));
});

test.for([
  [`before\n<?xml version="1.0"?>\n${suite("\n")}\nafter`, { startLine: 2, endLine: 4 }],
  [`<?xml version="1.0"?><testsuites>\n${suite()}\n</testsuites>`, { startLine: 1, endLine: 3 }],
  [`expected ${suite()}`],
  ["</testsuite>\n<testsuite >"],
])("the report printed in %j", async ([output, ...ranges]) => {
  const reports = await collectJUnitReports(Capture.of(output).raw);
  expect(reports.map((report) => report.printedAt)).toEqual(ranges);
});

test("a report that is both saved and printed counts once, and two that differ count twice", async () => {
  const files = { "app/a.xml": `${suite()}\n`, "app/b.xml": suite(failing("b")) };
  expect(await pathsOf(files, { output: suite() })).toEqual([undefined, "b.xml"]);
});

test.for([
  ["2020-01-02T11:59:59Z", true],
  ["2020-01-02T11:59:58Z", false],
  ["2020-01-02T12:00:00", true],
  ["2019-12-31T12:00:00", false],
  ["unknown", true],
])("a run that started at noon UTC on 2 January may have made a report dated %s: %s", async ([time, isOwn]) => {
  const output = suite(undefined, `timestamp="${time}"`);
  expect(await collect({}, { output, startedAtMs: Date.parse("2020-01-02T12:00:00Z") })).toHaveLength(Number(isOwn));
});

test("each failure knows its line in the stored copy, after the command's own output", async () => {
  const output = "one\n\nthree\n";
  const junitReports = await collect({ "app/a.xml": suite(failing("first") + failing("second")) }, { output });
  let stored = [];
  const saveOutput = (capture) => {
    stored = Buffer.from(capture.raw.rest).toString().split("\n");
  };
  const reduced = { reduction: [], run: { ...RUN, failures: ["first", "second"] } };
  await deliver(output, reduced, { junitReports }, { storage: { saveOutput } });
  expect(failedCases(junitReports[0]).map(({ storedAt }) => stored[storedAt - 1])).toEqual([
    expect.stringContaining("first"),
    expect.stringContaining("second"),
  ]);
});
