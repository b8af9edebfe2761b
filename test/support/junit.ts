// The recorded runs under fixtures/junit, and their delivery with the report files that they wrote.
import { cpSync, existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { collectJUnitReports } from "../../src/deliver/junit-reports.ts";
import { Capture } from "../../src/store/capture.ts";
import { deliverLog } from "./logs.ts";
import { makeFolder, REPO } from "./thresh.ts";

const RUNS = path.join(REPO, "fixtures", "junit");

/** As `loadLogs` gives them. The folder at `stem`, if there is one, holds the files that the run wrote. */
export function loadJUnitRuns() {
  return readdirSync(RUNS)
    .filter((file) => file.endsWith(".log"))
    .map((file) => {
      const stem = path.join(RUNS, file.slice(0, -".log".length));
      const facts = JSON.parse(readFileSync(`${stem}.json`, "utf8"));
      return { ...facts, name: path.basename(stem), stem, bytes: readFileSync(`${stem}.log`) };
    });
}

/** What `test_compress` would have answered. The run started long ago, so that every file counts as its own. */
export async function deliverWithReports(run) {
  const cwd = makeFolder();
  if (existsSync(run.stem)) cpSync(run.stem, cwd, { recursive: true });
  const watched = { command: run.command, cwd, startedAtMs: 0, expectsTests: true };
  const junitReports = await collectJUnitReports(Capture.of(run.bytes).raw, watched);
  return deliverLog(run, { junitReports, expectsTests: true });
}
