// Errors in logs keep their places and their headings, whatever tool printed them.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { deliverLog } from "../support/logs.ts";
import { nameOf, reply, rows } from "./log-support.ts";

const readLint = (file) => readFileSync(new URL(`../../fixtures/lints/${file}`, import.meta.url));

test.for(["eslint", "oxlint", "shellcheck"])(
  "%s: counts come first, then every place in its JSON report",
  async (name) => {
    const { command, exit, places } = JSON.parse(readLint(`${name}.json`));
    const bytes = readLint(`${name}.log`);
    const { text } = await deliverLog({ bytes, command, exit, cwd: "/home/dev/shop" });
    expect(text).toMatch(new RegExp(`^exit 1.*\\n${places.length} errors:\\n {2}by rule: .*\\n {2}by file: `));
    const words = new Set(text.split(/[:,]? |\n/));
    expect(places.filter((place) => !words.has(place))).toEqual([]);
    expect(text.length).toBeLessThan(bytes.length * 0.4);
  },
);

test.for([
  ["a place first", (place, said) => [`${place}: ${said} [style.rule]`]],
  ["a boxed place below", (place, said) => [`× ${said}`, `   ╭─[${place}]`, " 3 │ let a = 1;", "   ╰────", ""]],
  [
    "a labelled place below",
    (place, said) => [`>> Issue: ${said}`, "   Severity: Low", `   Location: ${place}`, "-----"],
  ],
  ["a bare place below", (place, said) => [`ERROR ${said}`, "", `    ${place}:`, "      3 │ let a = 1;", ""]],
  ["a place above", (place, said) => [place, `  ${said}`, "  let a = 1;", ""]],
  ["a place inside the message", (place, said) => [`FAIL: ${said}, found at ${place} by the style check`]],
  [
    "a place deep in the details",
    (place, said) => [`Error: ${said}`, ...rows(5, () => "  why"), `  see ${place} now`, ...rows(5, () => "  how")],
  ],
])("an unknown linter that prints %s keeps each place, and the odd message with its own", async ([, write]) => {
  const places = rows(700, (id) => `src/part${id}.zig:${id + 1}:7`);
  const lines = places.flatMap((place, id) => write(place, id === 333 ? "duplicate key" : "name is too short"));
  const text = await reply(lines, "./lint", 1);
  for (const place of places) expect(text).toContain(place);
  expect(text).toMatch(/part333\.zig.*duplicate key|duplicate key(?:(?!part\d)[\s\S])*part333\.zig/);
});

test("every compiler error is there past the budget, and equal ones are grouped", async () => {
  const own = rows(250, (id) => `src/m${id}.ts(3,1): error TS2304: Cannot find name 'x${id}'.`);
  const equal = rows(200, (id) => `src/n${id}.ts(9,2): error TS7006: Parameter 'a' implicitly has an 'any' type.`);
  const text = await reply([...own, ...equal], "npx tsc", 2);
  for (const line of own) expect(text).toContain(line);
  for (const line of equal) expect(text).toContain(line.split(":")[0]);
  expect(text.match(/implicitly has/g)).toHaveLength(1);
  expect(text).toContain("by rule: TS2304 250, TS7006 200");
});

test("grouped warnings keep the words in which they differ", async () => {
  const lines = rows(3, (id) => `a.c:${id + 1}:1: warning: frame of ${1024 << id} bytes is too large [-Wframe-size]`);
  expect(await reply(lines, "make")).toContain("also a.c:2:1 2048, a.c:3:1 4096");
});

const steps = (id, isBad) => [
  `10:00:00 INFO disk usage ${40 + (id % 9)}%`,
  "10:00:01 INFO agent is running",
  isBad ? "10:00:02 ERROR certificate expired" : "10:00:02 INFO certificate valid",
  "10:00:03 INFO done",
];

test.for([
  ["marked", (name) => [`==> ${name}`]],
  ["bracketed", (name) => [`[${name}]`]],
  ["underlined", (name) => [name, "------"]],
  ["timestamped", (name) => [`2026-01-01T10:00:00Z --- ${name} ---`]],
  ["unmarked", (name) => [`Checking ${name} now`]],
])("equal errors each stand under their own %s heading", async ([, heading]) => {
  const lines = rows(200, (id) => [...heading(`db-${id}`), ...steps(id, id === 17 || id === 120)]).flat();
  const text = await reply(lines, "./check-all");
  const above = text.split("certificate expired").map((part) => part.match(/db-\d+/g)?.at(-1));
  expect(above.slice(0, -1)).toEqual(["db-17", "db-120"]);
  expect(text.length).toBeLessThan(2000);
});

test("an error keeps its outer heading too, and the line that it is indented under", async () => {
  const host = (id) => [`## ${nameOf(id)}`, `volume ${id}`, ...steps(id, id === 130).map((step) => `  ${step}`)];
  const lines = rows(12, (zone) => [`===== zone ${zone}`, ...rows(20, (id) => host(zone * 20 + id)).flat()]).flat();
  const before = (await reply(lines, "./check-all")).split("certificate expired")[0];
  const last = (pattern) => before.match(pattern).at(-1);
  expect([last(/zone \d+/g), last(/## \w+/g), last(/volume \d+/g)]).toEqual([
    "zone 6",
    `## ${nameOf(130)}`,
    "volume 130",
  ]);
});

test("one path in two packages or folders is two errors", async () => {
  const error = "src/index.c:3:1: error: unknown type name 'Moeny'";
  const folder = (name) => [`make[1]: Entering directory '/${name}'`, error, `make[1]: Leaving directory '/${name}'`];
  const text = await reply([...folder("api"), ...folder("web")], "make -k", 2);
  expect(text).toContain([...folder("api").slice(0, 2), ...folder("web").slice(0, 2)].join("\n"));
});

test("a header's error is said once, beside a unit's own", async () => {
  const unit = (id) => [
    `In file included from src/u${id}.c:1:`,
    "include/a.h:3:1: error: unknown type name 'Moeny'",
    ...(id === 2 ? ["src/u2.c:9:1: error: expected ';'"] : []),
    `make: *** [Makefile:4: u${id}.o] Error 1`,
  ];
  const text = await reply(rows(4, unit).flat(), "make -k", 2);
  expect(text.match(/Moeny/g)).toHaveLength(1);
  expect(text).toContain("3 more of the same");
  expect(text).toContain("src/u2.c:9:1: error: expected ';'");
});

test("a closing table of files does not keep hundreds of errors from being counted and grouped", async () => {
  const error = (file, line) => [
    `src/${file}.ts:${line}:7 - error TS2322: Type 'string' is no 'number'.`,
    "",
    `${line} const a: number = "";`,
    "        ~",
    "",
  ];
  const files = rows(70, nameOf);
  const table = ["Errors  Files", ...files.map((file) => `     3  src/${file}.ts:1`)];
  const text = await reply(
    [...files.flatMap((file) => [1, 2, 3].flatMap((line) => error(file, line))), ...table],
    "tsc --pretty",
    2,
  );
  expect(text).toContain("210 errors:\n  by rule: TS2322 210");
  for (const file of files) expect(text).toContain(`src/${file}.ts:3:7`);
});
