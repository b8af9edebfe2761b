// thresh replay, on transcripts in every format. test/hosts runs it on those that the real hosts write.
import { existsSync, readFileSync, utimesSync } from "node:fs";
import path from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import { expect, test } from "vitest";
import { codeLines, numbered } from "../conversation/support.ts";
import { makeFolder, REPO, thresh, writeFiles } from "../support/thresh.ts";
import {
  claudeRows,
  codexRows,
  EDITED,
  editStep,
  jsonLines,
  LINES,
  neutral,
  piRows,
  readStep,
  shellStep,
} from "./support.ts";

const JEST = readFileSync(path.join(REPO, "fixtures/logs/tests/jest_npm_test.log"), "utf8");
const idle = (count) => Array.from({ length: count }, (_, index) => shellStep(`true ${index}`, ""));

const WORK = [
  { user: "Fix the cart." },
  readStep(LINES),
  shellStep("npm test", JEST, 1),
  editStep(LINES[200]),
  readStep(EDITED),
  shellStep("./report", codeLines(900, "row").join("\n")),
  { say: "Fixed." },
  { user: "Now the docs.", pause: 5000 },
  ...idle(30),
];

/** A scratch home and project. `replay` runs in the project, with no trace of this machine's own hosts. */
function machine(files = {}) {
  const top = makeFolder({ "home/.profile": "", "my café/app.py": "", ...files });
  const [home, project, state] = ["home", "my café", "state"].map((name) => path.join(top, name));
  const hostFolders = { CLAUDE_CONFIG_DIR: "", CODEX_HOME: "", PI_CODING_AGENT_DIR: "", XDG_DATA_HOME: "" };
  const replay = (...words) =>
    thresh(["replay", ...words], { cwd: project, env: { HOME: home, THRESH_STATE_DIR: state, ...hostFolders } });
  const json = async (...words) => JSON.parse((await replay("--json", ...words)).stdout);
  return { home, project, state, replay, json };
}

const given = (content, name = "talk.jsonl") => machine({ [`my café/${name}`]: content });

async function changesOf(content, ...flags) {
  const { stdout, status } = await given(content).replay("talk.jsonl", "--changes", ...flags);
  expect(status).toBe(0);
  return stdout.split("\n").filter(Boolean).map(JSON.parse);
}

test("the report says where the tokens went, what each step saves, and that the bill is modelled", async () => {
  const { replay, state } = given(neutral(WORK));
  const { stdout, status } = await replay("talk.jsonl");
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Replayed 1 conversation \(neutral format\): 36 requests, 35 tool calls\.\nThresh would have saved \d\d\.\d% of the modelled bill\./,
  );
  for (const row of [
    "File reads",
    "Shell output",
    "Reduce logs",
    "Thin line numbers",
    "Point at repeats",
    "Clear old results",
  ])
    expect(stdout).toMatch(new RegExp(`^${row}.* [1-9][\\d,]+ +\\d+\\.\\d%$`, "m"));
  expect(stdout).toMatch(/^Our tool definitions +-\d+ +-\d/m);
  expect(stdout).toMatch(/missed something in 0 of 35 calls[\s\S]*░[\s\S]*█ with Thresh[\s\S]*modelled, not measured/);
  expect(existsSync(state)).toBe(false);
});

test("the bill of a conversation with nothing to save can be worked out by hand, and the answer is little", async () => {
  const { replay, json } = given(neutral([{ user: "" }, { say: "" }, { say: "" }, { say: "", pause: 4000 }]));
  const { bill, savedShare, steps } = await json("talk.jsonl");
  expect(bill).toBe(15_000 * (1.25 + 0.1 + 1.25));
  expect(savedShare).toBeCloseTo(steps.definitions.tokens / 15_000);
  expect((await replay("talk.jsonl")).stdout).toMatch(
    /save you little here: it would have added \d\.\d% to the modelled bill/,
  );
});

test("prices and steps come from the settings", async () => {
  const { project, json } = given(neutral(WORK));
  const usual = await json("talk.jsonl");
  writeFiles(project, {
    "thresh.jsonc": '{ "prices": { "cacheRead": 0.5 }, "guard": { "thin": false, "tombstones": "off" } }',
  });
  const { bill, steps } = await json("talk.jsonl");
  expect(bill).toBeGreaterThan(usual.bill * 2);
  expect([steps.thin, steps.point, steps.clear].map(({ tokens }) => tokens)).toEqual([0, 0, 0]);
  writeFiles(project, { "thresh.jsonc": '{ "guard": { "tombstones": "off", "point": true } }' });
  expect((await json("talk.jsonl")).steps.point.tokens).toBe(usual.steps.point.tokens);
});

test("--changes gives each new text with its event and its request, and --no-clear only the first ones", async () => {
  const changes = await changesOf(neutral(WORK));
  expect(changes.map(({ event, request, text }) => [event, request, text.slice(0, 18)])).toEqual([
    [1, 1, "[thresh: reads hav"],
    [2, 2, "exit 1 jest FAILED"],
    [4, 4, "p/cart.ts, lines 1"],
    [2, 6, expect.stringContaining("[thresh: cleared")],
    [5, 6, "[thresh: cleared 9"],
  ]);
  expect(await changesOf(neutral(WORK), "--no-clear")).toEqual(changes.slice(0, 3));
});

test("a call that uses something that was cleared is a miss, and costs a request", async () => {
  const cleared = [{ user: "Look." }, readStep(LINES), { say: "Seen." }, { user: "Edit.", pause: 5000 }];
  const figuresAfter = (step) => given(neutral([...cleared, step, step])).json("talk.jsonl");
  expect(await figuresAfter(editStep(LINES[99]))).toMatchObject({ calls: 3, edits: 2, missedCalls: 1, missedEdits: 1 });
  expect(await figuresAfter(shellStep("grep -r total99 .", ""))).toMatchObject({ missedCalls: 1, missedEdits: 0 });
  expect(await figuresAfter(shellStep("grep -r compute cart.ts", ""))).toMatchObject({ missedCalls: 0 });
  expect((await figuresAfter(editStep(LINES[99]))).steps.misses.cost).toBeLessThan(-5000);
});

test("after a compaction nothing points back, and a host that numbers no lines keeps a file's own", async () => {
  const steps = [{ user: "Look." }, readStep(LINES), { user: "Summary", compaction: true }, readStep(LINES)];
  expect((await changesOf(neutral(steps))).map(({ text }) => text.includes(LINES[200]))).toEqual([true, true]);
  expect(await changesOf(neutral(steps, "pi"))).toEqual([]);
});

test.for([
  ["Brotli", "talk.jsonl.br", (text) => brotliCompressSync(text)],
  ["CRLF and a BOM", "my talk.JSONL", (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`],
  ["UTF-16", "talk.jsonl", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["blank lines and no last line end", "talk.txt", (text) => text.replaceAll("\n", "\n\n").trimEnd()],
])("a transcript saved with %s gives the same figures", async ([, name, save]) => {
  const text = neutral(WORK.slice(0, 5));
  const { bill, savedShare } = await given(text).json("talk.jsonl");
  expect(await given(save(text), name).json(name)).toMatchObject({ bill, savedShare });
});

test("a torn last line and an unknown kind of record are passed over and counted", async () => {
  const { replay } = given(`${neutral(WORK.slice(0, 2))}{"kind":"hologram"}\n[1]\n{"kind":"tool","outp`);
  expect((await replay("talk.jsonl")).stdout).toContain(
    "Passed over 1 line that did not parse and 2 records of an unknown kind.",
  );
});

test("a record of a known kind in an unknown shape costs only itself", async () => {
  const [claude, pi] = [claudeWork("/p"), piRows("/p")];
  claude.user([{ type: "tool_result", content: null }]);
  claude.add({ type: "assistant", message: { content: [{ type: "text", text: {} }] } });
  pi.user([null]);
  pi.add({ type: "message", message: { role: "assistant", content: null } });
  for (const talk of [claude, pi]) talk.say("Still here.");
  const codex = codexRows("/p", []).slice(1);
  codex.splice(2, 0, { type: "response_item", payload: { type: "hologram" } });
  const files = [claude.rows, pi.rows, codex].map((rows, index) => [`my café/${index}.jsonl`, jsonLines(rows)]);
  expect(await machine(Object.fromEntries(files)).json(".")).toMatchObject({
    transcripts: [{ requests: 2 }, { requests: 1 }, { requests: 1 }],
    passedOver: { unknown: 5 },
  });
});

test.for([
  ["notes.md", "# Notes\n"],
  ["empty.jsonl", ""],
  ["data.jsonl", '{"id":1}\n{"id":2}\n'],
  ["access.jsonl", '{"host":"example.org"}\n{"host":"example.com"}\n'],
  ["package.json", '{\n  "name": "shop"\n}\n'],
  ["broken.jsonl.br", "not compressed at all"],
  ["image.png", Buffer.from([137, 80, 78, 71, 0, 255, 10, 0])],
])("%s is no transcript, and the error names the formats", async ([name, content]) => {
  const { status, stdout, stderr } = await given(content, name).replay(name);
  expect([status, stdout]).toEqual([1, ""]);
  expect(stderr).toMatch(
    new RegExp(`${name} is not a transcript.*OpenCode, Claude Code, Codex, Pi, and the neutral format`),
  );
});

test("a transcript that breaks off in its compression is named in the error", async () => {
  const packed = brotliCompressSync(neutral([...idle(40), ...WORK, shellStep("./rows", codeLines(9000).join("\n"))]), {
    params: { [constants.BROTLI_PARAM_QUALITY]: 1 },
  });
  const { status, stderr } = await given(packed.subarray(0, -20), "cut.jsonl.br").replay("cut.jsonl.br");
  expect([status, stderr]).toEqual([1, expect.stringContaining("cut.jsonl.br could not be read")]);
});

test("bad usage and nothing to read each say what to do", async () => {
  const { replay } = given(neutral(WORK));
  expect((await replay("nosuch")).stderr).toContain("nosuch does not exist");
  expect((await replay()).stderr).toMatch(/No conversation found for .*my café\. .*pass a file or a folder/);
  for (const words of [
    ["--changes"],
    [".", "--changes"],
    ["talk.jsonl", "talk.jsonl", "--changes"],
    ["talk.jsonl", "--changes", "--json"],
    ["--days", "0"],
  ])
    expect((await replay(...words)).status, words.join(" ")).toBe(2);
});

test("a folder's transcripts are read at any depth, and its other files are passed over", async () => {
  const text = neutral(WORK.slice(0, 2));
  const { json } = machine({
    "my café/old/a.jsonl": text,
    "my café/old/b/c.jsonl.br": brotliCompressSync(text),
    "my café/old/d.jsonl": "{}\n",
  });
  expect(await json("old")).toMatchObject({
    transcripts: [{ name: "a.jsonl" }, { name: "c.jsonl.br" }],
    notes: ["Passed over 1 file in no known format."],
  });
});

function claudeWork(cwd) {
  const talk = claudeRows(cwd);
  talk.user("Fix the cart.");
  talk.call("Read", { file_path: "/p/cart.ts" }, numbered(LINES));
  return talk;
}

test("with no path, it finds this project's transcripts from every host, and no other project's", async () => {
  const { home, project, json } = machine();
  const files = {};
  for (const [name, cwd] of [
    ["own", project],
    ["below", `${project}/web`],
    ["other", `${project}-web`],
  ]) {
    const claude = `.claude/projects/${cwd.replace(/[^a-zA-Z0-9]/g, "-")}`;
    const pi = piRows(cwd);
    pi.user("go");
    pi.say("done");
    files[`${claude}/${name}.jsonl`] = jsonLines(claudeWork(cwd).rows);
    files[`${claude}/${name}/subagents/agent-${name}.jsonl`] = jsonLines(claudeWork(cwd).rows);
    files[`.pi/agent/sessions/--${cwd.slice(1).replaceAll("/", "-")}--/pi-${name}.jsonl`] = jsonLines(pi.rows);
    files[`.codex/sessions/2026/01/01/rollout-${name}.jsonl`] = jsonLines(codexRows(cwd, []));
  }
  writeFiles(home, files);
  const found = await json();
  const expected = ["own", "below"].flatMap((name) =>
    ["", "agent-", "pi-", "rollout-"].map((host) => `${host}${name}.jsonl`),
  );
  expect(found.transcripts.map(({ name }) => name).sort()).toEqual(expected.sort());
  expect(found.steps.point.tokens).toBe(0);
  expect(found.notes.join()).toMatch(/Claude Code these steps need the plugin.*Codex lets no hook/);

  for (const name of Object.keys(files)) if (!name.includes("pi-own")) utimesSync(path.join(home, name), 1, 1);
  expect((await json("--days", "3660")).transcripts).toHaveLength(1);
});

test("--days goes by the recorded times, since a copy of an old transcript is a new file", async () => {
  const { rows } = claudeWork("/p");
  const { project, json, replay } = machine({
    "my café/old.jsonl": jsonLines(rows.map((row) => ({ ...row, timestamp: new Date(2020, 0) }))),
    "my café/new.jsonl": jsonLines(rows.map((row) => ({ ...row, timestamp: new Date() }))),
    "my café/undated.jsonl": neutral(WORK.slice(0, 2)),
  });
  expect((await json(".", "--days", "3")).transcripts).toMatchObject([
    { name: "new.jsonl" },
    { name: "undated.jsonl" },
  ]);
  utimesSync(path.join(project, "old.jsonl"), 1, 1);
  expect((await replay("old.jsonl", "--days", "3", "--changes")).status).toBe(0);
});

test("nothing points across a rewind to the first prompt", async () => {
  const [claude, pi] = [claudeWork("/p"), piRows("/p")];
  claude.user("Start over.", { parentUuid: null });
  claude.call("Read", { file_path: "/p/cart.ts" }, numbered(LINES));
  for (const prompt of ["Go.", "Start over."]) {
    pi.user(prompt, { parentId: null });
    pi.call("read", { path: "cart.ts" }, LINES.join("\n"));
  }
  for (const { rows } of [claude, pi])
    expect(JSON.stringify(await changesOf(jsonLines(rows)))).not.toContain("unchanged");
});

test("Claude Code: a result that the host marks as rewritten counts as shortened", async () => {
  const talk = claudeWork("/p");
  talk.call("Grep", { pattern: "total" }, "cart.ts:\n1:total\n2:total");
  talk.rows.at(-1).toolResultRewritten = true;
  expect((await given(jsonLines(talk.rows)).replay("talk.jsonl")).stdout).toMatch(
    /Thresh was at work here.*thresh ledger[\s\S]*already shortened 1 conversation/,
  );
});

test.for([
  ["trimmed, among other words", `before\n${JEST.trim()}\nafter`, /before\s+after$/],
  ["in JSON", JSON.stringify({ exit_code: 1, output: JEST }), /"exit_code":1/],
])("Codex: output that a script printed %s is reduced, and the rest stays", async ([, output, rest]) => {
  const rows = codexRows("/p", [["npm test", JEST, 1]]);
  const payloadOf = (type) => rows.find(({ payload }) => payload.type === type).payload;
  payloadOf("custom_tool_call").name = undefined;
  payloadOf("custom_tool_call_output").output = output;
  const [{ text }] = await changesOf(jsonLines(rows));
  expect(text).toMatch(/^exit 1 jest FAILED/);
  expect(text).toMatch(rest);
});

test("Claude Code: a failed command is reduced, a denied one is not, and an answer's rows are one request", async () => {
  const talk = claudeWork("/p");
  talk.call("Bash", { command: "npm test" }, `Exit code 1\n${JEST}`, { is_error: true });
  talk.call("Bash", { command: "npm test" }, `Permission denied.\n${JEST}`, { is_error: true });
  const changes = await changesOf(jsonLines(talk.rows));
  expect(changes.map(({ request, text }) => [request, text.slice(0, 18)])).toEqual([
    [1, "[thresh: reads hav"],
    [2, "exit 1 jest FAILED"],
  ]);
});

test("Claude Code: nothing points across a rewind or a compaction, but it does at what a rewind kept", async () => {
  const talk = claudeWork("/p");
  const fork = talk.say("Seen.");
  talk.user("And tax?");
  talk.call("Read", { file_path: "/p/tax.ts" }, numbered(LINES));
  talk.user("No, start over.", { parentUuid: fork });
  talk.call("Read", { file_path: "/p/tax.ts" }, numbered(LINES));
  talk.call("Read", { file_path: "/p/cart.ts" }, numbered(LINES));
  talk.add({ type: "system", subtype: "compact_boundary", parentUuid: null });
  talk.user("Summary", { isCompactSummary: true });
  talk.call("Read", { file_path: "/p/cart.ts" }, numbered(LINES));
  const changes = await changesOf(jsonLines(talk.rows), "--no-clear");
  expect(changes.map(({ text }) => text.includes("are unchanged"))).toEqual([false, false, false, true, false]);
});

test("a session's subagents come with it, and a transcript that Thresh had shortened is said to be so", async () => {
  const talk = claudeWork("/p");
  talk.call("Bash", { command: "pytest" }, "exit 1 pytest FAILED: 1 failed, recall abcd1234\ntest_a.py::test_a", {
    is_error: true,
  });
  const { json } = machine({
    "my café/s.jsonl": jsonLines(talk.rows),
    "my café/s/subagents/agent-a.jsonl": jsonLines(claudeWork("/p").rows),
  });
  const { transcripts, notes, steps } = await json("s.jsonl");
  expect(transcripts.map(({ wasShortened }) => wasShortened)).toEqual([true, false]);
  expect(notes[0]).toContain("already shortened 1 conversation");
  expect(steps.reduce.tokens).toBe(0);
});

test("Pi: a compaction keeps its last entries, and a branch loses what was on the other one", async () => {
  const talk = piRows("/p");
  const read = (file) => talk.call("read", { path: file }, LINES.join("\n"));
  talk.user("go");
  read("old.ts");
  const firstKeptEntryId = read("kept.ts");
  talk.call("bash", { command: "npm test" }, `${JEST}\n\nCommand exited with code 1`, true);
  const fork = talk.add({ type: "compaction", summary: "Summary", firstKeptEntryId });
  read("branch.ts");
  talk.user("Go back.", { parentId: fork });
  for (const file of ["old.ts", "branch.ts", "kept.ts"]) read(file);
  const openings = (await changesOf(jsonLines(talk.rows), "--no-clear")).map(({ text }) => text.slice(0, 18));
  expect(new Set(openings)).toEqual(new Set(["exit 1 jest FAILED", "kept.ts, lines 1-4"]));
});

test.for([false, true])(
  "Codex: commands are reduced and repeats pointed at, with direct calls: %s",
  async (isDirect) => {
    const cat = ["cat cart.ts", LINES.join("\n"), 0];
    const changes = await changesOf(jsonLines(codexRows("/p", [cat, ["npm test", JEST, 1], cat], { isDirect })));
    expect(changes.map(({ request }) => request)).toEqual([2, 3]);
    expect(changes[0].text).toMatch(/^exit 1 jest FAILED/);
    expect(changes[1].text).toContain("lines are unchanged");
  },
);

test.skipIf(process.getBuiltinModule("node:sqlite"))(
  "on a Node without SQLite, OpenCode's file says which version is needed",
  async () => {
    const database = ".local/share/opencode/opencode.db";
    const { home, project, replay } = machine({ [`home/${database}`]: "SQLite format 3\0" });
    expect(await replay(path.join(home, database))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("needs Node 22.13"),
    });
    writeFiles(home, { ".codex/sessions/rollout-a.jsonl": jsonLines(codexRows(project, [])) });
    expect((await replay()).stdout).toMatch(/Replayed 1 conversation \(Codex\)[\s\S]*needs Node 22\.13/);
  },
);
