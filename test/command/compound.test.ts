// Each part of a compound command gets its own treatment: the data whole, the run reduced.
import { beforeAll, expect, test } from "vitest";
import { loadLogs, previewLog } from "../support/logs.ts";
import { recorded, replayingProject } from "./support/recorded-runners.ts";

const SOURCE = [
  "package shop\r",
  "",
  "func total() error {  ",
  '\tfmt.Println("\x1b[31mnpm warn deprecated a@1")',
  ...Array(12).fill("\tcount++"),
  "\treturn nil",
].join("\n");

const patchOf = (file, body) => `diff --git a/${file} b/${file}\n--- a/${file}\n+++ b/${file}\n${body}\n`;
const PATCH = patchOf("a.py", '@@ -1 +1 @@\n-print("\x1b[31m")\n+print("\x1b[32m") ');
const LOCK_PATCH = patchOf("yarn.lock", `@@ -0,0 +1,50 @@\n${Array(50).fill("+resolved some-package").join("\n")}`);
const OLD_FAILURE = recorded("pytest_default").bytes.toString();
const OLD_GO = recorded("go_panic").bytes.toString();

let exec: ReturnType<typeof replayingProject>;
beforeAll(() => {
  const rows = Array.from({ length: 9000 }, (_, index) => `row,${index}\n`).join("");
  const files = {
    "a.go": `${SOURCE}\n`,
    "old.log": OLD_FAILURE,
    "go.log": OLD_GO,
    "rows.csv": rows,
    "a.yml": "a\n---\nb\n",
  };
  const run = replayingProject(files);
  exec = (command, overrides) => run(command, { expectsTests: false, ...overrides });
});

test("data before and after a run is verbatim, and the run is reduced", async () => {
  const bytes = `${SOURCE}\n${OLD_FAILURE}${PATCH}${LOCK_PATCH}`;
  const { text } = await previewLog({ command: "sed -n 1,40p a.go; pytest; git diff", bytes });
  const [status, ...alone] = (await previewLog({ command: "pytest", bytes: OLD_FAILURE, exit: 1 })).text.split("\n");
  expect(text).toContain(/FAILED.*(?=, recall)/.exec(status)[0]);
  expect(text).toContain(`\n${SOURCE}\n${alone.join("\n")}\n${PATCH}`);
  const [, start, end] = /\[… lockfile.*lines (\d+)-(\d+)\]/.exec(text);
  expect(
    bytes
      .split("\n")
      .slice(start - 1, end)
      .at(-1),
  ).toBe("+resolved some-package");
});

test("no recorded run takes a line of the data around it, or loses a failure to it", async () => {
  const runs = loadLogs().filter((log) => log.kind === "test" && log.bytes.length < 6000 && !/[|;]/.test(log.command));
  for (const log of runs) {
    const bytes = `${SOURCE}\n${log.bytes.toString().replace(/\n?$/, "\n")}${PATCH}`;
    const { text } = await previewLog({ ...log, command: `cat a.go; ${log.command}; git diff`, bytes, exit: 0 });
    expect(text.replaceAll("\r", ""), log.name).toContain(SOURCE.split("\n").slice(4).join("\n"));
    expect(text, log.name).toContain(PATCH.trimEnd());
    for (const name of log.failed) expect(text, log.name).toContain(name);
    if (log.failed.length > 0) expect(text, log.name).not.toMatch(/^.* PASSED/);
  }
});

test("data between two runs stays, and both runs count", async () => {
  const text = await exec("pytest ok; cat a.go; jest ok");
  expect(text).toMatch(/^exit 0 pytest\+jest PASSED/);
  expect(text.slice(text.indexOf("\n") + 1)).toBe(SOURCE);
});

test("echoes divide the output, unless the data holds the same line", async () => {
  expect(await exec("echo '== tests'; go test ok; echo '== old'; cat go.log")).toMatch(/^exit 0 go PASSED/);
  expect(await exec("cat a.yml; echo ---; pytest ok")).toMatch(/^exit 0 pytest PASSED.*\na\n---\nb\n---$/);
});

test.for(["cat old.log; pytest ok", "pytest ok; cat old.log", "cat old.log && echo ==== && jest ok"])(
  "a saved run is data beside a live one: %s",
  async (command) => {
    const text = await exec(command);
    expect(text).toMatch(/^exit 0 \w+ PASSED/);
    expect(text).toContain(OLD_FAILURE.trimEnd());
  },
);

test("a saved run alone, or one that reads as part of the live run, gives no failure", async () => {
  expect(await exec("sh -c 'true'; sleep 0; tail -n 500 old.log")).toBe(`exit 0\n${OLD_FAILURE}`);
  expect(await exec("cat old.log", { expectsTests: true })).toMatch(/^exit 0 INCOMPLETE: no test summary/);
  const merged = await exec("cat go.log; go test ok");
  expect(merged).toMatch(/^exit 0 go INCOMPLETE/);
  expect(merged).toContain(OLD_GO);
});

test("data that is too long for the reply gives way to the failures", async () => {
  for (const overrides of [{}, { maxTokens: 1500 }]) {
    const text = await exec("cat rows.csv; pytest bad; cat rows.csv", overrides);
    for (const name of recorded("pytest_default").failed) expect(text).toContain(name);
    expect(text.match(/^\[… lines \d+-\d+\]$/gm)).toHaveLength(2);
    expect(text.endsWith("row,8999")).toBe(true);
  }
});

test("a script's banner goes beside a run, and what the script echoed stays", async () => {
  const bytes = `\n> a@1.0.0 lint\n> echo clean\n\nclean\n${recorded("pytest_pass_v").bytes}`;
  expect((await previewLog({ command: "npm run lint && pytest", bytes })).text).toMatch(
    /^exit 0 pytest PASSED.*\nclean$/,
  );
});

test("a loop of echoes is a log, not data", async () => {
  const text = await exec(
    'for i in $(seq 9000); do echo "INFO job $i done"; [ $i = 4000 ] && echo "ERROR job $i"; done',
  );
  expect(text).toContain("ERROR job 4000");
  expect(text.length).toBeLessThan(500);
});

test("a patch after a build keeps its escapes", async () => {
  expect((await previewLog({ command: "make && git diff", bytes: `\x1b[1mbuilt\x1b[0m\n${PATCH}` })).text).toContain(
    PATCH.trimEnd(),
  );
});

test("places are given from the root after a cd, unless it failed", async () => {
  const reply = async (command, bytes) => (await previewLog({ command, bytes, exit: 1, cwd: "/srv" })).text;
  for (const command of ["cd api && pytest", "cd /srv/api; pytest", "make -C api test"]) {
    expect(await reply(command, OLD_FAILURE)).toMatch(/^ {2}api\/tests\/\w+\.py:\d+/m);
  }
  expect(await reply("cd api; pytest", `bash: cd: api: No such file\n${OLD_FAILURE}`)).not.toContain("api/tests");
});

test("lines that a filter picked, and a listing, stay as they are", async () => {
  expect(await exec("pytest bad | grep FAILED")).toMatch(/^exit 0\n(?:FAILED .*\n)+$/);
  expect(await exec("pytest --collect-only ok")).toBe(`exit 0\n${recorded("pytest_pass_v").bytes}`);
});

test("what a package manager prints around a run is neither data nor a test's print", async () => {
  const run = [
    ...["", "> shop@1.0.0 test", "> mocha", "", "", "", "  1) adds", "", "  0 passing (4ms)", "  1 failing", ""],
    ...["  1) adds:", "     TypeError: boom", "      at Context.<anonymous> (test/a.js:1:39)", "", "", ""],
    ...["npm error Lifecycle script `test` failed with error:", "npm error code 1", ""],
  ].join("\n");
  const failure = "adds\n  test/a.js:1\n  TypeError: boom";
  const bodyOf = async (command, bytes) => (await previewLog({ command, bytes })).text.replace(/.*\n/, "");
  expect(await bodyOf("npm test", run)).toBe(failure);
  expect(await bodyOf("cat a.js; npm test; ls", `  code\n${run}a.js\n`)).toBe(`  code\n${failure}\na.js`);
});

test.for([
  ["(cd api && pytest); (cd web && pytest)", ["api", "web"]],
  ["cd api; pytest; cd ../web; pytest", ["api", "web"]],
  ["cd api && pytest && cd ../web && pytest", ["api"]],
  ["ruff check . && cd api && pytest", ["api"]],
])("each run's places start from its own folder: %s", async ([command, folders]) => {
  const failureIn = (folder) =>
    [
      `F [100%]\n=== FAILURES ===\n___ test_${folder} ___\n\n>   assert 0\nE   assert 0\n`,
      `test_a.py:2: AssertionError\n1 failed in 0.04s\n`,
    ].join("\n");
  const { text } = await previewLog({ command, bytes: folders.map(failureIn).join(""), exit: 1, cwd: "/shop" });
  expect(text.match(/\w+(?=\/test_a\.py:2)/g)).toEqual(folders);
});
