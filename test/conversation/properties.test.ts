// From what the model was sent, with pointers followed and handles recalled, every raw result can be rebuilt.
import fc from "fast-check";
import { expect, test } from "vitest";
import { describeCall } from "../../src/conversation/calls.ts";
import { HistoryFollower } from "../../src/conversation/follower.ts";
import { ModContext, withoutPointers } from "../../src/hosts/claude-code/mod-context.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { rebuild } from "./rebuild.ts";
import { codeLines, isCleared, numbered, optionsWith, pointersIn } from "./support.ts";

const FILES = ["src/shop/checkout/cart.ts", "src/shop/checkout/tax.go", "src/shop/notes/list.txt"];
const ODD_LINES = [
  "",
  "}",
  "\treturn nil",
  "  x = 1\r",
  "3 apples",
  "done:",
  "café ☕",
  "--",
  "12\tpears",
  "    return total;",
];

const file = fc.constantFrom(...FILES);
const place = fc.nat(90);
const step = fc.oneof(
  { weight: 4, arbitrary: fc.record({ kind: fc.constantFrom("read", "range", "cat", "sed"), file, at: place }) },
  {
    weight: 3,
    arbitrary: fc.record({
      kind: fc.constant("edit"),
      file,
      at: place,
      removed: fc.nat(9),
      added: fc.array(fc.constantFrom(...ODD_LINES), { maxLength: 5 }),
    }),
  },
  { weight: 2, arbitrary: fc.record({ kind: fc.constantFrom("search", "list", "undo"), file, at: fc.nat(3) }) },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: fc.constantFrom("turn", "turn", "turn", "compaction", "rewind", "subagent"),
      at: fc.nat(3),
    }),
  },
);

function search(files, { at }) {
  return [...files].flatMap(([name, lines]) => {
    const isHit = (index) => lines[index]?.includes(`${at + 1});`);
    const isNear = (index) => [-2, -1, 0, 1, 2].some((offset) => isHit(index + offset));
    return lines.flatMap((line, index) =>
      isNear(index) ? [name, index + 1, line].join(isHit(index) ? ":" : "-") : [],
    );
  });
}

/** The call for a step, and its raw result. */
function callOf({ kind, file, at }, files) {
  const lines = files.get(file);
  const start = Math.min(at, lines.length - 1);
  const range = lines.slice(start, start + 40);
  return {
    read: () => ["Read", { file_path: file }, numbered(lines)],
    range: () => ["Read", { file_path: file, offset: start + 1, limit: 40 }, numbered(range, start + 1)],
    cat: () => ["Bash", { command: `cat ${file}` }, lines.join("\n")],
    sed: () => ["Bash", { command: `sed -n ${start + 1},${start + 40}p ${file}` }, range.join("\n")],
    search: () => ["Grep", { pattern: at }, search(files, { at }).join("\n")],
    list: () => [
      "Glob",
      { pattern: at },
      Array.from({ length: 30 }, (_, index) => `${FILES[(index >> at) % 3]}.${index}`).join("\n"),
    ],
    edit: () => ["Edit", { file_path: file }, "Done."],
    undo: () => ["Edit", { file_path: file }, "Done."],
  }[kind]();
}

/** A host that stores raw results, and has each request rewritten. */
function rewritingHost(options) {
  const follower = new HistoryFollower();
  return {
    arrive: (result) => result.text,
    request(history) {
      const events = history.flatMap(({ result, atSeconds }) =>
        result
          ? [
              { kind: "request", atSeconds },
              { kind: "result", result },
            ]
          : [
              { kind: "request", atSeconds: 0 },
              { kind: "user", text: "go", atSeconds },
            ],
      );
      const { texts } = follower.follow(events, options);
      return history.flatMap(({ result }) => (result ? (texts.get(result.call.id) ?? result.text) : []));
    },
    compact() {},
  };
}

/** A host that stores what it was given, and has old results cleared between turns. */
function storingHost(options) {
  const context = new ModContext(options);
  const messagesOf = ({ result, stored }) =>
    result
      ? [
          {
            role: "assistant",
            content: [{ type: "tool_use", id: result.call.id, name: result.call.name, input: result.call.args }],
          },
          { role: "user", content: [{ type: "tool_result", tool_use_id: result.call.id, content: stored }] },
        ]
      : [
          { role: "assistant", content: [] },
          { role: "user", content: [{ type: "text", text: "go" }] },
        ];
  return {
    arrive: (result) => context.addResult(result).text,
    request(history) {
      context.adopt(history.flatMap(messagesOf), options);
      const tombstones = history.at(-1)?.result ? [] : (context.planClearing()?.tombstones ?? []);
      for (const { id, text } of tombstones) history.find(({ result }) => result?.call.id === id).stored = text;
      context.adopt(history.flatMap(messagesOf), options);
      context.noteRequest();
      return history.flatMap(({ result, stored }) => (result ? stored : []));
    },
    compact(history) {
      for (const entry of history)
        if (entry.result) entry.stored = withoutPointers(entry.result.call.id, entry.stored) ?? entry.stored;
    },
  };
}

let calls = 0;

/** One agent's history, which is checked after every step. */
function makeAgent(makeHost, seen) {
  const stored = new Map();
  const host = makeHost(optionsWith(stored, { clear: "always" }));
  let [history, before] = [[], []];
  const check = (mayChange) => {
    const texts = host.request(history);
    const results = history.flatMap(({ result }) => result ?? []);
    const sent = results.map(({ call }, index) => ({ call, text: texts[index] }));
    expect(rebuild(sent, (handle) => stored.get(handle))).toEqual(results.map(({ text }) => text));
    for (const [index, text] of texts.entries()) expect(text.length).toBeLessThanOrEqual(results[index].text.length);
    if (!mayChange)
      expect(texts.slice(0, before.length).filter((text, index) => text !== before[index] && !isCleared(text))).toEqual(
        [],
      );
    seen.pointers += pointersIn(texts.at(-1) ?? "").length;
    seen.cleared += texts.filter(isCleared).length;
    before = texts;
  };
  return {
    call([name, args, text]) {
      const result = { call: describeCall(`call ${calls++}`, name, args), text, isNumbered: true };
      history.push({ result, stored: host.arrive(result), atSeconds: 0 });
      check(false);
    },
    turn() {
      history.push({ atSeconds: 10 });
      check(false);
    },
    compaction(kept) {
      history = history.slice(history.length - kept);
      host.compact(history);
      check(true);
    },
    rewind(count) {
      history = history.slice(0, Math.max(0, history.length - count));
      check(true);
    },
  };
}

test.for([
  ["rewrites each request", rewritingHost],
  ["stores what it is given", storingHost],
])("in a host that %s, across compactions, subagents and rewinds", ([, makeHost]) => {
  const seen = { pointers: 0, cleared: 0 };
  const play = (steps) => {
    const original = (name) =>
      codeLines(90, name.at(-1)).map((line) => (name.endsWith(".go") ? line.replace("    ", "\t") : line));
    const files = new Map(FILES.map((name) => [name, original(name)]));
    const agents = [makeAgent(makeHost, seen), makeAgent(makeHost, seen)];
    for (const each of steps) {
      if (each.kind === "edit")
        files.set(each.file, files.get(each.file).toSpliced(each.at, each.removed, ...each.added));
      if (each.kind === "undo") files.set(each.file, original(each.file));
      if (each.kind === "subagent") agents.reverse();
      else if (each.file) agents[0].call(callOf(each, files));
      else agents[0][each.kind](each.at);
    }
  };
  fc.assert(fc.property(fc.array(step, { minLength: 12, maxLength: 24 }), play), propertyRuns(12, 25));
  expect(seen.pointers).toBeGreaterThan(30);
  expect(seen.cleared).toBeGreaterThan(30);
});
