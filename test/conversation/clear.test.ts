import { expect, test } from "vitest";
import { HistoryFollower } from "../../src/conversation/follower.ts";
import { DEFAULT_PRICES } from "../../src/conversation/prices.ts";
import { COLD, codeLines, isCleared, numbered, pointersIn, Talk } from "./support.ts";

const LINES = codeLines(300);
const OUTPUT = LINES.join("\n");
const output = (word) => codeLines(300, word).join("\n");
const CACHED = { tokens: 20_000, cachedTokens: 15_000 };
const UNCACHED = { tokens: 20_000, cachedTokens: 0 };

/** So much prose that caching it anew costs more than clearing one output saves. */
const LONG_ANSWER = { answer: "Here is what I found. ".repeat(3000) };

test("a cleared result leaves one line that says what it was, and its handle has the text", () => {
  const talk = new Talk();
  const source = [
    "class Cart {",
    "  // See docs/cart.md, then order.go()",
    "export function addItem(item) {",
    ...LINES,
  ];
  talk.read("/p/src/cart.ts", source, { offset: 1, limit: 200 });
  talk.shell("pytest", `exit 1 pytest FAILED: 1 failed, recall aaaaaaaa\n${OUTPUT}\n`);
  talk.shell("./report", output("row"));
  const texts = talk.nextTurn(COLD);
  const handles = texts.map((text) => /, recall (\w{8})\]$/.exec(text)[1]);
  expect(texts).toEqual([
    `[thresh: cleared lines 1-200 of cart.ts; it names Cart cart.md addItem, recall ${handles[0]}]`,
    `[thresh: cleared 301 lines of output (exit 1 pytest FAILED: 1 failed), recall ${handles[1]}]`,
    `[thresh: cleared 300 lines of output, recall ${handles[2]}]`,
  ]);
  expect(handles.map((handle) => talk.stored.get(handle))).toEqual(talk.results.map(({ text }) => text));
});

test("a long list of names is cut", () => {
  const talk = new Talk();
  talk.read(
    "a.py",
    LINES.map((_, index) => `def fee_${index}(order):`),
  );
  expect(talk.nextTurn(COLD)[0]).toMatch(/^.{200,260}$/);
  expect(talk.sent()[0]).toMatch(/it names fee_0 fee_1 .* …, recall/);
});

test("with a warm cache, results go only where that pays, and only where a turn opens", () => {
  const talk = new Talk();
  talk.usage = CACHED;
  talk.shell("./first", output("first"));
  talk.idle(15);
  expect(talk.sent().some(isCleared)).toBe(false);
  expect(talk.nextTurn(LONG_ANSWER).some(isCleared)).toBe(false);
  talk.shell("./second", output("second"));
  expect(talk.nextTurn().flatMap((text, index) => (isCleared(text) ? index : []))).toEqual([16]);
  expect(talk.rewrites.progress.clearings[0].rewrittenTokens).toBeLessThan(100);
  expect(isCleared(talk.nextTurn({ afterSeconds: 3590 })[0])).toBe(false);
  expect(isCleared(talk.nextTurn({ afterSeconds: 3610 })[0])).toBe(true);
  expect(talk.rewrites.progress.clearings[0].rewrittenTokens).toBe(0);
});

test.for([
  [{ cacheSeconds: 5 }, true],
  [{ cacheRead: 0.5, cacheWrite: 1 }, true],
  [{}, false],
])("prices of %j clear a result before a long answer: %s", ([prices, clears]) => {
  const talk = new Talk({ prices: { ...DEFAULT_PRICES, ...prices } });
  talk.shell("./report", OUTPUT);
  expect(isCleared(talk.nextTurn(LONG_ANSWER)[0])).toBe(clears);
});

test("the file that the agent is working on stays, and after two edits its untouched lines are still there", () => {
  for (const pause of [{}, COLD]) {
    const talk = new Talk();
    talk.read("/p/src/cart.ts", LINES);
    talk.edit("src/cart.ts");
    talk.call(
      "apply_patch",
      { patchText: "*** Begin Patch\n*** Update File: src/cart.ts\n-a\n+b\n*** End Patch" },
      "Done.",
    );
    for (const word of ["a", "b", "c", "d", "e", "f"]) talk.shell(`./${word}`, output(word));
    const texts = talk.nextTurn(pause);
    expect(texts[0]).toContain(LINES[250]);
    expect(texts.slice(3).every(isCleared)).toBe(true);
    expect(isCleared(talk.nextTurn(COLD)[0])).toBe(true);
  }
});

test("files that it finished earlier in the turn, and its stale reads, stay only if the cache is lost anyway", () => {
  const afterTurn = (pause) => {
    const talk = new Talk();
    talk.read("done.ts", LINES);
    talk.edit("done.ts");
    for (const word of ["stale", "later", "latest"]) talk.read("cart.ts", codeLines(word === "stale" ? 300 : 30, word));
    talk.edit("cart.ts");
    return talk.nextTurn(pause).map(isCleared);
  };
  expect(afterTurn({})).toEqual([true, false, true, false, false, false]);
  expect(afterTurn(COLD)).not.toContain(true);
});

test("an edit that failed is no work on the file", () => {
  const talk = new Talk();
  talk.read("cart.ts", LINES);
  talk.edit("cart.ts", { isError: true });
  expect(isCleared(talk.nextTurn(COLD)[0])).toBe(true);
});

test("files that were read and not yet acted on stay, up to a limit, until they are old", () => {
  const talk = new Talk();
  for (let file = 0; file < 5; file++) talk.read(`part${file}.ts`, codeLines(1100, `part${file}x`));
  expect(talk.nextTurn().map(isCleared)).toEqual([true, true, true, false, false]);
  talk.idle(25);
  expect(talk.nextTurn().slice(0, 5).every(isCleared)).toBe(true);
});

test("what a pointer refers to stays for as long as the pointer does", () => {
  const talk = new Talk();
  talk.shell("./report", OUTPUT);
  talk.call("Bash", { command: "./report" }, OUTPUT, { hasAttachments: true });
  talk.shell("./other", output("other"));
  talk.shell("./other", output("other"));
  expect(talk.nextTurn(COLD).map(isCleared)).toEqual([false, false, true, true]);
  expect(talk.shell("./other", output("other"))).toBe(output("other"));
});

test("a result that the model has not yet seen stays, when the user interrupts", () => {
  const talk = new Talk();
  talk.shell("./first", output("first"));
  talk.shell("./second", output("second"));
  talk.events.push({ kind: "user", text: "Stop.", atSeconds: 9000 });
  expect(talk.sent().map(isCleared)).toEqual([true, false]);
});

test.for([
  ["Read", { file_path: "/p/web/AGENTS.md" }],
  ["Read", { file_path: "/p/CLAUDE.local.md" }],
  ["Read", { file_path: "/p/.cursor/rules/style.mdc" }],
  ["Read", { file_path: "/p/skills/deploy/steps.md" }],
  ["Read", { file_path: "/home/dev/.agent/projects/shop/memory/notes.md" }],
  ["Read", { file_path: "/p/.github/copilot-instructions.md" }],
  ["Bash", { command: "cat .clinerules" }],
  ["Read", { file_path: "a.ts" }, "\n\n<system-reminder>\nUse tabs.\n</system-reminder>"],
  ["Read", { file_path: "a.ts" }, "", { hasAttachments: true }],
  ["Bash", { command: "rm -r build" }, "", { isError: true }],
  ["Skill", { name: "deploy" }],
  ["AskUserQuestion", { question: "Which?" }],
  ["Agent", { prompt: "Look" }],
  ["mcp__memory__read_graph", {}],
])("%s of %j is never cleared", ([name, args, attached = "", more]) => {
  const talk = new Talk();
  talk.call(name, args, numbered(LINES) + attached, more);
  talk.call("WebFetch", { url: "https://example.com" }, output("page"));
  talk.call("thresh_symbol_slice", { symbol: "total" }, output("slice"));
  talk.read("docs/agents.txt", LINES);
  expect(talk.nextTurn(COLD).map(isCleared)).toEqual([false, true, true, true]);
});

test("nothing goes with clearing off, when a copy cannot be stored, or for a small gain", () => {
  let stores = 0;
  for (const [options, text] of [
    [{ clear: "off" }, OUTPUT],
    [{ store: () => (stores++ % 2 ? undefined : "aaaaaaaa") }, OUTPUT],
    [{}, codeLines(30).join("\n")],
  ]) {
    const talk = new Talk({ point: false, ...options });
    talk.shell("./first", text);
    talk.shell("./second", text);
    expect(talk.nextTurn(COLD)).toEqual([text, text]);
  }
});

test("a result about as small as its tombstone stays", () => {
  const talk = new Talk();
  talk.shell("./short", codeLines(5).join("\n"));
  talk.shell("./long", OUTPUT);
  expect(talk.nextTurn(COLD).map(isCleared)).toEqual([false, true]);
});

test.for([
  ["the provider does not cache", {}, UNCACHED],
  ["the user chose always", { clear: "always" }, CACHED],
])(
  "when %s, old results go in mid-turn, in batches, but never those of the last ten requests",
  ([, options, usage]) => {
    const talk = new Talk(options);
    talk.usage = usage;
    const counts = Array.from({ length: 31 }, (_, step) => {
      talk.shell(`./step ${step}`, output(`step${step}x`));
      return talk.sent().filter(isCleared).length;
    });
    expect([...new Set(counts)]).toEqual([0, 1, 11, 21]);
    expect(counts.indexOf(1)).toBe(10);
  },
);

test("one report of no caching does not tell, and one of caching settles it", () => {
  for (const reports of [[UNCACHED], [UNCACHED, CACHED, UNCACHED, UNCACHED]]) {
    const talk = new Talk();
    talk.events.push(...reports.map((usage) => ({ kind: "usage", ...usage })));
    talk.shell("./report", OUTPUT);
    talk.idle(12);
    expect(talk.sent()[0]).toBe(OUTPUT);
  }
});

test("the thinking of the turn under way is never voided, even with always, or when the user interrupts", () => {
  const talk = new Talk({ clear: "always" });
  talk.thinks = true;
  talk.shell("./report", OUTPUT);
  talk.thinks = false;
  talk.idle(12);
  talk.events.push({ kind: "user", text: "Also this.", atSeconds: 9000 });
  expect(talk.sent()[0]).toBe(OUTPUT);
  expect(isCleared(talk.nextTurn()[0])).toBe(true);
  expect([...talk.rewrites.voidedThinking]).toEqual([]);
});

test("with signed thinking, auto waits for half the window, and then drops the thinking after the first tombstone", () => {
  const talk = new Talk();
  talk.thinks = true;
  talk.usage = { tokens: 99_000, cachedTokens: 90_000 };
  talk.idle(1);
  talk.shell("./report", OUTPUT);
  talk.idle(1);
  expect(talk.nextTurn(COLD)[1]).toBe(OUTPUT);
  talk.usage = { tokens: 101_000, cachedTokens: 90_000 };
  talk.idle(1);
  expect(isCleared(talk.nextTurn()[1])).toBe(true);
  expect([...talk.rewrites.voidedThinking]).toEqual(["thought 2", "thought 3", "thought 4"]);
});

test("without usage, the context's own size is held against the window", () => {
  const talk = new Talk({ windowTokens: 6000 });
  talk.thinks = true;
  talk.shell("./report", OUTPUT);
  expect(isCleared(talk.nextTurn()[0])).toBe(true);
});

test("a restart, a resume or a fork sends the same earlier bytes", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES);
  talk.shell("./report", output("row"));
  talk.nextTurn(COLD);
  talk.read("a.ts", LINES);
  talk.read("a.ts", LINES);
  const sent = talk.sent();
  expect(sent.map((text) => [isCleared(text), pointersIn(text).length])).toEqual([
    [true, 0],
    [true, 0],
    [false, 0],
    [false, 1],
  ]);
  expect(talk.sent(new HistoryFollower())).toEqual(sent);
});

test("when the host drops or changes the copy behind a pointer, the text is sent whole", () => {
  for (const change of [
    (events) => events.toSpliced(1, 2),
    (events) => events.with(2, { ...events[2], result: { ...events[2].result, text: "" } }),
  ]) {
    const talk = new Talk();
    talk.shell("./report", OUTPUT);
    expect(talk.shell("./report", OUTPUT)).not.toBe(OUTPUT);
    talk.events = change(talk.events);
    expect(talk.sent().at(-1)).toBe(OUTPUT);
  }
});

test("a changed setting waits for the next turn", () => {
  const talk = new Talk();
  const thinned = talk.read("a.ts", LINES);
  talk.options = { ...talk.options, thin: false };
  talk.idle(1);
  expect(talk.sent()[0]).toBe(thinned);
  expect(talk.nextTurn()[0]).toBe(numbered(LINES));
});

test.for([
  ["AGENT.md", false],
  ["/p/.claude/command/ship.md", false],
  ["/p/.claude/plan/cart.md", false],
  ["/p/skill/deploy/steps.md", false],
  ["/p/AGENTS.md.bak", true],
])("a read of %s is cleared: %s", ([file, clears]) => {
  const talk = new Talk();
  talk.read(file, LINES);
  expect(isCleared(talk.nextTurn(COLD)[0])).toBe(clears);
});

test("a file that only mentions a reminder is cleared", () => {
  const talk = new Talk();
  talk.read("a.ts", LINES.with(9, "strip('<system-reminder>');"));
  expect(isCleared(talk.nextTurn(COLD)[0])).toBe(true);
});

test("a view of several files stays while any of them is worked on", () => {
  for (const command of ["cat done.ts cart.ts", "cat cart.ts done.ts"]) {
    const talk = new Talk();
    talk.edit("done.ts");
    talk.nextTurn();
    talk.nextTurn();
    talk.shell(command, OUTPUT);
    talk.edit("cart.ts");
    expect(talk.nextTurn(COLD)[1], command).toBe(OUTPUT);
  }
});

test.for([
  [2, false],
  [3, true],
])("with a warm cache, the read of a file written %i edits before the last is cleared: %s", ([edits, clears]) => {
  const talk = new Talk();
  talk.read("cart.ts", LINES);
  talk.edit("cart.ts");
  for (let count = 0; count < edits; count++) talk.edit("other.ts");
  expect(isCleared(talk.nextTurn()[0])).toBe(clears);
});

test("late in a conversation, a new read stays for what comes next, whatever was edited or printed around it", () => {
  const talk = new Talk();
  talk.idle(25);
  talk.edit("edited.ts");
  talk.nextTurn();
  talk.nextTurn();
  talk.read("edited.ts", LINES);
  talk.shell("./report", codeLines(4000, "row").join("\n"));
  expect(talk.nextTurn().slice(-2).map(isCleared)).toEqual([false, true]);
});

test("a read stays for what comes next although another file was edited since", () => {
  const talk = new Talk();
  talk.read("next.ts", LINES);
  talk.edit("other.ts");
  expect(isCleared(talk.nextTurn()[0])).toBe(false);
});

test("results that save little more than their tombstones cost are not worth a clearing", () => {
  const talk = new Talk();
  for (const word of "abcdefghi") talk.shell(`./${word}`, codeLines(9, word).join("\n"));
  expect(talk.nextTurn(COLD).some(isCleared)).toBe(false);
});

test("two reports of no caching tell", () => {
  const talk = new Talk();
  talk.events.push({ kind: "usage", ...UNCACHED }, { kind: "usage", ...UNCACHED });
  talk.shell("./report", OUTPUT);
  expect(isCleared(talk.nextTurn(LONG_ANSWER)[0])).toBe(true);
});

test("several messages from the user open one turn, and a note from the host opens none", () => {
  const talk = new Talk();
  talk.read("cart.ts", LINES);
  talk.edit("cart.ts");
  talk.shell("./report", output("row"));
  talk.events.push({ kind: "request", atSeconds: 9 }, { kind: "note", text: "Use tabs." });
  expect(talk.sent().some(isCleared)).toBe(false);
  for (const text of ["Go on.", "And test it."]) talk.events.push({ kind: "user", text, atSeconds: 9000 });
  expect(talk.sent().map(isCleared)).toEqual([false, false, true]);
});

test("thinking from before a tombstone stays valid, and holds back the next clearing", () => {
  const talk = new Talk();
  talk.thinks = true;
  talk.usage = { tokens: 150_000, cachedTokens: 90_000 };
  talk.shell("./first", OUTPUT);
  talk.nextTurn();
  expect(talk.rewrites.progress.clearings[0].voidedThinking).toEqual(["thought 1"]);
  talk.thinks = false;
  talk.usage = CACHED;
  talk.shell("./second", output("second"));
  expect(isCleared(talk.nextTurn()[1])).toBe(false);
});

test("thinking that a clearing has voided no longer holds back the next", () => {
  const talk = new Talk();
  talk.usage = { tokens: 150_000, cachedTokens: 90_000 };
  talk.shell("./first", OUTPUT);
  talk.thinks = true;
  talk.nextTurn();
  talk.thinks = false;
  talk.usage = CACHED;
  talk.shell("./second", output("second"));
  expect(talk.nextTurn().map(isCleared)).toEqual([true, true]);
});
