// How a command's reply is put together: its body, its stored copy, its notes, and what a hook does with it.
import { expect, test } from "vitest";
import { annotate } from "../../src/deliver/annotate.ts";
import { COMMON_LIMITS, viewText } from "../../src/deliver/baseline.ts";
import { reduceHostCommand } from "../../src/deliver/host-command.ts";
import { reduceRaw } from "../../src/deliver/reduce-raw.ts";
import { Capture } from "../../src/store/capture.ts";
import { keep } from "../../src/text/reduction.ts";
import { DEFAULT_REPLY_LIMIT, sizeLimit } from "../../src/text/reply-limit.ts";
import { makeFolder } from "../support/thresh.ts";
import { deliver, exit, RUN } from "./support.ts";

const storage = { saveOutput: () => "a1b2c3d4", readFailing() {}, writeFailing() {} };
const fullDisk = {
  ...storage,
  saveOutput() {
    throw Object.assign(new Error("full"), { code: "ENOSPC" });
  },
};
const showing = (text, run) => ({ reduction: [keep(text)], run });
const CUT = "exit 0, recall a1b2c3d4\nkept";

test.for([
  ["a body that saves less than a handle costs", `kept ${"x".repeat(15)}`, "whole"],
  ["a body that saves as much", `kept ${"x".repeat(16)}`, CUT],
  ["other line ends", "kept\r\n\r\n", "whole"],
  ["a few trailing blanks", `kept${"\n".repeat(80)}`, "whole"],
  ["many trailing blanks", `kept${"\n".repeat(81)}`, "exit 0\nkept"],
  ["colours alone", "\x1b[1mkept\x1b[0m\n", "exit 0\nkept"],
  ["a little text with a control character", "1%\rkept", CUT],
  ["a little text with a tab", "a\tkept", "whole"],
])("%s", async ([, raw, expected]) => {
  const { text, isUntouched, isCopyMissing } = await deliver(raw, showing("kept"), {}, { storage });
  expect(text).toBe(expected === "whole" ? `exit 0\n${raw}` : expected);
  expect([isUntouched, isCopyMissing]).toEqual([expected === "whole", false]);
});

test("a test run is shown reduced however little that saves, and whole when only its line ends would change", async () => {
  const textOf = async (raw, body) => (await deliver(raw, showing(body, RUN), {}, { storage })).text;
  expect(await textOf("ok\nkept", "kept")).toBe("exit 0 pytest PASSED: 3 passed, recall a1b2c3d4\nkept");
  expect(await textOf("a\r\nb\r\n", "a\nb")).toBe("exit 0 pytest PASSED: 3 passed\na\r\nb\r\n");
});

test("where the reduction grew, the raw text is shown without its colours, and with long lines cut", async () => {
  const raw = `\x1b[1mhead\x1b[0m\n${"x".repeat(3000)}`;
  const { text } = await deliver(raw, showing("y\n".repeat(1600)), {}, { storage });
  expect(text).toMatch(/^exit 0, recall \w+\nhead\nx{1500} \[… middle of line 2 cut\] x{400}$/);
});

test("annotations go before the body outgrows the raw text", async () => {
  const reduced = { reduction: [keep("a.py:3", { place: {} })], run: RUN };
  const bodyOf = async (raw) =>
    (await deliver(raw, reduced, {}, { storage, nameSymbol: async () => "total" })).text.split("\n")[1];
  expect([await bodyOf("x".repeat(18)), await bodyOf("x".repeat(17))]).toEqual(["a.py:3  (in total)", "a.py:3"]);
});

test.for([
  ["control bytes", "\x01\x02\0abcde", true],
  ["mostly NULs", "a\0\0\0b\0\0\0\0", true],
  ["a few control bytes", "\x01\x02abcdef", false],
  ["one control byte among NULs", "\x01\0\0abcde", false],
  ["names between NULs", "ab\0cd\0ef\0", false],
])("output of %s is binary: %s", async ([, raw, isBinary]) => {
  const { text, isUntouched } = await deliver(raw, showing(raw), {}, { storage });
  const hidden = `exit 0, binary output of ${raw.length} bytes not shown, recall a1b2c3d4`;
  expect([text, isUntouched]).toEqual(isBinary ? [hidden, false] : [`exit 0\n${raw}`, true]);
});

test.for([
  [{ ending: exit(2) }, "exit 2"],
  [{ notes: ["in the background"] }, "exit 0, in the background"],
  [{ ending: { kind: "timeout" } }, "timeout"],
  [{ expectsTests: true, elapsedSeconds: 12 }, "exit 0 INCOMPLETE: no test summary recognised, took 12s"],
  [
    { ending: { kind: "timeout" }, expectsTests: true },
    "timeout INCOMPLETE: no test summary recognised, pass a larger timeout to allow more time, recall a1b2c3d4",
  ],
])("an empty output with %j", async ([result, text]) => {
  expect(await deliver("", showing(""), result, { storage })).toMatchObject({ text, isUntouched: false });
});

test("a cut that cannot be stored says so, and offers no handle", async () => {
  expect(await deliver("x".repeat(200_000), showing("kept"), {}, { storage: fullDisk })).toMatchObject({
    text: "exit 0, cut lines could not be stored (ENOSPC in the state folder)\nkept",
    isCopyMissing: true,
    isUntouched: false,
    handle: undefined,
  });
});

test.for([
  [{}, {}, " (0 new, 1 fixed)"],
  [{ isEmpty: true, skipped: { count: 1, names: ["other"] } }, {}, " (0 new, 1 fixed)"],
  [{ isEmpty: true }, {}],
  [{ hasSummary: false }, {}],
  [{ doubts: ["a doubt"] }, {}],
  [{}, { ending: { kind: "signal", name: "SIGKILL" } }],
  [{}, { command: undefined }],
  [{}, { cwd: undefined }],
])("after a failure, a run with %j and %j", async ([facts, result, change]) => {
  const aids = { storage: { ...storage, readFailing: () => ["a"] } };
  const { text } = await deliver(
    "",
    showing("", { ...RUN, ...facts }),
    { command: "pytest", cwd: "/p", ...result },
    aids,
  );
  expect(/ \(.*\)/.exec(text)?.[0]).toBe(change);
});

test("a place gets its code, its newness and its symbol, on its first line, for the first forty lookups", async () => {
  const source = { nameSymbol: async ({ line }) => `f${line}`, quoteLine: async () => "price = '$&'" };
  const place = { file: "a.py", line: 3 };
  const spans = [
    keep("first\nsecond", { place, unquoted: place, failure: "a" }),
    keep("old", { failure: "b" }),
    keep("new", { failure: "a" }),
    keep("plain"),
    ...Array(20)
      .fill([keep("named", { place }), keep("quoted", { unquoted: place })])
      .flat(),
  ];
  const textsWith = async (lookups) =>
    (await annotate(spans, new Set(["a"]), lookups, DEFAULT_REPLY_LIMIT)).map(({ text }) => text);
  const texts = await textsWith(source);
  expect(texts.slice(0, 4)).toEqual(["first  price = '$&'  (new)  (in f3)\nsecond", "old", "new  (new)", "plain"]);
  expect(texts.slice(-4)).toEqual(["named  (in f3)", "quoted  price = '$&'", "named", "quoted"]);
  expect((await textsWith({}))[0]).toBe("first  (new)\nsecond");
});

test.for([
  [29, "a.py:3  x = 1  (new)  (in f)"],
  [28, "a.py:3  x = 1  (new)"],
  [20, "a.py:3  (new)"],
])("in a room of %i bytes, the annotated line is %j", async ([bytes, text]) => {
  const span = keep("a.py:3", { place: {}, unquoted: {}, failure: "a" });
  const source = { nameSymbol: async () => "f", quoteLine: async () => "x = 1" };
  expect(await annotate([span], new Set(["a"]), source, sizeLimit({ bytes, lines: 1 }))).toMatchObject([{ text }]);
});

test.for([
  [{ bytes: 7, characters: 6, lines: 3 }, 2, "a\né\nc\n", "a\né\nc\n"],
  [{ bytes: 9, lines: 2 }, undefined, "a\né", "é\nc"],
  [{ characters: 4 }, undefined, "a\né\n", "é\nc\n"],
  [{ bytes: 6 }, 2, "a\n", "c\n"],
])("a host with the limit %j and a preview of %s", ([known, previewCharacters, ...expected]) => {
  const view = { limit: sizeLimit(known), previewCharacters };
  expect(["head", "tail"].map((end) => viewText("a\né\nc\n", view, end))).toEqual(expected);
});

test.for([
  ["blank lines that a body would drop", `kept${"\n".repeat(40)}`, "kept", []],
  ["a long status line", "some words\n".repeat(25), "some words\n".repeat(25), ["a note ".repeat(80)]],
])("%s cannot push a reply over its limit", async ([, raw, body, notes]) => {
  const limits = { ...COMMON_LIMITS, reply: sizeLimit({ bytes: 1000, lines: 30 }) };
  const { text } = await deliver(raw, showing(body), { notes }, { storage, limits });
  expect(text.length).toBeLessThanOrEqual(800);
  expect(text.split("\n").length).toBeLessThan(30);
});

test("savings are measured against the end of the output that the host would show, by how the command ended", async () => {
  const limits = { ...COMMON_LIMITS, failedShell: { limit: sizeLimit({ bytes: 99, lines: 1 }) } };
  const baselineOf = async (code) =>
    (await deliver(`${"x".repeat(70_000)}\nend`, showing(""), { ending: exit(code) }, { limits, storage })).baseline;
  expect([(await baselineOf(0)).length, await baselineOf(1)]).toEqual([51_200, "end"]);
});

const PROGRESS = Array.from({ length: 150 }, (_, index) => `INFO step ${index} of the import is done\n`).join("");
const CUT_DATA = { command: "cat log", wasCutByHost: true, bytes: 3000, maxTokens: 2000 };
const LARGE_DATA = { ...CUT_DATA, bytes: 6000, output: PROGRESS.slice(0, 5200) };

test.for([
  ["a short output", { output: "hi" }, undefined],
  ["a failure", { output: "no", ending: exit(1) }, /^exit 1\nno$/],
  ["a long log", {}, /^exit 0, recall a1b2c3d4\n/],
  ["data of any size that the host shows whole", { command: "cat log", output: PROGRESS.repeat(15) }, undefined],
  ["a cut that cannot be stored", { storage: fullDisk }, undefined],
  ["a reply as long as the host passes", { output: "no", ending: exit(1), bytes: 9 }, /^exit 1\nno$/],
  ["a longer one", { output: "no", ending: exit(1), bytes: 8 }, undefined],
  ["a little data that the host had cut", { ...CUT_DATA, output: "hi", previewCharacters: 1 }, /^exit 0\nhi$/],
  ["much data that the host had cut", CUT_DATA, /^exit 0, recall a1b2c3d4\n.{2000,2900}$/s],
  ["much data that the host previews", { ...LARGE_DATA, previewCharacters: 200 }, undefined],
  ["the same without a preview", LARGE_DATA, /^exit 0\n/],
  ["the same from a failed command", { ...LARGE_DATA, previewCharacters: 200, ending: exit(1) }, /^exit 1\n/],
])(
  "what a hook shows for %s",
  async ([, { output = PROGRESS, bytes = 99_000, previewCharacters, ...job }, expected]) => {
    const limits = { ...COMMON_LIMITS, shell: { limit: sizeLimit({ bytes }), previewCharacters } };
    const known = { command: "./import", cwd: "/nosuch", ending: exit(0), maxTokens: 200, limits, storage };
    const text = await reduceHostCommand({ ...known, capture: Capture.of(output), ...job });
    expect(text).toEqual(expected && expect.stringMatching(expected));
  },
);

test("a run that lost lines in its host fixes nothing, hangs nowhere, and counts only what was seen", async () => {
  const job = { command: "pytest -v", cwd: makeFolder(), ending: exit(1), maxTokens: 2000, limits: COMMON_LIMITS };
  const statusOf = async (lines, hasLostLines) => {
    const capture = Capture.of(["=== test session starts ===", "collected 3 items", "", ...lines].join("\n"));
    return (await reduceHostCommand({ ...job, capture, hasLostLines })).split("\n")[0];
  };
  const [first, second] = ["a.py::test_a FAILED [ 33%]", "a.py::test_b FAILED [ 66%]"];
  const summary = "=== 2 failed, 1 passed in 0.1s ===";
  await statusOf([first, second, summary]);
  expect(await statusOf([first, summary], true)).toMatch(/FAILED: 2 failed, 1 passed \(0 new, 0 fixed\)/);
  expect(await statusOf([first, "a.py::test_b "], true)).toMatch(/FAILED: at least 1 failed(?!.*running)/);
});

test("the reducers get the exit code, and none for a command that was stopped", async () => {
  const codes = [];
  const reduce = ({ context }) => codes.push(context.exitCode) && showing("");
  for (const ending of [exit(3), { kind: "timeout" }]) await deliver("", undefined, { ending }, { reduce });
  expect(codes).toEqual([3, undefined]);
});

test("the reducers get all of the bytes, and can look into the command's folder", () => {
  const reduce = (bytes, context) =>
    reduceRaw({ raw: Capture.of(bytes).raw, context: { maxTokens: 99, room: DEFAULT_REPLY_LIMIT, ...context } });
  expect(reduce(Buffer.from([0x61, 0xc3]), { command: "cat a" }).reduction).toMatchObject([{ text: "a\\xC3" }]);
  const cwd = makeFolder({ "package.json": '{ "scripts": { "test": "mocha; pytest" } }' });
  const doubtsIn = (folder) =>
    reduce("==== 3 passed in 0.01s ====\n", { command: "npm test | tail -1", exitCode: 0, cwd: folder }).run.doubts;
  expect([doubtsIn(cwd), doubtsIn(undefined)]).toEqual([["tail may have hidden a failure of npm test"], []]);
});
