/** Measures spans against the three limits of a reply. */
import { countLines } from "../text/lines.ts";
import { MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import type { Size } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";

export interface TokenBudget {
  maxTokens: number;
  /** True when the caller chose `maxTokens`, and false when it is the default. */
  isBudgetExplicit: boolean;
}

export const MARKER_SIZE: Size = { tokens: MARKER_TOKENS, characters: 80, lines: 1 };

/** It stops counting once past `maxTokens`, for a caller that only asks whether the spans fit. */
export function sizeOfSpans(spans: readonly Span[], maxTokens = Infinity): Size {
  const size = { tokens: 0, characters: 0, lines: 0 };
  for (const span of spans) {
    if (size.tokens > maxTokens) break;
    const text = span.kind === "kept" ? `${span.text.slice(0, MAX_LINE_CHARACTERS)}\n` : undefined;
    size.tokens += text ? estimateTokens(text) : MARKER_SIZE.tokens;
    size.characters += text ? text.length : MARKER_SIZE.characters;
    size.lines += text ? countLines(text) : MARKER_SIZE.lines;
  }
  return size;
}

/** @deprecated Use `sizeOfSpans`. */
export const sizeOf = sizeOfSpans;
