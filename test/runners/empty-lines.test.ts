// `pnpm -r` drops the empty lines of each package's output.
import { expect, test } from "vitest";
import { deliverLog, loadLogs } from "../support/logs.ts";

const RUNS = loadLogs().filter(({ name }) => /^(?:unittest|node24)_/.test(name));

test("a run of unittest or node:test without its empty lines has the same failures and counts", async () => {
  for (const log of RUNS) {
    const bytes = Buffer.from(log.bytes.toString().replace(/^\n/gm, ""));
    expect((await deliverLog({ ...log, bytes })).run, log.name).toEqual((await deliverLog(log)).run);
  }
});
