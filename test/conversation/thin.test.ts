import { expect, test } from "vitest";
import { THINNING_NOTE } from "../../src/conversation/thin.ts";
import { COLD, codeLines, numbered, Talk } from "./support.ts";

const numbersIn = (text) =>
  text
    .split("\n")
    .flatMap((line) => /^(\d+)(?:\t|: )/.exec(line)?.[1] ?? [])
    .map(Number);
const withoutNumbers = (text) =>
  text
    .split("\n")
    .filter((line) => line !== THINNING_NOTE)
    .map((line) => line.replace(/^\d+(?:\t|: )/, ""));

test("a read keeps every line, and the numbers of its first, its last and every tenth", () => {
  const lines = codeLines(200);
  const text = new Talk().read("a.ts", lines, { offset: 17, limit: 48 });
  expect(numbersIn(text)).toEqual([17, 20, 30, 40, 50, 60, 64]);
  expect(withoutNumbers(text)).toEqual(lines.slice(16, 64));
  expect(text).toContain(`\n20\t${lines[19]}\n`);
});

test("the thinning is explained once, and again once that read is cleared", () => {
  const talk = new Talk();
  expect(talk.read("a.ts", codeLines(200)).split("\n")[0]).toBe(THINNING_NOTE);
  expect(talk.read("b.ts", codeLines(200))).not.toContain(THINNING_NOTE);
  talk.nextTurn(COLD);
  expect(talk.read("c.ts", codeLines(200))).toContain(THINNING_NOTE);
});

test("in a file indented with tabs, no tab follows a number", () => {
  const lines = codeLines(60).map((line, index) => (index % 7 ? line.replace("    ", "\t") : line.trim()));
  const text = new Talk().read("a.go", lines);
  expect(text).toContain(`\n10: ${lines[9]}\n`);
  expect(withoutNumbers(text)).toEqual(lines);
});

test("carriage returns, blank lines and lines that start with digits can be copied exactly", () => {
  const lines = codeLines(60).map((line, index) => `${["", "2024 was a leap year", line][index % 3]}\r`);
  const text = new Talk().read("a.txt", lines);
  expect(numbersIn(text)).toHaveLength(7);
  expect(withoutNumbers(text)).toEqual(lines);
});

test.for(["12\tpears", " 12\tpears", "12: pears", "12:", "7→x", "@12", "[… lines 3-9]", "[thresh: a note]"])(
  "a file with the line %j stays as the host gave it",
  (line) => {
    const lines = codeLines(90).with(40, line);
    expect(new Talk().read("a.txt", lines)).toBe(numbered(lines));
  },
);

test("the host's header, footer and loaded rules stay, and so does its separator", () => {
  const [header, footer] = [
    "<path>/p/a.py</path>\n<type>file</type>\n<content>\n",
    "\n\n(End of file - total 60 lines)\n</content>",
  ];
  const rules = "\n\n<system-reminder>\n1: Use tabs.\n2: Be kind.\n</system-reminder>";
  const text = new Talk().call(
    "read",
    { filePath: "a.py" },
    header + numbered(codeLines(60), 1, ": ") + footer + rules,
  );
  expect(text.startsWith(`${header}${THINNING_NOTE}\n1: `)).toBe(true);
  expect(text.endsWith(`\n60: ${codeLines(60)[59]}${footer}${rules}`)).toBe(true);
  expect(numbersIn(text)).toHaveLength(9);
});

test("what is not a numbered read is left alone", () => {
  const table = numbered(codeLines(80));
  expect(new Talk().call("read", { path: "a.tsv" }, table, { isNumbered: false })).toBe(table);
  expect(new Talk().shell("cat -n a.ts", table)).toBe(table);
  expect(new Talk().call("Read", { file_path: "a.ts" }, table, { isError: true })).toBe(table);
  expect(new Talk({ thin: false }).read("a.ts", codeLines(80))).toBe(table);
  const late = `${"remark\n".repeat(6)}${table}`;
  expect(new Talk().call("Read", { file_path: "a.ts" }, late)).toBe(late);
});

test("a read too short to pay for the note is left alone", () => {
  expect(new Talk().read("a.ts", codeLines(8))).toBe(numbered(codeLines(8)));
});

test("where the numbers stop running, the rest stays as it is", () => {
  const rest = numbered(codeLines(30, "later"), 500);
  const text = new Talk().call("Read", { file_path: "a.ts" }, `${numbered(codeLines(60))}\n${rest}`);
  expect(text.endsWith(`\n60\t${codeLines(60)[59]}\n${rest}`)).toBe(true);
  expect(text).not.toContain("\n59\t");
});

test.for(["pears 12\tkg", "port 80: http", "    user@12", "@12px"])("a file with the line %j is thinned", (line) => {
  const lines = codeLines(90).with(40, line);
  expect(new Talk().read("a.txt", lines)).toContain(`\n${line}\n${lines[41]}\n`);
});

test("a header of five lines, with numbers of its own, does not stop the thinning", () => {
  const header = "Warning 1: the file is large\n".repeat(5);
  const text = new Talk().call("Read", { file_path: "a.ts" }, header + numbered(codeLines(90)));
  expect(text.startsWith(`${header}${THINNING_NOTE}\n1\t`)).toBe(true);
});

test("the first thinned read explains itself, whatever came before it", () => {
  const talk = new Talk();
  talk.read("short.ts", codeLines(3));
  talk.shell("./report", THINNING_NOTE);
  talk.read("notes.md", [...codeLines(90), THINNING_NOTE]);
  expect(talk.read("a.ts", codeLines(200)).split("\n")[0]).toBe(THINNING_NOTE);
});
