/** Measures spans against the three limits of a reply. */
import { countLines } from "../text/lines.ts";
import { BODY_LIMIT, MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import type { Size } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";

export interface TokenBudget {
  maxTokens: number;
  /** True when the caller chose `maxTokens`, and false when it is the default. */
  isBudgetExplicit: boolean;
}

export const MARKER_SIZE: Size = { tokens: MARKER_TOKENS, characters: 80, lines: 1 };

/** The size of spans as `deliver` will show them. Counting stops past `maxTokens`, for callers that only ask what fits. */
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

const LINES_PER_ESTIMATE = 25;

/** Lines are estimated in batches, to stop as soon as the answer is known. No token is shorter than a byte. */
function exceedsTokens(texts: readonly string[], maxTokens: number): boolean {
  if (Buffer.byteLength(texts.join("\n")) <= maxTokens) return false;
  let tokens = 0;
  for (let at = 0; at < texts.length && tokens <= maxTokens; at += LINES_PER_ESTIMATE) {
    tokens += estimateTokens(texts.slice(at, at + LINES_PER_ESTIMATE).join("\n"));
  }
  return tokens > maxTokens;
}

/** The spans with their long lines protected from clipping, if all that they keep fits in `maxTokens` and a reply. */
export function fitWhole(spans: readonly Span[], maxTokens: number): Span[] | undefined {
  const texts = spans.flatMap((span) => (span.kind === "kept" ? [span.text] : []));
  const characters = texts.reduce(
    (sum, text) => sum + text.length + 1,
    (spans.length - texts.length) * MARKER_SIZE.characters,
  );
  if (spans.length > BODY_LIMIT.lines || characters > BODY_LIMIT.characters) return undefined;
  if (exceedsTokens(texts, maxTokens)) return undefined;
  const isLong = (span: Span) => span.kind === "kept" && span.text.length > MAX_LINE_CHARACTERS;
  return spans.map((span) => (isLong(span) ? { ...span, isUnclipped: true } : span));
}
