// The built guard and hook on their own, for what a scripted run of a host cannot show.

import { spawnSync } from "node:child_process";
import { EventEmitter } from "node:events";
import { appendFileSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test, vi } from "vitest";
import { DEFINITION_TOKENS } from "../../src/deliver/account.ts";
import { lastHookFault } from "../../src/store/heartbeat.ts";
import { runBuilt } from "../support/built.ts";
import { wordIn } from "../support/reply-limits.ts";
import { connect, makeFolder, REPO } from "../support/thresh.ts";

const GUARD = path.join(REPO, "plugins", "thresh-guard.js");
const LOG = Array.from({ length: 400 }, (_, index) => `10:00:00 INFO job ${index} done\n`).join("");

async function openGuard(files) {
  const toasts = [];
  const client = { tui: { showToast: async ({ body }) => toasts.push(body.message) } };
  const hooks = await (await import(GUARD)).default.server({ directory: makeFolder(files), client });
  const bash = async (output, metadata = { exit: 0 }) => {
    const result = { output, metadata };
    await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s", args: { command: "./serve" } }, result);
    return result.output;
  };
  return { hooks, toasts, bash };
}

test("the guard is one file with one export, and imports only Node's modules", async () => {
  expect(Object.keys(await import(GUARD))).toEqual(["default"]);
  const imported = readFileSync(GUARD, "utf8").matchAll(/(?:\bfrom|\bimport\(?|\brequire\()"([\w@:./-]+)"/g);
  expect([...imported].map(([, name]) => name).filter((name) => !name.startsWith("node:"))).toEqual([]);
});

test("a timeout shows in the status line, and the host's own advice stays", async () => {
  const trailer = "\n\n<shell_metadata>\nterminated after exceeding timeout 100 ms\n</shell_metadata>";
  const text = await (await openGuard()).bash(LOG + trailer, { exit: null });
  expect(text).toMatch(/^timeout, recall \w+\n/);
  expect(text.endsWith(trailer)).toBe(true);
});

test("a saved file that the host is still writing is waited for", async () => {
  const outputPath = path.join(makeFolder({ saved: LOG }), "saved");
  const reducing = (await openGuard()).bash(`${LOG}error: at the end\n`, { exit: 1, truncated: true, outputPath });
  setTimeout(() => appendFileSync(outputPath, "error: at the end\n"), 100);
  expect(await reducing).toMatch(/^exit 1, recall.*similar.*error: at the end$/s);
});

test("on any fault the guard leaves the result as it was", async () => {
  const { bash } = await openGuard();
  expect(await bash(LOG)).toContain("similar");
  expect(await bash(LOG, { exit: 0, truncated: true, outputPath: "/no/such/file" })).toBe(LOG);
  expect(await bash(LOG, null)).toBe(LOG);
  expect(await (await openGuard({ "thresh.jsonc": "{ broken" })).bash(LOG)).toBe(LOG);
  expect(await (await openGuard({ "thresh.jsonc": '{ "guard": { "shell": false } }' })).bash(LOG)).toBe(LOG);
  vi.stubEnv("THRESH_STATE_DIR", path.join(makeFolder({ file: "" }), "file"));
  expect(await bash(LOG)).toBe(LOG);
  vi.unstubAllEnvs();
});

test("each change of zone is one toast", async () => {
  const { hooks, toasts } = await openGuard();
  for (const input of [9000, 26_000, 27_000, 50_000, 8000]) {
    const part = {
      type: "step-finish",
      sessionID: "toasted",
      tokens: { input, output: 0, cache: { read: 0, write: 0 } },
    };
    await hooks.event({ event: { type: "message.part.updated", properties: { part } } });
  }
  expect(toasts.map((toast) => /GREEN|YELLOW|RED/.exec(toast)[0])).toEqual(["YELLOW", "RED", "GREEN"]);
});

test("the Claude Code hook prints nothing for what it cannot or need not change", () => {
  const hook = (input) =>
    spawnSync(process.execPath, [path.join(REPO, "dist", "claude-hook.cjs")], { input, encoding: "utf8" });
  const bash = (response) =>
    JSON.stringify({
      session_id: "c",
      cwd: makeFolder(),
      tool_name: "Bash",
      tool_input: { command: "./serve" },
      tool_response: response,
    });
  expect(JSON.parse(hook(bash({ stdout: LOG })).stdout).hookSpecificOutput).toEqual({
    hookEventName: "PostToolUse",
    updatedToolOutput: { stdout: expect.stringContaining("similar"), stderr: "", interrupted: false, isImage: false },
  });
  for (const input of ["", "{", "null", bash({ stdout: "ok" }), bash({ stdout: LOG, interrupted: true })]) {
    expect(hook(input)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  }
});

const claudeHook = (input, env) =>
  runBuilt(["hook", "claude-code"], { input: JSON.stringify(input), env, cwd: makeFolder() }).stdout;

const BASH = { session_id: "c", tool_name: "Bash", tool_input: { command: "./serve" }, tool_response: { stdout: LOG } };

test("the Claude Code hook keeps the host's own hints, but not the fields that would make a preview", () => {
  const persistedOutputPath = path.join(makeFolder({ saved: LOG }), "saved");
  const response = {
    stdout: LOG,
    staleReadFileStateHint: "Read a.txt again",
    persistedOutputPath,
    persistedOutputSize: 9,
  };
  const { updatedToolOutput } = JSON.parse(claudeHook({ ...BASH, tool_response: response })).hookSpecificOutput;
  expect(updatedToolOutput).toMatchObject({
    stdout: expect.stringContaining("similar"),
    staleReadFileStateHint: "Read a.txt again",
  });
  expect(Object.keys(updatedToolOutput).join()).not.toContain("persisted");
});

test("it stands down for its own host's mod, under another host, and for a subagent that may lack recall", () => {
  const env = { THRESH_STATE_DIR: makeFolder(), CLAUDE_PID: "7" };
  expect(claudeHook(BASH, { ...env, THRESH_MOD: "7" })).toBe("");
  expect(claudeHook({ ...BASH, tool_response: undefined, tool_result: { text_result_for_llm: LOG } }, env)).toBe("");
  expect(readdirSync(path.join(env.THRESH_STATE_DIR, "v1"))).toEqual(["compiled"]);
  expect(claudeHook({ ...BASH, agent_id: "a", agent_type: "reviewer" }, env)).toBe("");
  expect(claudeHook(BASH, { ...env, THRESH_MOD: "6" })).toContain("similar");
});

test("the plain hook cuts only for an agent whose transcript lists recall, where it lists any tools", () => {
  const listing = (...names) => {
    const attachment = { type: "prompt_snapshot", systemPrompt: [], tools: names.map((name) => ({ name })) };
    return `${JSON.stringify({ attachment })}\n`;
  };
  const line = (value) => `${JSON.stringify(value)}\n`;
  const folder = makeFolder({
    "denied.jsonl": listing("Bash") + line({ text: 'Call "mcp__thresh__recall"' }),
    "denied/subagents/agent-a.jsonl": listing("Bash", "mcp__plugin_thresh_core__recall"),
    "late.jsonl": listing("Bash") + line({ text: LOG.repeat(200) }) + line({ addedNames: ["mcp__thresh__recall"] }),
    "late/subagents/agent-a.jsonl": listing("Bash"),
  });
  const isCut = (name, agent) =>
    claudeHook({ ...BASH, transcript_path: path.join(folder, `${name}.jsonl`), ...agent }).includes("recall");
  expect(isCut("denied")).toBe(false);
  expect(isCut("denied", { agent_id: "a", agent_type: "reviewer" })).toBe(true);
  expect(isCut("late")).toBe(true);
  expect(isCut("late", { agent_id: "a", agent_type: "Explore" })).toBe(false);
  expect(isCut("new", { agent_type: "reviewer" })).toBe(false);
});

test("a hook's fault is recorded for doctor", async () => {
  await (await openGuard({ "thresh.jsonc": '{ "maxTokens": "many" }' })).bash(LOG);
  expect(lastHookFault("opencode").cause).toContain("maxTokens");
  runBuilt(["hook", "copilot"], { input: "{", cwd: makeFolder() });
  expect(lastHookFault("copilot").cause).toContain("SyntaxError");
});

test("the hooks' figure for the definitions is near the server's own", async () => {
  const { call } = await connect(makeFolder());
  const own = Number(/after (\d+) for tool definitions/.exec((await call("token_ledger")).text)[1]);
  expect(Math.abs(DEFINITION_TOKENS / own - 1)).toBeLessThan(0.1);
});

/** What the Claude Code hook puts in place of a command's output. Over 30,000 characters, the host saves that to a file. */
function claudeReplacement(command, stdout) {
  const saved = stdout.length > 30_000 && { persistedOutputPath: path.join(makeFolder({ stdout }), "stdout") };
  const answer = claudeHook({ ...BASH, tool_input: { command }, tool_response: { stdout, ...saved } });
  return answer === "" ? undefined : JSON.parse(answer).hookSpecificOutput.updatedToolOutput.stdout;
}

const linesOf = (count, write) => Array.from({ length: count }, (_, index) => `${write(index)}\n`).join("");

test("a hook cuts no data that the host shows whole: many lines, many bytes or a long line", async () => {
  const wide = linesOf(2900, (n) => wordIn("chinese", n, 9));
  expect(claudeReplacement("cat data", `${wide}${"x".repeat(990)}`)).toBeUndefined();
  const { hooks } = await openGuard();
  for (const output of [linesOf(2000, () => "x".repeat(24)), "word ".repeat(9000)]) {
    const result = { output, metadata: { exit: 0 } };
    await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s", args: { command: "cat data" } }, result);
    expect(result.output.startsWith(output)).toBe(true);
  }
});

test("of output too long for Claude Code, failures are fitted to its shell's limit, and data is left to its preview", () => {
  const failure = (n) =>
    `--- FAIL: TestTheOrderIsPricedInEveryCase${n} (0.00s)\n    a_test.go:${n}: ${wordIn("latin", n)}`;
  const text = claudeReplacement("go test ./... || true", `${linesOf(1200, failure)}FAIL\nFAIL\texample.com/a\t0.1s\n`);
  expect(text).toMatch(/^exit 0 go FAILED: 1200 failed/);
  expect(text.length).toBeLessThanOrEqual(30_000);
  expect(claudeReplacement("cat data", LOG.repeat(5))).toBeUndefined();
  expect(claudeReplacement("seq 20000", linesOf(20_000, String))).toBeUndefined();
});

/** The same built file from another folder, as when both the user and the project have it. */
const importCopy = async (file) =>
  (await import(path.join(makeFolder({ "copy.mjs": readFileSync(file, "utf8") }), "copy.mjs"))).default;

test("of two copies of the guard in one OpenCode, only the first acts", async () => {
  const [first, second] = [(await import(GUARD)).default, await importCopy(GUARD)];
  const input = { directory: makeFolder(), client: {} };
  expect(await first.server(input)).toHaveProperty(["tool.execute.after"]);
  expect(await second.server(input)).toEqual({});
  expect(await second.server({ directory: makeFolder(), client: {} })).toHaveProperty(["tool.execute.after"]);
});

test("of two copies of the extension in one Pi, only the first acts", async () => {
  const file = path.join(REPO, "plugins", "pi", "thresh.js");
  const pi = { events: new EventEmitter(), on: vi.fn() };
  (await import(file)).default(pi);
  expect(pi.on).toHaveBeenCalled();
  pi.on.mockClear();
  (await importCopy(file))(pi);
  expect(pi.on).not.toHaveBeenCalled();
});
