// Real runners on the projects in fixtures/projects, through the SDK's client.
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { connect, copyFixture, makeFolder, needs, REPO } from "../support/thresh.ts";

const RUNNERS = path.join(REPO, "test", "packages", "runners", "node_modules");
const PATH = [path.join(RUNNERS, ".bin"), path.join(REPO, "node_modules", ".bin"), process.env.PATH].join(
  path.delimiter,
);

async function open(project) {
  const folder = project.startsWith("/") ? project : copyFixture(`projects/${project}`);
  if (project === "js") symlinkSync(RUNNERS, path.join(folder, "node_modules"));
  const { call } = await connect(folder, { env: { PATH } });
  return { folder, call, run: async (command) => (await call("test_compress", { command })).text };
}

const PYTHON = [
  "test_keeps_remainder",
  "999 != 1000",
  "shop/money.py:6",
  "KeyError: 'JPY'",
  "(in Wallet.convert)",
  "caused by",
];
const SCRIPT = ["keeps remainder", "334", "converts yen", "src/money.js:5", "(in Wallet.convert)", "no price in 12.50"];
const PYTEST = ["python3", "-m", "pytest", "--version"];
const NODE = ["node", "-v"];

const CASES = [
  ["pytest", "python", PYTEST, "python3 -m pytest", "python3 -m pytest tests/test_fine.py", PYTHON],
  ["unittest", "python", ["python3", "-V"], "python3 -m unittest", "python3 -m unittest tests.test_fine", PYTHON],
  [
    "cargo",
    "rust",
    ["cargo", "-V"],
    undefined,
    "cargo test fine",
    ["keeps_remainder", "left: 999", "src/lib.rs:7", "convert)", "InvalidDigit"],
  ],
  [
    "go",
    "go",
    ["go", "version"],
    "go test ./money",
    "go test ./fine",
    ["3_ways", "want 1000", "money/money.go:6", "money/money_test.go:", "(in Wallet.Convert)"],
  ],
  ["jest", "js", NODE, undefined, "jest spec/fine", SCRIPT],
  ["vitest", "js", NODE, "vitest run --globals spec", "vitest run --globals spec/fine", SCRIPT],
  ["mocha", "js", NODE, "mocha spec", "mocha spec/fine.test.js", SCRIPT],
  [
    "node:test",
    "js",
    NODE,
    "node -r ./globals.js --test spec/*.js",
    "node -r ./globals.js --test spec/fine.test.js",
    SCRIPT,
  ],
  [
    "surefire",
    "java",
    ["mvn", "-v"],
    undefined,
    "mvn test -Dtest=FineTest",
    ["keepsRemainder", "but was:<999>", "(in Wallet.convert)"],
  ],
];

for (const [runner, project, probe, failing, passing, facts] of CASES) {
  test(`${runner}: failures have name, place and cause, and a pass is one line`, {
    timeout: 300_000,
  }, async (context) => {
    needs(context, ...probe);
    const { run } = await open(project);
    const failed = await run(failing);
    expect(failed).toMatch(new RegExp(`^exit [1-9]\\d* ${runner} FAILED: \\d failed`));
    for (const fact of facts) expect(failed).toContain(fact);
    // These tests are named and print as if they failed.
    const counts = runner === "go" ? "1 package ok" : "2 passed";
    expect(await run(passing)).toMatch(
      new RegExp(`^exit 0 ${runner} PASSED: ${counts}, (?:took \\d+s, )?recall \\w+$`),
    );
  });
}

test("a client fixes a bug from the reply and a slice alone", async (context) => {
  needs(context, ...PYTEST);
  const { folder, call, run } = await open("python");
  const symbol = /\(in (\S+)\)/.exec(await run("python3 -m pytest"))[1];
  const [header, ...lines] = (await call("symbol_slice", { symbol })).text.split("\n");
  const [file, source] = [path.join(folder, header.split(":")[0]), lines.join("\n").trimEnd()];
  writeFileSync(
    file,
    readFileSync(file, "utf8").replace(source, source.replace("RATES[currency]", "RATES.get(currency, 60)")),
  );
  expect(await run("python3 -m pytest")).toMatch(
    /^exit 1 pytest FAILED: 2 failed, 3 passed, 1 skipped \(0 new, 1 fixed\)/,
  );
});

test("a pipe or a filter that exits 0 is no pass", async (context) => {
  needs(context, ...PYTEST);
  needs(context, "cargo", "-V");
  const { run } = await open("python");
  expect(await run("python3 -m pytest | tail -5")).toMatch(/^exit 0 pytest FAILED: 3 failed/);
  expect(await run("python3 -m pytest | head -3")).toMatch(/^exit 0 pytest INCOMPLETE/);
  expect(await run("python3 -m pytest | grep passed")).toMatch(/^exit 0 pytest FAILED/);
  expect(await (await open("rust")).run("cargo test nomatch")).toMatch(/^exit 0 cargo NO TESTS/);
});

test("49 failures with 49 causes are all named, even on a small budget", async (context) => {
  needs(context, ...PYTEST);
  const numbers = Array.from({ length: 49 }, (_, index) => index);
  const source = numbers.map((each) => `def test_case_${each}_x():\n    raise ValueError("reason ${each}.")\n`);
  const { call } = await open(makeFolder({ "test_many.py": source.join("\n") }));
  const { text } = await call("test_compress", { command: "python3 -m pytest" });
  const tight = await call("test_compress", { command: "python3 -m pytest", max_tokens: 100 });
  for (const each of numbers) {
    expect(text).toMatch(new RegExp(`test_case_${each}_x\\n.*test_many\\.py:\\d+.*\\n?.*reason ${each}\\.`));
    expect(tight.text).toContain(`test_case_${each}_x`);
  }
});

test("a wrapped run is recognised, and the other commands' output stays", async () => {
  const { folder, run } = await open("js");
  expect(await run("npm run check")).toMatch(
    /^exit 0 jest PASSED: 2 passed, recall \w+\nlint: 2 files clean\nall done$/,
  );
  expect(await run("jest spec/fine && node -e 'console.log(\"deploy: error 7\"); process.exit(3)'")).toMatch(
    /^exit 3 jest FAILED.*\ndeploy: error 7$/,
  );
  mkdirSync(path.join(folder, "out"));
  writeFileSync(path.join(folder, "out", "rows.csv"), "a,1\n".repeat(900));
  expect(await run("jest spec/fine && cat out/rows.csv")).toContain("a,1\n".repeat(899));
});
