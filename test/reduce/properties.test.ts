// The promises on damaged logs.

import fc from "fast-check";
import stripAnsi from "strip-ansi";
import { expect, test } from "vitest";
import { reduceOutput } from "../../src/reduce/route.ts";
import { DEFAULT_REPLY_LIMIT } from "../../src/text/reply-limit.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { loadLogs, previewLog } from "../support/logs.ts";

const runs = (count) => propertyRuns(7, count);

const LOGS = loadLogs()
  .filter((log) => log.bytes.length < 16_000)
  .map((log) => ({ ...log, lines: log.bytes.toString().split("\n"), toString: () => log.name }));
const pick = (logs) =>
  fc.constantFrom(...logs.map((log) => log.name)).map((name) => logs.find((log) => log.name === name));
const RUNS = LOGS.filter((log) => log.kind === "test");
const FAILING = RUNS.filter((log) => log.failed.length > 0);
const CONTEXT = { maxTokens: 2000, isBudgetExplicit: false, expectsTests: false, room: DEFAULT_REPLY_LIMIT };

async function deliverHeld(log, lines, overrides) {
  const raw = lines.join("\n");
  const reply = await previewLog({ ...log, bytes: Buffer.from(raw) }, overrides);
  const body = reply.text.split("\n").slice(1).join("\n");
  expect(body.length).toBeLessThanOrEqual(raw.length);
  for (const [, start, end = start] of body.matchAll(/^\[… .*lines? (\d+)(?:-(\d+))?\]$/gm)) {
    expect(reply.handle).toBeDefined();
    expect(Number(start) <= Number(end) && Number(end) <= lines.length).toBe(true);
  }
  return reply.text;
}

test("where the chunks are cut changes nothing", () => {
  const property = fc.property(pick(LOGS), fc.integer({ min: 1, max: 300 }), (log, size) => {
    const text = log.bytes.toString();
    const context = { ...CONTEXT, command: log.command, exitCode: log.exit };
    const chunks = text.match(new RegExp(`[^]{1,${size}}`, "g"));
    expect(reduceOutput(() => chunks, context)).toEqual(reduceOutput(() => [text], context));
  });
  fc.assert(property, runs(50));
});

test("CRLF line endings change nothing but the handle", async () => {
  for (const log of RUNS) {
    const [plain, crlf] = [await previewLog(log), await previewLog({ ...log, bytes: log.lines.join("\r\n") })];
    // Output with nothing to cut comes back as it was.
    const text = crlf.handle ? crlf.text : crlf.text.replaceAll("\r\n", "\n");
    expect(text.replace(/recall \w+/, ""), log.name).toBe(plain.text.replace(/recall \w+/, ""));
  }
});

test("a failing run that is cut at either end never passes, even with exit 0", async () => {
  const property = fc.asyncProperty(pick(FAILING), fc.nat(400), fc.boolean(), async (log, count, isHead) => {
    const kept = 1 + (count % log.lines.length);
    const lines = isHead ? [...log.lines.slice(0, kept), ""] : log.lines.slice(-kept - 1);
    const command = `${log.command.replace(/ \| tail.*/, "")} 2>&1 | ${isHead ? "head" : "tail"} -${kept}`;
    expect(await deliverHeld({ command, exit: 0 }, lines, { expectsTests: true })).not.toMatch(/^exit 0 \S* ?PASSED/);
  });
  await fc.assert(property, runs(250));
});

test("a failure that only cargo's closing list tells of is no pass", async () => {
  const { lines } = LOGS.find((log) => log.name.endsWith("oss_semver_cargo"));
  const text = await deliverHeld({ command: "cargo test --no-fail-fast 2>&1 | tail -7", exit: 0 }, lines.slice(-8));
  expect(text).toMatch(/^exit 0 cargo FAILED.*--test test_version_req/s);
});

test("a line between Mocha's counts hides no failure", async () => {
  const lines = ["", "  1 passing (3ms)", "server stopped", "  1 failing", "", "  1) adds:", "     Error: no", ""];
  expect(await deliverHeld({ command: "mocha; true", exit: 0 }, lines)).toMatch(/^exit 0 mocha FAILED: 1 failed/);
});

test("a background job's lines in between hide no failed test", async () => {
  const places = fc.array(fc.nat(400), { maxLength: 4 });
  const property = fc.asyncProperty(
    pick(FAILING.filter((log) => !log.name.includes("json"))),
    places,
    async (log, at) => {
      const lines = [...log.lines];
      for (const place of at)
        lines.splice(place % lines.length, 0, `2026-01-01 10:00:00 INFO worker heartbeat ${place}`);
      const text = await deliverHeld(log, lines);
      expect(text).not.toMatch(/^.* PASSED/);
      for (const name of log.failed) expect(text).toContain(name);
    },
  );
  await fc.assert(property, runs(250));
});

test("shuffled pieces of any logs never throw or break the promises", async () => {
  const piece = fc.tuple(pick(LOGS), fc.nat(400), fc.integer({ min: 1, max: 25 }), fc.nat(60));
  const budget = fc.constantFrom({}, { maxTokens: 1 }, { maxTokens: 150 }, { expectsTests: true });
  const property = fc.asyncProperty(
    fc.array(piece, { minLength: 1, maxLength: 6 }),
    budget,
    async (pieces, overrides) => {
      const lines = pieces.flatMap(([log, at, count, cut]) =>
        log.lines
          .slice(at % log.lines.length)
          .slice(0, count)
          .map((text, index) => (index === cut ? stripAnsi(text).slice(0, cut) : text)),
      );
      await deliverHeld(pieces[0][0], lines, overrides);
    },
  );
  await fc.assert(property, runs(300));
});

test("every failed name outlives the smallest budget", async () => {
  for (const log of FAILING) {
    const { text } = await previewLog(log, { maxTokens: 1 });
    for (const name of log.failed) expect(text, log.name).toContain(name);
  }
});
