// Output that a workspace tool prefixed and interleaved. The recorded runs of the real tools are checked in logs.test.ts too.
import fc from "fast-check";
import stripAnsi from "strip-ansi";
import { expect, test } from "vitest";
import { propertyRuns } from "../support/fuzz.ts";
import { loadLogs, previewLog } from "../support/logs.ts";
import { makeFolder } from "../support/thresh.ts";
import { recorded } from "./support/recorded-runners.ts";

const WORKSPACE_RUNS = loadLogs().filter((log) => log.packages_not_shown);

const prefixed = (prefix, lines) => lines.map((line) => prefix + line);
const banner = (name, command) => ["", `> ${name}@1.0.0 test`, `> ${command}`, ""];

/** How each tool prints one package, as in the recordings. With `isInterleaved`, packages print side by side. */
const TOOLS = [
  {
    command: "pnpm -r --no-bail test",
    isInterleaved: true,
    // pnpm drops empty lines.
    print: ({ name, command, lines, exit }) => [
      `packages/${name} test$ ${command}`,
      ...prefixed(`packages/${name} test: `, [...lines.filter(Boolean), exit ? "Failed" : "Done"]),
    ],
    label: (name) => `packages/${name}`,
  },
  {
    command: "turbo run test --continue",
    isInterleaved: true,
    print: ({ name, command, lines }) =>
      prefixed(`${name}:test: `, ["cache miss, executing 5925", ...banner(name, command), ...lines]),
  },
  {
    command: "lerna run test --stream",
    isInterleaved: true,
    opening: [" Lerna (powered by Nx)   Running target test for 2 projects:"],
    print: ({ name, command, lines }) => [
      `> ${name}:test`,
      ...prefixed(`${name}: `, [...banner(name, command), ...lines]),
    ],
  },
  {
    command: "nx run-many -t test",
    opening: [" NX   Running target test for 2 projects:"],
    print: ({ name, command, lines }) => [`> nx run ${name}:test`, ...banner(name, command), ...lines],
  },
  { command: "npm test --workspaces", print: ({ name, command, lines }) => [...banner(name, command), ...lines] },
  {
    command: "yarn workspaces foreach -Apvi run test",
    isInterleaved: true,
    print: ({ name, lines }) => prefixed(`[${name}]: `, lines),
  },
  {
    command: "bun run --filter '*' test",
    isInterleaved: true,
    print: ({ name, lines, exit }) => prefixed(`${name} test: `, [...lines, `Exited with code ${exit}`]),
  },
  {
    command: "concurrently -n a,b first second",
    isInterleaved: true,
    print: ({ name, lines, exit }) => prefixed(`[${name}] `, [...lines, `./run exited with code ${exit}`]),
  },
  {
    command: "docker compose up",
    isInterleaved: true,
    opening: ["Attaching to a-1, b-1"],
    print: ({ name, lines, exit }) => [
      ...prefixed(`${name}-1  | `, lines),
      `${name}-1 exited with code ${exit ? 1 : 0}`,
    ],
    label: (name) => `${name}-1`,
  },
];

function interleave(first, second, turns) {
  const queues = [[...first], [...second]];
  const merged = [];
  for (let turn = 0; queues[0].length + queues[1].length > 0; turn++) {
    merged.push(...queues[turn % 2].splice(0, turns[turn % turns.length]));
  }
  return merged;
}

const isOneRun = (log) => !/[|;&]|\b(?:npm|tox|nox|make|just)\b/.test(log.command) && !log.packages_not_shown;
const SINGLE_RUNS = loadLogs().filter(
  (log) => log.kind === "test" && log.bytes.length < 8000 && isOneRun(log) && !log.reports,
);

async function expectSameAsAlone(tool, logs, turns) {
  const names = ["a", "b"];
  const printed = logs.map((log, index) =>
    tool.print({ ...log, name: names[index], lines: log.bytes.toString().trimEnd().split("\n") }),
  );
  const lines = [...(tool.opening ?? []), ...(tool.isInterleaved ? interleave(...printed, turns) : printed.flat())];
  const exit = logs.some((log) => log.exit !== 0) ? 1 : 0;
  const { run } = await previewLog({ command: tool.command, bytes: `${lines.join("\n")}\n`, exit });

  // Yarn and Compose do not print a package's command, so a runner is known by its output alone.
  const isCommandShown = lines.some((line) => line.endsWith(logs[0].command));
  const alone = await Promise.all(
    logs.map(async (log) => (await previewLog({ ...log, command: isCommandShown ? log.command : undefined })).run),
  );
  const failures = alone.flatMap((each, index) =>
    (each?.failures ?? []).map((name) => `${tool.label?.(names[index]) ?? names[index]}: ${name}`),
  );
  const sum = (key) => alone.reduce((total, each) => total + (each?.[key] ?? 0), 0);
  expect(
    { failures: run?.failures.toSorted() ?? [], passed: run?.passed ?? 0, failed: run?.failed ?? 0 },
    `${tool.command}: ${logs.map((log) => log.name)}`,
  ).toEqual({
    failures: failures.toSorted(),
    passed: sum("passed"),
    failed: sum("failed"),
  });
}

test("any recorded run, prefixed by any tool and interleaved with another, gives its own failures and counts", async () => {
  const index = fc.nat(SINGLE_RUNS.length - 1);
  const turns = fc.array(fc.integer({ min: 1, max: 9 }), { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(fc.nat(TOOLS.length - 1), index, index, turns, (tool, first, second, steps) =>
    expectSameAsAlone(TOOLS[tool], [SINGLE_RUNS[first], SINGLE_RUNS[second]], steps),
  );
  await fc.assert(property, propertyRuns(14, 120));
});

test.for(WORKSPACE_RUNS)("$name says which packages were cached or did not run", async (log) => {
  const { text } = await previewLog(log);
  const cached = [...stripAnsi(log.bytes.toString()).matchAll(/(@shop\/\w+):test:? +(?:cache hit|\[existing)/g)].map(
    ([, name]) => name,
  );
  expect(/^cached: (.*)/m.exec(text)?.[1].split(", ") ?? []).toEqual(cached);
  const notRun = /^not run.*?: (.*)/m.exec(text)?.[1];
  if (log.command.startsWith("yarn")) expect(notRun !== undefined).toBe(log.exit !== 0 && /v/.test(log.command));
  else if (log.name === "pnpm_not_run") expect(notRun).toBe("2 more packages");
  else expect(notRun?.split(", ").sort() ?? []).toEqual(log.packages_not_shown.toSorted());
});

const withLines = (name, change) => ({ ...recorded(name), bytes: change(recorded(name).bytes.toString()) });

test("a package whose runner we do not know rules out a pass, and one with no tests does not", async () => {
  const adding = (script, line) =>
    withLines("pnpm_pass", (text) => `${text}docs test$ ${script}\ndocs test: ${line}\ndocs test: Done\n`);
  const { text } = await previewLog(adding("node check.js", "3 links are fine"));
  expect(text).toMatch(/^exit 0 \S+ INCOMPLETE: 20 passed.*no summary from node in docs.*\ndocs:\n3 links are fine$/);
  expect((await previewLog(adding("echo no tests", "no tests"))).text).toMatch(/^exit 0 \S+ PASSED[^\n]*$/);
});

test("a package that fails outside its tests fails the run, even when the exit code is lost", async () => {
  const build = "docs build$ tsc\ndocs build: src/a.ts(3,1): error TS2304: Cannot find name 'x'.\ndocs build: Failed\n";
  const { text } = await previewLog({ ...withLines("pnpm_pass", (old) => old + build), command: "pnpm -r ci | cat" });
  expect(text).toMatch(/^exit 0 \S+ FAILED.*\ndocs build: FAILED\nsrc\/a\.ts\(3,1\): error/);
});

test("the end of a workspace run is no pass, and still shows a failure under its package", async () => {
  const tail = (name) => ({ ...withLines(name, (text) => text.split("\n").slice(-41).join("\n")), exit: 0 });
  expect((await previewLog({ ...tail("turbo_pass"), command: "turbo test | tail -40" })).text).toMatch(
    /INCOMPLETE.*tail may/,
  );
  expect((await previewLog({ ...tail("turbo_fail"), command: "turbo test | tail -40" })).text).toMatch(
    /FAILED.*\n@shop\/\w+ \(packages/,
  );
});

test("a package's folder is looked up where the tool prints only its name", async () => {
  const cwd = makeFolder({ "services/my api/project.json": '\ufeff{"name": "@shop/api"}', "broken/package.json": "{" });
  const log = withLines("nx_fail", (text) => text.replace(/^npm error.*\n/gm, ""));
  expect((await previewLog({ ...log, cwd })).text).toContain("services/my api/src/orders.js:4");
});

test("packages with no version are told apart, and data after the last one stays", async () => {
  const log = withLines("npm_fail", (text) => `${text.replace(/^> @shop\/\w+@1.0.0 /gm, "> ")}one\n  two  \n`);
  const { text } = await previewLog({ ...log, command: `${log.command}; cat a.py`, exit: 0 });
  expect(text).toMatch(/^exit 0 \S+ FAILED: 3 failed, 17 passed.*\n@shop\/api \(packages\/api\): 2 failed/);
  expect(text.endsWith("\none\n  two  ")).toBe(true);
});

test("a failure that repeats in every environment is said once", async () => {
  const { text } = await previewLog(recorded("tox_pytest_fail"));
  expect(text).toMatch(/\nagain: 3 failed.*\n {2}the same as in all\npassed: fine$/);
});

test("Compose's stopping of a database is no failure, and its log stays out of a pass", async () => {
  const tests = prefixed("tests-1  | ", recorded("pytest_pass_v").bytes.toString().trimEnd().split("\n"));
  const lines = [
    "Attaching to db-1, tests-1",
    "db-1     | LOG: ready",
    ...tests,
    "tests-1 exited with code 0",
    "db-1 exited with code 137",
  ];
  const { text } = await previewLog({ command: "docker compose up --exit-code-from tests", bytes: lines.join("\n") });
  expect(text).toMatch(/^exit 0 pytest PASSED[^\n]*$/);
});

test("a long build is sorted by package, and a short one is left in order", async () => {
  const steps = (name, count) => Array.from({ length: count }, (_, index) => `${name} build: step ${index} of ${name}`);
  const output = (count) =>
    [
      "a build$ tsc",
      "b build$ tsc",
      ...interleave(steps("a", count), steps("b", count), [1]),
      "b build: x.ts(1,1): error TS1: no",
      "b build: Failed",
      "",
    ].join("\n");
  const reply = async (count) => (await previewLog({ command: "pnpm -r build", bytes: output(count), exit: 1 })).text;
  expect(await reply(3)).toBe(`exit 1\n${output(3)}`);
  expect(await reply(900)).toMatch(/^exit 1.*\nb build: FAILED\n.*\nx\.ts\(1,1\): error TS1: no\na build/s);
});
