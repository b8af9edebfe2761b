// Every tool plans its reply for the limit of the client that called it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { git, makeRepository } from "../diff/repository.ts";
import { propertyRuns } from "../support/fuzz.ts";
import { CLIENT_LIMITS, expectPlanned, SCRIPTS, shareOfLimit, wordIn } from "../support/reply-limits.ts";
import { connect, handleIn, makeFolder, newClient, thresh, writeFiles } from "../support/thresh.ts";

const rows = (count, write) => `${Array.from({ length: count }, (_, index) => write(index)).join("\n")}\n`;
const sentence = (script, seed, words) => rows(words, (at) => wordIn(script, seed * 7 + at)).replaceAll("\n", " ");

const callAs = async (client, folder) =>
  (await connect(folder, { client: newClient(client), flags: { search: true } })).call;

/** The output of `go test`, with a different cause for each failure. */
function goFailures(script, count, name = "app") {
  const failure = (n) =>
    `--- FAIL: Test${wordIn(script, n)}${n} (0.00s)\n    ${name}_test.go:${n + 1}: ${sentence(script, n, 6)}`;
  return `${rows(count, failure)}FAIL\nFAIL\texample.com/${name}\t0.1s\nFAIL\n`;
}

const compilerErrors = (script, count) =>
  rows(count, (n) => `src/part${n % 9}.c:${n + 1}:5: error: ${sentence(script, n, 5)}`);

const functions = (script, count) =>
  rows(
    count,
    (n) => `def step${n}(label="${wordIn(script, n)}"):\n    """${sentence(script, n, 3)}"""\n    return base()\n`,
  );

const printing = (output) => ({ "run.sh": "cat output; exit 1", output });
const RUN = { command: "sh run.sh" };

/** For a script and a count: the files of a project, and a call on it. */
const CALLS = {
  data: (script, count) => [
    { text: rows(count, (n) => sentence(script, n, 9)) },
    "smart_exec",
    { command: "cat text" },
  ],
  "one long line": (script, count) => [{ text: sentence(script, 1, count * 9) }, "smart_exec", { command: "cat text" }],
  log: (script, count) => [
    printing(rows(count, (n) => `${sentence(script, n, 1 + (n % 11))}${"!?;".repeat(n % 5)}`)),
    "smart_exec",
    { ...RUN, max_tokens: 30_000 },
  ],
  errors: (script, count) => [printing(compilerErrors(script, count)), "smart_exec", RUN],
  tests: (script, count) => [printing(goFailures(script, count)), "test_compress", RUN],
  workspace: (script, count) => [
    printing(
      ["a", "b", "c", "d"]
        .map((name) => goFailures(script, count / 4, name).replace(/^(?=.)/gm, `packages/${name} test: `))
        .join(""),
    ),
    "test_compress",
    RUN,
  ],
  compound: (script, count) => [
    { ...printing(goFailures(script, count)), "make.sh": "cat errors", errors: compilerErrors(script, count) },
    "smart_exec",
    { command: "cat errors; echo ----; sh make.sh; echo ====; sh run.sh" },
  ],
  range: (script, count) => [{ "a.py": functions(script, count) }, "symbol_slice", { path: "a.py", symbol: "1-9000" }],
  "many symbols": (script, count) => [
    { "a.py": functions(script, count) },
    "symbol_slice",
    { path: "a.py", symbol: `1-9000,${rows(80, (n) => `${9000 + n}-9999`).replaceAll("\n", ",")}` },
  ],
  callers: (script, count) => [
    { "a.py": `def base():\n    pass\n${rows(count, (n) => `base()  # ${sentence(script, n, 9)}`)}` },
    "symbol_slice",
    { path: "a.py", symbol: "base", callers: true },
  ],
  outline: (script, count) => [{ "a.py": functions(script, count) }, "code_skeleton", { path: "a.py" }],
  map: (script, count) => [manyFiles(script, count), "code_skeleton", { path: ".", max_tokens: 30_000 }],
  search: (script, count) => [
    manyFiles(script, count),
    "code_search",
    { query: "step label", limit: 50, explain: true },
  ],
  diff: (script, count) => [manyFiles(script, count), "diff_compact", {}],
  "diff of two files": (script, count) => [
    { a: "", b: functions(script, count) },
    "diff_compact",
    { path: "a", against: "b" },
  ],
  error: (script, count) => [
    {},
    "code_skeleton",
    { path: rows(count, (n) => wordIn(script, n)).replaceAll("\n", ",") },
  ],
};

function manyFiles(script, count) {
  const nameOf = (n) => `${wordIn(script, n % 5, 20)}/${wordIn(script, n, 12)}${n}.py`;
  return Object.fromEntries(Array.from({ length: count / 15 }, (_, n) => [nameOf(n), functions(script, 8)]));
}

test.for(Object.keys(CALLS))("%s: the reply is planned to fit any host, in any script", async (kind) => {
  const choices = [Object.keys(CLIENT_LIMITS), Object.keys(SCRIPTS)].map((each) => fc.constantFrom(...each));
  const holds = async (client, script, count) => {
    const [files, tool, input] = CALLS[kind](script, count);
    const folder = kind === "diff" ? makeRepository() : makeFolder();
    writeFiles(folder, files);
    const { text, isError } = await (await callAs(client, folder))(tool, input);
    expect(isError, text).toBe(kind === "error");
    expectPlanned(text, client);
  };
  await fc.assert(fc.asyncProperty(...choices, fc.integer({ min: 20, max: 900 }), holds), {
    ...propertyRuns(kind.length, 3),
    examples: [["Visual Studio Code", "chinese", 600]],
    endOnFailure: true,
  });
});

test.for(Object.keys(CLIENT_LIMITS))("%s gets a file in full pages, which add up to it", async (client) => {
  const source = rows(600, (n) => `# ${sentence("chinese", n, 7)}`);
  const call = await callAs(client, makeFolder({ "a.py": source }));
  let [symbol, joined] = ["a.py:1-600", ""];
  while (symbol) {
    const { text } = await call("symbol_slice", { symbol });
    expectPlanned(text, client);
    symbol = /Next: symbol_slice with symbol "(.+)"/.exec(text)?.[1];
    if (symbol) expect(shareOfLimit(text, client)).toBeGreaterThan(0.75);
    joined += text.match(/^# .*\n/gm).join("");
  }
  expect(joined).toBe(source);
});

test("recall pages a long line by bytes, and its offsets count characters", async () => {
  const line = `${sentence("chinese", 1, 900)}${sentence("emoji", 1, 900)}`;
  const call = await callAs("Visual Studio Code", makeFolder({ line }));
  const handle = handleIn((await call("smart_exec", { command: "cat line" })).text);
  let [lines, joined] = ["1", ""];
  while (lines) {
    const { text } = await call("recall", { handle, lines });
    expectPlanned(text, "Visual Studio Code");
    joined += text.split("\n")[1];
    lines = /next: lines (\S+)/.exec(text)?.[1];
    if (lines) expect(lines).toBe(`1:${joined.length}-1`);
  }
  expect(joined).toBe(line);
});

test.for([
  ["copilot-cli", 90, 400],
  ["Visual Studio Code", 30, 150],
])("in %s, %i failures keep name, place and cause, and %i their names", async ([client, few, many]) => {
  const folder = makeFolder();
  const call = await callAs(client, folder);
  const run = async (count) => {
    writeFiles(folder, {
      ...printing(goFailures("chinese", count)),
      notes: rows(300, (n) => sentence("chinese", n, 9)),
    });
    const { text } = await call("smart_exec", { command: "cat notes; echo ----; sh run.sh" });
    expectPlanned(text, client);
    for (let n = 0; n < count; n++) expect(text).toContain(`Test${wordIn("chinese", n)}${n}`);
    return text;
  };
  const text = await run(few);
  for (let n = 0; n < few; n++) {
    expect(text).toMatch(new RegExp(`app_test.go:${n + 1}\\b`));
    expect(text).toContain(sentence("chinese", n, 6).trim());
  }
  expect(await run(many)).toMatch(/places and causes of \d+ failures/);
});

test("errors with more messages than fit keep their places", async () => {
  const call = await callAs("Visual Studio Code", makeFolder(printing(compilerErrors("chinese", 200))));
  const { text } = await call("smart_exec", RUN);
  expectPlanned(text, "Visual Studio Code");
  for (let line = 1; line <= 200; line++) expect(text).toContain(`:${line}:5`);
  expect(text).toMatch(/^src\/part0.c:1:5: error: .*other errors at src.*\[… \d+ more errors, .*:200:5: error: /ms);
});

test("a diff with more files than fit names the first, and counts the others", async () => {
  const folder = makeRepository();
  writeFiles(folder, Object.fromEntries(Array.from({ length: 150 }, (_, n) => [wordIn("chinese", n, 20), "text\n"])));
  git(folder, "add", "-A");
  const { text } = await (await callAs("Visual Studio Code", folder))("diff_compact", { staged: true });
  expectPlanned(text, "Visual Studio Code");
  const unnamed = Number(/(\d+) more files, and the changes/.exec(text)[1]);
  expect(text.match(/\+1\)/g)).toHaveLength(150 - unnamed);
});

test("a host with no limit on lines gets short ones whole, and the command line counts lines and bytes", async () => {
  const cwd = makeFolder({ numbers: rows(3000, String), text: rows(500, (n) => sentence("chinese", n, 7)) });
  const { text } = await (await callAs("claude-code", cwd))("smart_exec", { command: "cat numbers" });
  expect(text).toBe(`exit 0\n${rows(3000, String)}`);
  for (const file of ["numbers", "text"]) {
    const { stdout } = await thresh(["exec", "--", "cat", file], { cwd });
    expect(stdout).toMatch(/^exit 0, recall \w+\n.*\n\[… lines \d+-\d+\]\n/s);
    expectPlanned(stdout, "a client that we do not know");
  }
});
