/** Measures spans against a budget and the room in a reply. */
import { type KeptSpan, MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import { asciiSize, isWithin, minus, type Size, scaleSize, sizeOfRow } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";

export interface OutputBudget {
  maxTokens: number;
  /** True when the caller chose `maxTokens`. Only then does it apply to data as well as logs. */
  isBudgetExplicit: boolean;
  /** What the spans may fill of the host's reply limit. Errors and data may exceed `maxTokens`, but never this. */
  room: Size;
  /** The agent would see this output whole without Thresh, so the long lines of its data are not clipped. */
  keepsLongData?: boolean;
}

/** `[… lines 100000-200000]` and its newline. A label comes on top. */
const MARKER_BYTES = 26;

/** The room to keep for a marker whose label is not yet known. */
export const MARKER_SIZE = asciiSize(80, 1, MARKER_TOKENS);
export const BARE_MARKER_SIZE = asciiSize(MARKER_BYTES, 1, MARKER_TOKENS);

function addUp(spans: readonly Span[], sizeOfKept: (span: KeptSpan) => Size, maxTokens = Infinity): Size {
  const total = asciiSize(0);
  for (const span of spans) {
    if (total.tokens > maxTokens) break;
    const size = span.kind === "kept" ? sizeOfKept(span) : sizeOfMarker(span.label);
    total.tokens += size.tokens;
    total.bytes += size.bytes;
    total.characters += size.characters;
    total.lines += size.lines;
  }
  return total;
}

function sizeOfMarker(label: string | undefined): Size {
  return label ? asciiSize(MARKER_BYTES + Buffer.byteLength(label) + 2, 1, MARKER_TOKENS) : BARE_MARKER_SIZE;
}

/** The size of spans as `deliver` will show them. Counting stops past `maxTokens`, for callers that only ask what fits. */
export function sizeOfSpans(spans: readonly Span[], maxTokens = Infinity): Size {
  const sizeOfKept = ({ text }: KeptSpan) => {
    const shown = text.slice(0, MAX_LINE_CHARACTERS);
    return sizeOfRow(shown, estimateTokens(`${shown}\n`));
  };
  return addUp(spans, sizeOfKept, maxTokens);
}

/** `sizeOfSpans` without the tokens, which take most of its time. */
export function roomTakenBy(spans: readonly Span[]): Size {
  const sizeOfKept = ({ text, isUnclipped }: KeptSpan) =>
    sizeOfRow(isUnclipped ? text : text.slice(0, MAX_LINE_CHARACTERS));
  return { ...addUp(spans, sizeOfKept), tokens: 0 };
}

/** Reduces one part of an output within the room that it is given. */
export type PartReducer = (room: Size) => Span[];

/** Each part gets all of `room`. If together they exceed it, the small ones stay, and the others share what is left. */
export function fitParts(parts: readonly PartReducer[], room: Size): Span[][] {
  const fitted = parts.map((reduce) => ({ reduce, spans: reduce(room) }));
  const used = fitted.filter(({ spans }) => spans.length > 0);
  if (used.length > 1 && !isWithin(roomTakenBy(used.flatMap(({ spans }) => spans)), room)) {
    let left = room;
    used.sort((a, b) => roomTakenBy(a.spans).bytes - roomTakenBy(b.spans).bytes);
    for (const [index, part] of used.entries()) {
      const share = scaleSize(left, 1 / (used.length - index));
      if (!isWithin(roomTakenBy(part.spans), share)) part.spans = part.reduce(share);
      left = minus(left, sizeOfSpans(part.spans));
    }
  }
  return fitted.map(({ spans }) => spans);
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

/** The spans with their long lines protected from clipping, if all that they keep fits in `room` and its tokens. */
export function fitWhole(spans: readonly Span[], room: Size): Span[] | undefined {
  if (
    spans.length > room.lines ||
    !isWithin(
      addUp(spans, ({ text }) => sizeOfRow(text)),
      { ...room, tokens: Infinity },
    )
  )
    return undefined;
  const texts = spans.flatMap((span) => (span.kind === "kept" ? [span.text] : []));
  if (exceedsTokens(texts, room.tokens)) return undefined;
  const isLong = (span: Span) => span.kind === "kept" && span.text.length > MAX_LINE_CHARACTERS;
  return spans.map((span) => (isLong(span) ? { ...span, isUnclipped: true } : span));
}
