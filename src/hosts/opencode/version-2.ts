/** The guard's hooks for OpenCode 2. The types name only what is used of what 2.2 passes. */

import path from "node:path";
import { countLines } from "../../text/lines.ts";
import type { AgentTools } from "../hooks/context.ts";
import { Guard, RECALL } from "../hooks/guard.ts";
import { noteRead } from "../hooks/read.ts";
import { reduceShellWithZone } from "../hooks/shell.ts";
import { OPENCODE_LIMITS } from "./limits.ts";
import { type StoredMessageV2, splitShellResult, usageOf } from "./messages.ts";
import { type BlockV2, joinBlockTexts, type RequestMessageV2, RequestV2 } from "./request-v2.ts";
import { findOurServer, type OurServer, outlineFirstRead } from "./server-entry.ts";

interface Execution {
  tool: string;
  sessionID: string;
  status: string;
  input: { command?: string; workdir?: string; path?: string; offset?: number; limit?: number };
  result: { content: BlockV2[]; metadata?: { exit?: number; truncated?: boolean } };
}

interface Request {
  sessionID: string;
  model?: { id: string; providerID: string };
  tools: Record<string, unknown>;
  messages: RequestMessageV2[];
}

export interface PluginContext {
  location: { directory: string };
  /** OpenCode 1 calls `setup` too, without this. */
  tool?: {
    hook(name: "execute.after", hook: (execution: Execution) => Promise<unknown>): Promise<unknown>;
    transform(edit: (tools: { add(tool: unknown): void }) => void): Promise<unknown>;
  };
  mcp: { transform(edit: (servers: { list(): [string, unknown][] }) => void): Promise<unknown> };
  model: { list(): Promise<{ data: { id: string; providerID: string; limit?: { context: number } }[] }> };
  session: {
    hook(name: "context", hook: (request: Request) => Promise<unknown>): Promise<unknown>;
    context(request: { sessionID: string }): Promise<StoredMessageV2[]>;
  };
  event: {
    subscribe(): AsyncIterable<{
      type: string;
      location?: { directory: string };
      data: { sessionID: string; tokens?: unknown };
    }>;
  };
}

const SAVED = /\n\[showing [^\n]*full output saved to ([^\n]+)\]$/;

class Hooks {
  readonly guard: Guard;
  listServers = (): [string, unknown][] => [];
  readonly #context: PluginContext;
  #server?: OurServer;
  /** What each session's latest request offered. */
  readonly #tools = new Map<string, AgentTools>();
  readonly #windows = new Map<string, number | undefined>();

  constructor(context: PluginContext) {
    this.guard = new Guard("opencode", context.location.directory, OPENCODE_LIMITS);
    this.#context = context;
  }

  async afterShell(execution: Execution): Promise<void> {
    const { sessionID, input, result } = execution;
    const [first, ...others] = result.content;
    const split = first?.text === undefined ? undefined : splitShellResult(first.text, result.metadata?.exit);
    if (!split) return;
    const shell = {
      ...split,
      command: input.command ?? "",
      cwd: path.resolve(this.guard.folder, input.workdir ?? "."),
      savedFile: result.metadata?.truncated ? (SAVED.exec(split.output.slice(-5000))?.[1] ?? "") : undefined,
      hostText: joinBlockTexts(result.content),
    };
    const text = await reduceShellWithZone(shell, await this.#open(sessionID));
    const rest = others.filter((block) => !/^Exited with code \d+$/.test(block.text ?? ""));
    if (text !== undefined) execution.result = { ...result, content: [{ type: "text", text }, ...rest] };
  }

  async afterRead(execution: Execution): Promise<void> {
    const { sessionID, input, result } = execution;
    const [first, ...others] = result.content;
    if (!first?.text?.startsWith("Read file ")) return;
    const { folder } = this.guard;
    const context = await this.#open(sessionID);
    const read = {
      file: path.resolve(folder, input.path ?? ""),
      text: first.text,
      lineCount: countLines(first.text) - 1,
      isWhole: (input.offset ?? 1) <= 1 && input.limit === undefined,
    };
    const outline = await outlineFirstRead({ server: this.#server, folder, sessionId: sessionID, read }, context);
    const text = outline ?? [first.text, noteRead(read, context)].filter(Boolean).join("\n");
    if (text !== first.text) execution.result = { ...result, content: [{ type: "text", text }, ...others] };
  }

  async rewrite({ sessionID, model, tools: offered, messages }: Request): Promise<void> {
    this.#server = findOurServer(this.listServers());
    const prefix = `${this.#server?.key}_`;
    const has = (tool: string) => prefix + tool in offered;
    const tools = {
      hasRecall: has("recall") || RECALL.name in offered,
      toolPrefix: has("code_skeleton") && has("symbol_slice") ? prefix : undefined,
    };
    this.#tools.set(sessionID, tools);
    if (has("recall")) delete offered[RECALL.name];
    const request = new RequestV2(messages, await this.#context.session.context({ sessionID }));
    request.apply(await this.guard.rewrite(sessionID, request.history, tools, await this.#windowOf(model)));
  }

  async followEvents(): Promise<void> {
    const { guard } = this;
    for await (const { type, location, data } of this.#context.event.subscribe()) {
      if (location && location.directory !== guard.folder) continue;
      if (type === "session.step.ended")
        await guard.harmless(() => guard.usage(data.sessionID, usageOf(data.tokens)))();
      if (type === "session.compaction.ended") guard.compacted(data.sessionID);
    }
  }

  #open(id: string) {
    return this.guard.open(id, this.#tools.get(id) ?? { hasRecall: true });
  }

  async #windowOf(model: Request["model"]): Promise<number | undefined> {
    const key = `${model?.providerID}/${model?.id}`;
    if (!this.#windows.has(key)) {
      const found = (await this.#context.model.list()).data.find((each) => `${each.providerID}/${each.id}` === key);
      this.#windows.set(key, found?.limit?.context || undefined);
    }
    return this.#windows.get(key);
  }
}

async function register(hooks: Hooks, context: PluginContext, tool: NonNullable<PluginContext["tool"]>): Promise<void> {
  const { guard } = hooks;
  await context.mcp.transform((servers) => {
    hooks.listServers = () => servers.list();
  });
  await tool.transform((tools) =>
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
  await tool.hook(
    "execute.after",
    guard.harmless(async (execution: Execution) => {
      if (execution.status !== "completed") return;
      if (execution.tool === "shell") await hooks.afterShell(execution);
      if (execution.tool === "read") await hooks.afterRead(execution);
    }),
  );
  await context.session.hook(
    "context",
    guard.harmless((request: Request) => hooks.rewrite(request)),
  );
  void guard.harmless(() => hooks.followEvents())();
}

export async function setUp(context: PluginContext): Promise<void> {
  const { tool } = context;
  if (!tool) return;
  const hooks = new Hooks(context);
  await hooks.guard.harmless(() => register(hooks, context, tool))();
}
