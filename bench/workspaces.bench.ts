// Workspace runs: tokens cut on the recorded ones, and the time and memory that huge interleaved output takes.
import { spawnSync } from "node:child_process";
import { appendFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { deliverLog, loadLogs } from "../test/support/logs.ts";
import { CLI, countTokens, percent, printTable, SCRATCH } from "./lib/harness.ts";

const PACKAGES = "accounts billing cart catalog checkout gateway mailer orders reports search shipping users".split(
  " ",
);

async function measureCuts() {
  const rows = [];
  for (const [group, isFailing] of Object.entries({ failing: true, passing: false })) {
    const logs = loadLogs().filter((log) => log.packages_not_shown && log.exit > 0 === isFailing);
    const totals = { raw: 0, reply: 0, facts: 0, kept: 0 };
    for (const log of logs) {
      const { text } = await deliverLog(log);
      const facts = [...log.failed, ...log.must_keep];
      totals.raw += countTokens(log.bytes.toString());
      totals.reply += countTokens(text);
      totals.facts += facts.length;
      totals.kept += facts.filter((fact) => text.includes(fact)).length;
    }
    const { raw, reply, facts, kept } = totals;
    rows.push({
      runs: `${logs.length} ${group}`,
      "raw tokens": raw,
      cut: percent(raw - reply, raw),
      "facts kept": `${kept} of ${facts}`,
    });
  }
  printTable(rows);
}

/** The end of a package's `pytest -v`. Every third package has one failure. */
function closingLines(name, passed, isFailing) {
  const failure = [
    `tests/test_${name}.py::test_total FAILED [100%]`,
    "=========== FAILURES ===========",
    "___________ test_total ___________",
    "E       assert 3 == 4",
    `tests/test_${name}.py:9: AssertionError`,
    "=========== short test summary info ===========",
    `FAILED tests/test_${name}.py::test_total - assert 3 == 4`,
  ];
  const summary = `=========== ${isFailing ? "1 failed, " : ""}${passed} passed in 3.10s ===========`;
  return [...(isFailing ? failure : []), summary, isFailing ? "Failed" : "Done"];
}

/** Writes `pnpm -r` output in which the packages end one after another, most of them mid-output. Gives the counts. */
function writeOutput(file, megabytes) {
  const prefixed = (name, lines) => lines.map((line) => `packages/${name} test: ${line}\n`).join("");
  const opening = (name) =>
    `packages/${name} test$ pytest -v\n${prefixed(name, ["=========== test session starts ==========="])}`;
  writeFileSync(file, PACKAGES.map(opening).join(""));
  let [bytes, round, passed] = [0, 0, 0];
  for (const [index, ending] of PACKAGES.entries()) {
    let text = "";
    for (; bytes + text.length < (megabytes * 2 ** 20 * (index + 1)) / PACKAGES.length; round++) {
      for (const name of PACKAGES.slice(index))
        text += prefixed(name, [`tests/test_${name}.py::test_case[${round}] PASSED [ 50%]`]);
    }
    appendFileSync(file, text + prefixed(ending, closingLines(ending, round, index % 3 === 0)));
    bytes += text.length;
    passed += round;
  }
  return `${PACKAGES.length / 3} failed, ${passed} passed`;
}

function measureScaling() {
  const reportUsage = path.join(SCRATCH, "usage.cjs");
  writeFileSync(reportUsage, 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));');
  writeFileSync(path.join(SCRATCH, "job.sh"), "cat output; exit 1\n");
  const rows = [10, 50, 100].map((megabytes) => {
    const counts = writeOutput(path.join(SCRATCH, "output"), megabytes);
    const { stdout, stderr } = spawnSync(process.execPath, ["-r", reportUsage, CLI, "test", "--", "sh job.sh"], {
      cwd: SCRATCH,
      encoding: "utf8",
    });
    const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split("\n").at(-1));
    const cpuMs = Math.round((userCPUTime + systemCPUTime) / 1000);
    const named = stdout.match(/::test_total/g)?.length ?? 0;
    return {
      MB: megabytes,
      "CPU ms": cpuMs,
      "peak MB": Math.round(maxRSS / 1024),
      "counts right": stdout.includes(counts),
      "failures named": `${named} of 4`,
    };
  });
  printTable(rows);
  console.log(`Ten times the output takes ${(rows[2]["CPU ms"] / rows[0]["CPU ms"]).toFixed(1)} times the CPU time.\n`);
}

await measureCuts();
measureScaling();
