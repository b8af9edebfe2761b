// The promises hold in `deliver` whatever a reducer returns, so these tests hand it reductions of their own.

import fc from "fast-check";
import { expect, test } from "vitest";
import { holdReplyLimit } from "../../src/deliver/text.ts";
import { numberLines } from "../../src/text/lines.ts";
import { keep, omit } from "../../src/text/reduction.ts";
import { DEFAULT_REPLY_LIMIT } from "../../src/text/reply-limit.ts";
import { handleIn, makeFolder, thresh } from "../support/thresh.ts";
import { deliver, exit, RUN } from "./support.ts";

const selectLines = (lines, isKept) =>
  lines.map((line, index) => (isKept(line, index) ? keep(line.text, { startLine: line.number }) : omit([line])));
const whole = (raw) => ({ reduction: selectLines(numberLines(raw), () => true) });

test("a body is never longer than the raw text, and every line is shown or inside a marker", async () => {
  const line = fc.record({ text: fc.stringMatching(/^[a-z]{1,40}$/), isKept: fc.boolean() });
  const property = fc.asyncProperty(fc.array(line, { minLength: 1, maxLength: 40 }), async (rows) => {
    const raw = rows.map((row) => `${row.text}\n`).join("");
    const reply = await deliver(raw, { reduction: selectLines(numberLines(raw), (_, index) => rows[index].isKept) });
    const body = reply.text.slice(reply.text.indexOf("\n") + 1);
    const restore = (_, start, end = start) =>
      raw
        .split("\n")
        .slice(start - 1, end)
        .join("\n");
    expect(body.length).toBeLessThanOrEqual(raw.length);
    expect(body.replace(/\[… lines? (\d+)(?:-(\d+))?\]/g, restore).trimEnd()).toBe(raw.trimEnd());
    expect(reply.handle !== undefined).toBe(body.includes("[…"));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a reduction that grew is replaced by the raw text", async () => {
  expect((await deliver("short\n", { reduction: [keep("a much longer wording")] })).text).toBe("exit 0\nshort\n");
});

test.for([
  ["many lines", "x\n".repeat(5000)],
  ["many characters", `${"word ".repeat(300)}\n`.repeat(100)],
  ["one huge line", "😀".repeat(100_000)],
])("%s stay within the reply limit, recoverably", async ([, raw]) => {
  for (const text of [(await deliver(raw, whole(raw))).text, holdReplyLimit(raw, DEFAULT_REPLY_LIMIT)]) {
    expect(text.length).toBeLessThanOrEqual(45_000);
    expect(text.split("\n").length).toBeLessThanOrEqual(2000);
    expect(text).toContain("[… ");
    expect(text.isWellFormed()).toBe(true);
    expect((await thresh(["recall", handleIn(text), "--raw"])).stdout).toBe(raw);
  }
});

test("a line over 2,000 characters is cut, unless it is JSON", async () => {
  const prose = `start ${"word ".repeat(1000)}end\n`;
  expect((await deliver(prose, whole(prose))).text).toMatch(/recall \w+\nstart .*\[… middle of line 1 cut\].*end$/);
  const json = `${JSON.stringify({ prose })}\n`;
  expect((await deliver(json, whole(json))).text).toBe(`exit 0\n${json}`);
});

test("the status line compares with the last run of that command in that folder", async () => {
  const cwd = makeFolder();
  const status = async (failures, facts = {}, place = {}) => {
    const run = { ...RUN, failed: failures.length, failures, ...facts };
    const reduction = failures.map((name) => keep(name, { failure: name }));
    const result = { command: "pytest", cwd, ending: exit(failures.length && 1), ...place };
    return (await deliver("x".repeat(500), { run, reduction }, result)).text.replace(/, recall \w+/, "");
  };
  expect(await status(["a", "b"])).toBe("exit 1 pytest FAILED: 2 failed, 3 passed\na\nb");
  expect(await status(["b", "c"])).toBe("exit 1 pytest FAILED: 2 failed, 3 passed (1 new, 1 fixed)\nb\nc  (new)");
  expect(await status(["d"], {}, { command: "pytest -k d" })).not.toContain("new");
  expect(await status(["d"], {}, { cwd: makeFolder() })).not.toContain("new");
  expect(await status(["b"], { stoppedEarly: true })).not.toMatch(/[1-9] fixed/);
  expect(await status([])).toMatch(/^exit 0 pytest PASSED: 3 passed \(.*2 fixed\)$/);
  expect(await status([])).toBe("exit 0 pytest PASSED: 3 passed");
});
