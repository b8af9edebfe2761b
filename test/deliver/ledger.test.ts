// The arithmetic of the ledger, on records that the tests write. test/server/ledger.test.ts has it through the tools.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { DEFAULT_PRICES } from "../../src/conversation/prices.ts";
import { Account, describeAccount, zoneOf } from "../../src/deliver/account.ts";
import { COMMON_LIMITS } from "../../src/deliver/baseline.ts";
import { summariseLedger } from "../../src/deliver/ledger-summary.ts";
import { Session } from "../../src/deliver/session.ts";
import { appendRecord } from "../../src/store/ledger.ts";
import { sizeLimit } from "../../src/text/reply-limit.ts";
import { sampleTokens } from "../../src/text/tokens.ts";
import { makeFolder } from "../support/thresh.ts";

beforeEach(() => void vi.stubEnv("THRESH_STATE_DIR", makeFolder()));
afterEach(() => vi.unstubAllEnvs());

const ZONES = { yellow: 1000, red: 2000 };
const reply = (tool, shown, baseline, more) => ({ kind: "reply", tool, shown, baseline, ...more });
const usage = (tokens) => ({ kind: "usage", tokens, cached: 1 });
const step = (name, tokens, tool) => ({ kind: "step", step: name, tokens, tool });
const exact = (tool, shown) => ({ kind: "exact", tool, shown, baseline: 0 });
const DEFINITIONS = { kind: "definitions", tokens: 700 };
const COMPACTION = { kind: "compaction" };
const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();

function accountOf(...records) {
  const account = new Account();
  for (const record of records) account.add(record);
  return account;
}

test("the yellow zone includes both of its bounds", () => {
  expect([999, 1000, 2000, 2001].map((tokens) => zoneOf(tokens, ZONES))).toEqual(["GREEN", "YELLOW", "YELLOW", "RED"]);
});

test.for([
  ["the definitions and what was shown", [DEFINITIONS, reply("a", 50, 90), step("thin", 10, "a")], 740, true],
  [
    "the provider's figure and what came after",
    [DEFINITIONS, reply("a", 50, 90), usage(5000), reply("a", 7, 9)],
    5007,
    false,
  ],
  ["the definitions, after a compaction", [DEFINITIONS, usage(5000), reply("a", 7, 9), COMPACTION], 700, true],
  ["a reply at its exact count", [usage(5000), reply("a", 50, 90), exact("a", -8)], 5042, false],
  ["no exact count of what the provider has counted", [reply("a", 50, 90), usage(5000), exact("a", -8)], 5000, false],
  ["no step on a result from before that figure", [reply("a", 50, 90), usage(5000), step("thin", 9, "a")], 5000, false],
  ["no step on a result that it never held", [DEFINITIONS, reply("a", 50, 90), step("group", 9, "b")], 750, true],
  ["never less than the provider's figure", [usage(5000), reply("a", 5, 9), step("thin", 10, "a")], 5000, false],
])("the context holds %s", ([, records, contextTokens, isLowerBound]) => {
  expect(accountOf(...records)).toMatchObject({ contextTokens, isLowerBound });
});

test("an account is told line by line", () => {
  const account = accountOf(
    DEFINITIONS,
    reply("shell", 100, 1000),
    reply("shell", 100, 1000),
    { kind: "exact", tool: "shell", shown: 5, baseline: -5 },
    reply("symbol_slice", 50, 450, { isUpperBound: true }),
    step("thin", 30),
    step("thin", 10),
    { kind: "tombstone", tokens: 200 },
    usage(1500),
  );
  expect(describeAccount(account, ZONES).split("\n")).toEqual([
    "zone YELLOW: 1,500 tokens in context (from the provider's usage)",
    "shell: 2 calls, shown 205, saved 1,790",
    "symbol_slice: 1 call, shown 50, saved 400 at most",
    "thin: saved 40",
    "tombstones: saved 200",
    "outlines and slices: 400 as an upper bound, not in the net",
    "net saved 1,330, after 700 for tool definitions (o200k estimates)",
  ]);
  expect(account.tools.get("shell").estimated).toBe(1);
  expect(describeAccount(accountOf(), ZONES).split("\n")).toEqual([
    "zone GREEN: at least 0 tokens in context (a lower bound: no usage from the host)",
    "net saved 0, after 0 for tool definitions (o200k estimates)",
  ]);
});

test("a saving is worth one write to the cache, and a read in each later request of its context", () => {
  const billOf = (cached, ...records) => {
    const account = new Account();
    for (const record of records) account.add(record === "request" ? { kind: "usage", tokens: 9000, cached } : record);
    return account.billSaved(DEFAULT_PRICES);
  };
  const thinned = { kind: "step", step: "thin", tokens: 1000 };
  expect(billOf(8000, thinned, "request", "request", "request")).toBe(1250 + 100 + 100);
  expect(billOf(0, thinned, "request", "request", "request")).toBe(3000);
  expect(billOf(8000, thinned, "request", { kind: "compaction" }, "request")).toBe(1250);
  expect(billOf(8000, { kind: "definitions", tokens: 100 }, "request", { kind: "compaction" }, "request")).toBe(-135);
  expect(billOf(8000, { kind: "tombstone", tokens: 1000, rewritten: 100 }, "request", "request")).toBe(200 - 115);
  expect(billOf(8000, thinned)).toBe(1250);
});

test("what a step took out of a booked result was not shown, and is saved once", () => {
  const records = [
    reply("read", 1000, 1000),
    step("thin", 100, "read"),
    reply("shell", 300, 500),
    step("point", 250, "shell"),
    step("group", 30, "search"),
  ];
  for (const record of records) appendRecord("work", { at: daysAgo(0), ...record });
  expect(summariseLedger(1, ZONES)).toMatchObject({
    shown: 950,
    saved: 580,
    steps: { reduce: 200, thin: 100, point: 250, group: 30 },
    tools: [
      { tool: "read", shown: 900, saved: 100 },
      { tool: "shell", shown: 50, saved: 450 },
    ],
  });
});

test("a summary adds up the days asked for, by day, session, tool and step", () => {
  const [old, earlier, now] = [5, 2, 0].map(daysAgo);
  const book = (id, at, ...records) => records.map((record) => appendRecord(id, { at, ...record }));
  book("work", old, reply("shell", 1, 9999));
  book("work", earlier, DEFINITIONS, reply("recall", 20, 0), usage(900), reply("shell", 100, 1100), usage(1200));
  book("other", earlier, DEFINITIONS, reply("symbol_slice", 50, 450, { isUpperBound: true }), step("point", 5));
  book("work", now, step("thin", 40), { kind: "tombstone", tokens: 200 });

  const summary = summariseLedger(3, ZONES);
  expect(summary).toMatchObject({
    calls: 3,
    shown: 170,
    saved: -175,
    savedAtMost: 400,
    definitionTokens: 1400,
    tombstoneTokens: 200,
    steps: { reduce: 1000, thin: 40, group: 0, point: 5, clear: 200 },
    days: [
      { day: earlier.slice(0, 10), sessions: 2, calls: 3, saved: -415 },
      { day: now.slice(0, 10), sessions: 1, calls: 0, saved: 240, billSaved: 46 },
    ],
    sessions: [
      { id: "work", lastUsed: now, saved: 520, zone: "YELLOW", contextTokens: 1200, history: [720, 900, 1200] },
      { id: "other", lastUsed: earlier, saved: -695, zone: "GREEN", isLowerBound: true, history: [750] },
    ],
    tools: [
      { tool: "shell", saved: 1000, savedAtMost: 0 },
      { tool: "symbol_slice", saved: 0, savedAtMost: 400 },
      { tool: "recall", saved: -20 },
    ],
  });
  expect(summariseLedger(3, ZONES, "oth")).toMatchObject({ sessions: [{ id: "other" }], steps: { reduce: 0 } });
});

test("two processes share a session's account, which reaches back a week, or a day for a terminal's", () => {
  for (const days of [7, 6, 0]) appendRecord("id", { at: daysAgo(days), ...reply("a", 1, 1) });
  const [server, hook] = [new Session({ id: "id" }), new Session({ id: "id" })];
  expect(server.account.total("calls")).toBe(2);
  hook.record(reply("a", 1, 1));
  expect([server, hook].map(({ account }) => account.total("calls"))).toEqual([3, 3]);
  expect(new Session({ id: "id", hasNoZones: true }).account.total("calls")).toBe(2);
});

test("where the ledger cannot be written, the account is kept in memory", () => {
  vi.stubEnv("THRESH_STATE_DIR", `${makeFolder({ file: "" })}/file`);
  const session = new Session({ id: "id" });
  session.record(reply("a", 1, 1));
  expect(session.account.total("calls")).toBe(1);
});

test("a thing is first once in each context", () => {
  const session = new Session({ id: "id" });
  expect(["a", "a", "b"].map((name) => session.isFirst("hint", name))).toEqual([true, false, true]);
  session.record(COMPACTION);
  expect([session.isFirst("hint", "a"), session.account.compactions]).toEqual([true, 1]);
});

test("a change of zone is announced once, by the reply that causes it, and a small dip is none", () => {
  const session = new Session({ id: "id" });
  const after = (record, text) => {
    session.record(record);
    return session.deliver("a", { text }, ZONES);
  };
  expect(after(usage(990), "a long word")).toBe("a long word");
  expect(after(usage(999), "ok")).toBe("ok\n[thresh: context is now YELLOW, about 1,000 tokens]");
  expect([1500, 900].map((tokens) => after(usage(tokens), "ok"))).toEqual(["ok", "ok"]);
  expect(after(usage(2500), "ok\n")).toMatch(/^ok\n\[thresh: context is now RED/);
  expect(after(COMPACTION, "ok")).toBe("ok\n[thresh: context is now GREEN, at least 1 tokens]");
  session.record(usage(2500));
  expect(new Session({ id: "id", hasNoZones: true }).deliver("a", { text: "ok" }, ZONES)).toBe("ok");
});

const SOURCE = "def total(items):\n    return sum(items)\n";
const [SOURCE_TOKENS, OK_TOKENS] = [SOURCE, "ok"].map(sampleTokens);
const FILE = { file: "a.py", text: SOURCE };

test.for([
  [{ text: "ok" }, OK_TOKENS],
  [{ text: "ok", baseline: "" }, 0],
  [{ text: "ok", baseline: SOURCE }, SOURCE_TOKENS],
  [{ text: `exit 0\n${SOURCE}`, baseline: SOURCE }, SOURCE_TOKENS],
])("the baseline of the reply %j", ([answer, baseline]) => {
  const session = new Session({ id: "id" });
  session.deliver("a", answer, ZONES);
  expect(session.account.tools.get("a")).toMatchObject({ shown: sampleTokens(answer.text), baseline, claimed: 0 });
});

test.for([
  ["slice", SOURCE_TOKENS - OK_TOKENS],
  ["slice slice", SOURCE_TOKENS - 2 * OK_TOKENS],
  ["part slice", SOURCE_TOKENS - OK_TOKENS],
  ["whole slice", -OK_TOKENS],
  ["slice whole", -OK_TOKENS],
  ["slice whole whole", -OK_TOKENS],
  ["whole", 0],
])("a slice claims a read only once, and a read takes that back: %s", ([calls, claimed]) => {
  const session = new Session({ id: "id" });
  for (const call of calls.split(" ")) {
    if (call === "slice") session.deliver("slice", { text: "ok", sparedReads: [FILE] }, ZONES);
    else session.bookRead({ ...FILE, isWhole: call === "whole" }, SOURCE, "");
  }
  expect(session.account.total("claimed")).toBe(claimed);
  expect(session.account.total("calls")).toBe(calls.split(" ").length);
});

test("a spared read is worth what the host would have shown of it, and a note on a read costs", () => {
  const session = new Session({
    id: "id",
    limits: { ...COMMON_LIMITS, read: { limit: sizeLimit({ bytes: 99, lines: 1 }) } },
  });
  session.deliver("slice", { text: "ok", sparedReads: [FILE, { file: "b.py", text: "\n" }] }, ZONES);
  session.bookRead({ file: "c.py", text: SOURCE }, SOURCE, "ok");
  expect(session.account.tools.get("slice").baseline).toBe(sampleTokens("def total(items):\n"));
  const { shown, baseline } = session.account.tools.get("read");
  expect(shown - baseline).toBe(OK_TOKENS);
});

test("exact counts take the place of the estimates", () => {
  const counter = { add: (texts, onCounted) => onCounted(texts.map((text) => text.length)) };
  const session = new Session({ id: "id", counter });
  session.book("a", "ok", SOURCE);
  expect(session.account.tools.get("a")).toMatchObject({ calls: 1, estimated: 0, shown: 2, baseline: SOURCE.length });
});
