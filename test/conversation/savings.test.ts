// What the engine reports to the ledger, and its own reckoning of the context's size.
import { expect, test } from "vitest";
import { describeCall } from "../../src/conversation/calls.ts";
import { Conversation } from "../../src/conversation/conversation.ts";
import { estimateTokens } from "../../src/text/tokens.ts";
import { COLD, codeLines, numbered, optionsWith, Talk } from "./support.ts";

const LINES = codeLines(200);
const saving = (before, after) => estimateTokens(before) - estimateTokens(after);

test.for([
  ["thin", "Read", numbered(LINES)],
  ["group", "Grep", LINES.map((line, index) => `src/a.ts:${index + 1}:${line}`).join("\n")],
  ["group", "Write", "File created successfully at: src/a.ts"],
])("what %s saves on a result of %s is reported once, under the call's id", ([step, name, text]) => {
  const talk = new Talk();
  const shown = talk.call(name, { path: "src/a.ts" }, text);
  expect(talk.rewrites.progress).toEqual({
    results: [{ id: "call 0", savedTokens: { [step]: saving(text, shown) } }],
    clearings: [],
  });
  talk.sent();
  expect(talk.rewrites.progress).toEqual({ results: [], clearings: [] });
});

test("the savings of a result's steps add up to all that it lost", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  const shown = talk.read("a.ts", LINES);
  const { thin, point } = talk.rewrites.progress.results[0].savedTokens;
  expect(thin + point).toBe(saving(numbered(LINES), shown));
});

test("a tombstone saves what the model saw, less itself", () => {
  const talk = new Talk();
  const shown = talk.read("a.ts", LINES);
  const [text] = talk.nextTurn(COLD);
  expect(talk.rewrites.progress.clearings[0].tombstones).toEqual([
    { id: "call 0", text, savedTokens: saving(shown, text) },
  ]);
});

test("the host is told to rewrite only the results that changed", () => {
  const talk = new Talk();
  talk.shell("pwd", "/p");
  talk.read("a.ts", LINES);
  talk.nextTurn(COLD);
  expect([...talk.rewrites.texts.keys()]).toEqual(["call 1"]);
});

test("what the model wrote in a call counts towards the context, however deep it lies", () => {
  const conversation = new Conversation(optionsWith(new Map()));
  const edits = LINES.map((line) => ({ newText: line }));
  conversation.addResult({ call: describeCall("id", "edit", { edits, path: null }), text: "" });
  expect(conversation.tokens).toBe(estimateTokens([...LINES, "null"].join("\n")));
});

test("a result that outlived a clearing is priced from its new place in the context", () => {
  const talk = new Talk();
  talk.shell("./report", codeLines(600, "row").join("\n"));
  talk.read("a.ts", LINES);
  talk.edit("a.ts");
  talk.nextTurn(COLD);
  const [, tombstone] = talk.nextTurn();
  const { rewrittenTokens } = talk.rewrites.progress.clearings[0];
  expect(rewrittenTokens).toBeGreaterThan(estimateTokens(tombstone));
  expect(rewrittenTokens).toBeLessThan(100);
});
