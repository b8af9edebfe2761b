/** Tells which conversation a call belongs to, and keeps each one's account. */
import { randomUUID } from "node:crypto";
import type { ExactCounter } from "../deliver/exact-counts.ts";
import { Session } from "../deliver/session.ts";
import type { Host } from "../hosts/host.ts";
import { HOSTS } from "../hosts/list.ts";
import { takeCaller } from "../store/callers.ts";
import { estimateTokens } from "../text/tokens.ts";

/** An account that is let go is read back from the ledger when it is needed again. */
const MAX_OPEN_SESSIONS = 50;

export interface Caller {
  host?: Host;
  /** The request's `_meta`. */
  meta?: Record<string, unknown>;
  tool: string;
  args: unknown;
}

function hostSessionOf({ host, meta, tool, args }: Caller): unknown {
  // A fork of a host has another name, but may still send the id as that host does.
  const sent = (host ? [host] : HOSTS).map(({ sessionKey }) => sessionKey && meta?.[sessionKey]).find(Boolean);
  return sent ?? host?.findSession?.(() => takeCaller(tool, args));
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
        limits: caller.host?.limits,
        counter,
      });
      session.record({ kind: "definitions", tokens: estimateTokens(definitions) });
      sessions.set(id, session);
    }
    return session;
  };
}
