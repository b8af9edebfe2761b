/** What every hook knows while it handles one result or request, and how a hook fails. */
import { type ConversationOptions, DEFAULT_WINDOW_TOKENS } from "../../conversation/conversation.ts";
import type { Session } from "../../deliver/session.ts";
import { recordHookFault } from "../../store/heartbeat.ts";
import { saveOutput } from "../../store/outputs.ts";
import type { Settings } from "../../system/settings.ts";

/** What the agent at hand can call. A subagent often has fewer tools than its parent. */
export interface AgentTools {
  /** Without it, nothing is cut that only a handle could bring back. */
  hasRecall: boolean;
  /** What precedes the names of the outline and slice tools. Absent when the agent does not have them. */
  toolPrefix?: string;
}

export interface HookContext extends AgentTools {
  session: Session;
  settings: Settings;
  /** A subagent that shares its parent's session. */
  agent?: string;
}

function storeForRecall(text: string): string | undefined {
  try {
    return saveOutput(Buffer.from(text));
  } catch {
    // `doctor` reports a state folder that cannot be written. The result stays in the context.
    return undefined;
  }
}

export function engineOptionsOf(context: HookContext, windowTokens = DEFAULT_WINDOW_TOKENS): ConversationOptions {
  const { guard, prices } = context.settings;
  const { thin, group, point, tombstones } = guard;
  return {
    thin,
    group,
    point,
    clear: context.hasRecall ? tombstones : "off",
    prices,
    windowTokens,
    store: storeForRecall,
  };
}

/** Runs `work`, and gives undefined if it fails. The host's result then stays as it was, and `doctor` shows the fault. */
export async function recordingFaults<Result>(
  hook: string,
  folder: string,
  work: () => Result | Promise<Result>,
): Promise<Result | undefined> {
  try {
    return await work();
  } catch (error) {
    recordHookFault(hook, error, folder);
    return undefined;
  }
}
