// The promises, over every recorded log. A refreshed reply file cannot hide a loss: the facts are checked too.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { findOutput } from "../src/store/outputs.ts";
import { deliverLog, loadLogs } from "./support/logs.ts";

function expectedVerdict(log) {
  if (log.verdict) return log.verdict;
  return log.exit === 0 && log.failed.length === 0 ? "PASSED" : "FAILED";
}

test.for(loadLogs())("$name", async (log) => {
  const reply = await deliverLog(log);
  const [status, ...rest] = reply.text.split("\n");
  const body = rest.join("\n");
  const raw = log.bytes.toString();

  for (const fact of [...log.failed, ...log.must_keep]) expect(reply.text).toContain(fact);
  expect(status).toMatch(new RegExp(`^exit ${log.exit}\\b`));
  expect(body.length).toBeLessThanOrEqual(raw.length);
  if (/^\s*\[… /m.test(body)) expect(reply.handle).toBeDefined();
  if (reply.handle) {
    expect(status.endsWith(`recall ${reply.handle}`)).toBe(true);
    expect(readFileSync(findOutput(reply.handle)).equals(log.bytes)).toBe(true);
  }

  if (log.kind === "data") {
    expect(body).toBe(raw);
    return;
  }
  if (log.kind === "test") {
    expect(status).toContain(` ${expectedVerdict(log)}`);
    for (const [word, count] of Object.entries(log.leaf_counts ?? log.counts ?? {})) {
      expect(Number(new RegExp(`(\\d+) ${word}\\b`).exec(status)?.[1] ?? 0), word).toBe(count);
    }
  } else {
    expect(status).not.toMatch(/PASSED|FAILED|NO TESTS|INCOMPLETE/);
  }
  await expect(`${reply.text}\n`).toMatchFileSnapshot(`${log.stem}.reply.txt`);
});
