/** The part of Claude Code 2.1's API for mods that ours uses. `claude --plugin-dir` writes the whole of it into a plugin. */
import type { ApiMessage, Block } from "./mod-protocol.ts";

/** A row of the conversation, as a compaction has them. One that is handed back unchanged stays whole. */
export interface Row {
  role: string;
  text: string;
  toolUses: unknown[];
  toolResults?: { tool_use_id: string; text: string; isError: boolean }[];
}

export interface CompactEvent {
  trigger: "manual" | "auto" | "plugin" | "precompute";
  agentId?: string;
  messages: Row[];
}

/** Without `messages`, the compaction was refused. */
export interface CompactResult {
  messages?: Row[];
}

/** What every hook gets as `$`. */
export interface ModHost {
  env: { set(name: string, value: string): Promise<void> };
  clock: { after(milliseconds: number, run: () => void): { cancel(): void } };
  process: {
    hookEnv(): Promise<Record<string, string | undefined>>;
    open(request: { argv: string[] }): Promise<{ token: unknown }>;
    send(request: { token: unknown; text: string }): Promise<void>;
    read(request: { token: unknown }): Promise<{ stream?: string; text?: string; exit?: unknown }>;
    close(request: { token: unknown }): Promise<void>;
  };
  session: {
    id(): Promise<string>;
    root(): Promise<string>;
    cwd(): Promise<string>;
    messages(request: { as: "api"; agentId?: string }): Promise<ApiMessage[] | { deny: string }>;
    usage(): Promise<{ context: { window: number } }>;
    compact(): Promise<CompactResult>;
  };
}

type Hook<Event, Result> = ($: ModHost, event: Event, next: (event: Event) => Promise<Result>) => Promise<Result>;

type Step = AsyncGenerator<unknown, { usage?: unknown }>;

interface AppendEvent {
  agentId?: string;
  origin: { tool: string };
  message: { content: Block[] };
}

interface On {
  (name: "session.start", hook: Hook<{ isInteractive: boolean }, unknown>): void;
  (name: "tool.describe", hook: Hook<{ tool: string }, { isDeferred?: boolean }>): void;
  (name: "tool.offer", hook: Hook<{ tool: string; agentId?: string }, { isOffered: boolean }>): void;
  (name: "tool.call", hook: Hook<{ tool: string; tool_use_id: string; agentId?: string }, { result?: unknown }>): void;
  (name: "turn.step", hook: ($: ModHost, event: { agentId?: string }, next: (event: object) => Step) => Step): void;
  (name: "turn.complete", hook: Hook<{ agentId?: string; isAborted: boolean }, unknown>): void;
  (name: "session.compact", hook: Hook<CompactEvent, CompactResult>): void;
  (name: "session.append", matcher: { door: string }, hook: Hook<AppendEvent, unknown>): void;
}

export type Register = (on: On) => void;
