// What `npm test` really ran, from its banner or its package.json. The verdict is judged on those parts.
import { expect, test } from "vitest";
import { parseCommand } from "../../src/command/parse.ts";
import {
  expandScripts,
  findBanners,
  findEchoedRunners,
  markHiddenFanOut,
  wrapperNoiseIn,
} from "../../src/reduce/tests/package-scripts.ts";
import { numberLines } from "../../src/text/lines.ts";

test.for([
  ["a\n> @shop/api@1.0.0 test:unit\n> jest", { index: 1, packageName: "@shop/api", name: "test:unit", text: "jest" }],
  ["> api@ test /p/my api\n> jest", { index: 0, packageName: "api", name: "test", folder: "/p/my api", text: "jest" }],
  [
    "> api@1 test C:\\p\\api\n> jest",
    { index: 0, packageName: "api", name: "test", folder: "C:\\p\\api", text: "jest" },
  ],
  ["a\n \n> test\n> jest", { index: 2, name: "test", text: "jest" }],
  ["yarn run v1.22.0\n$ jest", { index: 0, text: "jest" }],
  ["He wrote:\n> test\n> jest"],
  ["> api@1 test\njest"],
  ["> api@1 test it\n> jest"],
  ["a > api@1 test\n> jest"],
  ["yarn run v1.22.0\njest"],
  ["a\n$ jest"],
])("the banner in %j", ([text, ...banners]) => {
  expect(findBanners(numberLines(text))).toEqual(banners);
});

test("a package manager's own lines are noise, and the same words inside another line are not", () => {
  const noise = [
    "yarn run v1.22.0",
    "Done in 1.25s.",
    "Done in 310ms",
    "info Visit https://yarnpkg.com/en/docs/cli/run",
    " ELIFECYCLE  Test failed.",
    "ELIFECYCLE Command failed",
    "npm error code 127",
    "npm ERR! errno 1",
    "npm notice New version",
    "make: Entering directory '/p'",
    "gmake[12]: Leaving directory '/p'",
    "(Use `node --trace-warnings ...` to show where the warning was created)",
  ];
  const kept = ["npm error code 1st", "npm error Missing script", ...noise.map((text) => `log: ${text}`)];
  const lines = numberLines(["> api@1 test", "> jest", ...noise, ...kept].join("\n"));
  const isNoise = wrapperNoiseIn(lines, findBanners(lines));
  expect(lines.filter((line) => !isNoise(line)).map(({ text }) => text)).toEqual(kept);
});

test.for([
  ["npm test", [["test", "tsc && jest"]], "tsc log, jest tests"],
  ["npm t", [["test", "jest"]], "jest tests"],
  ["npm t", [["pretest", "tsc"]], "npm tests"],
  ["npm run lint", [["test", "jest"]], "npm log"],
  ["yarn check", [[undefined, "jest"]], "jest tests"],
  [
    "make test; pnpm -r test; cnpm test; npmx test",
    [["test", "jest"]],
    "make tests, pnpm tests, cnpm unknown, npmx unknown",
  ],
  [
    "npm test",
    [
      ["test", "npm run unit"],
      ["unit", "jest"],
    ],
    "jest tests",
  ],
  [
    "npm run a; npm run b",
    [
      ["b", "jest"],
      ["a", "mocha"],
    ],
    "npm unknown, jest tests",
  ],
  [
    "npm test",
    [["test", "./prepare; ./suite; echo $(./clock)"]],
    "prepare unknown, suite tests, clock unknown, echo data",
  ],
  ["npm test", [["test", "./prepare; jest"]], "prepare unknown, jest tests"],
  ["npm test", [["test", "tsc"]], "tsc log"],
  ["npm start", [["start", "./serve"]], "serve unknown"],
])("%s with the banners %j", ([command, scripts, expected]) => {
  const parts = expandScripts(
    parseCommand(command),
    scripts.map(([name, text]) => ({ name, text })),
  );
  expect(parts.map(({ program, role }) => `${program} ${role}`).join(", ")).toBe(expected);
});

test.for([
  ["npm test | tail", { test: "mocha; jest" }, true],
  ["npm t | tail", { test: "tsc && npm test -ws" }, true],
  ["npm --silent run test:re-run | tail", { "test:re-run": "npm run-script all", all: "mocha; jest" }, true],
  ["npm test | tail", { test: "tsc; jest" }, false],
  ["npm test | tail", { test: "npm test" }, false],
  ["npm test | tail", {}, false],
  ["npm test; true", { test: "mocha; jest" }, false],
  ["set -o pipefail; npm test | tail", { test: "mocha; jest" }, false],
  ["npm run all | tail", { all: "mocha; jest" }, false],
  ["make test | tail", { test: "mocha; jest" }, false],
  ["cd $app; npm test | tail", { test: "mocha; jest" }, false],
])("the cut output of %s, with the scripts %j, may lack a failure: %s", ([command, scripts, expected]) => {
  const part = parseCommand(command).findLast(({ program }) => program !== "true");
  expect(markHiddenFanOut(part, { readScript: (_, name) => scripts[name] }).fansOut).toBe(expected);
});

test.for([
  ["make test", "rm -r test\npytest -s\nnpm test\n  jest\n./bin/rspec -f d", ["pytest -s", "rspec -f d"]],
  ["cd a; bun run check", "$ jest -i", ["jest -i"]],
  ["mise run check", "[check] $ pytest -s", ["pytest -s"]],
  ["just", `${"a test line\ngo build\n".repeat(500)}pytest -s`, ["pytest -s"]],
  ["make test", "(cd web && npx ava) || true\n{ prove; }\n> jest\n# pytest", ["ava", "prove"]],
  ["make test", "TAP version 13\nPHPUnit 11.5.2 by Sebastian Bergmann and contributors.", []],
  ["npm test; bun test", "pytest -s", []],
])("the runners that %s echoes in %j", ([command, output, calls]) => {
  const found = findEchoedRunners(numberLines(output), parseCommand(command));
  expect(found.map(({ program, args }) => [program, ...args].join(" "))).toEqual(calls);
});

test.for([
  "tape a.js",
  "node_modules/.bin/tap",
  "CI=1 npx ava",
  "prove -l",
  "vendor/bin/pest",
  "python -m unittest",
  "py.test.exe",
  "cargo t",
  "./gradlew e2e",
  "node --test",
  "tsx --test a.ts",
  "python manage.py test",
  "ruby a_test.rb",
  "elixir a_test.exs",
  "cmake --build . --target test",
  "./suite --gtest_brief",
])("%s is a runner in a recipe, as it is in a command", (call) => {
  const [runner] = parseCommand(call);
  expect(runner.role).toBe("tests");
  expect(findEchoedRunners(numberLines(call), parseCommand("make test"))).toEqual([runner]);
});
