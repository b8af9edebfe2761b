// Which earlier results a new one is compared with, and which of its lines then count as seen.
import { expect, test } from "vitest";
import { codeLines, pointersIn, Talk } from "./support.ts";

const LINES = codeLines(120);
const NEW = "    return Math.round(total);";

/** `HERE=THERE` for each pointer. */
const rangesIn = (text) => pointersIn(text).map((line) => line.match(/\d+-\d+/g).join("="));

/** Reads each version of a file after an edit. A version is its lines, or `{ lines, offset, limit }`. */
function lastOf(...versions) {
  const talk = new Talk();
  const texts = versions.map((version) => {
    talk.edit("a.ts");
    return talk.read("a.ts", version.lines ?? version, version);
  });
  return rangesIn(texts.at(-1));
}

test.for([
  ["first", 41],
  ["middle", 60],
  ["last", 80],
])("an undone change to the %s line of a range that was read is shown", ([, number]) => {
  const range = { lines: LINES.with(number - 1, NEW), offset: 41, limit: 40 };
  const hidden = lastOf(LINES, range, LINES).map((each) => each.split(/[-=]/).map(Number));
  expect(hidden.filter(([from, to]) => from <= number && number <= to)).toEqual([]);
  expect([hidden[0][0], hidden.at(-1)[1]]).toEqual([1, 120]);
});

/** LINES with twenty of them rewritten from each of these indexes. */
const rewrittenAt = (...starts) =>
  starts.reduce((lines, at) => lines.toSpliced(at, 20, ...codeLines(20, `from${at}x`)), LINES);

test("undone changes are shown when they were seen through cat", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.shell("cat a.ts", rewrittenAt(0, 50, 100).join("\n"));
  talk.edit("a.ts");
  expect(rangesIn(talk.read("a.ts", LINES))).toEqual(["24-47=24-47", "74-97=74-97"]);
});

test("a part of the file that sed showed says nothing about the lines before it", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.shell("sed -n 101,120p a.ts", LINES.slice(100).join("\n"));
  expect(rangesIn(talk.read("a.ts", LINES, { limit: 50 }))).toEqual(["1-50=1-50"]);
});

test("the latest view of a file counts, whichever call gave it", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.read("a.ts", rewrittenAt(50), { limit: 500 });
  talk.edit("a.ts");
  talk.read("a.ts", LINES);
  talk.edit("a.ts");
  expect(talk.read("a.ts", rewrittenAt(50))).toContain(rewrittenAt(50)[60]);
});

test("the place of removed lines is shown in a range too", () => {
  const range = { lines: LINES.toSpliced(60, 5), offset: 21, limit: 80 };
  expect(lastOf(LINES, range)).toEqual(["21-57=21-57", "64-100=69-105"]);
});

const BLOCK = codeLines(12, "same");

test("a block that occurs twice is matched with the copy at its own place", () => {
  const file = (word) => [`${word} 1`, ...BLOCK, `${word} 2`, ...BLOCK, `${word} 3`, ...BLOCK, `${word} 4`];
  expect(lastOf(file("old"), file("new"))).toEqual(["5-10=5-10", "18-23=18-23", "31-36=31-36"]);
});

test("that place moves with the lines that were added before it", () => {
  const file = (word) => [...LINES.slice(0, 30), `${word} 1`, ...BLOCK, `${word} 2`, ...BLOCK, `${word} 3`];
  const before = [...codeLines(20, "head"), ...file("old")];
  const after = [...codeLines(33, "added"), ...file("new")];
  expect(lastOf(before, after)).toEqual(["37-60=24-47", "68-73=55-60", "81-86=68-73"]);
});

test("of two copies, the one that goes on as before is matched, though the other is nearer", () => {
  const after = [...LINES.slice(0, 5), NEW, ...LINES, NEW, ...LINES.slice(0, 5)];
  expect(lastOf(LINES, after)).toEqual(["10-123=4-117"]);
});

test("when one of two equal blocks is removed, its place is shown", () => {
  const [head, tail] = [LINES.slice(0, 60), LINES.slice(100)];
  expect(lastOf([...head, ...BLOCK, ...BLOCK, ...tail], [...head, ...BLOCK, ...tail])).toEqual([
    "1-69=1-69",
    "76-92=88-104",
  ]);
});

test("a short block that moved to the end counts as new", () => {
  expect(lastOf([...LINES, ...BLOCK], [...BLOCK, ...LINES])).toEqual(["16-129=4-117"]);
});

test("another command's output that differs is no change, so its lines are looked for in older ones", () => {
  const talk = new Talk();
  talk.shell("./old", LINES.join("\n"));
  talk.shell("./new", [...LINES.slice(0, 3), ...codeLines(40, "more")].join("\n"));
  expect(talk.shell("./all", LINES.join("\n"))).toMatch(/lines \d-120 of the earlier output of `\.\/old`/);
});

test("of two commands that both showed the lines, the newer is named", () => {
  const talk = new Talk();
  for (const command of ["./old", "./new", "./new"]) talk.shell(command, LINES.join("\n"));
  talk.idle(1);
  expect(talk.shell("./all", LINES.join("\n"))).toContain("output of `./new`");
});

test.for([
  [11, 1],
  [12, 0],
])("an output that %i other commands have followed gets %i pointers", ([count, pointers]) => {
  const talk = new Talk();
  talk.shell("./report", LINES.join("\n"));
  talk.idle(count);
  expect(pointersIn(talk.shell("./report --all", LINES.join("\n")))).toHaveLength(pointers);
});

test("a file is still compared with its last read after many other files were read", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  for (let file = 0; file < 13; file++) talk.read(`part${file}.ts`, [NEW]);
  expect(rangesIn(talk.read("a.ts", LINES, { limit: 50 }))).toEqual(["1-50=1-50"]);
});

test("a few short lines between two changes are shown, and four long ones are pointed at", () => {
  const short = [..."abcdefghijklmnop"];
  expect(lastOf([...LINES, "old", ...short], [...LINES, "new", ...short])).toEqual(["1-117=1-117"]);
  const long = codeLines(4).map((line) => line.repeat(3));
  expect(lastOf(long, long)).toEqual(["1-4=1-4"]);
});

test("a listing is pointed at only when all of it is as before", () => {
  const talk = new Talk();
  const names = Array.from({ length: 60 }, (_, index) => `component${index}.ts`);
  const list = (paths) => pointersIn(talk.call("Glob", { pattern: "*" }, paths.join("\n"))).length;
  expect([names, [...names, "new.ts"], [...names, "new.ts"]].map(list)).toEqual([0, 0, 1]);
});

test.for([
  ["the file has changed by other means", (talk) => talk.read("a.ts", LINES.with(9, NEW))],
  ["a part is read later on", (talk) => talk.read("a.ts", LINES, { limit: 50 })],
  ["all of it is read with another call", (talk) => talk.read("a.ts", LINES, { limit: 500 })],
])("after a pointer and a pause, it is not asking again when %s", ([, ask]) => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.read("a.ts", LINES);
  talk.idle(1);
  expect(pointersIn(ask(talk))).not.toEqual([]);
});

test("a cat right after a read's pointer is not asking again", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.read("a.ts", LINES);
  expect(pointersIn(talk.shell("cat a.ts", LINES.join("\n")))).toHaveLength(1);
});

test("nor is reading the range that another read holds", () => {
  const talk = new Talk();
  const read = (offset) => talk.read("a.ts", LINES, { offset, limit: 60 });
  expect([1, 61, 1, 61].map((offset) => pointersIn(read(offset)).length)).toEqual([0, 0, 1, 1]);
});
