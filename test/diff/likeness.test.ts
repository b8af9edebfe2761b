// How much of a secret file a text must hold to count as its copy.
import { expect, test } from "vitest";
import { LIKENESS, LikenessIndex } from "../../src/reduce/diff/likeness.ts";

const ONE_LINE = Array.from({ length: 100 }, (_, index) => `key${index}`).join(",");

test.for([
  ["the same text", "a\nb\n", "a\nb\n", "copy"],
  ["another line ending and blank ends", "a\nb\n", "\na\r\nb", "copy"],
  ["half of the lines", "a\nb\n", "a\nc\n", "similar"],
  ["under half of the original", "a\nb\nc\n", "a\n", "none"],
  ["under half of the candidate", "a\nb\n", "a\nb\nc\nd\ne\n", "none"],
  ["a line repeated in the candidate", "a\nb\nc\nd\n", "a\na\na\na\n", "none"],
  ["a line repeated in both", "a\na\nb\nc\n", "a\na\nd\ne\n", "similar"],
  ["one long line with its end edited", ONE_LINE, `${ONE_LINE}!`, "similar"],
  ["no shared line", "a\n", "b\n", undefined],
  ["a blank original", " \n", "\n", undefined],
])("%s", ([, text, candidate, likeness]) => {
  const original = { text, matchesAsPrefix: false };
  expect(new LikenessIndex([original]).compare(candidate).get(original)).toBe(LIKENESS[likeness]);
});

test("each original is graded, and one may match as the start of a longer text", () => {
  const originals = [true, false].map((matchesAsPrefix) => ({ text: "a\n", matchesAsPrefix }));
  const grades = (text) => [...new LikenessIndex(originals).compare(text).values()];
  expect(grades("a\nb\nc\n")).toEqual([LIKENESS.copy, LIKENESS.none]);
  expect(grades("b\nc\na\n")).toEqual([LIKENESS.none, LIKENESS.none]);
});
