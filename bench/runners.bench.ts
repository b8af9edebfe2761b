// Tokens cut and facts kept, runner by runner, on the recordings that have a folder of their own and on JUnit XML.
import path from "node:path";
import { deliverWithReports, loadJUnitRuns } from "../test/support/junit.ts";
import { deliverLog, loadLogs } from "../test/support/logs.ts";
import { countTokens, percent, printTable, SCRATCH } from "./lib/harness.ts";

process.env.THRESH_TEST_SCRATCH = SCRATCH;

const folderOf = (log) => path.basename(path.dirname(log.stem));
const recordings = [
  ...loadLogs().filter((log) => log.kind === "test" && !/^(?:tests|workspaces|wrappers)$/.test(folderOf(log))),
  ...loadJUnitRuns(),
];

const results = [];
for (const log of recordings) {
  const { text } = await (folderOf(log) === "junit" ? deliverWithReports(log) : deliverLog(log));
  const facts = [...log.failed, ...log.must_keep];
  results.push({
    runner: folderOf(log),
    isOpenSource: log.name.startsWith("oss_"),
    isPassing: log.exit === 0 && log.failed.length === 0,
    raw: countTokens(log.bytes.toString()),
    reply: countTokens(text),
    facts: facts.length,
    kept: facts.filter((fact) => text.includes(fact)).length,
  });
}

function rowOf(runner, members) {
  const sum = (some, key) => some.reduce((total, each) => total + each[key], 0);
  const columns = (title, some) => ({
    [`${title} runs`]: some.length,
    [`${title}: raw tokens`]: sum(some, "raw"),
    [`${title}: cut`]: percent(sum(some, "raw") - sum(some, "reply"), sum(some, "raw")),
  });
  const [passing, failing] = [true, false].map((wanted) => members.filter(({ isPassing }) => isPassing === wanted));
  const kept = `${sum(members, "kept")} of ${sum(members, "facts")}`;
  return { runner, ...columns("failing", failing), ...columns("passing", passing), "names and facts kept": kept };
}

const runners = [...new Set(results.map(({ runner }) => runner))];
printTable([
  ...runners.map((name) =>
    rowOf(
      name,
      results.filter(({ runner }) => runner === name),
    ),
  ),
  rowOf("all", results),
  rowOf(
    "open-source suites",
    results.filter(({ isOpenSource }) => isOpenSource),
  ),
]);
