// Output that no runner wrote: what is data, what folds, and what must survive any cut.
import { expect, test } from "vitest";
import { estimateTokens } from "../../src/text/tokens.ts";
import { deliverLog } from "../support/logs.ts";
import { countTokens } from "../support/tokens.ts";

const rows = (count, word) => Array.from({ length: count }, (_, index) => word(index));
const NAMES = "amber birch cedar dune elm fern grove heath iris juniper kelp larch moss nettle oak pine quince".split(
  " ",
);
const prose = (index) =>
  rows(3 + (index % 7), (at) => NAMES[(index * (at + 3) + Math.floor(index / 17) * at * at) % 17]).join(" ");
const reply = async (lines, command, exit = 0, overrides) =>
  (await deliverLog({ bytes: `${lines.join("\n")}\n`, command, exit }, overrides)).text;

test.for([
  [
    "JSON",
    JSON.stringify(
      rows(300, (id) => ({ id, status: "error", done: "100%" })),
      null,
      1,
    ).split("\n"),
  ],
  ["CSV", rows(1200, (id) => `2026-01-01 10:00:00,sensor,${id % 2},ok`)],
  ["a table", rows(600, (id) => `pod-${id}    Running    0    ${id}d`)],
  ["search hits", rows(600, (id) => `src/a.py:${id + 1}:    raise error`)],
  ["source code", rows(300, (id) => `function f${id}() {\n  return 1;\n}`)],
])("%s from an unknown program is untouched", async ([, lines]) => {
  expect(await reply(lines, "python dump.py")).toBe(`exit 0\n${lines.join("\n")}\n`);
});

test("data past a budget or the reply limit gets one marked cut", async () => {
  const lines = rows(9000, (index) => `npm warn deprecated left-pad@${index}`);
  for (const overrides of [{}, { maxTokens: 200 }]) {
    const body = (await reply(lines, "cat notes.txt", 0, overrides)).split("\n").slice(1).join("\n");
    const restore = (_, start, end) => lines.slice(start - 1, end).join("\n");
    expect(body.replace(/\[… lines (\d+)-(\d+)\]/, restore)).toBe(lines.join("\n"));
    expect(countTokens(body)).toBeLessThan(overrides.maxTokens ? 240 : 15_000);
  }
});

test("an unknown runner's early failure outlives 500 more lines, within the budget", async () => {
  const failure = ["checking totals", "Test Failed: sums an empty cart", "  wanted 0, saw nil", "  cart_spec.rb:14"];
  const text = await reply([...rows(40, prose), ...failure, ...rows(500, (index) => prose(index + 40))], "./check", 1);
  expect(text).toContain(failure.join("\n"));
  expect(estimateTokens(text)).toBeLessThan(2100);
});

test("similar lines fold with their count, and the odd ones stay", async () => {
  const lines = rows(
    3000,
    (id) => `10:00:${10 + (id % 50)} INFO user=${NAMES[id % 17]} GET /cart/${id} 200 in ${10 + (id % 80)}ms`,
  );
  lines[700] = lines[700].replace(" 200 ", " 404 ");
  lines[1400] = lines[1400].replace(/\d+ms/, "31000ms");
  lines[2100] = "10:00:30 INFO switched to the replica";
  const text = await reply(lines, "./serve");
  for (const odd of [700, 1400, 2100, 2999]) expect(text).toContain(lines[odd]);
  expect(text).toContain("[… 2995 similar, lines 2-2999]");
});

test("every compiler error is there past the budget, and equal ones are grouped", async () => {
  const own = rows(250, (id) => `src/m${id}.ts(3,1): error TS2304: Cannot find name 'x${id}'.`);
  const equal = rows(200, (id) => `src/n${id}.ts(9,2): error TS7006: Parameter 'a' implicitly has an 'any' type.`);
  const text = await reply([...own, ...equal], "npx tsc", 2);
  for (const line of own) expect(text).toContain(line);
  for (const line of equal) expect(text).toContain(line.split(":")[0]);
  expect(text.match(/TS7006/g)).toHaveLength(1);
});

test("an error in the middle of 30 MB survives, and the count is right", async () => {
  const lines = rows(500_000, (id) => `2026-01-01 10:00:00 INFO job ${id} finished by worker ${id % 64} ok`);
  lines.splice(
    250_000,
    0,
    "Traceback (most recent call last):",
    '  File "jobs.py", line 7, in run',
    "KeyError: 'tenant'",
  );
  const text = await reply(lines, "./work");
  expect(text).toContain("\n  File \"jobs.py\", line 7, in run\nKeyError: 'tenant'");
  expect(text).toContain("499998 similar");
});

test("Markdown that quotes a test run is data", async () => {
  const lines = [
    "# Usage",
    "",
    "## A failure",
    "",
    "```",
    "FAIL src/a.test.js",
    "Tests:       1 failed, 1 total",
    "```",
  ];
  expect(await reply(lines, "./show-readme")).toBe(`exit 0\n${lines.join("\n")}\n`);
});

test("GoogleTest's passes fold, while a failure's values and a test that never ended stay", async () => {
  const passes = rows(400, (id) => [
    `[ RUN      ] S.${prose(id).replaceAll(" ", "_")}`,
    `[       OK ] S.t${id} (0 ms)`,
  ]).flat();
  const failure = [
    "[ RUN      ] S.Adds",
    "a_test.cc:41: Failure",
    "Expected equality of these values:",
    "  add(1, 2)",
    "    Which is: 4",
    "  3",
  ];
  const text = await reply([...passes, ...failure, ...passes, "[ RUN      ] S.Crashes"], "./unit", 139);
  expect(text).toContain(failure.join("\n"));
  expect(text).toMatch(/\[… passing tests.*\n\[ RUN +\] S\.Crashes$/);
  expect(text.length).toBeLessThan(400);
});

test("a small log with nothing to cut is left as it is", async () => {
  const lines = ["Migrating", "", "", "  users ... ok  ", "warning: slow query", "error: none of it applied"];
  expect(await reply(lines, "./migrate")).toBe(`exit 0\n${lines.join("\n")}\n`);
});
