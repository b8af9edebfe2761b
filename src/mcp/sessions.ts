/** Tells which conversation a call belongs to, and keeps each one's account. */
import { randomUUID } from "node:crypto";
import type { ExactCounter } from "../deliver/exact-counts.ts";
import { Session } from "../deliver/session.ts";
import { CLAUDE_CODE_LIMITS } from "../hosts/claude-code/limits.ts";
import { takeCaller } from "../store/callers.ts";
import { estimateTokens } from "../text/tokens.ts";

/** An account that is let go is read back from the ledger when it is needed again. */
const MAX_OPEN_SESSIONS = 50;

export interface Caller {
  clientName?: string;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
  tool: string;
  args: unknown;
}

function hostSessionOf({ clientName, meta, tool, args }: Caller): unknown {
  if (clientName === "claude-code") return process.env.CLAUDE_CODE_SESSION_ID;
  return meta?.["ai.opencode/sessionID"] ?? (clientName === "opencode" ? takeCaller(tool, args) : undefined);
}

/** `definitions` is the text that the host sends to the model for this server on every turn. */
export function trackSessions(definitions: string, counter: ExactCounter): (caller: Caller) => Session {
  const sessions = new Map<string, Session>();
  const ownId = randomUUID();
  return (caller) => {
    const id = String(hostSessionOf(caller) || ownId);
    let session = sessions.get(id);
    if (!session) {
      if (sessions.size >= MAX_OPEN_SESSIONS) sessions.clear();
      session = new Session({
        id,
        limits: caller.clientName === "claude-code" ? CLAUDE_CODE_LIMITS : undefined,
        counter,
      });
      session.record({ kind: "definitions", tokens: estimateTokens(definitions) });
      sessions.set(id, session);
    }
    return session;
  };
}
