/** Translates Pi's messages into the engine's events. The extension and the transcript reader both use this. */
import { describeCall } from "../../conversation/calls.ts";
import type { ConversationEvent, ToolCall, ToolResult } from "../../conversation/events.ts";
import type { HostCommandOutput } from "../../deliver/host-command.ts";

/** The types name only what is used of version 1.10. */
export interface PiBlock {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  arguments?: unknown;
  thinking?: string;
  thinkingSignature?: string;
}

export interface PiMessage {
  role: string;
  content?: string | PiBlock[];
  timestamp?: number;
  api?: string;
  stopReason?: string;
  usage?: { input: number; output: number; cacheRead: number; cacheWrite: number };
  toolCallId?: string;
  toolName?: string;
  isError?: boolean;
  /** What a compaction left, and what a command that the user ran printed. */
  summary?: string;
  output?: string;
}

export const piBlocksOf = ({ content = [] }: Pick<PiMessage, "content">): PiBlock[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

export const piTextOf = (message: Pick<PiMessage, "content">) =>
  piBlocksOf(message)
    .map(({ text = "" }) => text)
    .join("\n");

export function piUsageOf({ usage }: PiMessage): Extract<ConversationEvent, { kind: "usage" }> {
  const cachedTokens = (usage?.cacheRead ?? 0) + (usage?.cacheWrite ?? 0);
  return { kind: "usage", tokens: (usage?.input ?? 0) + cachedTokens + (usage?.output ?? 0), cachedTokens };
}

/** Other providers sign their reasoning too, but do not bind it to what came before. */
const BINDS_THINKING = /anthropic|bedrock/;

const FAILED = /\n*Command exited with code (\d+)$/;
const TIMED_OUT = /\n*Command timed out after [^\n]*$/;
const REDUCED = /^(?:exit \d+|timeout)\b/;

/** Undefined for a command that was refused or aborted. */
export function splitPiShellResult(text: string, exit: number | undefined): HostCommandOutput | undefined {
  const [status = "", code = exit] = FAILED.exec(text.slice(-100)) ?? [];
  if (code !== undefined) {
    // Pi puts two line ends between the output, which mostly ends in one, and the status.
    const output = text.slice(0, text.length - status.length) + status.replace(/\n{0,2}Command.*/, "");
    return { output, ending: { kind: "exit", code: Number(code) } };
  }
  const trailer = TIMED_OUT.exec(text.slice(-500))?.[0];
  return trailer ? { output: text.slice(0, -trailer.length), ending: { kind: "timeout" }, trailer } : undefined;
}

/** Reads one conversation's messages in order. */
export class PiReader {
  /** The id under which the engine knows each result and each block of thinking. */
  readonly ids = new WeakMap<object, string>();
  readonly #calls = new Map<string | undefined, ToolCall>();

  eventsOf(message: PiMessage): ConversationEvent[] {
    const atSeconds = message.timestamp && message.timestamp / 1000;
    if (message.role === "user") return [{ kind: "user", text: piTextOf(message), atSeconds }];
    if (message.role === "toolResult") return [{ kind: "result", result: this.#resultOf(message) }];
    if (message.role === "system") return [];
    if (message.role !== "assistant")
      return [{ kind: "note", text: message.summary ?? message.output ?? piTextOf(message) }];
    const usage = [piUsageOf(message)].filter(({ tokens }) => tokens > 0);
    return [
      { kind: "request", atSeconds },
      ...usage,
      ...piBlocksOf(message).flatMap((block, index) => this.#readBlock(block, index, message)),
    ];
  }

  #readBlock(block: PiBlock, index: number, { timestamp, api = "", stopReason }: PiMessage): ConversationEvent[] {
    // Some providers number their calls anew in each answer.
    const id = `${timestamp} ${block.id ?? index}`;
    // Pi leaves an answer that failed out of later requests, so nothing may point at its results.
    const isSent = stopReason !== "error" && stopReason !== "aborted";
    if (block.type === "toolCall" && isSent)
      this.#calls.set(block.id, describeCall(id, block.name ?? "", block.arguments));
    if (!block.thinkingSignature || !BINDS_THINKING.test(api))
      return block.text ? [{ kind: "answer", text: block.text }] : [];
    this.ids.set(block, id);
    return [{ kind: "thinking", id, text: block.thinking ?? "" }];
  }

  #resultOf(message: PiMessage): ToolResult {
    const known = this.#calls.get(message.toolCallId);
    const call = known ?? describeCall(message.toolCallId ?? "", "", {});
    this.#calls.delete(message.toolCallId);
    this.ids.set(message, call.id);
    const text = piTextOf(message);
    const hasRun = call.kind === "shell" && (REDUCED.test(text) || splitPiShellResult(text, undefined) !== undefined);
    const isText = piBlocksOf(message).every(({ type }) => type === "text");
    return { call, text, isError: (message.isError === true && !hasRun) || !isText || !known };
  }
}
