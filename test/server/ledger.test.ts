// The ledger: what is booked, what is not, and how people read it.
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { pythonFunction, repeat } from "../slice/support.ts";
import { loadLogs } from "../support/logs.ts";
import { connect, handleIn, makeFolder, thresh } from "../support/thresh.ts";
import { countTokens } from "../support/tokens.ts";

async function open(files) {
  const env = { THRESH_STATE_DIR: makeFolder() };
  const folder = makeFolder(files);
  const ledger = async (...flags) => (await thresh(["ledger", ...flags], { env, cwd: folder })).stdout;
  return { env, ledger, json: async () => JSON.parse(await ledger("--json")), ...(await connect(folder, { env })) };
}

test("what the host would have cut anyway is no saving, and a recall costs", async () => {
  const { call, json, env } = await open();
  const { text } = await call("smart_exec", {
    command: 'for i in $(seq 1 50000); do echo "INFO secretjob $i done"; done',
  });
  const before = (await json()).saved;
  expect(before).toBeGreaterThan(5000);
  expect(before).toBeLessThan(18_000);
  const recalled = await call("recall", { handle: handleIn(text), lines: "1-500" });
  expect(before - (await json()).saved).toBeGreaterThan(countTokens(recalled.text) * 0.8);

  const folder = path.join(env.THRESH_STATE_DIR, "v1", "ledger");
  const [file] = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".jsonl"));
  expect(readFileSync(path.join(folder, file), "utf8")).not.toContain("secretjob");
  appendFileSync(path.join(folder, file), '{"at":"2026-01-01","kind":"reply","too');
  await call("smart_exec", { command: "true" });
  expect((await json()).calls).toBe(3);
});

test("savings may be negative, and a zone change is announced once", async () => {
  const { call, ledger } = await open({ "thresh.jsonc": '{ "zones": { "yellow": 2000, "red": 4000 } }' });
  expect(await ledger()).toContain("Nothing is booked");
  const replies = [];
  for (let turn = 0; turn < 8; turn++) replies.push((await call("smart_exec", { command: "seq 1 300" })).text);
  expect(replies.flatMap((text) => /context is now (\w+), at least/.exec(text)?.[1] ?? [])).toEqual(["YELLOW", "RED"]);
  expect((await call("token_ledger")).text).toMatch(
    /^zone RED: at least .*lower bound.*\nsmart_exec: 8 calls.*\nnet saved -/,
  );
  expect(await ledger()).toMatch(/^Net saved -[\s\S]*Day \(UTC\)[\s\S]*█+ +GREEN[\s\S]*Largest sinks.*\nsmart_exec +8/);
});

test("a quiet server's counts become exact", async () => {
  const logs = loadLogs().filter((log) => log.set === "reference" && log.bytes.length < 20_000);
  const { call, json } = await open(Object.fromEntries(logs.map((log) => [log.name, log.bytes])));
  let exact = 0;
  for (const log of logs) exact += countTokens((await call("smart_exec", { command: `cat ${log.name}` })).text);
  expect(Math.abs((await json()).shown / exact - 1)).toBeLessThan(0.1);
  await vi.waitFor(async () => expect((await json()).tools[0].estimated).toBe(0), { timeout: 60_000, interval: 1000 });
  expect(Math.abs((await json()).shown / exact - 1)).toBeLessThan(0.01);
});

test("what an outline or a slice saves is an upper bound, and stays out of the net", async () => {
  const { call, json, ledger } = await open({ "fees.py": repeat(40, (index) => pythonFunction(`fee_${index}`)) });
  await call("symbol_slice", { path: "fees.py", symbol: "fee_3" });
  const { saved, savedAtMost, definitionTokens, tools } = await json();
  expect(saved).toBe(-definitionTokens);
  expect(savedAtMost).toBeGreaterThan(3000);
  expect(tools).toMatchObject([{ tool: "symbol_slice", saved: 0, savedAtMost }]);
  expect(await ledger()).toMatch(/Outlines and slices saved at most [\d,]+ more\. That upper bound/);
  expect((await call("token_ledger")).text).toMatch(
    /saved [\d,]+ at most\n.*as an upper bound, not in the net\nnet saved -/,
  );
});
