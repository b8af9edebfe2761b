// Linters whose layout no reader can trust on sight still lose no place.
import { expect, test } from "vitest";
import { nameOf, reply, rows } from "./log-support.ts";

const ODD = 150;
const saidAt = (index) => (index === ODD ? "Dead catch is never reached" : "Missing space before a brace");
const lint = (count, write) =>
  rows(count, (index) => write(`src/${nameOf(index)}.cc`, index + 1, saidAt(index))).flat();

const LAYOUTS = {
  "no column": (file, line, said) => [`${file}:${line}:  ${said}  [style] [5]`, `Done processing ${file}`],
  indented: (file, line, said) => [`  ${file}:${line}:1: ${said}`, `Done processing ${file}`],
  "in words": (file, line, said) => [`${file}: line ${line}, col 3, ${said}`, `Done processing ${file}`],
  "in brackets": (file, line, said) => [`STYLE: ${file}[${line}, 3]: ${said}`, `Done processing ${file}`],
  "wrapped rows": (file, line, said) => [`== [${file}] FAIL`, `L: ${line} | P: 1 | LT09 |`, `        | ${said}`],
  "ruled rows": (file, line, said) => [`  Line   ${file}`, " ------ ------------", `  ${line}     ${said}`, ""],
};

test.for(Object.keys(LAYOUTS))("every place is listed, and the odd finding keeps its own: %s", async (name) => {
  const text = await reply(lint(300, LAYOUTS[name]), "make lint", 1);
  expect(text).toMatch(/^exit 1.*\n300 errors:\n/);
  expect(rows(300, (index) => `${nameOf(index)}.cc:${index + 1}`).filter((place) => !text.includes(place))).toEqual([]);
  expect(text).toMatch(new RegExp(`^.*${nameOf(ODD)}\\.cc.*Dead catch`, "m"));
});

test.for(["make lint || true", "make lint 2>&1 | tail -900"])(
  "a lost exit code may be a failure: %s",
  async (command) => {
    expect(await reply(lint(300, LAYOUTS["no column"]), command)).toContain("300 errors:");
  },
);

test.for([
  ["a logger", (index) => `server.go:${40 + (index % 8)}: served ${nameOf(index)}`],
  ["hosts and ports", (index) => `${nameOf(index)}.example.com:443 answered in time`],
  ["passing checks", (index) => `✓ spec/${nameOf(index)}.lua:${index} holds for all`],
])("look-alikes are not counted as errors: %s", async ([, write]) => {
  expect(await reply([...rows(3000, write), "giving up"], "make", 1)).not.toMatch(/^\d+ errors:/m);
});

const BOXED = (file, line, said) => ["╷", `│ Error: ${said}`, "│", `│   on ${file} line ${line}, in block:`, "╵"];

test("where it is not known which lines go with a place, all stay while a reply can hold them", async () => {
  const lines = lint(200, BOXED);
  expect(await reply(lines, "./plan", 1)).toContain(lines.join("\n"));
});

test("and past that, the places do", async () => {
  const text = await reply(lint(600, BOXED), "./plan", 1);
  expect(rows(600, (index) => `${nameOf(index)}.cc`).filter((file) => !text.includes(file))).toEqual([]);
  expect(text).toContain("Dead catch");
});

test("the files that a failed check flags are all shown while a reply can hold them", async () => {
  const lines = rows(600, (index) => `would reformat src/shop/${nameOf(index)}.py`);
  expect(await reply(lines, "black --check .", 1)).toContain(lines.join("\n"));
});
