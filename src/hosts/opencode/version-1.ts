/** The guard's hooks for OpenCode 1. The types name only what is used of what 1.19 passes. */

import path from "node:path";
import type { ConversationEvent } from "../../conversation/events.ts";
import { leaveCaller } from "../../store/callers.ts";
import type { AgentTools } from "../hooks/context.ts";
import { Guard, RECALL } from "../hooks/guard.ts";
import { noteRead } from "../hooks/read.ts";
import { reduceShellWithZone } from "../hooks/shell.ts";
import { isOffered, type ResolvedRule } from "./agent-tools.ts";
import { OPENCODE_LIMITS } from "./limits.ts";
import {
  eventsOfPart,
  type MessageV1,
  type PartV1,
  secondsOf,
  splitShellResult,
  usageEventsOf,
  usageOf,
  userEventOf,
} from "./messages.ts";
import { findOurServer, type OurServer, outlineFirstRead } from "./server-entry.ts";

type Answer<Data> = Promise<{ data?: Data }>;

export interface PluginInput {
  directory: string;
  client: {
    tui: { showToast(request: { body: { title: string; message: string; variant: string } }): Promise<unknown> };
    mcp: { status(): Answer<Record<string, { status: string }>> };
    app?: { agents?(): Answer<{ name: string; permission: ResolvedRule[] }[]> };
    session?: { get?(request: { path: { id: string } }): Answer<{ permission?: ResolvedRule[] }> };
    config?: {
      providers?(): Answer<{ providers: { id: string; models: Record<string, { limit: { context: number } }> }[] }>;
    };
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

function eventsOf(message: MessageV1): ConversationEvent[] {
  const { info, parts } = message;
  if (info.role === "user") return [userEventOf(message)];
  // A message that failed may be left out of the request, so nothing may point at it.
  const said = info.error ? [] : parts.flatMap(eventsOfPart);
  return [{ kind: "request", atSeconds: secondsOf(info.time) }, ...said, ...usageEventsOf(info.tokens)];
}

class Hooks {
  readonly guard: Guard;
  /** Our entry in the config, whether or not its server started. */
  server?: OurServer;
  readonly #client: PluginInput["client"];
  /** The rules of each session's agent, as of its latest turn, and the size of its model's window. */
  readonly #turns = new Map<string, { key: string; rules: ResolvedRule[]; windowTokens?: number }>();

  constructor({ directory, client }: PluginInput) {
    this.guard = new Guard("opencode", directory, OPENCODE_LIMITS);
    this.#client = client;
  }

  async afterBash({ sessionID, args }: Call, result: Result): Promise<void> {
    const { exit, truncated, outputPath } = result.metadata;
    const split = splitShellResult(result.output, exit);
    if (!split) return;
    const cwd = path.resolve(this.guard.folder, args.workdir ?? ".");
    const savedFile = truncated ? (outputPath ?? "") : undefined;
    const shell = {
      ...split,
      command: args.command ?? "",
      cwd,
      savedFile,
      tail: split.output,
      hostText: result.output,
    };
    result.output = (await reduceShellWithZone(shell, await this.#open(sessionID))) ?? result.output;
  }

  async afterRead({ sessionID, args }: Call, result: Result): Promise<void> {
    const { display } = result.metadata;
    if (display?.type !== "file") return;
    const context = await this.#open(sessionID);
    const read = {
      file: display.path,
      text: result.output,
      lineCount: display.lineEnd - display.lineStart + 1,
      isWhole: (args.offset ?? 1) <= 1 && args.limit === undefined,
    };
    const { server, guard } = this;
    const outline = await outlineFirstRead({ server, folder: guard.folder, sessionId: sessionID, read }, context);
    // A nested AGENTS.md follows the content, and is not loaded a second time.
    const rules = result.output.slice(result.output.indexOf("\n</content>") + "\n</content>".length);
    result.output = outline ? outline + rules : [result.output, noteRead(read, context)].filter(Boolean).join("\n");
  }

  async rewrite(messages: MessageV1[]): Promise<void> {
    const id = messages[0]?.info.sessionID;
    if (id === undefined) return;
    const windowTokens = await this.#learnTurn(id, messages.findLast(({ info }) => info.role === "user")?.info);
    const tools = await this.#toolsOf(id);
    const { texts, voidedThinking } = await this.guard.rewrite(id, messages.flatMap(eventsOf), tools, windowTokens);
    const rewritePart = (part: PartV1) => {
      const output = texts.get(part.id);
      if (output !== undefined && part.state) part.state = { ...part.state, output };
      return part;
    };
    for (const message of messages)
      message.parts = message.parts.filter(({ id }) => !voidedThinking.has(id)).map(rewritePart);
  }

  async #open(id: string) {
    return this.guard.open(id, await this.#toolsOf(id));
  }

  /** Asks OpenCode once for each agent and model of a session. Gives the size of the model's window. */
  async #learnTurn(id: string, user?: MessageV1["info"]): Promise<number | undefined> {
    const key = JSON.stringify([user?.agent, user?.model]);
    if (this.#turns.get(id)?.key !== key) {
      const { app, session, config } = this.#client;
      const [agents, own, models] = await Promise.all([
        app?.agents?.(),
        session?.get?.({ path: { id } }),
        config?.providers?.(),
      ]);
      const agent = agents?.data?.find(({ name }) => name === user?.agent);
      const provider = models?.data?.providers.find((each) => each.id === user?.model?.providerID);
      const windowTokens = provider?.models[user?.model?.modelID ?? ""]?.limit.context || undefined;
      this.#turns.set(id, {
        key,
        rules: [...(agent?.permission ?? []), ...(own?.data?.permission ?? [])],
        windowTokens,
      });
    }
    return this.#turns.get(id)?.windowTokens;
  }

  async #toolsOf(id: string): Promise<AgentTools> {
    const rules = this.#turns.get(id)?.rules ?? [];
    if (!this.server) return { hasRecall: isOffered(RECALL.name, rules) };
    const { key } = this.server;
    // The guard's own `recall` has made way for the server's, so with a server that did not start there is none.
    const isConnected = (await this.#client.mcp.status()).data?.[key]?.status === "connected";
    const has = (tool: string) => isConnected && isOffered(`${key}_${tool}`, rules);
    return {
      hasRecall: has("recall"),
      toolPrefix: has("code_skeleton") && has("symbol_slice") ? `${key}_` : undefined,
    };
  }
}

export function hooksFor(input: PluginInput) {
  const hooks = new Hooks(input);
  const { guard } = hooks;
  const tool: Record<string, unknown> = {
    [RECALL.name]: {
      description: RECALL.description,
      args: RECALL.properties,
      execute: (args: unknown, { sessionID }: { sessionID: string }) => guard.recall(sessionID, args),
    },
  };
  return {
    tool,
    config: guard.harmless((config: { mcp?: Record<string, unknown> }) => {
      hooks.server = findOurServer(Object.entries(config.mcp ?? {}));
      if (hooks.server) delete tool[RECALL.name];
    }),

    "tool.execute.before": guard.harmless(({ tool: name, sessionID }: Call, { args }: { args: unknown }) => {
      const prefix = `${hooks.server?.key ?? "thresh"}_`;
      if (name.startsWith(prefix)) leaveCaller(name.slice(prefix.length), args, sessionID);
    }),

    "tool.execute.after": guard.harmless(async (call: Call, result: Result) => {
      if (call.tool === "read") await hooks.afterRead(call, result);
      if (call.tool === "bash") await hooks.afterBash(call, result);
    }),

    "experimental.chat.messages.transform": guard.harmless((_: unknown, { messages }: { messages: MessageV1[] }) =>
      hooks.rewrite(messages),
    ),

    event: guard.harmless(
      async ({ event }: { event: { type: string; properties: { sessionID: string; part?: PartV1 } } }) => {
        const { sessionID, part } = event.properties;
        if (event.type === "session.compacted") guard.compacted(sessionID);
        if (event.type !== "message.part.updated" || part?.type !== "step-finish") return;
        const change = await guard.usage(part.sessionID, usageOf(part.tokens));
        const variant = change?.zone === "GREEN" ? "info" : "warning";
        if (change) await input.client.tui.showToast({ body: { title: "Thresh", message: change.message, variant } });
      },
    ),
  };
}
