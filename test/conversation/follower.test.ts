// The host may change a history between two requests. What is sent depends only on the history as it then is.
import { expect, test } from "vitest";
import { HistoryFollower } from "../../src/conversation/follower.ts";
import { codeLines, Talk } from "./support.ts";

const LINES = codeLines(100);
const withId = (event, id) => ({ ...event, result: { ...event.result, call: { ...event.result.call, id } } });

test.for([
  ["goes back to before a result", (events) => events.slice(0, 3)],
  ["goes back to before a request", (events) => events.slice(0, 1)],
  ["holds nothing", () => []],
  ["has a summary in place of a result", (events) => events.with(2, { kind: "note", text: "Read a.ts." })],
  ["has a result in place of a request", (events) => events.with(1, withId(events[2], "earlier"))],
  ["has the same text under another call", (events) => events.with(4, withId(events[4], "retried"))],
])("a history that now %s is sent as after a restart", ([, change]) => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.read("a.ts", LINES);
  talk.events = change(talk.events);
  expect(talk.sent()).toEqual(talk.sent(new HistoryFollower()));
});

test("a changed setting takes effect in a turn that opens with a note from the host", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.options = { ...talk.options, thin: false };
  talk.events.push({ kind: "request" }, { kind: "user", text: "Go on." }, { kind: "note", text: "Use tabs." });
  expect(talk.sent()).toEqual([talk.results[0].text]);
});
