import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, truncateSync, utimesSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test, vi } from "vitest";
import { summariseLedger } from "../../src/deliver/ledger-summary.ts";
import { outputPath, saveOutput } from "../../src/store/outputs.ts";
import { pruneState } from "../../src/store/prune.ts";
import { readFailing } from "../../src/store/runs.ts";
import { CLI } from "../support/built.ts";
import { copyFixture, handleIn, makeFolder, thresh } from "../support/thresh.ts";
import { wideRows } from "./rows.ts";

function useState(folder) {
  vi.stubEnv("THRESH_STATE_DIR", folder);
  onTestFinished(() => vi.unstubAllEnvs());
  return folder;
}

test("a kill in mid-write breaks no later run", async () => {
  const state = useState(makeFolder());
  const filter = spawn(process.execPath, [CLI, "filter"]);
  filter.stdin.on("error", () => {}).write(wideRows(1, 10_000));
  await vi.waitFor(() => expect(readdirSync(path.join(state, "v1", "output"))).toHaveLength(1), { timeout: 30_000 });
  filter.kill("SIGKILL");
  await once(filter, "exit");
  const { stdout } = await thresh(["filter"], { input: wideRows(1, 10_000) });
  expect((await thresh(["recall", handleIn(stdout), "--raw"])).stdout).toBe(wideRows(1, 10_000));
});

test.for([20_000, 200_000])(
  "where %i lines cannot be stored, the reply says so and offers no handle",
  async (count) => {
    // A file in the folder's place refuses root too, which permissions would not.
    useState(path.join(makeFolder({ file: "" }), "file", "state"));
    const { stdout, status } = await thresh(["exec", "--", `seq ${count}`]);
    expect(status).toBe(0);
    expect(stdout).toMatch(/^exit 0, cut lines could not be stored/);
    expect(stdout).toContain(`${count}\n`);
    expect(stdout).not.toContain("recall");
  },
);

test("a disk that fills up part-way loses nothing from the reply", async () => {
  const state = useState(makeFolder());
  const script = `ulimit -f 2048; "$0" "$1" exec -- 'seq 400000; echo error: at the end'`;
  const { stdout } = await promisify(execFile)("bash", ["-c", script, process.execPath, CLI]);
  expect(stdout).toMatch(/^exit 0, cut lines could not be stored \(EFBIG/);
  expect(stdout).toContain("error: at the end");
  expect(readdirSync(path.join(state, "v1", "output"))).toEqual([]);
});

test("output goes after 7 days, and the oldest goes past 1 GB", async () => {
  useState(makeFolder());
  const stored = (text, days, bytes) => {
    const file = outputPath(saveOutput(Buffer.from(text)));
    truncateSync(file, bytes);
    utimesSync(file, new Date(), new Date(Date.now() - days * 86_400_000));
    return file;
  };
  const files = [stored("a", 8, 1), stored("b", 3, 2 ** 29), stored("c", 2, 2 ** 29), stored("d", 1, 1)];
  pruneState(2 ** 29);
  expect(files.map(existsSync)).toEqual([false, false, true, true]);
});

test("format version 1: stored output and test history open", async () => {
  useState(copyFixture("formats"));
  expect((await thresh(["recall", "k3f9a2xq", "--lines", "2"])).stdout).toBe("lines 2 of 2\nerror: second line\n");
  expect(readFailing("/home/dev/shop", "pytest")).toEqual(["tests/test_money.py::test_split"]);
});

test("format version 1: the ledger opens", async () => {
  useState(copyFixture("formats"));
  vi.useFakeTimers({ now: new Date("2026-12-26T12:00:00Z"), toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
  expect(summariseLedger(7, { yellow: 25_000, red: 40_000 }).sessions).toMatchObject([
    { id: "ses_sample", calls: 1, shown: 390, saved: 4000, contextTokens: 26_000, zone: "YELLOW", compactions: 1 },
  ]);
});
