// A verdict speaks for the whole command. A real shell runs each one, on runners that replay recorded runs.
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { propertyRuns } from "../support/fuzz.ts";
import { previewLog } from "../support/logs.ts";
import { makeFolder } from "../support/thresh.ts";
import { commandLists, isPassed } from "./support/lists.ts";
import { recorded, replayingProject } from "./support/recorded-runners.ts";

let run: ReturnType<typeof replayingProject>;
beforeAll(() => {
  run = replayingProject({
    "api/a.py": "raise Error('failed')\n",
    "passed.log": recorded("pytest_pass_v").bytes,
    "lint.sh": "exit 1",
  });
});

const statusOf = async (command) => (await run(command)).split("\n")[0];

test.for([
  "cd api && pytest ok",
  "cd api; pytest ok",
  "pytest ok 2>&1 | tail -20",
  "go test ok 2>&1 | tail -3",
  "pytest ok | head -500",
  "pytest ok | tee out.log",
  "pytest ok > out.log 2>&1; tail -5 out.log",
  "pytest -k 'a|b' ok",
  "pytest ok || true",
  "yes | pytest -n $(nproc) ok",
  'pytest ok; echo "exit $?"',
  "pytest ok && echo fine || echo broken",
  "sh -c 'echo linted' && pytest ok && echo done",
  "pytest ok; jest ok",
  "go test ok && go test ok",
  "go test ok 2>&1 | grep -v 'no test files'",
  "set -o pipefail; pytest ok | grep passed",
  "if true; then pytest ok; else jest ok; fi",
  "for round in 1 2; do pytest ok; done",
  "cat api/a.py; pytest ok; ls",
  "timeout 60 env CI=1 cargo test ok",
])("%s is PASSED", async (command) => {
  expect(await statusOf(command)).toMatch(/^exit 0 \S+ PASSED/);
});

test.for([
  ["go test bad | grep -E '^ok|nothing'", "grep may have hidden a failure of go test"],
  ["pytest ok | head -3", "head may have hidden a failure of pytest"],
  ["pytest ok | head -50 | tail -80 | head -3", "head may have hidden"],
  ["pytest --cov ok | tail -1", "tail may have hidden"],
  ["go test -json ok | tail -2", "tail may have hidden"],
  ["go test ok 2>/dev/null | cat", "the errors of go test went to a file"],
  ["pytest bad > /dev/null; pytest ok", "the output of pytest went to a file"],
  ["x=$(pytest bad); pytest ok", "the output of pytest went to another program"],
  ["pytest mute; pytest ok", "only 1 of 2 runs seen"],
  ["pytest mute || pytest ok", "only 1 of 2 runs seen"],
  ["pytest ok > /dev/null && jest ok", "only 1 of 2 runs seen"],
  ["set -e; jest mute || cargo test ok; cargo test ok", "only 2 of 3 runs seen"],
  ["pytest dies; pytest ok", "the pytest run has no summary"],
  ["cargo test ok && cargo test mute | cat", "only 1 of 2 runs seen"],
  ["x=$(sh lint.sh); pytest ok", "the exit code of sh is lost"],
  ["pytest dies; jest ok", "the pytest run has no summary"],
  ["cd nosuch; pytest ok", "a command failed at line 1"],
  ["cd nosuch 2>/dev/null; pytest ok", "cd may have failed unseen"],
  ["(cd nosuch; pytest ok) 2>&1 | tail -6", "cd may have failed unseen"],
  ["false & wait; pytest ok", "the exit code of false is lost"],
  ["rm nosuch; pytest ok", "a command failed at line 1"],
  ["vitest-missing; pytest ok", "a command failed at line 1"],
  ["sh lint.sh; pytest ok", "the exit code of sh is lost"],
  ["timeout 9 go test ok; true", "go test may have been stopped early"],
  ["for file in api/*; do pytest ok; done", "the loop lost the exit codes of pytest"],
  ["pytest ok && false || echo broken", "the exit code of false is lost"],
  ["pytest ok; cd api/a.py 2>&1 || echo 'no folder'", "a command failed"],
  ["pytest mute; cat passed.log", "the run cannot be told from the file shown with it"],
])("%s is INCOMPLETE, and says why", async ([command, reason]) => {
  const status = await statusOf(command);
  expect(status).toMatch(/^exit 0 \S+ INCOMPLETE/);
  expect(status).toContain(reason);
});

test("a failed cd is shown, and so is whose exit code it is", async () => {
  expect(await run("cd nosuch; pytest ok")).toMatch(/\n.*cd: nosuch/);
  expect(await statusOf("pytest ok; grep -q nothing api/a.py")).toMatch(/FAILED: .*the exit code is that of grep/);
});

const PASS = recorded("pytest_pass_v").bytes.toString();

test.for([
  ["ruff check .; pytest", `a.py:1:1: F401 unused import\n${PASS}`, "the exit code of ruff is lost"],
  ["make test | cat", `${PASS}make: *** [Makefile:4: test] Error 1\n`, "a command failed"],
  ['pytest; echo "exit $?"', `${PASS}exit 139\n`, "the command reported a failure"],
  ["pytest || echo broken", `${PASS}broken\n`, "the command reported a failure"],
  ["npm test", `\n> a@1.0.0 test\n> node own.js; pytest\n\n${PASS}`, "the exit code of node is lost"],
  ["npm test && pytest", `\n> a@1.0.0 test\n> node own.js\n\nall good\n${PASS}`, "only 1 of 2 runs seen"],
])("the output of %s rules out a pass", async ([command, bytes, reason]) => {
  expect((await previewLog({ command, bytes })).text).toMatch(new RegExp(`^exit 0 pytest INCOMPLETE.*${reason}`));
});

test("a linter whose exit code is lost, and that found nothing, leaves the pass", async () => {
  const { text } = await previewLog({
    command: "pytest; ruff check . | tail -5",
    bytes: `${PASS}All checks passed!\n`,
  });
  expect(text).toMatch(/^exit 0 pytest PASSED.*\nAll checks passed!$/);
});

test.for([
  ["pytest", "PASSED"],
  ["npm run lint && pytest", "PASSED"],
  ["npm test --workspaces", "INCOMPLETE"],
  ["npm run all", "INCOMPLETE"],
  ["npm test", "PASSED"],
])("the end of a script that is %s is %s", async ([script, verdict]) => {
  const cwd = makeFolder({ "app/package.json": JSON.stringify({ scripts: { test: script, all: "mocha; pytest" } }) });
  const bytes = PASS.split("\n").slice(-4).join("\n");
  expect((await previewLog({ command: "cd app && npm test 2>&1 | tail -3", bytes, cwd })).text).toContain(verdict);
});

test("a runner that we do not know is never PASSED, and keeps its errors", async () => {
  const checks = Array.from({ length: 900 }, (_, index) => `check ${index} of the ledger: fine`);
  const green = await previewLog(
    { command: "./suite", bytes: `${checks.join("\n")}\n900 PASSED\n` },
    { expectsTests: true },
  );
  expect(green.text).toMatch(/^exit 0 INCOMPLETE: no test summary recognised/);
  const failure = "check 450 FAILED: wanted 3, saw 4 (ledger.zig:17)";
  const red = await previewLog(
    { command: "./suite", bytes: checks.with(450, failure).join("\n"), exit: 1 },
    { expectsTests: true },
  );
  expect(red.text).toMatch(/^exit 1 FAILED/);
  expect(red.text).toContain(failure);
});

test("PASSED never appears unless everything in the list passed", async () => {
  const runners = ["pytest", "go test", "cargo test", "jest"];
  const failing = [
    ...runners.flatMap((runner) => [`${runner} bad`, `${runner} mute`]),
    ...["pytest crash", "pytest dies", "go test crash", "cargo test crash", "cargo test dies"],
    ...["mocha-missing", "nosuch/pytest", "cd nosuch", "false"],
  ];
  let passes = 0;
  const lists = commandLists(
    runners.map((runner) => `${runner} ok`),
    failing,
  );
  const property = fc.asyncProperty(lists, async ({ command, isAllPassing }) => {
    const reply = await run(command);
    if (isPassed(reply)) passes++;
    expect(isPassed(reply) && !isAllPassing, reply).toBe(false);
  });
  await fc.assert(property, propertyRuns(11, 150));
  expect(passes).toBeGreaterThan(10);
});

test("a long run gives its time, and a timeout has a handle and says how to allow more", async () => {
  const status = async (bytes, overrides) =>
    (await previewLog({ command: "pytest -v", bytes }, overrides)).text.split("\n")[0];
  expect(await status(PASS, { elapsedSeconds: 9.4 })).not.toContain("took");
  expect(await status(PASS, { elapsedSeconds: 61.2 })).toMatch(/PASSED: .*, took 61s, recall \w+$/);
  const hung = `${PASS.slice(0, PASS.indexOf(" PASSED"))} `;
  expect(await status(hung, { ending: { kind: "timeout", seconds: 30 } })).toMatch(
    /^timeout after 30s pytest INCOMPLETE, running: tests\/test_tax\.py::\S+, pass a larger timeout to allow more time, recall \w+$/,
  );
});
