// Pages and searches of a stored output. test/server/recall.test.ts follows them through the tool.
import { expect, test } from "vitest";
import { recallPage } from "../../src/deliver/recall.ts";
import { saveOutput } from "../../src/store/outputs.ts";
import { bodyRoom, DEFAULT_REPLY_LIMIT, sizeLimit } from "../../src/text/reply-limit.ts";

const ROOM = bodyRoom(DEFAULT_REPLY_LIMIT);
const recallFrom = (content, request, limit = DEFAULT_REPLY_LIMIT) =>
  recallPage({ handle: saveOutput(Buffer.from(content)), ...request }, limit);
const TEXT = "one\n\x1b[1mtwo\x1b[0m\nthree words\nfour";

test.for([
  [{}, "lines 1-4 of 4\none\ntwo\nthree words\nfour"],
  [{ lines: "2-3" }, "lines 2-3 of 4\ntwo\nthree words"],
  [{ lines: "4-99" }, "lines 4 of 4\nfour"],
  [{ lines: " 3:10 " }, "lines 3 of 4\ns"],
  [{ lines: "3:6-" }, "lines 3-4 of 4\nwords\nfour"],
  [{ lines: "03:6-10" }, "lines 3-4 of 4\nwords\nfour"],
  [{ find: "wo" }, "2 matching lines of 4\n2: two\n3: three words"],
  [{ find: "wo", lines: "3-" }, "1 matching line of 4\n3: three words"],
  [{ find: "Two" }, "0 matching lines of 4 (find is literal and case-sensitive)"],
])("%j", async ([request, expected]) => {
  expect(await recallFrom(TEXT, request)).toBe(expected);
});

test.for([
  ["5", /has 4 lines\. Ask for lines within 1-4\./],
  ["line 3:6", /rising range/],
  ["3:6 on", /rising range/],
])("the lines %j are refused", async ([lines, message]) => {
  await expect(recallFrom(TEXT, { lines })).rejects.toThrow(message);
});

test("a handle may be pasted with the word before it", async () => {
  expect(await recallPage({ handle: ` recall  ${saveOutput(Buffer.from("a\n"))} ` }, DEFAULT_REPLY_LIMIT)).toBe(
    "lines 1 of 1\na",
  );
});

test("an output may be empty, end in half a character, or have one where two reads meet", async () => {
  expect(await recallFrom("")).toMatch(/ of 0$/);
  expect(await recallFrom([0x61, 0xc3])).toBe("lines 1 of 1\na\\xC3");
  expect(await recallFrom(`${"x".repeat(65_535)}é\n`, { lines: "1:65533" })).toBe("lines 1 of 1\nxxé");
});

test.for([
  ["short lines", "a\n".repeat(3000), {}, "lines 1-400 of 3000, next: lines 401-3000"],
  ["long lines", `${"a".repeat(99)}\n`.repeat(300), {}, "lines 1-160 of 300, next: lines 161-300"],
  ["a line that just overflows", `a\n${"b".repeat(15_998)}\nc`, {}, "lines 1 of 3, next: lines 2-3"],
  [
    "a range",
    "a\n".repeat(3000),
    { lines: "1-2500" },
    `lines 1-${ROOM.lines} of 3000, next: lines ${ROOM.lines + 1}-2500`,
  ],
  ["one huge line", "a".repeat(99_000), { lines: "1:5" }, `lines 1 of 1, next: lines 1:${ROOM.characters + 5}-1`],
  ["matches", "a\n".repeat(500), { find: "a" }, "500 matching lines of 500, next: lines 401-500"],
])("a full page of %s says where the next one starts", async ([, content, request, header]) => {
  expect((await recallFrom(content, request)).split("\n")[0]).toBe(header);
});

test("the first page is no larger than the host's limit", async () => {
  const page = await recallFrom("a\n".repeat(300), {}, sizeLimit({ bytes: 9000, lines: 104 }));
  expect(page).toMatch(/^lines 1-100 of 300,/);
});

const AROUND = `${"a".repeat(500)}!${"b".repeat(999)}`;

test.for([
  [AROUND, `1: ${AROUND}`],
  [`xx${AROUND}y`, `1:2: …${AROUND}…`],
])("a match in a long line is shown with its surroundings %#", async ([line, row]) => {
  expect(await recallFrom(line, { find: "!" })).toBe(`1 matching line of 1\n${row}`);
});

test("the offset before a match counts from the line's start, also when the search began inside the line", async () => {
  expect(await recallFrom(`xxxxx${AROUND}`, { find: "!", lines: "1:3" })).toBe(`1 matching line of 1\n1:5: …${AROUND}`);
});
