// Markers, and the limits on a line and on a reply.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { renderBody } from "../../src/deliver/render.ts";
import { deliverText, holdReplyLimit, offerRecall } from "../../src/deliver/text.ts";
import { findOutput } from "../../src/store/outputs.ts";
import { keep } from "../../src/text/reduction.ts";
import { bodyRoom, DEFAULT_REPLY_LIMIT, sizeLimit } from "../../src/text/reply-limit.ts";
import { handleIn } from "../support/thresh.ts";

const LIMIT = sizeLimit({ bytes: 9000, lines: 200 });
const ROOM = bodyRoom(LIMIT);
const omitted = (startLine, endLine, more) => ({ kind: "omitted", startLine, endLine, ...more });
const render = (...spans) => renderBody(spans, ROOM, { clipLines: true });
const LONG = `<${"x".repeat(1999)}>`;
const CLIPPED = (where) => `<${"x".repeat(1499)} [… middle of ${where} cut] ${"x".repeat(399)}>`;
const JSON_LINE = JSON.stringify([LONG]);

test.for([
  ["one line", [omitted(4, 4)], "[… line 4]"],
  ["a label", [omitted(4, 9, { label: "6 similar" })], "[… 6 similar, lines 4-9]"],
  ["a cut as small as its marker", [omitted(4, 4, { text: "0123456789" })], "0123456789"],
  ["a larger cut", [omitted(4, 4, { text: "0123456789a" })], "[… line 4]"],
  ["a line at the limit", [keep(LONG.slice(1)), keep(LONG)], `${LONG.slice(1)}\n${CLIPPED("line")}`],
  ["a long line in a span", [keep(`a\n${LONG}`, { startLine: 7 })], `a\n${CLIPPED("line 8")}`],
  ["a long line that fits its budget", [keep(LONG, { isUnclipped: true })], LONG],
  ["a line of JSON among others", [keep(`${JSON_LINE}\n${LONG}`)], `${JSON_LINE}\n${CLIPPED("line")}`],
  ["a long line in a JSON document", [keep(`[\n"${LONG}"\n]`)], `[\n"${LONG}"\n]`],
  ["a long number", [keep("1".repeat(2001))], `${"1".repeat(1500)} [… middle of line cut] ${"1".repeat(400)}`],
])("%s", ([, spans, body]) => {
  expect(render(...spans)).toBe(body);
});

test("without clipping, lines stay whole up to the body's limit, and past it only the long ones are cut", () => {
  const bodyOf = (text) => renderBody([keep(text)], ROOM, { clipLines: false });
  const full = `${"y".repeat(2000)}\n`.padEnd(ROOM.characters, "x");
  expect(bodyOf(full)).toBe(full);
  expect(bodyOf(`${full}x`)).toMatch(/^y{2000}\nx{1500} \[… middle of line cut\] x{400}$/);
});

const ROWS = Array.from({ length: ROOM.lines + 1 }, (_, index) => `${index + 1}`);

test("a body of too many lines loses its middle, and the marker names just those lines", () => {
  expect(render(keep(ROWS.slice(1).join("\n")))).not.toContain("[…");
  const [head, start, end, tail] = render(keep(ROWS.join("\n"), { startLine: 1 })).split(/\n\[… lines (\d+)-(\d+)\]\n/);
  expect([head, tail]).toEqual([ROWS.slice(0, start - 1).join("\n"), ROWS.slice(end).join("\n")]);
  expect(head.split("\n").length).toBeGreaterThan(3 * tail.split("\n").length);
});

test.for([
  ["have no numbers", undefined, undefined],
  ["lose their numbers", 1, undefined],
  ["are out of order", 5000, 1],
])("where the cut lines %s, the marker counts them", ([, ...startLines]) => {
  const halves = [ROWS.slice(0, 155), ROWS.slice(155)];
  const body = render(...halves.map((rows, index) => keep(rows.join("\n"), { startLine: startLines[index] })));
  expect(body).toContain(`\n[… ${ROWS.length - body.split("\n").length + 1} more lines]\n`);
});

test("a host with a higher limit gets more text whole, but no more of a text that is cut", () => {
  const linesShown = (count, limit) =>
    renderBody([keep("x\n".repeat(count).trim())], bodyRoom(limit), { clipLines: true }).split("\n").length;
  const higher = sizeLimit({ bytes: 90_000, lines: 4000 });
  expect([linesShown(3000, higher), linesShown(5000, higher)]).toEqual([3000, linesShown(5000, DEFAULT_REPLY_LIMIT)]);
});

test("a text gets a handle only when some of it was cut", () => {
  expect(deliverText("2 files", [], "", LIMIT)).toBe("2 files");
  expect(deliverText("2 files", [keep(LONG), omitted(2, 2, { text: "b" })], "raw", LIMIT)).toBe(`2 files\n${LONG}\nb`);
  const cut = deliverText("2 files", [keep("a"), omitted(2, 9)], "raw", LIMIT);
  expect(cut).toBe(`2 files, recall ${handleIn(cut)}\na\n[… lines 2-9]`);
  expect(readFileSync(findOutput(handleIn(cut)), "utf8")).toBe("raw");
  expect(offerRecall(() => JSON.parse("{"))).toEqual({
    note: "cut lines could not be stored (error in the state folder)",
  });
});

test.for([
  ["characters", "x".repeat(LIMIT.characters - 200), /\[… middle of line 1 cut\]/],
  ["lines", "x\n".repeat(LIMIT.lines - 1), /\nx\n\[… lines \d+-\d+\]\nx\n/],
])("a reply passes up to its limit of %s, which leaves room for a note", ([, text, marker]) => {
  expect(holdReplyLimit(text, LIMIT)).toBe(text);
  expect(holdReplyLimit(`${text}x`, LIMIT)).toMatch(/^over the reply limit, recall \w+\n/);
  expect(holdReplyLimit(`${text}x`, LIMIT)).toMatch(marker);
});
