// A host that stores what it was given: the engine is rebuilt from results that are already shortened.
import { expect, test } from "vitest";
import { describeCall } from "../../src/conversation/calls.ts";
import { Conversation } from "../../src/conversation/conversation.ts";
import { codeLines, numbered, optionsWith, pointersIn } from "./support.ts";

const LINES = codeLines(200);
const EDITED = LINES.with(100, "    return Math.round(total);");

const read = (id, lines, more) => ({
  call: describeCall(id, "Read", { file_path: "a.ts" }),
  text: numbered(lines),
  isNumbered: true,
  ...more,
});
const run = (id, text, more) => ({ call: describeCall(id, "Bash", { command: "./report" }), text, ...more });
const start = (stored = new Map()) => new Conversation(optionsWith(stored, { clear: "always" }));

/** Gives the engine that shortened `results`, and what the host then holds. */
function shorten(...results) {
  const earlier = start();
  const held = results.map((result) => {
    earlier.noteRequest();
    return { ...result, text: earlier.addResult(result).text };
  });
  return { earlier, held };
}

function rebuild(held, earlier, stored) {
  const conversation = start(stored);
  for (const result of held) {
    conversation.adoptResult(result, earlier);
    conversation.noteRequest();
  }
  conversation.noteRequest();
  return conversation;
}

function tombstonesOf(conversation) {
  conversation.note({ kind: "user", text: "Go on." });
  return conversation.clearOldResults()?.tombstones ?? [];
}

test("after a rebuild, a new read points at the results that show its lines", () => {
  const { earlier, held } = shorten(read("first", LINES), read("second", EDITED));
  expect(pointersIn(rebuild(held, earlier).addResult(read("third", [...EDITED, "}"])).text)).toEqual([
    "[lines 1-97 are unchanged: lines 1-97 of the 2nd-last read]",
    "[lines 98-104 are unchanged: lines 98-104 of the previous read]",
    "[lines 105-197 are unchanged: lines 105-197 of the 2nd-last read. Read again for all of it.]",
  ]);
});

test("a result is known again although the host trimmed it or added to it", () => {
  const output = `${LINES.join("\n")}\n`;
  for (const text of [output.trim(), `${output}\nShell cwd was reset.`]) {
    const { earlier } = shorten(run("first", output));
    expect(pointersIn(rebuild([run("first", text)], earlier).addResult(run("second", output)).text)).toHaveLength(1);
  }
});

test.for([
  ["the engine that shortened it is gone", ({ held }) => rebuild(held)],
  ["the host has emptied it", ({ held, earlier }) => rebuild([{ ...held[0], text: "[Cleared]" }, held[1]], earlier)],
  ["the host has dropped it", ({ held, earlier }) => rebuild(held.slice(1), earlier)],
])("nothing points at a read's lines, not even through a later read, when %s", ([, restart]) => {
  const conversation = restart(shorten(read("first", LINES), read("second", EDITED)));
  expect(pointersIn(conversation.addResult(read("third", [...EDITED, "}"])).text)).toEqual([]);
});

test.for([
  ["that this engine wrote", true],
  ["from before a restart", false],
])("what a stored pointer %s refers to is not cleared", ([, isKnown]) => {
  const { earlier, held } = shorten(
    read("first", LINES),
    run("other", codeLines(200, "row").join("\n")),
    read("second", EDITED, { hasAttachments: true }),
  );
  expect(tombstonesOf(rebuild(held, isKnown ? earlier : undefined)).map(({ id }) => id)).toEqual(["other"]);
});

test("a stored result that only mentions a pointer keeps nothing from being cleared", () => {
  const mention = run("second", "3 files are unchanged: a b c", { hasAttachments: true });
  expect(tombstonesOf(rebuild([run("first", LINES.join("\n")), mention])).map(({ id }) => id)).toEqual(["first"]);
});

test("a stored read is recalled as the host first gave it, or else as it was stored", () => {
  const { earlier, held } = shorten(read("first", LINES));
  const clear = (known) => {
    const stored = new Map();
    const [{ text }] = tombstonesOf(rebuild(held, known, stored));
    return [text.split(", recall")[0], ...stored.values()];
  };
  expect(clear(earlier)).toEqual(["[thresh: cleared lines 1-200 of a.ts", numbered(LINES)]);
  expect(clear(undefined)).toEqual(["[thresh: cleared a read of a.ts", held[0].text]);
});

test("a result with pointers comes with its thinned text, for when what they refer to is gone", () => {
  const conversation = start();
  conversation.addResult(read("first", LINES));
  const { text, wholeText } = conversation.addResult(read("second", LINES));
  expect(pointersIn(text)).toHaveLength(1);
  expect(wholeText.split("\n")).toEqual(
    LINES.map((line, index) => (index === 0 || index % 10 === 9 ? `${index + 1}\t${line}` : line)),
  );
});
