/** What the engine is told about a conversation. Hooks and transcript readers translate their host's records into these. */

/** `lookup` is one of Thresh's own tools for reading code: its result can be had again, as a read's can. */
export const CALL_KINDS = ["read", "shell", "search", "list", "edit", "write", "lookup", "other"] as const;

export type CallKind = (typeof CALL_KINDS)[number];

export interface ToolCall {
  /** Unique in its conversation. */
  id: string;
  kind: CallKind;
  /** The tool's name and arguments, as the host has them. */
  name: string;
  args: Record<string, unknown>;
  path?: string;
  command?: string;
  /** The first line that a read asked for. */
  offset?: number;
  limit?: number;
}

export interface ToolResult {
  call: ToolCall;
  /** For a shell command, the text after reduction. */
  text: string;
  /** The call was refused or could not be made. A command that ran and failed is no error. */
  isError?: boolean;
  /** The host puts a number before each line of a read. */
  isNumbered?: boolean;
  /** The host keeps something with this result, such as loaded rules or an image, that replacing it would lose. */
  hasAttachments?: boolean;
}

export type ConversationEvent =
  /** The user speaks, which opens a turn. Times are in seconds, from any origin. */
  | { kind: "user"; text: string; atSeconds?: number }
  /** Text that the host adds by itself, such as a summary or loaded rules. */
  | { kind: "note"; text: string }
  /** A request is about to go to the model. Only here can earlier results change. */
  | { kind: "request"; atSeconds?: number }
  /** What the model wrote, apart from its calls. */
  | { kind: "answer"; text: string }
  /** Thinking that the provider signed. Newer models bind it to every byte that came before it. */
  | { kind: "thinking"; id: string; text: string }
  | { kind: "result"; result: ToolResult }
  /** The size of the last request and its answer, and how much of it the provider read from or wrote to its cache. */
  | { kind: "usage"; tokens: number; cachedTokens: number };

/** The ways in which a result gets smaller, in the order in which they apply. */
export const STEPS = ["reduce", "thin", "group", "point", "clear"] as const;

export type Step = (typeof STEPS)[number];
