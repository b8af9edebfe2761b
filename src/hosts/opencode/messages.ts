/** Translates OpenCode's messages into the engine's events. The guard and the transcript reader both use this. */
import { describeCall } from "../../conversation/calls.ts";
import type { ConversationEvent, ToolResult } from "../../conversation/events.ts";
import type { HostCommandOutput } from "../../deliver/host-command.ts";
import { valueAt } from "../../system/values.ts";

/** The types name only what is used, of version 1.19 and of version 2.2. */
export interface PartV1 {
  id: string;
  type: string;
  text?: string;
  /** Text that OpenCode adds by itself, in some requests only. */
  synthetic?: boolean;
  tool?: string;
  sessionID: string;
  tokens?: unknown;
  metadata?: unknown;
  state?: {
    status: string;
    input: unknown;
    output: string;
    error?: string;
    metadata?: { exit?: number | null; loaded?: unknown[] };
    attachments?: unknown[];
    time?: { compacted?: number };
  };
}

export interface MessageV1 {
  info: {
    sessionID: string;
    role: string;
    agent?: string;
    model?: { providerID: string; modelID: string };
    time?: { created: number };
    tokens?: unknown;
    error?: unknown;
    /** True for the answer that holds a compaction's summary. */
    summary?: unknown;
  };
  parts: PartV1[];
}

/** A message as version 2 stores it. */
export interface StoredMessageV2 {
  id: string;
  type: string;
  time?: { created: number };
  tokens?: unknown;
}

export const secondsOf = (time?: { created: number }) => time && time.created / 1000;

/** `input` leaves out what was cached. */
export function usageOf(tokens: unknown): { kind: "usage"; tokens: number; cachedTokens: number } {
  const count = (...path: string[]) => Number(valueAt(tokens, path)) || 0;
  const cachedTokens = count("cache", "read") + count("cache", "write");
  return { kind: "usage", tokens: count("input") + cachedTokens + count("output"), cachedTokens };
}

/** An answer that failed reports no tokens, which says nothing about caching. */
export function usageEventsOf(tokens: unknown): ConversationEvent[] {
  return [usageOf(tokens)].filter((usage) => usage.tokens > 0);
}

/** Anthropic's signature, under whichever provider's name the part's metadata has it. */
export function isSigned(metadata: unknown): boolean {
  return Object.values(Object(metadata)).some(
    (fields) => valueAt(fields, ["signature"]) || valueAt(fields, ["redactedData"]),
  );
}

export function resultOfPart({ id, tool = "", state }: PartV1): ToolResult {
  const isSent = state?.status === "completed" && !state.time?.compacted;
  return {
    call: describeCall(id, tool, state?.input),
    text: isSent ? state.output : (state?.error ?? ""),
    isError: !isSent,
    isNumbered: true,
    hasAttachments: Boolean(state?.attachments?.length || state?.metadata?.loaded?.length),
  };
}

export function eventsOfPart(part: PartV1): ConversationEvent[] {
  const { id, type, text = "" } = part;
  if (type === "tool") return [{ kind: "result", result: resultOfPart(part) }];
  if (type === "reasoning" && isSigned(part.metadata)) return [{ kind: "thinking", id, text }];
  return text ? [{ kind: "answer", text }] : [];
}

export function userEventOf({ info, parts }: MessageV1): ConversationEvent {
  const text = parts.map((part) => (part.synthetic ? "" : (part.text ?? ""))).join("");
  const isFromHost = parts.length > 0 && parts.every((part) => part.synthetic || part.type === "compaction");
  return isFromHost ? { kind: "note", text } : { kind: "user", text, atSeconds: secondsOf(info.time) };
}

const TIMEOUT_NOTE =
  /\n*(?:<shell_metadata>\n[^<]*timeout[^<]*<\/shell_metadata>\s*|Command exceeded timeout of [^\n]*)$/;
const EXIT_NOTE = /\n?Exited with code (\d+)$/;

/** Version 1 does not show the exit code, and version 2 puts it at the end. Undefined for a command that was aborted. */
export function splitShellResult(text: string, exit: number | null | undefined): HostCommandOutput | undefined {
  const end = text.slice(-1000);
  const [note = "", printedCode] = (exit === 0 ? undefined : EXIT_NOTE.exec(end)) ?? [];
  const code = exit ?? (printedCode && Number(printedCode));
  if (typeof code === "number")
    return { output: text.slice(0, text.length - note.length), ending: { kind: "exit", code } };
  const trailer = TIMEOUT_NOTE.exec(end)?.[0];
  return trailer ? { output: text.slice(0, -trailer.length), ending: { kind: "timeout" }, trailer } : undefined;
}
