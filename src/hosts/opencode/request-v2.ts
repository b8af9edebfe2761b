/** Reads and rewrites the messages of one request of OpenCode 2. */
import { describeCall } from "../../conversation/calls.ts";
import type { ConversationEvent, ToolCall } from "../../conversation/events.ts";
import type { Rewrites } from "../../conversation/follower.ts";
import { isSigned, type StoredMessageV2, secondsOf, usageEventsOf } from "./messages.ts";

export interface BlockV2 {
  type: string;
  text?: string;
}

interface Part extends BlockV2 {
  id?: string;
  name?: string;
  input?: unknown;
  result?: { type: string; value: unknown };
  providerMetadata?: unknown;
}

export interface RequestMessageV2 {
  id?: string;
  role: string;
  content: Part[];
}

export const joinBlockTexts = (blocks: readonly BlockV2[]) => blocks.map((block) => block.text ?? "").join("\n");

/** The text of a result that holds nothing else. */
function textOf({ result }: Part): string | undefined {
  if (result?.type === "text") return String(result.value);
  const blocks = result?.type === "content" ? (result.value as BlockV2[]) : undefined;
  return blocks?.every((block) => block.type === "text") ? joinBlockTexts(blocks) : undefined;
}

export class RequestV2 {
  readonly history: ConversationEvent[] = [];
  readonly #messages: RequestMessageV2[];
  /** The id under which the engine knows each result and each block of thinking. */
  readonly #ids = new Map<Part, string>();
  readonly #calls = new Map<string | undefined, ToolCall>();

  /** A request has no times or usage, and shows what OpenCode adds as if the user had said it. `stored` has all that. */
  constructor(messages: RequestMessageV2[], stored: readonly StoredMessageV2[]) {
    this.#messages = messages;
    const storedById = new Map(stored.map((message) => [message.id, message]));
    for (const message of messages) this.#read(message, storedById.get(message.id ?? ""));
  }

  apply({ texts, voidedThinking }: Rewrites): void {
    for (const [part, id] of this.#ids) if (texts.has(id)) part.result = { type: "text", value: texts.get(id) };
    const isVoid = (part: Part) => voidedThinking.has(this.#ids.get(part) ?? "");
    for (const message of this.#messages) {
      if (message.content.some(isVoid)) message.content = message.content.filter((part) => !isVoid(part));
    }
  }

  #read(message: RequestMessageV2, stored?: StoredMessageV2): void {
    const { role, content } = message;
    const atSeconds = secondsOf(stored?.time);
    if (role === "user") {
      const text = joinBlockTexts(content);
      if (stored)
        this.history.push(stored.type === "user" ? { kind: "user", text, atSeconds } : { kind: "note", text });
      return;
    }
    if (role === "assistant") this.history.push({ kind: "request", atSeconds }, ...usageEventsOf(stored?.tokens));
    for (const [index, part] of content.entries()) this.#readPart(part, `${message.id} ${part.id ?? index}`);
  }

  /** Some providers number their calls anew in each answer, so `id` starts with the message's. */
  #readPart(part: Part, id: string): void {
    const call = part.type === "tool-result" ? this.#calls.get(part.id) : undefined;
    if (call) {
      const text = textOf(part);
      this.#ids.set(part, call.id);
      this.history.push({
        kind: "result",
        result: { call, text: text ?? "", isError: text === undefined, isNumbered: true },
      });
    } else if (part.type === "tool-call") {
      this.#calls.set(part.id, describeCall(id, part.name ?? "", part.input));
    } else if (part.type === "reasoning" && isSigned(part.providerMetadata)) {
      this.#ids.set(part, id);
      this.history.push({ kind: "thinking", id, text: part.text ?? "" });
    } else if (part.text) {
      this.history.push({ kind: "answer", text: part.text });
    }
  }
}
