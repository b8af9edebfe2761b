// Tokens cut and facts kept on the recorded logs.
import { readFileSync } from "node:fs";
import stripAnsi from "strip-ansi";
import { deliverLog, loadLogs } from "../test/support/logs.ts";
import { countTokens, percent, printTable } from "./lib/harness.ts";

function groupOf(log) {
  if (log.kind !== "test") return log.kind;
  return log.exit === 0 && log.failed.length === 0 && log.verdict !== "FAILED" ? "passing tests" : "failing tests";
}

const results = [];
for (const log of loadLogs()) {
  const raw = log.bytes.toString();
  const { text } = await deliverLog(log);
  const tail = stripAnsi(raw).split("\n").slice(-51).join("\n");
  const facts = [...(log.failed ?? []), ...log.must_keep];
  const kept = (reply) => facts.filter((fact) => reply.includes(fact)).length;
  const tokens = { raw: countTokens(raw), reply: countTokens(text), tail: countTokens(tail) };
  results.push({ log, ...tokens, facts: facts.length, kept: kept(text), keptByTail: kept(tail) });
}

const SETS = { "the 50 reference logs": ({ log }) => log.set === "reference", "all logs": () => true };
for (const [title, isInSet] of Object.entries(SETS)) {
  console.log(`### ${title}\n`);
  const rows = ["failing tests", "passing tests", "exec", "data", "all"].map((group) => {
    const members = results.filter((each) => isInSet(each) && (group === "all" || groupOf(each.log) === group));
    const sum = (key) => members.reduce((total, each) => total + each[key], 0);
    return {
      group,
      logs: members.length,
      "raw tokens": sum("raw"),
      "reply tokens": sum("reply"),
      cut: percent(sum("raw") - sum("reply"), sum("raw")),
      "names and facts kept": `${sum("kept")} of ${sum("facts")}`,
      "last 50 lines: cut": percent(sum("raw") - sum("tail"), sum("raw")),
      "last 50 lines: kept": sum("keptByTail"),
    };
  });
  printTable(rows);
}

console.log("### long lists of lint errors\n");
const lintRows = [];
for (const name of ["eslint", "oxlint", "shellcheck"]) {
  const read = (extension) => readFileSync(new URL(`../fixtures/lints/${name}.${extension}`, import.meta.url), "utf8");
  const { command, exit, places } = JSON.parse(read("json"));
  const { text } = await deliverLog({ bytes: read("log"), command, exit, cwd: "/home/dev/shop" });
  const [raw, reply] = [countTokens(read("log")), countTokens(text)];
  const kept = `${places.filter((place) => text.includes(place)).length} of ${places.length}`;
  lintRows.push({
    linter: name,
    "raw tokens": raw,
    "reply tokens": reply,
    cut: percent(raw - reply, raw),
    places: kept,
  });
}
printTable(lintRows);
