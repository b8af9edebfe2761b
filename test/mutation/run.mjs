// npm run test:mutation -- [AREA]... [--force] [--list]. docs/benchmarks/mutation.md has the method.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { AREAS, REPORTS } from "./areas.mjs";

const STRYKER = "test/mutation/node_modules/@stryker-mutator/core/bin/stryker.js";
const TARGET_PERCENT = 85;

const reportPathOf = (area) => `${REPORTS}/${area}.json`;
const readReport = (area) => JSON.parse(readFileSync(reportPathOf(area), "utf8"));
const isDetected = ({ status }) => status === "Killed" || status === "Timeout";

/** Stryker retries a survivor when a new test reaches it, but cannot tell that of code that runs as its module loads. */
function forgetStaticSurvivors(area) {
  if (!existsSync(reportPathOf(area))) return;
  const report = readReport(area);
  for (const file of Object.values(report.files))
    file.mutants = file.mutants.filter((mutant) => !mutant.static || isDetected(mutant));
  writeFileSync(reportPathOf(area), JSON.stringify(report));
}

function mutate(area, isForced) {
  forgetStaticSurvivors(area);
  const args = [STRYKER, "run", "test/mutation/stryker.config.mjs", ...(isForced ? ["--force"] : [])];
  const { status } = spawnSync(process.execPath, args, {
    stdio: "inherit",
    env: { ...process.env, MUTATION_AREA: area },
  });
  if (status !== 0) process.exit(status ?? 1);
}

function listSurvivors(area) {
  const oneLine = (text) => text.replace(/\s+/g, " ");
  for (const [name, { source, mutants }] of Object.entries(readReport(area).files)) {
    const lines = source.split("\n");
    const survivors = mutants.filter((mutant) => !isDetected(mutant));
    for (const { location, replacement, status } of survivors.sort(
      (a, b) => a.location.start.line - b.location.start.line,
    )) {
      const { start, end } = location;
      const original = lines[start.line - 1].slice(
        start.column - 1,
        end.line === start.line ? end.column - 1 : undefined,
      );
      console.log(`${name}:${start.line}:${start.column} ${status}: ${original} -> ${oneLine(replacement)}`);
    }
  }
}

function countMutants(area) {
  const mutants = Object.values(readReport(area).files).flatMap((file) => file.mutants);
  const count = (status) => mutants.filter((mutant) => mutant.status === status).length;
  return {
    mutants: mutants.length,
    killed: count("Killed"),
    "timed out": count("Timeout"),
    survived: count("Survived"),
    "no coverage": count("NoCoverage"),
    errors: count("RuntimeError"),
    "% killed": Math.floor((1000 * count("Killed")) / mutants.length) / 10,
  };
}

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { force: { type: "boolean" }, list: { type: "boolean" } },
});
const areas = positionals.length > 0 ? positionals : Object.keys(AREAS);
for (const area of areas) {
  const problem = !Object.hasOwn(AREAS, area)
    ? `There is no area "${area}". Choose from: ${Object.keys(AREAS).join(", ")}.`
    : values.list &&
      !existsSync(reportPathOf(area)) &&
      `There is no report on ${area} yet. Run it without --list first.`;
  if (problem) {
    console.error(problem);
    process.exit(2);
  }
}
for (const area of areas) (values.list ? listSurvivors : mutate)(area, values.force);
const rows = Object.fromEntries(areas.map((area) => [area, countMutants(area)]));
console.table(rows);
if (Object.values(rows).some((row) => row["% killed"] < TARGET_PERCENT)) process.exitCode = 1;
