import { expect, test } from "vitest";
import { codeLines, numbered, pointersIn, Talk } from "./support.ts";

const LINES = codeLines(214);
const NEW = "    return Math.round(total);";

/** A conversation that has read LINES, and then edited the file. */
function afterEdit(options) {
  const talk = new Talk(options);
  talk.read("src/cart.ts", LINES);
  talk.edit("src/cart.ts");
  return talk;
}

test("a read after an edit shows the new lines with three on each side, under their own numbers", () => {
  const edited = LINES.toSpliced(60, 0, NEW);
  expect(afterEdit().read("src/cart.ts", edited).split("\n")).toEqual([
    "src/cart.ts, lines 1-215",
    "[lines 1-57 are unchanged: lines 1-57 of the earlier read]",
    `58\t${LINES[57]}`,
    LINES[58],
    `60\t${LINES[59]}`,
    NEW,
    ...LINES.slice(60, 63),
    "[lines 65-215 are unchanged: lines 64-214 of the earlier read. Read again for all of it.]",
  ]);
});

test.for([
  ["removed from the middle", LINES.toSpliced(100, 5), ["1-97", "104-209"]],
  ["removed from the start", LINES.slice(5), ["4-209"]],
  ["removed from the end", LINES.slice(0, -5), ["1-206"]],
  ["added at the end", [...LINES, NEW], ["1-211"]],
  ["changed only in a trailing space", LINES.with(100, `${LINES[100]} `), ["1-97", "105-214"]],
  ["changed only in a carriage return", LINES.with(100, `${LINES[100]}\r`), ["1-97", "105-214"]],
  ["copied from elsewhere in the file", LINES.toSpliced(150, 0, ...LINES.slice(10, 40)), ["1-147", "184-244"]],
  ["moved", [...LINES.slice(30), ...LINES.slice(0, 30)], ["4-181"]],
])("lines that were %s are shown, or their place is", ([, edited, ranges]) => {
  const pointers = pointersIn(afterEdit().read("src/cart.ts", edited));
  expect(pointers.map((line) => /\d+-\d+/.exec(line)[0])).toEqual(ranges);
});

test("a file that was changed elsewhere is compared by its text", () => {
  const talk = new Talk();
  talk.read("src/cart.ts", LINES);
  expect(talk.read("src/cart.ts", LINES.with(9, LINES[9].replace("10", "01")))).toContain("total01");
});

test("a change that is undone is shown, although an older read had those lines", () => {
  const talk = afterEdit();
  talk.read("src/cart.ts", LINES.with(100, NEW));
  talk.edit("src/cart.ts");
  expect(talk.read("src/cart.ts", LINES)).toContain(LINES[100]);
});

test("a range that was rewritten whole is shown when it is changed back", () => {
  const talk = afterEdit();
  talk.read("src/cart.ts", codeLines(214, "other"), { offset: 101, limit: 20 });
  talk.edit("src/cart.ts");
  expect(pointersIn(talk.read("src/cart.ts", LINES)).map((line) => /\d+-\d+/.exec(line)[0])).toEqual([
    "1-97",
    "124-214",
  ]);
});

test("a pointer names the read that shows the lines, never one that points on", () => {
  const talk = afterEdit();
  const first = LINES.toSpliced(60, 0, ...codeLines(12, "added"));
  talk.read("src/cart.ts", first);
  talk.edit("src/cart.ts");
  expect(pointersIn(talk.read("src/cart.ts", [...first, NEW]))).toEqual([
    "[lines 1-57 are unchanged: lines 1-57 of the 2nd-last read]",
    "[lines 58-75 are unchanged: lines 58-75 of the previous read]",
    "[lines 76-223 are unchanged: lines 64-211 of the 2nd-last read. Read again for all of it.]",
  ]);
});

test("reads are counted back by their file, also past the tenth", () => {
  const talk = afterEdit();
  const which = Array.from({ length: 23 }, () => {
    talk.read("lib/cart.ts", codeLines(5, "namesake"));
    talk.edit("src/cart.ts");
    return /of the (\S+) read/.exec(talk.read("src/cart.ts", LINES))?.[1];
  });
  expect([0, 1, 2, 3, 10, 11, 12, 20, 21].map((index) => which[index])).toEqual([
    "earlier",
    "2nd-last",
    "3rd-last",
    "4th-last",
    "11th-last",
    "12th-last",
    "13th-last",
    "21st-last",
    "22nd-last",
  ]);
});

test("ranges that overlap share their lines, however the path is spelled", () => {
  const talk = new Talk();
  talk.read("./src/cart.ts", LINES, { offset: 1, limit: 100 });
  expect(talk.read("/home/dev/shop/src/cart.ts", LINES, { offset: 50, limit: 100 }).split("\n").slice(0, 3)).toEqual([
    "src/cart.ts, lines 50-149",
    "[lines 50-97 are unchanged: lines 50-97 of the earlier read. Read again for all of it.]",
    `98\t${LINES[97]}`,
  ]);
  talk.idle(1);
  expect(talk.read("src\\cart.ts", LINES, { offset: 10, limit: 20 }).split("\n")).toHaveLength(2);
});

test("reads of different ranges are named by where they start", () => {
  const talk = new Talk();
  for (const offset of [1, 101]) talk.read("a.ts", LINES, { offset, limit: 100 });
  expect(pointersIn(talk.read("a.ts", LINES))).toEqual([
    "[lines 1-100 are unchanged: lines 1-100 of the earlier read from line 1]",
    "[lines 101-197 are unchanged: lines 101-197 of the earlier read from line 101. Read again for all of it.]",
  ]);
});

test("a search is pointed at only when all of it is as before", () => {
  const talk = new Talk();
  const search = (lines) =>
    talk.call("Grep", { pattern: "total" }, lines.map((line, at) => `a.ts:${at + 1}:${line}`).join("\n"));
  search(LINES);
  expect(pointersIn(search(LINES.with(9, NEW)))).toEqual([]);
  expect(search(LINES.with(9, NEW))).toMatch(/^\[215 lines are unchanged: .* previous result of this call\..*\]$/);
});

test("another file's first copy is whole, even with the same lines", () => {
  const talk = afterEdit();
  expect(pointersIn(talk.read("lib/cart.ts", LINES))).toEqual([]);
  expect(talk.shell("cat src/copy.ts", LINES.join("\n"))).toBe(LINES.join("\n"));
});

test("cat and sed point at a read, and a read at them", () => {
  const talk = afterEdit();
  expect(talk.shell("cd shop && sed -n 21,80p src/cart.ts", `${LINES.slice(20, 80).join("\n")}\n`).split("\n")).toEqual(
    [
      ...LINES.slice(20, 23),
      "[54 lines are unchanged: lines 24-77 of the earlier read of cart.ts. Run again for all of it.]",
      ...LINES.slice(77, 80),
      "",
    ],
  );
  talk.shell("cat b.ts", LINES.join("\n"));
  expect(talk.read("b.ts", LINES)).toContain("lines 1-214 of the earlier output of `cat b.ts`");
});

test("where the host numbers no line, the line after a pointer gets its number, and the host's footer stays", () => {
  const talk = new Talk();
  const footer = "\n\n[Showing lines 11-214 of 900. Use offset=215 to continue.]";
  const read = (lines) =>
    talk.call("read", { path: "a.ts", offset: 11 }, lines.join("\n") + footer, { isNumbered: false });
  read(LINES.slice(10));
  const text = read(LINES.with(100, NEW).slice(10));
  expect(text).toContain(`lines 11-97 of the earlier read]\n@98\n${LINES[97]}\n`);
  expect(text.endsWith(`all of it.]${footer}`)).toBe(true);
});

test("asking again gives the text at once, and the time after that points again", () => {
  const talk = new Talk();
  const texts = [1, 2, 3, 4].map(() => {
    talk.idle(2);
    return talk.read("src/cart.ts", LINES);
  });
  expect(texts.map((text) => pointersIn(text).length)).toEqual([0, 1, 0, 1]);
  expect(texts[3]).toContain("of the previous read");
});

test("so does asking for a part of what a pointer has just withheld", () => {
  const talk = afterEdit();
  talk.read("src/cart.ts", LINES.with(200, NEW));
  expect(talk.read("src/cart.ts", LINES, { offset: 20, limit: 30 })).toContain(LINES[30]);
});

test("reading on after a pointer is not asking again", () => {
  const talk = afterEdit();
  talk.read("src/cart.ts", LINES, { offset: 1, limit: 60 });
  expect(pointersIn(talk.read("src/cart.ts", LINES, { offset: 55, limit: 60 }))).toHaveLength(1);
});

test("only an edit that succeeded makes the next read a new question", () => {
  const afterPointer = (more) => {
    const talk = afterEdit();
    talk.read("src/cart.ts", LINES);
    talk.edit("src/cart.ts", more);
    return pointersIn(talk.read("src/cart.ts", LINES)).length;
  };
  expect([afterPointer({ isError: true }), afterPointer()]).toEqual([0, 1]);
});

test("of equal calls in one batch the first is whole, and the newer copy is always the one that points", () => {
  const talk = new Talk();
  const read = ["Read", { file_path: "a.ts" }, numbered(LINES)];
  const texts = talk.batch(read, read, read);
  expect(texts.map((text) => pointersIn(text).length)).toEqual([0, 1, 1]);
  talk.read("a.ts", LINES.with(3, NEW));
  expect(talk.sent().slice(0, 3)).toEqual(texts);
});

const FAILURES = Array.from({ length: 20 }, (_, index) => [
  `tests/test_cart.py::test_case_${index}`,
  `  AssertionError: ${index} != 0`,
]).flat();

test("a failing rerun keeps its status, its first failure and an error line", () => {
  const talk = new Talk();
  const run = ["exit 1 pytest FAILED: 20 failed, recall aaaaaaaa", ...FAILURES].join("\n");
  talk.call("Bash", { command: "pytest", description: "Run" }, run);
  talk.edit("cart.py");
  expect(talk.call("Bash", { command: "pytest", description: "Run again" }, run).split("\n")).toEqual([
    "exit 1 pytest FAILED: 20 failed, recall aaaaaaaa",
    ...FAILURES.slice(0, 2),
    "[38 lines are unchanged: lines 4-41 of the earlier result of this call. Run again for all of it.]",
  ]);
});

test("behind a pipe, with no status, it keeps an error line and the summary", () => {
  const talk = new Talk();
  const run = [
    "ok does not error when empty",
    ...codeLines(9),
    ...FAILURES,
    "FAILED test_case_0",
    ...codeLines(9, "b"),
    "20 failed in 0.2s",
  ].join("\n");
  talk.shell("pytest | tail -60", run);
  const kept = talk
    .shell("pytest | tail -60", run)
    .split("\n")
    .filter((line) => !line.startsWith("["));
  expect(kept).toEqual([FAILURES[1], "FAILED test_case_0", "20 failed in 0.2s"]);
});

test("another command's output can be pointed at, and is named by its ends", () => {
  const talk = new Talk();
  talk.shell(
    `cd /home/dev/projects/accounting/services &&\n  ./report --since yesterday --format long`,
    LINES.join("\n"),
  );
  expect(talk.shell("./report --all", LINES.join("\n"))).toContain(
    "of the earlier output of `cd /home/dev/projects/accounti…-since yesterday --format long`",
  );
});

test("in a repeated diff, a new line keeps its file and its hunk", () => {
  const talk = new Talk();
  const file = (name, lines) => [
    `diff --git a/${name} b/${name}`,
    "@@ -1,40 +1,40 @@",
    ...lines.map((line) => `+${line}`),
  ];
  const [first, second] = [file("a.ts", codeLines(40, "error")), file("b.ts", codeLines(40, "b"))];
  talk.shell("git diff", [...first, ...second].join("\n"));
  const lines = talk.shell("git diff", [...first, ...second, `+${NEW}`].join("\n")).split("\n");
  expect(lines.filter((line) => !line.startsWith("["))).toEqual([
    ...second.slice(0, 2),
    ...second.slice(-3),
    `+${NEW}`,
  ]);
});

test("any other call points only at itself, and recall never does", () => {
  const talk = new Talk();
  const twice = (name, first, second = first) =>
    [first, second].map((args) => talk.call(name, args, LINES.join("\n")))[1];
  expect(twice("mcp__docs__page", { id: 1, full: true }, { full: true, id: 1 })).toBe(
    "[214 lines are unchanged: lines 1-214 of the earlier result of this call. Call again for all of it.]",
  );
  expect(twice("mcp__docs__page", { id: 2 }, { id: 3 })).toBe(LINES.join("\n"));
  for (const name of ["recall", "thresh_recall", "mcp__plugin_thresh_core__recall"])
    expect(twice(name, { handle: "a" })).toBe(LINES.join("\n"));
});

test("what the host attached stays beside a pointer", () => {
  const talk = new Talk();
  const text = `${LINES.join("\n")}\n\n<system-reminder>\n${codeLines(20, "rule").join("\n")}\n</system-reminder>`;
  talk.shell("./report", text);
  expect(talk.shell("./report", text)).toBe(
    `${pointersIn(talk.sent()[1])[0]}${text.slice(text.indexOf("\n\n<system"))}`,
  );
});

test("a few short lines are shown, not pointed at, and pointers can be switched off", () => {
  for (const [lines, options] of [
    [codeLines(3).map((line) => line.repeat(9))],
    [[..."abcdefghijklmnopqrstuvwxyz"]],
    [LINES, { point: false }],
  ]) {
    const talk = new Talk(options);
    talk.shell("./report", lines.join("\n"));
    expect(talk.shell("./report", lines.join("\n"))).toBe(lines.join("\n"));
  }
});

test("a file of lines that all repeat still shows where one changed", () => {
  const talk = new Talk();
  const lines = Array.from({ length: 900 }, (_, index) => LINES[index % 3]);
  talk.read("a.ts", lines);
  const text = talk.read("a.ts", lines.with(500, NEW));
  expect(text).toContain(`498\t${lines[497]}\n${lines[498]}\n500\t${lines[499]}\n${NEW}\n`);
  expect(text.split("\n").length).toBeLessThan(20);
});

test("with thinning off, the lines beside a pointer keep the host's numbers", () => {
  const text = afterEdit({ thin: false }).read("src/cart.ts", LINES.with(60, NEW), { offset: 11 });
  expect(text.split("\n").slice(2, -1).join("\n")).toBe(numbered(LINES.with(60, NEW).slice(57, 64), 58));
});

test.for([
  ["packages/shop/src/cart.ts", "", "packages/shop/src/cart.ts, lines 1-214"],
  ["C:\\dev\\shop\\src\\cart.ts", "", "src/cart.ts, lines 1-214"],
  ["cart.ts", "<path>cart.ts</path>\n", "<path>cart.ts</path>"],
])("a repeated read of %s under the header %j is titled %j", ([path, header, title]) => {
  const talk = new Talk();
  const [, text] = [1, 2].map(() => talk.call("read", { path }, header + numbered(LINES)));
  expect(text.split("\n").slice(0, -1)).toEqual([title]);
});

test.for(["[120 more lines in file. Use offset=215 to continue.]", "... (120 more lines, use offset=215)"])(
  "the footer %j stays after a pointer",
  (footer) => {
    const talk = new Talk();
    const read = (lines) => talk.call("read", { path: "a.ts" }, [...lines, footer].join("\n"), { isNumbered: false });
    read(LINES);
    expect(read(LINES.with(0, NEW)).split("\n")).toEqual([
      "a.ts, lines 1-214",
      NEW,
      ...LINES.slice(1, 4),
      "[lines 5-214 are unchanged: lines 5-214 of the earlier read. Read again for all of it.]",
      footer,
    ]);
  },
);

test("a line that only mentions a reminder does not end what is compared", () => {
  const talk = new Talk();
  const text = LINES.with(9, "strip('<system-reminder>');").join("\n");
  talk.shell("cat a.ts", text);
  expect(talk.shell("cat a.ts", text)).toMatch(/^\[214 lines are unchanged: .*\]$/);
});

test("a command is quoted on one line", () => {
  const talk = new Talk();
  talk.shell(" cd api &&\n    ./report\n", LINES.join("\n"));
  expect(talk.shell("./report", LINES.join("\n"))).toContain("output of `cd api && ./report`");
});

test("a read too short to be thinned keeps the host's numbers beside a pointer", () => {
  const talk = new Talk();
  const lines = codeLines(12);
  talk.read("a.ts", lines);
  expect(talk.read("a.ts", lines.with(0, NEW)).split("\n").slice(1, -1).join("\n")).toBe(
    numbered([NEW, ...lines.slice(1, 4)]),
  );
});
