// Tests that need no toolchain, but take too much time for `npm test`.
import { execFile } from "node:child_process";
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { wideRows } from "../store/rows.ts";
import { CLI } from "../support/built.ts";
import { connect, handleIn, makeFolder, thresh } from "../support/thresh.ts";

test("past 256 MB the command is stopped and the reply says so", async () => {
  const { call } = await connect(makeFolder());
  const command = `yes '${"a long and endless line ".repeat(40)}'`;
  const { text: reply } = await call("smart_exec", { command, timeout: 250 });
  expect(reply).toMatch(/^signal SIGTERM \(stopped: output passed the 256 MB limit\), recall \w+\n/);
  expect(reply.length).toBeLessThanOrEqual(45_000);
});

test("eight processes share one owner-only state folder", async () => {
  const state = path.join(makeFolder(), "state");
  vi.stubEnv("THRESH_STATE_DIR", state);
  onTestFinished(() => vi.unstubAllEnvs());
  const starts = [1, 1, 1, 1, 2, 3, 4, 5];
  // Each is past the 1 MB at which output goes to a draft file.
  const texts = starts.map((first) => wideRows(first, 5000));
  const files = texts.map((text) => path.join(makeFolder({ rows: text }), "rows"));
  const run = (_, index) => promisify(execFile)(process.execPath, [CLI, "exec", "--", `cat ${files[index]}`]);
  for (const [index, { stdout }] of (await Promise.all(starts.map(run))).entries()) {
    expect((await thresh(["recall", handleIn(stdout), "--raw"])).stdout).toBe(texts[index]);
  }
  const entries = readdirSync(state, { recursive: true });
  expect(entries.filter((name) => name.endsWith(".tmp"))).toEqual([]);
  expect(["", ...entries].filter((name) => statSync(path.join(state, name)).mode & 0o077)).toEqual([]);
});
