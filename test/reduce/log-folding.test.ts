// Output that no runner wrote: what is data, what folds, and what must survive any cut.
import fc from "fast-check";
import { expect, test } from "vitest";
import { noiseRuleFor } from "../../src/reduce/noise/rules.ts";
import { estimateTokens } from "../../src/text/tokens.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { deliverLog } from "../support/logs.ts";
import { NAMES, nameOf, prose, reply, rows } from "./log-support.ts";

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
    expect(estimateTokens(body)).toBeLessThan(overrides.maxTokens ? 240 : 15_000);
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

test("a small log with nothing to cut is left as it is", async () => {
  const lines = ["Migrating", "", "", "  users ... ok  ", "warning: slow query", "error: none of it applied"];
  expect(await reply(lines, "./migrate")).toBe(`exit 0\n${lines.join("\n")}\n`);
});

test("output that fits the budget keeps every line that no noise rule matches", async () => {
  const number = fc.nat(999);
  const name = fc.constantFrom(...NAMES);
  const shapes = [
    (n, word) => `bench ${word}: ${n} ns/op`,
    (n, word) => `2026-01-01 10:00:${10 + (n % 50)} INFO ${word} handled in ${n}ms`,
    (n, word) => `[warn] src/${word}${n}.ts`,
    (n, word) => `${word} [${"#".repeat(n % 20).padEnd(20)}] ${n % 100}%`,
    (n, word) => `ERROR: ${word} failed after ${n % 3} tries `,
    (n, word) => `    at ${word} (/app/node_modules/x/index.js:${n}:1)`,
    (n, word) => `src/${word}.js:${n % 4}:1: avoid this (no-this)`,
    (n, word) => `  ${n % 9}:1  warning  ${word} is unused  no-unused`,
    (n, word) => `   Compiling ${word} v1.${n}.0`,
    (n, word) => `${`${word} `.repeat(n % 40 === 0 ? 500 : 2)}${n}`,
    (_, word) => `===== ${word}`,
    (_, word) => `${word}.css`,
    () => "the same again",
    () => "    ^^^",
    () => "────────",
    () => "",
  ];
  const run = fc.tuple(fc.constantFrom(...shapes), fc.array(fc.tuple(number, name), { minLength: 1, maxLength: 25 }));
  const command = fc.constantFrom("./job", "make all", "docker logs api", "./job; cat notes");
  const property = fc.asyncProperty(
    fc.array(run, { maxLength: 8 }),
    command,
    fc.nat(1),
    async (runs, command, exit) => {
      const lines = runs.flatMap(([shape, values]) => values.map((each) => shape(...each)));
      fc.pre(estimateTokens(lines.join("\n")) <= 2000);
      const isFact = (text) => text !== "" && !noiseRuleFor(text);
      const shown = (await reply(lines, command, exit)).split("\n").slice(1);
      expect(shown.filter((text) => isFact(text) && !text.startsWith("[… "))).toEqual(lines.filter(isFact));
    },
  );
  await fc.assert(property, propertyRuns(3, 200));
});

test("results a little over the default budget stay whole, and an explicit budget holds", async () => {
  const lines = rows(250, (id) => `${nameOf(id)} scored ${(id * 7919) % 1000} points`);
  expect(await reply(lines, "make scores")).toBe(`exit 0\n${lines.join("\n")}\n`);
  expect(estimateTokens(await reply(lines, "make scores", 0, { maxTokens: 300 }))).toBeLessThan(330);
});

const spread = (id) => 200 + ((id * 7919) % 600);
test.for([
  [
    "the best and the worst",
    (id) => `bench ${nameOf(id)}: ${spread(id)} ns/op`,
    ["bench zip: 199 ns/op", "bench tar: 801 ns/op"],
  ],
  [
    "zeros",
    (id) => `table ${nameOf(id)} copied ${spread(id)} rows`,
    rows(3, (id) => `table t${NAMES[id]} copied 0 rows`),
  ],
  ["several slow rows", (id) => `${nameOf(id)} ${spread(id) / 10}s`, ["zip 900.1s", "tar 450.5s", "rar 700.2s"]],
  ["a value that is no number", (id) => `step ${id} loss=${spread(id) / 1000}`, ["step 7 loss=nan"]],
  ["a negative number", (id) => `account ${nameOf(id)} holds ${spread(id)}`, ["account zip holds -5"]],
  ["a rare word", (id) => `host ${nameOf(id)} is reachable`, ["host zip is draining", "host tar is draining"]],
  [
    "the largest of grouped digits",
    (id) => `tenant ${nameOf(id)}: ${1 + (id % 8)},${spread(id)} rows`,
    ["tenant zip: 98,765,432 rows"],
  ],
  [
    "a rare status among many kinds of request",
    (id) =>
      `10:00:00 ${["GET", "PUT", "POST"][id % 3]} /${NAMES[id % 5]}/${id} ${id % 7 ? 200 : 304} by ${NAMES[id % 4]}`,
    ["10:00:00 GET /elm/9 418 by dune"],
  ],
  ["a trailing space", (id) => `key ${id} = on`, ["key 77 = on "]],
  [
    "each request with a rare status",
    (id) => `[GIN] 2026/01/01 - 10:00:00 | 200 | ${spread(id)}µs | GET "/orders/${id}"`,
    rows(9, (id) => `[GIN] 2026/01/01 - 10:00:00 | 502 | 30${id}µs | GET "/orders/${id}"`),
  ],
  [
    "a rare status in JSON",
    (id) => `{"level":"info","id":${id},"status":200}`,
    ['{"level":"info","id":5,"status":429}'],
  ],
  ["the odd row of a table too long for a reply", (id) => `${id},${nameOf(id)},${spread(id)},paid`, ["5,zip,300,void"]],
])("a fold keeps %s", async ([, usual, odd]) => {
  const lines = rows(2100, usual);
  for (const [index, line] of odd.entries()) lines[1750 - 131 * index] = line;
  const text = await reply(lines, "./report");
  for (const line of odd) expect(text).toContain(`\n${line}\n`);
  expect(text.length).toBeLessThan(1500);
  expect(countLinesTold(text)).toBe(lines.length);
});

test("a line that opens unlike the rest outlives the cut, though no word of it says error", async () => {
  const lines = rows(1200, (id) => `${id === 700 ? "BAD" : "good"} ${nameOf(id)} ${prose(id)}`);
  expect(await reply(lines, "./check", 1)).toContain(lines[700]);
});

/** The lines of a body, with each marker counted as the lines that it stands for. */
function countLinesTold(text) {
  const body = text.split("\n").slice(1);
  return body.reduce((sum, line) => sum + Number(/^\[… (\d+) /.exec(line)?.[1] ?? 1), 0);
}

test.for([
  [
    "numbers",
    (id) => `2026-01-01 10:00:00 INFO job ${id} finished by worker ${id % 64} and all of its output was stored`,
  ],
  [
    "names",
    (id) => `stored the output of job ${nameOf(id)} in the bucket that belongs to team ${nameOf(id + 7)} for now`,
  ],
])("in 10 MB of lines that differ in %s, an error survives and the counts are right", async ([, usual]) => {
  const lines = rows(24_000, (id) => `${usual(id)} ${"x".repeat(330)}`);
  const trace = ["Traceback (most recent call last):", '  File "jobs.py", line 7, in run', "KeyError: 'tenant'"];
  lines.splice(14_000, 0, ...trace);
  const text = await reply(lines, "./work");
  expect(text).toContain(trace.join("\n"));
  expect(countLinesTold(text)).toBe(lines.length);
});

test("one line repeated millions of times is counted exactly, as a log and as data", async () => {
  const lines = [`${"y\n".repeat(4_000_000)}done`];
  expect(await reply(lines, "./loop")).toMatch(/\ny\n\[… 3999999 similar, lines 2-4000000\]\ndone$/);
  const [, start, end] = /lines (\d+)-(\d+)\]/.exec(await reply(lines, "cat loop.txt")).map(Number);
  expect((await reply(lines, "cat loop.txt")).split("\n").length - 2 + (end - start + 1)).toBe(4_000_001);
});

test.for([
  ["a CR inside a message", ['error: expected "a\rb"'], 'error: expected "a␍b"'],
  ["a CR that ends only one side", ["got: total\r", "want: total"], "got: total␍\nwant: total"],
  ["a NUL", ["name: a\0b"], "name: a␀b"],
  ["trailing spaces", ["error: wanted  ", "  got  "], "error: wanted  \n  got  "],
  ["a BOM inside a line", ["unknown column \ufeffid"], "unknown column \ufeffid"],
  ["the last frame of a redraw, without the others", ["step 1 of 3\rstep 2 of 3\rall steps done"], "\nall steps done"],
])("a log that is cut still shows %s", async ([, lines, shown]) => {
  expect(await reply([...rows(9, (id) => `   Compiling a${id} v1.0.0`), ...lines], "./job", 1)).toContain(shown);
});

test("bytes that are not UTF-8, and a BOM, read differently from the text without them", async () => {
  const texts = ["caf\xe9", "caf\xe8", "caf\xc3\xa9", "\xef\xbb\xbfcaf\xc3\xa9"];
  for (const command of ["cat menu.txt", "./menu"]) {
    const replies = await Promise.all(texts.map((text) => deliverLog({ bytes: Buffer.from(text, "latin1"), command })));
    expect(replies.map(({ text }) => text.slice("exit 0\n".length))).toEqual([
      "caf\\xE9",
      "caf\\xE8",
      "café",
      "\ufeffcafé",
    ]);
  }
});

test("a fold keeps the worst value of a key that has digits in its name", async () => {
  const lines = rows(900, (id) => `${nameOf(id)} healthy p99=${id === 700 ? 9120 : 20 + ((id * id) % 281)}ms`);
  const text = await reply(lines, "./probe");
  expect(text).toContain(" similar, ");
  expect(text).toContain(lines[700]);
});
