/** Books what the conversation engine saved, and what our own definitions cost, in a session's ledger. */
import type { Clearing } from "../../conversation/conversation.ts";
import type { ShownResult } from "../../conversation/shorten.ts";
import { DEFINITION_TOKENS } from "../../deliver/account.ts";
import type { Session } from "../../deliver/session.ts";

export function bookDefinitions(session: Session, tokens = DEFINITION_TOKENS): void {
  if (session.account.definitionTokens < tokens / 2) session.record({ kind: "definitions", tokens });
}

export function bookSteps(session: Session, savedTokens: ShownResult["savedTokens"]): void {
  for (const [step, tokens] of Object.entries(savedTokens)) session.record({ kind: "step", step, tokens });
}

export function bookClearing(session: Session, { tombstones, rewrittenTokens }: Clearing): void {
  const tokens = tombstones.reduce((sum, { savedTokens }) => sum + savedTokens, 0);
  session.record({ kind: "tombstone", tokens, rewritten: rewrittenTokens });
}
