/** The guard's hooks for OpenCode 2. The types name only what is used of what 2.2 passes. */
import path from "node:path";
import { countLines } from "../../text/lines.ts";
import { findServer, Guard, harmless, RECALL, type Server } from "./guard-core.ts";
import type { Item } from "./tombstones.ts";

interface Block {
  type: string;
  text?: string;
}

interface Execution {
  tool: string;
  sessionID: string;
  status: string;
  input: { command?: string; workdir?: string; path?: string; offset?: number; limit?: number };
  result: { content: Block[]; metadata?: { exit?: number; truncated?: boolean }; output?: { type?: string } };
}

interface Part extends Block {
  id?: string;
  name?: string;
  input?: unknown;
  result?: { type: string; value: unknown };
}

interface Request {
  sessionID: string;
  tools: Record<string, unknown>;
  messages: { id?: string; content: Part[] }[];
}

export interface PluginContext {
  location: { directory: string };
  /** OpenCode 1 calls `setup` too, without this. */
  tool?: {
    hook(name: "execute.after", hook: (execution: Execution) => Promise<void>): Promise<unknown>;
    transform(edit: (tools: { add(tool: unknown): void }) => void): Promise<unknown>;
  };
  mcp: { transform(edit: (servers: { list(): [string, unknown][] }) => void): Promise<unknown> };
  session: { hook(name: "context", hook: (request: Request) => Promise<void>): Promise<unknown> };
  event: {
    subscribe(): AsyncIterable<{
      type: string;
      location?: { directory: string };
      data: { sessionID: string; tokens?: unknown };
    }>;
  };
}

const SAVED = /\n\[showing [^\n]*full output saved to ([^\n]+)\]$/;

const TIMED_OUT = /\n*Command exceeded timeout of [^\n]*$/;

const joinText = (blocks: readonly Block[]) => blocks.map((block) => block.text ?? "").join("\n");

async function afterShell(guard: Guard, execution: Execution): Promise<void> {
  const { sessionID, input, result } = execution;
  const [first, ...others] = result.content;
  const code = result.metadata?.exit;
  const trailer = typeof code === "number" ? "" : TIMED_OUT.exec(first?.text?.slice(-500) ?? "")?.[0];
  if (trailer === undefined || first?.text === undefined) return;
  const output = first.text.slice(0, first.text.length - trailer.length);
  const text = await guard.shell(sessionID, {
    command: input.command ?? "",
    cwd: path.resolve(guard.folder, input.workdir ?? "."),
    ending: typeof code === "number" ? { kind: "exit", code } : { kind: "timeout" },
    output,
    savedFile: result.metadata?.truncated ? (SAVED.exec(output.slice(-5000))?.[1] ?? "") : undefined,
    hostText: joinText(result.content),
  });
  const rest = others.filter((block) => !/^Exited with code \d+$/.test(block.text ?? ""));
  if (text !== undefined) execution.result = { ...result, content: [{ type: "text", text: text + trailer }, ...rest] };
}

async function afterRead(guard: Guard, execution: Execution): Promise<void> {
  const { sessionID, input, result } = execution;
  const [first, ...others] = result.content;
  if (!first?.text?.startsWith("Read file ")) return;
  const { outline, notes } = await guard.read(sessionID, {
    file: path.resolve(guard.folder, input.path ?? ""),
    text: first.text,
    lineCount: countLines(first.text) - 1,
    isWhole: (input.offset ?? 1) <= 1 && input.limit === undefined,
  });
  const text = outline ?? (notes && `${first.text}\n${notes}`);
  if (text) execution.result = { ...result, content: [{ type: "text", text }, ...others] };
}

/** The text of a result that holds nothing else. */
function textOf({ result }: Part): string | undefined {
  if (result?.type === "text") return String(result.value);
  const blocks = result?.type === "content" ? (result.value as Block[]) : undefined;
  return blocks?.every((block) => block.type === "text") ? joinText(blocks) : undefined;
}

async function replaceResults(guard: Guard, request: Request): Promise<void> {
  const calls = new Map<string | undefined, { id: string; input: unknown }>();
  const items = new Map<Part, Item>();
  for (const message of request.messages) {
    for (const part of message.content) {
      // Some providers number their calls anew in each turn.
      if (part.type === "tool-call") calls.set(part.id, { id: `${message.id} ${part.id}`, input: part.input });
      const [call, text] = [calls.get(part.id), textOf(part)];
      const result = call && text !== undefined ? { ...call, tool: guard.bareName(part.name ?? ""), text } : undefined;
      items.set(part, { characters: (text ?? part.text ?? JSON.stringify(part.input ?? "")).length, result });
    }
  }
  const texts = await guard.tombstones(request.sessionID, [...items.values()]);
  for (const [part, { result }] of items) {
    const value = result && texts.get(result);
    if (value) part.result = { type: "text", value };
  }
}

async function followEvents(guard: Guard, context: PluginContext): Promise<void> {
  for await (const { type, location, data } of context.event.subscribe()) {
    if (location && location.directory !== guard.folder) continue;
    if (type === "session.step.ended") await harmless(() => guard.usage(data.sessionID, data.tokens))();
    if (type === "session.compaction.ended") guard.compacted(data.sessionID);
  }
}

export async function setUp(context: PluginContext): Promise<void> {
  if (!context.tool) return;
  const guard = new Guard(context.location.directory);
  let listServers = (): [string, unknown][] => [];
  await context.mcp.transform((servers) => {
    listServers = () => servers.list();
  });
  await context.tool.transform((tools) =>
    tools.add({
      name: RECALL.name,
      description: RECALL.description,
      input: { type: "object", properties: RECALL.properties, required: ["handle"] },
      options: { codemode: false },
      execute: async (input: unknown, { sessionID }: { sessionID: string }) => ({
        content: await guard.recall(sessionID, input),
      }),
    }),
  );
  await context.tool.hook(
    "execute.after",
    harmless(async (execution) => {
      if (execution.status !== "completed") return;
      if (execution.tool === "shell") await afterShell(guard, execution);
      if (execution.tool === "read") await afterRead(guard, execution);
    }),
  );
  await context.session.hook(
    "context",
    harmless((request) => {
      const server: Server | undefined = findServer(listServers());
      guard.server = server && `${server.key}_recall` in request.tools ? server : undefined;
      if (guard.server) delete request.tools[RECALL.name];
      return replaceResults(guard, request);
    }),
  );
  void harmless(followEvents)(guard, context);
}
