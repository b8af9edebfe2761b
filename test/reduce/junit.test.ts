// JUnit XML: recorded runs with the files that they wrote, and which files count as a run's own.
import { readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { findOutput } from "../../src/store/outputs.ts";
import { deliverWithReports, loadJUnitRuns } from "../support/junit.ts";
import { connect, handleIn, makeFolder, thresh } from "../support/thresh.ts";

test.for(loadJUnitRuns())("$name", async (run) => {
  const { text, handle } = await deliverWithReports(run);
  const [status] = text.split("\n");
  for (const fact of [...run.failed, ...run.must_keep]) expect(text).toContain(fact);
  expect(status).toContain(` ${run.verdict ?? (run.exit === 0 ? "PASSED" : "FAILED")}`);
  for (const [word, count] of Object.entries(run.counts ?? {})) {
    expect(Number(new RegExp(`(\\d+) ${word}\\b`).exec(status)?.[1] ?? 0), word).toBe(count);
  }
  if (handle) expect(readFileSync(findOutput(handle)).subarray(0, run.bytes.length).equals(run.bytes)).toBe(true);
  await expect(`${text}\n`).toMatchFileSnapshot(`${run.stem}.reply.txt`);
});

const suite = (cases, attributes = "") =>
  `<?xml version="1.0"?>\n<testsuite name="cart" ${attributes}>${cases}</testsuite>\n`;
const PASS = '<testcase classname="Cart" name="adds a line"/>';
const failure = (text) =>
  `<testcase classname="Cart" name="totals café" file="cart.lua" line="7"><failure>${text}</failure></testcase>`;
const FAIL = failure("wanted &lt;10&gt;&#10;got 9");

/** A runner that no parser knows: it writes `source.txt` to the path that it is given, and exits as it is told. */
const RUNNER = `const fs = require("node:fs");
const [, , target, exit] = process.argv;
fs.mkdirSync(require("node:path").dirname(target), { recursive: true });
fs.writeFileSync(target, fs.readFileSync("source.txt"));
console.log("checking the cart");
process.exit(Number(exit ?? 0));`;

async function project(xml, files = {}) {
  const folder = makeFolder({ "check.cjs": RUNNER, "source.txt": xml, ...files });
  const { call } = await connect(folder);
  return { folder, call, run: async (command) => (await call("test_compress", { command })).text };
}

test("a report gives a runner that is not known its verdict, counts, places and causes", async () => {
  const { run } = await project(suite(PASS + FAIL));
  const text = await run("node check.cjs out/deep/results.xml 1");
  expect(text).toMatch(/^exit 1 junit FAILED: 1 failed, 1 passed/);
  expect(text).toMatch(/totals café\n {2}cart\.lua:7\n {2}wanted <10>\n {2}got 9/);
  expect(text).toContain("checking the cart");
  expect(await run("node check.cjs out/deep/results.xml 0")).toMatch(/^exit 0 junit FAILED/);
});

test("a file counts only if this run wrote it", async () => {
  const { folder, run } = await project(suite(PASS), { "future.xml": suite(FAIL), "old.xml": suite(FAIL) });
  const tomorrow = new Date(Date.now() + 86_400_000);
  utimesSync(path.join(folder, "future.xml"), tomorrow, tomorrow);
  expect(await run("node check.cjs junit.xml")).toMatch(/^exit 0 junit PASSED: 1 passed/);
  expect(await run("node -e 0")).toMatch(/^exit 0 INCOMPLETE/);
  expect(await run("node -e 0; cat junit.xml")).not.toContain("PASSED");
});

test("a report that was only copied is as old as the time inside it", async () => {
  const { run } = await project(suite(PASS, 'timestamp="2020-01-01T10:00:00"'));
  expect(await run("node check.cjs junit.xml")).toMatch(/^exit 0 INCOMPLETE/);
});

test.for([
  ["the exit code is not 0", suite(PASS), "node check.cjs junit.xml 3", "FAILED"],
  ["the exit code is lost", suite(PASS), "node check.cjs junit.xml 3; true", "INCOMPLETE"],
  ["a pipe loses the exit code", suite(PASS), "node check.cjs junit.xml 3 | tail -5", "INCOMPLETE"],
  [
    "an earlier program's exit code is lost",
    suite(PASS),
    "node -e 'process.exit(1)'; node check.cjs junit.xml",
    "INCOMPLETE",
  ],
  ["the report is cut short", suite(PASS + PASS).slice(0, -30), "node check.cjs junit.xml", "INCOMPLETE"],
  ["its totals tell of a failure", suite(PASS, 'errors="1"'), "node check.cjs junit.xml", "INCOMPLETE"],
  [
    "it defines entities",
    `<!DOCTYPE t [<!ENTITY a "a">]><testsuite>${PASS}</testsuite>`,
    "node check.cjs junit.xml",
    "INCOMPLETE",
  ],
  ["a suite did not load", suite(`${PASS}<error message="no module"/>`), "node check.cjs junit.xml", "FAILED"],
  ["every test was skipped", suite('<testcase name="a"><skipped/></testcase>'), "node check.cjs junit.xml", "NO TESTS"],
  ["the XML is something else", "<project><testsuite/></project>", "node check.cjs pom.xml", "INCOMPLETE"],
])("there is no pass when %s", async ([, xml, command, verdict]) => {
  const { run } = await project(xml);
  expect((await run(command)).split("\n")[0]).toContain(` ${verdict}`);
});

test("a report reads the same with a BOM, CRLF, in UTF-16, and under an upper-case name with spaces", async () => {
  const xml = suite(PASS + failure("wanted 10\ngot 9"));
  const saved = [xml, `\ufeff${xml.replaceAll("\n", "\r\n")}`, Buffer.from(`\ufeff${xml}`, "utf16le")];
  const bodies = [];
  for (const content of saved) {
    const { run } = await project(content);
    bodies.push((await run("node check.cjs 'my results/Run 1.XML' 1")).replace(/recall \w+/, ""));
  }
  expect(bodies[0]).toContain("wanted 10\n  got 9");
  expect(new Set(bodies).size).toBe(1);
});

test("a report outside the folder is found through the option that names it, and a copy of it counts once", async () => {
  const target = path.join(makeFolder(), "report");
  const writer = `for (const file of [process.argv[2].split("=")[1], "copy.xml"]) require("fs").copyFileSync("source.txt", file)`;
  const { call } = await project(suite(PASS), { "both.cjs": writer, "one.cjs": writer.replace(', "copy.xml"', "") });
  for (const script of ["one.cjs", "both.cjs"]) {
    const { text } = await call("smart_exec", { command: `node ${script} --junit=${target}` });
    expect(text).toMatch(/^exit 0 junit PASSED: 1 passed/);
  }
});

test("what a reply leaves out of a report is behind its marker", async () => {
  const steps = Array.from({ length: 80 }, (_, index) => `step ${"abcdefgh"[index % 8]}${index} was taken`);
  const { call, run } = await project(suite(failure(steps.join("\n"))));
  const text = await run("node check.cjs junit.xml 1");
  const [, lines] = /^\[… .*lines (\d+-\d+)\]$/m.exec(text);
  const recalled = await call("recall", { handle: handleIn(text), lines });
  expect(recalled.text).toContain("[from junit.xml] Cart totals café");
  for (const step of steps) expect(recalled.text).toContain(step);
});

test("filter reads a report on its input, and one that `cat` shows stays data", async () => {
  const input = suite(PASS.repeat(20) + FAIL);
  expect((await thresh(["filter", "--command", "busted -o junit"], { input })).stdout).toMatch(
    /^exit 0 junit FAILED: 1 failed, 20 passed/,
  );
  expect((await thresh(["filter", "--command", "cat junit.xml"], { input })).stdout).toBe(input);
});

test("an error that has only a type is told by it", async () => {
  const { run } = await project(suite('<testcase name="saves"><error type="DiskFull"/></testcase>'));
  expect(await run("node check.cjs report.xml 1")).toContain("saves\n  DiskFull");
});
