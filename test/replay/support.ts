// One short conversation, written out as each host records it.
import { codeLines, numbered } from "../conversation/support.ts";

export const LINES = codeLines(400);
export const EDITED = LINES.with(200, "    return 0;");

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

const timeOf = (seconds) => new Date(Date.UTC(2026, 0, 1) + seconds * 1000);

/** `steps` are `{ user }`, `{ say }`, or `{ tool, name, args, output }` with a request each. */
export function neutral(steps, host = "claude-code") {
  let [request, at] = [0, 0];
  const events = steps.map(({ user, say, pause = 5, ...step }) => {
    at += pause;
    if (user !== undefined) return { kind: "user", text: user, at, ...step };
    if (say !== undefined) return { kind: "assistant", request: request++, text: say, at };
    const input = { path: step.args.file_path, command: step.args.command };
    return { kind: "tool", request: request++, input, error: false, at, ...step };
  });
  return jsonLines([{ source: "a test", host, model: "scripted" }, ...events]);
}

export const readStep = (lines, file = "/p/cart.ts") => ({
  tool: "read",
  name: "Read",
  args: { file_path: file },
  output: numbered(lines),
});
export const shellStep = (command, output, exit = 0) => ({
  tool: "shell",
  name: "Bash",
  args: { command },
  output,
  exit,
  error: exit !== 0,
});
export const editStep = (old, file = "/p/cart.ts") => ({
  tool: "edit",
  name: "Edit",
  args: { file_path: file, old_string: old, new_string: "x" },
  output: "Done.",
});

/** Builds the rows of a transcript of Claude Code. Each row follows the one before, unless it names a `parentUuid`. */
export function claudeRows(cwd) {
  const rows = [{ type: "queue-operation", sessionId: "s" }];
  const add = (row) => {
    const chain = { uuid: `u${rows.length}`, parentUuid: rows.at(-1).uuid ?? null };
    rows.push({ ...chain, cwd, sessionId: "s", timestamp: timeOf(rows.length), ...row });
    return chain.uuid;
  };
  const usage = { input_tokens: 10, cache_read_input_tokens: 9000, output_tokens: 5 };
  const answer = (id, block) => add({ type: "assistant", message: { id, role: "assistant", content: [block], usage } });
  return {
    rows,
    add,
    user: (text, more) => add({ type: "user", message: { role: "user", content: text }, ...more }),
    say: (text) => answer(`m${rows.length}`, { type: "text", text }),
    call(name, input, content, more) {
      const id = `t${rows.length}`;
      answer(`m${id}`, { type: "text", text: "Looking." });
      answer(`m${id}`, { type: "tool_use", id, name, input });
      return add({
        type: "user",
        message: { role: "user", content: [{ type: "tool_result", tool_use_id: id, content, ...more }] },
      });
    },
  };
}

/** The same for Pi. */
export function piRows(cwd) {
  const rows = [{ type: "session", version: 3, id: "session", cwd }];
  const add = (row) => {
    rows.push({ id: `e${rows.length}`, parentId: rows.length > 1 ? rows.at(-1).id : null, ...row });
    return rows.at(-1).id;
  };
  const message = (fields, more) =>
    add({ type: "message", message: { timestamp: +timeOf(rows.length), ...fields }, ...more });
  const usage = { input: 10, output: 5, cacheRead: 9000, cacheWrite: 0 };
  return {
    rows,
    add,
    user: (content, more) => message({ role: "user", content }, more),
    say: (text) => message({ role: "assistant", content: [{ type: "text", text }], usage }),
    call(name, args, text, isError = false) {
      const first = message({
        role: "assistant",
        content: [{ type: "toolCall", id: "call_0", name, arguments: args }],
        usage,
      });
      message({ role: "toolResult", toolCallId: "call_0", toolName: name, content: [{ type: "text", text }], isError });
      return first;
    },
  };
}

/** A session of Codex that runs each `[command, output, exit]`, from a script or as a direct call. */
export function codexRows(cwd, commands, { isDirect = false } = {}) {
  const item = (payload) => ({ type: "response_item", timestamp: timeOf(1), payload });
  const message = (role, text) => item({ type: "message", role, content: [{ type: "input_text", text }] });
  const usage = { input_tokens: 9000, cached_input_tokens: 8000, output_tokens: 5 };
  const calls = commands.flatMap(([cmd, output, exit], index) => {
    const call_id = `c${index}`;
    const ran = {
      type: "CommandExecution",
      command: ["/bin/bash", "-lc", cmd],
      aggregated_output: output,
      exit_code: exit,
    };
    const printed = [{ text: "Script completed\nWall time 0.3 seconds\nOutput:\n" }, { text: output }];
    const returned = `Chunk ID: 762e41\nWall time: 0.1 seconds\nProcess exited with code ${exit}\nOriginal token count: 2\nOutput:\n${output}`;
    return [
      item(
        isDirect
          ? { type: "function_call", call_id, name: "exec_command", arguments: JSON.stringify({ cmd }) }
          : {
              type: "custom_tool_call",
              call_id,
              name: "exec",
              input: `text((await tools.exec_command(${JSON.stringify({ cmd })})).output)`,
            },
      ),
      { type: "event_msg", payload: { type: "item_completed", item: ran } },
      item({
        type: isDirect ? "function_call_output" : "custom_tool_call_output",
        call_id,
        output: isDirect ? returned : printed,
      }),
      { type: "event_msg", payload: { type: "token_count", info: { last_token_usage: usage } } },
    ];
  });
  const opening = [
    message("developer", "You are an agent."),
    message("user", "<environment_context>"),
    message("user", "go"),
  ];
  return [{ type: "session_meta", payload: { cwd } }, ...opening, ...calls, message("assistant", "done")];
}
