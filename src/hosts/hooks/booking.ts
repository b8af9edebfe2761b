/** Books what the conversation engine saved, and what our own definitions cost, in a session's ledger. */
import type { Clearing } from "../../conversation/conversation.ts";
import type { CallKind } from "../../conversation/events.ts";
import type { ShownResult } from "../../conversation/shorten.ts";
import { DEFINITION_TOKENS } from "../../deliver/account.ts";
import type { Session } from "../../deliver/session.ts";

export function bookDefinitions(session: Session, tokens = DEFINITION_TOKENS): void {
  if (session.account.definitionTokens < tokens / 2) session.record({ kind: "definitions", tokens });
}

/** `tool` is the kind of the call, which is also the name that a read or a command is booked under. */
export function bookSteps(session: Session, savedTokens: ShownResult["savedTokens"], tool?: CallKind): void {
  for (const [step, tokens] of Object.entries(savedTokens)) session.record({ kind: "step", step, tokens, tool });
}

export function bookClearing(session: Session, { tombstones, rewrittenTokens }: Clearing): void {
  const tokens = tombstones.reduce((sum, { savedTokens }) => sum + savedTokens, 0);
  session.record({ kind: "tombstone", tokens, rewritten: rewrittenTokens });
}
