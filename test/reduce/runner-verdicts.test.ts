// Recorded runs of the runners that have a folder of their own under fixtures/logs/tests, joined and cut short.
import { expect, test } from "vitest";
import { deliverLog, loadLogs } from "../support/logs.ts";

const LOGS = new Map(loadLogs().map((log) => [log.name, { ...log, text: log.bytes.toString() }]));
const reply = async (command, text, exit = 0) =>
  (await deliverLog({ command, exit, bytes: Buffer.from(text) }, { expectsTests: true })).text;

/** A failing and a passing run of each runner. Most of the passing ones print a summary that tells of a failure. */
const PAIRS = [
  ["rspec_default", "rspec_pass"],
  ["minitest_verbose", "minitest_pass_prints"],
  ["phpunit11_default", "phpunit11_pass_prints"],
  ["exunit19_default", "exunit14_pass"],
  ["bun15_default", "bun15_pass"],
  ["playwright_list", "playwright_pass"],
  ["gtest12_default", "gtest12_pass"],
  ["ctest3_output", "ctest3_pass"],
  ["gradle_verbose", "gradle_pass_verbose"],
  ["dotnet_default", "dotnet_pass_detailed"],
].map((names) => names.map((name) => LOGS.get(name)));

test.for(PAIRS)(
  "$name: beside a passing run, in either order, failures and counts add up",
  async ([failing, passing]) => {
    for (const runs of [
      [failing, passing],
      [passing, failing],
    ]) {
      const text = await reply(
        runs.map((run) => run.command).join("; "),
        runs.map((run) => run.text).join(""),
        runs[1].exit,
      );
      expect(text).toContain(
        `FAILED: ${failing.counts.failed} failed, ${failing.counts.passed + passing.counts.passed} passed`,
      );
      for (const name of failing.failed) expect(text).toContain(name);
    }
  },
);

test.for(PAIRS)("$name: a run that stops half way with exit 0 is no pass", async ([, { command, text }]) => {
  expect(await reply(command, text.slice(0, text.length * 0.55))).toMatch(/^exit 0 (?:\w+ )?INCOMPLETE/);
});

test.for(PAIRS)("$name: a file shown before the run and a message after it stay whole", async ([, passing]) => {
  const source = "class Cart:\n\n    def total(self):\n        return 1\n";
  const text = await reply(
    `cat cart.py && ${passing.command} && ./deploy`,
    `${source}${passing.text}deployed 3 services\n`,
  );
  expect(text).toContain(source);
  expect(text).toContain("deployed 3 services");
});

test.for(PAIRS)("$name: under make, a failure has its facts and a pass is a pass", async ([failing, passing]) => {
  const text = await reply("make test", `${failing.command}\n${failing.text}make: *** [Makefile:2: test] Error 1\n`, 2);
  for (const fact of [...failing.failed, ...failing.must_keep]) expect(text).toContain(fact);
  expect(await reply("make test", `${passing.command}\n${passing.text}`)).toContain(
    `PASSED: ${passing.counts.passed} passed`,
  );
});

test.for([
  ["dotnet test", "dotnet_default", "dotnet_pass"],
  ["mix test", "exunit19_default", "exunit14_pass"],
])("%s may run several projects, so its tail is no pass", async ([command, ...names]) => {
  const lines = names.flatMap((name) => LOGS.get(name).text.split("\n"));
  expect(await reply(`${command} | tail -5`, lines.slice(-6).join("\n"))).toMatch(/^exit 0 \w+ INCOMPLETE/);
});
