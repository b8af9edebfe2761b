/** The Pi extension, built to one file. It reduces shell results as they arrive, and runs the engine over each request. */
import type { Rewrites } from "../../conversation/follower.ts";
import { thisMachine } from "../../system/folders.ts";
import { findOnPath } from "../../system/programs.ts";
import { Guard, RECALL } from "../hooks/guard.ts";
import { reduceShell } from "../hooks/shell.ts";
import { PI_LIMITS } from "./limits.ts";
import {
  type PiBlock,
  type PiMessage,
  PiReader,
  piBlocksOf,
  piTextOf,
  piUsageOf,
  splitPiShellResult,
} from "./messages.ts";

const SERVER_TOOLS = "mcp__thresh__";

/** The types name only what is used of version 1.10. */
interface PiContext {
  cwd: string;
  model?: { contextWindow?: number };
  sessionManager: { getSessionId(): string };
  ui?: { notify(message: string, level: "info" | "warning"): void };
}

interface ToolResultEvent {
  toolName: string;
  input: { command?: string };
  content: PiBlock[];
  details?: { fullOutputPath?: string };
  structuredContent?: { exit_code?: number };
  isError: boolean;
  /** Set when a script made the call, and is to read the result. */
  parentToolCallId?: string;
}

interface PiEvents {
  tool_result: ToolResultEvent;
  context: { messages: PiMessage[] };
  before_agent_start: unknown;
  message_end: { message: PiMessage };
  session_compact: unknown;
}

interface Pi {
  on<Name extends keyof PiEvents>(name: Name, handler: (event: PiEvents[Name], context: PiContext) => unknown): void;
  registerMcpServer?(name: string, entry: object): void;
  registerTool(tool: object): void;
  getActiveTools(): string[];
  /** What extensions say to each other. Listeners are called at once, and dropped when Pi reloads. */
  events?: { emit(channel: string, data: Claim): void; on(channel: string, listener: (data: Claim) => void): void };
}

interface Claim {
  isTaken: boolean;
}

const CLAIM_CHANNEL = "thresh:claim";

/** Pi loads both the user's copy of this file and the project's, and does not start if both add the server. */
function isFirstCopy({ events }: Pi): boolean {
  const claim = { isTaken: false };
  events?.emit(CLAIM_CHANNEL, claim);
  events?.on(CLAIM_CHANNEL, (later) => {
    later.isTaken = true;
  });
  return !claim.isTaken;
}

function rewriteMessage(message: PiMessage, { texts, voidedThinking }: Rewrites, { ids }: PiReader): PiMessage {
  const text = texts.get(ids.get(message) ?? "");
  if (text !== undefined) return { ...message, content: [{ type: "text", text }] };
  const kept = piBlocksOf(message).filter((block) => !voidedThinking.has(ids.get(block) ?? ""));
  return kept.length === piBlocksOf(message).length ? message : { ...message, content: kept };
}

export default function thresh(pi: Pi): void {
  if (!isFirstCopy(pi)) return;
  const guard = new Guard("pi", process.cwd(), PI_LIMITS);
  const idOf = (context: PiContext) => context.sessionManager.getSessionId();
  const toolsOf = () => {
    const active = pi.getActiveTools();
    const hasRecall = active.includes(`${SERVER_TOOLS}recall`) || active.includes(RECALL.name);
    return { hasRecall, toolPrefix: active.includes(`${SERVER_TOOLS}symbol_slice`) ? SERVER_TOOLS : undefined };
  };

  // An entry of the same name in mcp.json takes the place of this one.
  const isOnPath = findOnPath("thresh", thisMachine()).length > 0;
  if (isOnPath) pi.registerMcpServer?.("thresh", { command: "thresh", args: ["serve"], exposure: "direct" });

  pi.on(
    "before_agent_start",
    guard.harmless(() => {
      if (toolsOf().hasRecall || (isOnPath && pi.registerMcpServer)) return;
      pi.registerTool({
        name: RECALL.name,
        label: "Recall",
        description: RECALL.description,
        parameters: { type: "object", properties: RECALL.properties, required: ["handle"] },
        execute: async (_id: string, input: unknown, _signal: unknown, _onUpdate: unknown, context: PiContext) => ({
          content: [{ type: "text", text: await guard.recall(idOf(context), input) }],
        }),
      });
    }),
  );

  pi.on(
    "tool_result",
    guard.harmless(async (event: ToolResultEvent, context: PiContext) => {
      if (!/^(?:bash|powershell)$/.test(event.toolName) || event.parentToolCallId) return undefined;
      const hostText = piTextOf(event);
      const split = splitPiShellResult(hostText, event.isError ? undefined : 0);
      if (!split) return undefined;
      const shell = {
        ...split,
        command: event.input.command ?? "",
        cwd: context.cwd,
        savedFile: event.details?.fullOutputPath,
        hostText,
      };
      const text = await reduceShell(shell, await guard.open(idOf(context), toolsOf()));
      return text === undefined
        ? undefined
        : { content: [{ type: "text", text }], structuredContent: event.structuredContent };
    }),
  );

  pi.on(
    "context",
    guard.harmless(async ({ messages }: PiEvents["context"], context: PiContext) => {
      const reader = new PiReader();
      const history = messages.flatMap((message) => reader.eventsOf(message));
      const rewrites = await guard.rewrite(idOf(context), history, toolsOf(), context.model?.contextWindow);
      return { messages: messages.map((message) => rewriteMessage(message, rewrites, reader)) };
    }),
  );

  pi.on(
    "message_end",
    guard.harmless(async ({ message }: PiEvents["message_end"], context: PiContext) => {
      const change = message.role === "assistant" ? await guard.usage(idOf(context), piUsageOf(message)) : undefined;
      if (change) context.ui?.notify(`Thresh: ${change.message}`, change.zone === "GREEN" ? "info" : "warning");
    }),
  );

  pi.on(
    "session_compact",
    guard.harmless((_: unknown, context: PiContext) => guard.compacted(idOf(context))),
  );
}
