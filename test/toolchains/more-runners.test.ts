// The real programs on the projects in fixtures/projects. Each runs twice, to keep CI short.
import { execSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, copyFixture, needs, REPO } from "../support/thresh.ts";

const PACKAGES = path.join(REPO, "test", "packages", "runners", "node_modules");
const ENV = {
  PATH: [path.join(PACKAGES, ".bin"), process.env.PATH].join(path.delimiter),
  LANG: "C.UTF-8",
  // Vitest sets this, and Rake takes it for the file to run.
  TEST: undefined,
  // .NET would otherwise report its use, need the ICU library, and leave build servers running.
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "1",
  DOTNET_NOLOGO: "1",
  DOTNET_SYSTEM_GLOBALIZATION_INVARIANT: "1",
  MSBUILDDISABLENODEREUSE: "1",
  UseSharedCompilation: "false",
};

const RUBY = ["999", "lib/shop.rb:8", 'key not found: "JPY"', "(in Shop.Wallet.convert)", "no price in 12.50"];
const CPP = ["KeepsRemainder", "test/money_test.cc:13", "{ 333, 333, 333 }", "map::at", "cents are dropped"];

/** The passing runs are of two tests, one of which prints a summary that tells of a failure. */
const CASES = [
  {
    runner: "rspec",
    project: "ruby",
    probes: [["rspec", "--version"]],
    commands: ["rspec", "rspec spec/fine_spec.rb"],
    facts: ["keeps the remainder", "invalid value for Integer()", ...RUBY],
  },
  {
    runner: "minitest",
    project: "ruby",
    probes: [["rake", "--version"]],
    commands: ["rake test", "ruby -Ilib test/fine_test.rb"],
    facts: ["test_keeps_remainder", ...RUBY],
  },
  {
    runner: "phpunit",
    project: "php",
    probes: [["phpunit", "--version"]],
    commands: ["phpunit", "phpunit tests/FineTest.php"],
    facts: ["testKeepsRemainder", "999 is identical to 1000", "src/Shop.php:10", "JsonException: Syntax error"],
  },
  {
    runner: "exunit",
    project: "elixir",
    probes: [["mix", "--version"]],
    commands: ["mix test", "mix test test/fine_test.exs"],
    facts: ["keeps the remainder", "left:  999", "lib/shop.ex:5", 'key "JPY" not found'],
  },
  {
    runner: "bun",
    project: "bun",
    probes: [["bun", "--version"]],
    commands: ["bun test", "bun test fine"],
    facts: ["keeps remainder", "334", "src/money.ts:5", "(in Wallet.convert)", "no price in 12.50"],
  },
  {
    runner: "playwright",
    project: "playwright",
    probes: [],
    prepare: (folder) => symlinkSync(PACKAGES, path.join(folder, "node_modules")),
    commands: ["playwright test", "playwright test fine --reporter=list"],
    facts: ["keeps remainder", "334", "src/money.js:5", "(in Wallet.convert)", "Cannot convert 12.50 to a BigInt"],
  },
  {
    runner: "ctest",
    project: "cpp",
    probes: [["ctest", "--version"]],
    prepare: (cwd) => execSync("cmake -B build && cmake --build build", { cwd }),
    // The causes come from the report, since CTest does not print them.
    commands: ["ctest --test-dir build --output-junit report.xml", "ctest --test-dir build -R Fine"],
    facts: CPP,
    async more(run) {
      const text = await run("build/shop_test");
      expect(text).toMatch(/^exit 1 gtest FAILED: 3 failed, 32 passed, 1 skipped/);
      for (const fact of CPP) expect(text).toContain(fact);
    },
  },
  {
    runner: "gradle",
    project: "gradle",
    probes: [["gradle", "--version"]],
    commands: ["gradle test --no-daemon", "gradle test --no-daemon --tests FineTest"],
    // The console has none of these but the name.
    facts: [
      "keepsRemainder()",
      "but was: <[333, 333, 333]>",
      "money/src/main/java/com/example/Wallet.java:11",
      "(in Wallet.convert)",
    ],
  },
  {
    runner: "dotnet",
    project: "dotnet",
    probes: [
      ["which", "dotnet"],
      ["test", "-f", "/usr/lib/cli/nunit.framework-2.6.3/nunit.framework.dll"],
    ],
    commands: ["dotnet test", "dotnet test --no-build --filter FineTests"],
    facts: ["KeepsRemainder", "But was:  333", "src/Wallet.cs:9", "Wallet.Convert)", "not in a correct format"],
  },
];

test.for(CASES)("$runner: failures have name, place and cause, and a pass is one line", async (each, context) => {
  for (const probe of each.probes) needs(context, ...probe);
  const folder = copyFixture(`projects/${each.project}`);
  each.prepare?.(folder);
  const { call } = await connect(folder, { env: ENV });
  const run = async (command) => (await call("test_compress", { command, timeout: 280 })).text;

  const failed = await run(each.commands[0]);
  expect(failed).toMatch(new RegExp(`^exit [1-9]\\d* ${each.runner} FAILED: \\d failed, \\d\\d passed`));
  for (const fact of each.facts) expect(failed).toContain(fact);
  expect(await run(each.commands[1])).toMatch(new RegExp(`^exit 0 ${each.runner} PASSED: 2 passed, [^\\n]*$`));
  await each.more?.(run);
});
