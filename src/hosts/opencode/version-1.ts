/** The guard's hooks for OpenCode 1. The types name only what is used of what 1.19 passes. */
import path from "node:path";
import { leaveCaller } from "../../store/callers.ts";
import type { Ending } from "../../system/run-command.ts";
import { findServer, Guard, harmless, RECALL, type Server } from "./guard-core.ts";
import type { Item } from "./tombstones.ts";

export interface PluginInput {
  directory: string;
  client: {
    tui: { showToast(request: { body: { title: string; message: string; variant: string } }): Promise<unknown> };
    mcp: { status(): Promise<{ data?: Record<string, { status: string }> }> };
  };
}

interface Call {
  tool: string;
  sessionID: string;
  args: { command?: string; workdir?: string; offset?: number; limit?: number };
}

interface Result {
  output: string;
  metadata: {
    exit?: number | null;
    truncated?: boolean;
    outputPath?: string;
    display?: { type: string; path: string; lineStart: number; lineEnd: number };
  };
}

interface Part {
  id: string;
  type: string;
  text?: string;
  tool?: string;
  sessionID: string;
  tokens?: unknown;
  state?: { status: string; input: unknown; output: string; attachments?: unknown[]; time: { compacted?: number } };
}

interface Message {
  info: { sessionID: string; error?: unknown };
  parts: Part[];
}

const TRAILER = /\n*<shell_metadata>\n[^<]*<\/shell_metadata>\s*$/;

async function afterBash(guard: Guard, { sessionID, args }: Call, result: Result): Promise<void> {
  const { exit, truncated, outputPath } = result.metadata;
  const trailer = typeof exit === "number" ? "" : (TRAILER.exec(result.output)?.[0] ?? "");
  if (typeof exit !== "number" && !trailer.includes("timeout")) return;
  const ending: Ending = typeof exit === "number" ? { kind: "exit", code: exit } : { kind: "timeout" };
  const output = result.output.slice(0, result.output.length - trailer.length);
  const text = await guard.shell(sessionID, {
    command: args.command ?? "",
    cwd: path.resolve(guard.folder, args.workdir ?? "."),
    ending,
    output,
    tail: output,
    savedFile: truncated ? (outputPath ?? "") : undefined,
    hostText: result.output,
  });
  if (text !== undefined) result.output = text + trailer;
}

async function afterRead(guard: Guard, { sessionID, args }: Call, result: Result): Promise<void> {
  const { display } = result.metadata;
  if (display?.type !== "file") return;
  const { outline, notes } = await guard.read(sessionID, {
    file: display.path,
    text: result.output,
    lineCount: display.lineEnd - display.lineStart + 1,
    isWhole: (args.offset ?? 1) <= 1 && args.limit === undefined,
  });
  // A nested AGENTS.md follows the content, and is not loaded a second time.
  const rules = result.output.slice(result.output.indexOf("\n</content>") + "\n</content>".length);
  if (outline) result.output = outline + rules;
  else if (notes) result.output += `\n${notes}`;
}

async function replaceResults(guard: Guard, messages: Message[]): Promise<void> {
  // A message that failed may be left out of the request.
  const parts = messages.flatMap((message) => (message.info.error ? [] : message.parts));
  const items = parts.map(({ id, tool = "", text = "", state }): Item => {
    const isSent = state?.status === "completed" && !state.time.compacted;
    if (!isSent || state.attachments?.length) return { characters: text.length };
    return {
      characters: state.output.length,
      result: { id, tool: guard.bareName(tool), input: state.input, text: state.output },
    };
  });
  const visible = items.filter((item) => item.characters > 0);
  const texts = await guard.tombstones(messages[0]?.info.sessionID ?? "", visible);
  for (const [index, part] of parts.entries()) {
    const result = items[index]?.result;
    const output = result && texts.get(result);
    if (output && part.state) part.state = { ...part.state, output };
  }
}

export function hooksFor({ directory, client }: PluginInput) {
  const guard = new Guard(directory);
  let configured: Server | undefined;
  const tool: Record<string, unknown> = {
    [RECALL.name]: {
      description: RECALL.description,
      args: RECALL.properties,
      execute: (input: unknown, { sessionID }: { sessionID: string }) => guard.recall(sessionID, input),
    },
  };
  return {
    tool,
    config: harmless((config: { mcp?: Record<string, unknown> }) => {
      configured = findServer(Object.entries(config.mcp ?? {}));
      guard.server = configured;
      if (configured) delete tool[RECALL.name];
    }),

    "tool.execute.before": harmless(({ tool: name, sessionID }: Call, { args }: { args: unknown }) => {
      if (guard.bareName(name) !== name) leaveCaller(guard.bareName(name), args, sessionID);
    }),

    "tool.execute.after": harmless(async (call: Call, result: Result) => {
      if (call.tool !== "bash" && call.tool !== "read") return;
      const status = configured && (await client.mcp.status()).data?.[configured.key]?.status;
      guard.server = status === "connected" ? configured : undefined;
      // With a server that did not start there is no recall at all, so nothing may be cut.
      if (call.tool === "read") await afterRead(guard, call, result);
      else if (guard.server === configured) await afterBash(guard, call, result);
    }),

    "experimental.chat.messages.transform": harmless((_: unknown, { messages }: { messages: Message[] }) =>
      replaceResults(guard, messages),
    ),

    event: harmless(async ({ event }: { event: { type: string; properties: { sessionID: string; part?: Part } } }) => {
      const { sessionID, part } = event.properties;
      if (event.type === "session.compacted") guard.compacted(sessionID);
      if (event.type !== "message.part.updated" || part?.type !== "step-finish") return;
      const change = await guard.usage(part.sessionID, part.tokens);
      const variant = change?.zone === "GREEN" ? "info" : "warning";
      if (change) await client.tui.showToast({ body: { title: "Thresh", message: change.message, variant } });
    }),
  };
}
