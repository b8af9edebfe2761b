/** Shows data as it is, or with one marked cut in its middle. */
import { countIdenticalLines, countLines, type Line, splitLines, streamBlocks } from "../text/lines.ts";
import { BODY_LIMIT, CUT_SHARES, keep, MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import { countFitting, type Size, scaleSize } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";
import { fitWhole, MARKER_SIZE, type TokenBudget } from "./size.ts";

/** Of a huge output's end this much is held, which fills the end of a reply unless its lines are enormous. */
const TAIL_CHARACTERS = 2_000_000;

export function keepAll(lines: readonly Line[]): Span[] {
  return lines.map((line) => keep(line.text, { startLine: line.number }));
}

/** A line too long for any reply keeps only its ends, which is all that `deliver` will show of it. */
function keepText(text: string, startLine: number): Span {
  return keep(text.length > 2 * BODY_LIMIT.characters ? text.slice(0, 48_000) + text.slice(-2000) : text, {
    startLine,
  });
}

/** The two ends of a text of any size, each enough to fill a reply, and one omitted span for the lines between. */
function keepHeadAndTail(chunks: Iterable<string>): Span[] {
  const head: Span[] = [];
  const tail: string[] = [];
  let [headCharacters, tailCharacters, skippedLines] = [0, 0, 0];
  for (const block of streamBlocks(chunks)) {
    if (head.length <= BODY_LIMIT.lines && headCharacters <= BODY_LIMIT.characters) {
      for (const text of splitLines(block)) {
        head.push(keepText(text, head.length + 1));
        headCharacters += Math.min(text.length, MAX_LINE_CHARACTERS);
      }
      continue;
    }
    tail.push(block);
    tailCharacters += block.length;
    while (tailCharacters - (tail[0] as string).length > TAIL_CHARACTERS) {
      const oldest = tail.shift() as string;
      tailCharacters -= oldest.length;
      skippedLines += countIdenticalLines(oldest) ?? countLines(oldest);
    }
  }
  const texts = splitLines(tail.join(""));
  const last = texts.slice(-BODY_LIMIT.lines);
  const endLine = head.length + skippedLines + texts.length - last.length;
  const gap: Span[] = endLine > head.length ? [{ kind: "omitted", startLine: head.length + 1, endLine }] : [];
  return [...head, ...gap, ...last.map((text, index) => keepText(text, endLine + index + 1))];
}

const firstLineOf = (span: Span | undefined) => span?.startLine ?? 1;

/** `spans` stand for consecutive raw lines. Past the reply limit or `maxTokens`, their middle goes. */
export function cutData(spans: readonly Span[], maxTokens: number): Span[] {
  const measure = (span: Span): Size => {
    if (span.kind === "omitted") return MARKER_SIZE;
    const text = `${span.text.slice(0, MAX_LINE_CHARACTERS)}\n`;
    return { tokens: maxTokens === Infinity ? 0 : estimateTokens(text), characters: text.length, lines: 1 };
  };
  if (countFitting(spans, { ...BODY_LIMIT, tokens: maxTokens }, measure) === spans.length) return [...spans];
  const room = { ...BODY_LIMIT, tokens: maxTokens - MARKER_TOKENS };
  const headEnd = Math.max(1, countFitting(spans, scaleSize(room, CUT_SHARES.head), measure));
  const tailStart = spans.length - countFitting(spans.toReversed(), scaleSize(room, CUT_SHARES.tail), measure);
  if (tailStart <= headEnd) return [...spans];
  const endLine = tailStart < spans.length ? firstLineOf(spans[tailStart]) - 1 : firstLineOf(spans.at(-1));
  const cut: Span = { kind: "omitted", startLine: firstLineOf(spans[headEnd]), endLine };
  return [...spans.slice(0, headEnd), cut, ...spans.slice(tailStart)];
}

/** The default budget is for logs. Only one that the caller chose applies to data. */
export function dataTokens({ maxTokens, isBudgetExplicit }: TokenBudget): number {
  return isBudgetExplicit ? maxTokens : Infinity;
}

/** `cutData` for a budget. Data that fits the budget also keeps its long lines whole. */
export function fitData(spans: readonly Span[], budget: TokenBudget): Span[] {
  const hasLongLine = spans.some((span) => span.kind === "kept" && span.text.length > MAX_LINE_CHARACTERS);
  return (hasLongLine && fitWhole(spans, budget.maxTokens)) || cutData(spans, dataTokens(budget));
}

/** `chunks` are the decoded output, cut anywhere. */
export function reduceData(chunks: Iterable<string>, budget: TokenBudget): Span[] {
  return fitData(keepHeadAndTail(chunks), budget);
}
