/** Translates Claude Code's messages into the engine's events. The plugin and the transcript reader both use this. */
import { describeCall } from "../../conversation/calls.ts";
import type { ConversationEvent, ToolCall, ToolResult } from "../../conversation/events.ts";
import type { HostCommandOutput } from "../../deliver/host-command.ts";
import { valueAt } from "../../system/values.ts";
import type { Block } from "./mod-protocol.ts";

export function claudeUsageOf(usage: unknown): Extract<ConversationEvent, { kind: "usage" }> {
  const count = (name: string) => Number(valueAt(usage, [`${name}_tokens`])) || 0;
  const cachedTokens = count("cache_read_input") + count("cache_creation_input");
  return { kind: "usage", tokens: count("input") + cachedTokens + count("output"), cachedTokens };
}

export function resultOfBlock({ content = "", is_error }: Block, call: ToolCall): ToolResult {
  const blocks = typeof content === "string" ? [{ type: "text", text: content }] : content;
  const text = blocks.map((block) => block.text ?? "").join("\n");
  const hasFailed = call.kind === "shell" && FAILED.test(text);
  // Images and references to tools cannot be rewritten as text, so such a result is left alone as an error is.
  const isText = blocks.every(({ type }) => type === "text");
  return { call, text, isError: (is_error === true && !hasFailed) || !isText, isNumbered: true };
}

/** Follows the calls of one conversation, so that each result can be given its call. */
export class BlockReader {
  readonly #calls = new Map<string | undefined, ToolCall>();

  eventsOfAnswer(blocks: readonly Block[]): Exclude<ConversationEvent, { kind: "result" | "request" }>[] {
    return blocks.flatMap(({ type, id = "", name = "", input, text, thinking = "", signature, data }) => {
      if (type === "tool_use") this.#calls.set(id, describeCall(id, name, input));
      if (signature || type === "redacted_thinking")
        return { kind: "thinking", id: signature ?? data ?? "", text: thinking };
      return text ? { kind: "answer", text } : [];
    });
  }

  resultOf(block: Block): ToolResult {
    const id = block.tool_use_id ?? "";
    const call = this.#calls.get(id) ?? describeCall(id, "", {});
    this.#calls.delete(id);
    return resultOfBlock(block, call);
  }
}

/** A failed command's result starts with its code. Once reduced, it starts with our status line. */
const FAILED = /^(?:Exit code|exit) (\d+)\b/;
const HOST_CUT = /^\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\.$/m;
const PREVIEW_END = "</persisted-output>";
const REMINDER = /\n*<system-reminder>[\s\S]*$/;

/** With one of these, the command has not ended, or ended with a code that Claude Code 2.1 does not tell. */
const NO_PLAIN_ENDING = ["isImage", "interrupted", "backgroundTaskId", "returnCodeInterpretation"];

export function hasPlainEnding(response: unknown): boolean {
  return !NO_PLAIN_ENDING.some((name) => valueAt(response, [name]));
}

export function printedOutputOf(response: unknown): string {
  return ["stdout", "stderr"]
    .map((name) => valueAt(response, [name]))
    .filter(Boolean)
    .join("\n");
}

/** What the host put after the command's output, such as its warning that a file that was read has changed. */
function trailerOf(text: string, response: unknown): string {
  if (text.startsWith("<persisted-output>")) return text.slice(text.lastIndexOf(PREVIEW_END) + PREVIEW_END.length);
  const printed = printedOutputOf(response).trim();
  const at = printed ? text.indexOf(printed) : -1;
  return at === -1 ? (REMINDER.exec(text)?.[0] ?? "") : text.slice(at + printed.length);
}

export interface BashFacts {
  /** The tool's own record of the result, where there is one. */
  response?: unknown;
  /** The exit code, where the text does not start with it. */
  exit?: number;
  /** The agent's name for `test_compress`, if it has the tool. */
  testTool?: string;
}

export function splitBashResult(
  text: string,
  { response, exit = 0, testTool }: BashFacts,
): HostCommandOutput | undefined {
  if (!hasPlainEnding(response)) return undefined;
  const [opening = "", code = exit] = /^Exit code (\d+)\n?/.exec(text) ?? [];
  const trailer = trailerOf(text, response);
  const output = text.slice(opening.length, text.length - trailer.length);
  const remedy = testTool ? `call ${testTool}` : "run it again as `thresh exec -- COMMAND`";
  const hasLostLines = HOST_CUT.test(output);
  const notes = hasLostLines ? [`the host cut this output, so failures may be missing: ${remedy}`] : [];
  return { output, ending: { kind: "exit", code: Number(code) }, trailer, notes, hasLostLines };
}
