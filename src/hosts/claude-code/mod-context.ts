/** One agent's context in Claude Code, which stores what it is given. The engine mirrors it, and is rebuilt when it changes. */
import { type Clearing, Conversation, type ConversationOptions } from "../../conversation/conversation.ts";
import type { ConversationEvent, ToolResult } from "../../conversation/events.ts";
import { holdsPointer, POINTER_LINE } from "../../conversation/markers.ts";
import type { ShownResult } from "../../conversation/shorten.ts";
import { readWholeText, saveWholeText } from "../../store/whole-texts.ts";
import { BlockReader } from "./messages.ts";
import type { ApiMessage, Block } from "./mod-protocol.ts";

type Usage = Extract<ConversationEvent, { kind: "usage" }>;

const isReminder = ({ text }: Block) => text?.startsWith("<system-reminder>") === true;

/** What a kept result is to say once the results that it pointed at may be gone. Undefined if it has no pointer. */
export function withoutPointers(id: string, text: string): string | undefined {
  if (!holdsPointer(text)) return undefined;
  const lost = (line: string) =>
    `${line.replace(/ are unchanged: .*/, "")} were in a result that is gone. Ask again for them.]`;
  return (
    readWholeText(id) ??
    text
      .split("\n")
      .map((line) => (POINTER_LINE.test(line) ? lost(line) : line))
      .join("\n")
  );
}

export class ModContext {
  #conversation: Conversation;
  /** The first reports tell whether the provider caches, and the last how large the context is. */
  #usage: Usage[] = [];

  constructor(options: ConversationOptions) {
    this.#conversation = new Conversation(options);
  }

  /** Starts over from the messages that the host holds. */
  adopt(history: readonly ApiMessage[], options: ConversationOptions): void {
    const earlier = this.#conversation;
    const conversation = new Conversation(options);
    const reader = new BlockReader();
    for (const { role, content } of history) {
      if (role === "assistant") {
        conversation.noteRequest();
        for (const event of reader.eventsOfAnswer(content)) conversation.note(event);
        continue;
      }
      // Rules that came with a result stand beside it, and Claude Code 2.1 drops them if it is rebuilt.
      const hasAttachments = content.some(isReminder);
      const results = content.filter(({ type }) => type === "tool_result");
      for (const block of results) conversation.adoptResult({ ...reader.resultOf(block), hasAttachments }, earlier);
      const text = content.map((block) => block.text ?? "").join("");
      conversation.note({ kind: results.length > 0 ? "note" : "user", text });
    }
    for (const usage of this.#usage) conversation.note(usage);
    this.#conversation = conversation;
  }

  noteRequest(): void {
    this.#conversation.noteRequest();
  }

  noteUsage(usage: Usage): void {
    const cached = this.#usage.find(({ cachedTokens }) => cachedTokens > 0);
    this.#usage = [...(cached ? [cached] : this.#usage.slice(-1)), usage];
  }

  addResult(result: ToolResult): ShownResult {
    const shown = this.#conversation.addResult(result);
    if (shown.text !== shown.wholeText) saveWholeText(result.call.id, shown.wholeText);
    return shown;
  }

  /** What to clear if the user's next turn opened now. */
  planClearing(): Clearing | undefined {
    this.#conversation.note({ kind: "user", text: "" });
    return this.#conversation.clearOldResults();
  }
}
