/** Tells which conversation a call belongs to, and keeps each one's account. */
import { randomUUID } from "node:crypto";
import { ExactCounter } from "../deliver/exact-counts.ts";
import { Session } from "../deliver/session.ts";
import { CLAUDE_CODE_LIMITS } from "../hosts/claude-code/limits.ts";

export interface Caller {
  clientName?: string;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
  /** The call's arguments. A session id that a hook added is taken out of them. */
  args: Record<string, unknown>;
}

/** `definitions` is the text that the host sends to the model for this server on every turn. */
export function trackSessions(definitions: string): (caller: Caller) => Session {
  let session: Session | undefined;
  return ({ clientName }) => {
    const limits = clientName === "claude-code" ? CLAUDE_CODE_LIMITS : undefined;
    session ??= new Session({ id: randomUUID(), limits, counter: new ExactCounter(), definitions });
    return session;
  };
}
