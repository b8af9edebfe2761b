// Which results are replaced, as a function of the messages.
import fc from "fast-check";
import { expect, test } from "vitest";
import { planTombstones } from "../../src/hosts/opencode/tombstones.ts";

const BODY = "x = 1\n".repeat(1000);
const read = (filePath, text = BODY) => ({ tool: "read", input: { filePath }, text });
const edit = (filePath) => ({ tool: "edit", input: { filePath }, text: "Edit applied." });
const run = (text, tool = "bash") => ({ tool, input: { command: "pytest" }, text });

/** Plays a conversation turn by turn, and gives the texts of each request. */
function play(calls, mindsCache = false) {
  const replaced = new Set();
  const results = calls.map((call, index) => ({ ...call, id: `${index}` }));
  return results.map((_, turn) => {
    const sent = results.slice(0, turn + 1);
    const items = sent.map((result) => ({ characters: result.text.length, result }));
    const { texts, stale } = planTombstones(items, {
      folder: "/app",
      mindsCache,
      isReplaced: (id) => replaced.has(id),
    });
    for (const { id } of stale) replaced.add(id);
    return sent.map((result) => texts.get(result) ?? result.text);
  });
}

test("a repeat is a reference, and the next one is whole", () => {
  const [first, second, third] = play([read("a.py"), read("a.py"), read("a.py")]).at(-1);
  expect([first, third]).toEqual([BODY, BODY]);
  expect(second).toMatch(/^\[thresh: unchanged[^\n]*$/);
});

test("reads and slices go once their file is written, however its path is spelled", () => {
  const slice = (text) => ({ tool: "symbol_slice", input: { symbol: text }, text });
  const patch = { tool: "apply_patch", input: { patchText: "*** Update File: b.py\n@@" }, text: "ok" };
  const both = `a.py:1-9\n${BODY}\nc.py:1-9\n${BODY}`;
  const sent = play([
    read("/app/a.py"),
    slice(`b.py:1-1000\n${BODY}`),
    slice(both),
    read("c.py"),
    edit("a.py"),
    patch,
  ]).at(-1);
  expect(sent.slice(0, 4)).toEqual([
    expect.stringContaining("a.py changed"),
    expect.stringContaining("b.py changed"),
    both,
    BODY,
  ]);
});

test("a tombstone keeps the rules that came with a read, and an old test run its status line", () => {
  const rules = "\n\n<system-reminder>\nUse tabs.\n</system-reminder>";
  const status = "exit 1 pytest FAILED: 9 failed, recall abc123";
  const calls = [
    read("a.py", `<content>\n${BODY}</content>${rules}`),
    run(`${status}\n${BODY}`),
    edit("a.py"),
    run("exit 0 pytest PASSED: 9 passed", "test_compress"),
  ];
  const [stale, older] = play(calls).at(-1);
  expect(stale).toMatch(/^\[thresh: removed.*\]\n\n<system-reminder>\nUse tabs/);
  expect(older).toBe(`${status}\n[thresh: details removed, since these tests ran again below]`);
});

test("with a cache, a stale result goes only when the saving outweighs what follows it", () => {
  expect(play([read("a.py"), edit("a.py")], true).at(-1)[0]).toContain("removed");
  const calls = [read("a.py"), read("b.py", BODY.repeat(4)), edit("a.py")];
  expect(play(calls, true).at(-1)[0]).toBe(BODY);
  expect(play([...calls, edit("b.py")], true).at(-1)[1]).toContain("removed");
});

test("a reference always has its copy in the same request, and a request changes only by a batch", () => {
  const file = fc.constantFrom("a.py", "b.py", "c.py");
  const text = fc.constantFrom(BODY, BODY.slice(0, 900), `${BODY}y`);
  const call = fc.oneof(
    fc.tuple(file, text).map(([name, body]) => read(name, body)),
    file.map(edit),
  );
  const property = fc.property(fc.array(call, { minLength: 1, maxLength: 14 }), fc.boolean(), (calls, mindsCache) => {
    const requests = play(calls, mindsCache);
    for (const [turn, sent] of requests.entries()) {
      for (const [index, shown] of sent.entries()) {
        if (!shown.includes("unchanged")) continue;
        const copy = calls.findLastIndex(
          (each, at) =>
            at < index &&
            each.tool === "read" &&
            each.input.filePath === calls[index].input.filePath &&
            !sent[at].startsWith("["),
        );
        expect(sent[copy]).toBe(calls[index].text);
      }
      const before = (requests[turn - 1] ?? []).join("");
      const now = sent.slice(0, -1).join("");
      if (now !== before) expect(before.length - now.length).toBeGreaterThan(3000);
    }
  });
  fc.assert(property, { seed: 11, numRuns: 1000 });
});
