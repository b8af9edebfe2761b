/**
 * Copilot CLI's postToolUse hook. It sees one result and no history, so it reduces commands and groups searches, but
 * never points or clears. On any fault it prints nothing, which leaves the result as it was.
 */
import { text as readAll } from "node:stream/consumers";
import { describeCall } from "../../conversation/calls.ts";
import { Conversation } from "../../conversation/conversation.ts";
import type { ToolCall } from "../../conversation/events.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat } from "../../store/heartbeat.ts";
import { loadSettings } from "../../system/settings.ts";
import { valueAt } from "../../system/values.ts";
import { bookDefinitions, bookSteps } from "../hooks/booking.ts";
import { engineOptionsOf, type HookContext, recordingFaults } from "../hooks/context.ts";
import { reduceShell } from "../hooks/shell.ts";
import { COPILOT_LIMITS } from "./limits.ts";

const HOOK = "copilot";

/** The built-in subagents that have every tool. A hook is not told which tools any other has. */
const AGENTS_WITH_OUR_TOOLS = ["general-purpose", "task"];

/** A command that still runs has another last line. */
const ENDED = /<(?:shellId: \S+ completed|exited) with exit code (\d+)>$/;
const SAVED = /^Output too large to read at once .*? Saved to: (.+)\nConsider using tools/;

async function reduce({ name, command = "" }: ToolCall, hostText: string, cwd: string, context: HookContext) {
  const [status, code] = ENDED.exec(hostText.slice(-200)) ?? [];
  if (status === undefined || !/^(?:bash|powershell)$/.test(name)) return undefined;
  const output = hostText.slice(0, -status.length);
  const ending = { kind: "exit", code: Number(code) } as const;
  return reduceShell({ output, ending, command, cwd, savedFile: SAVED.exec(output)?.[1], hostText }, context);
}

async function answer(input: unknown, project: string): Promise<string | undefined> {
  const field = (...path: string[]) => valueAt(input, path);
  const hostText = field("toolResult", "textResultForLlm");
  if (typeof hostText !== "string" || field("toolResult", "resultType") !== "success") return undefined;
  const args = field("toolArgs");
  const call = describeCall(
    "",
    String(field("toolName")),
    typeof args === "string" && args.startsWith("{") ? JSON.parse(args) : args,
  );
  recordBeat(HOOK, "fired", project);
  if (!["shell", "search", "list", "edit", "write"].includes(call.kind)) return undefined;

  const session = new Session({ id: String(field("sessionId")), limits: COPILOT_LIMITS });
  const hasRecall = !field("agentType") || AGENTS_WITH_OUR_TOOLS.includes(String(field("agentType")));
  const context = { session, settings: await loadSettings(project), hasRecall };
  bookDefinitions(session);
  const text = (await reduce(call, hostText, String(field("cwd") ?? project), context)) ?? hostText;
  const shown = new Conversation(engineOptionsOf(context)).addResult({ call, text });
  bookSteps(session, shown.savedTokens, call.kind);
  return shown.text === hostText ? undefined : shown.text;
}

export async function runCopilotHook(): Promise<void> {
  const project = process.env.COPILOT_PROJECT_DIR ?? process.cwd();
  const text = await recordingFaults(HOOK, project, async () =>
    answer(JSON.parse(await readAll(process.stdin)), project),
  );
  if (text !== undefined)
    console.log(JSON.stringify({ modifiedResult: { resultType: "success", textResultForLlm: text } }));
}
