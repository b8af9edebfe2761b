/** Shows data as it is, or with one marked cut in its middle. */

import { countIdenticalLines, countLines, type Line, splitLines, streamBlocks } from "../text/lines.ts";
import { CUT_SHARES, keep, MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import { roomWhenCut } from "../text/reply-limit.ts";
import { countFitting, type Size, scaleSize, sizeOfRow } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";
import { fitWhole, MARKER_SIZE, type OutputBudget } from "./size.ts";

/** Of a huge output's end this much is held, which fills the end of a reply unless its lines are enormous. */
const TAIL_CHARACTERS = 2_000_000;

export function keepAll(lines: readonly Line[]): Span[] {
  return lines.map((line) => keep(line.text, { startLine: line.number }));
}

/** A line too long for any reply keeps only its ends, which is all that `deliver` will show of it. */
function keepText(text: string, startLine: number, { characters }: Size): Span {
  return keep(text.length > 2 * characters ? text.slice(0, characters) + text.slice(-2000) : text, { startLine });
}

/** The two ends of a text of any size, each enough to fill a reply, and one omitted span for the lines between. */
function keepHeadAndTail(chunks: Iterable<string>, room: Size): Span[] {
  const head: Span[] = [];
  const tail: string[] = [];
  let [headCharacters, tailCharacters, skippedLines] = [0, 0, 0];
  for (const block of streamBlocks(chunks)) {
    if (head.length <= room.lines && headCharacters <= room.characters) {
      for (const text of splitLines(block)) {
        head.push(keepText(text, head.length + 1, room));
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
  const last = texts.slice(-room.lines);
  const endLine = head.length + skippedLines + texts.length - last.length;
  const gap: Span[] = endLine > head.length ? [{ kind: "omitted", startLine: head.length + 1, endLine }] : [];
  return [...head, ...gap, ...last.map((text, index) => keepText(text, endLine + index + 1, room))];
}

const firstLineOf = (span: Span | undefined) => span?.startLine ?? 1;

/** `spans` stand for consecutive raw lines. Past `wholeRoom` or its tokens, their middle goes. */
export function cutData(spans: readonly Span[], wholeRoom: Size): Span[] {
  const measure = (span: Span): Size => {
    if (span.kind === "omitted") return MARKER_SIZE;
    const text = span.text.slice(0, MAX_LINE_CHARACTERS);
    return { ...sizeOfRow(text, wholeRoom.tokens === Infinity ? 0 : estimateTokens(`${text}\n`)), lines: 1 };
  };
  if (countFitting(spans, wholeRoom, measure) === spans.length) return [...spans];
  const room = { ...roomWhenCut(wholeRoom), tokens: wholeRoom.tokens - MARKER_TOKENS };
  const headEnd = Math.max(1, countFitting(spans, scaleSize(room, CUT_SHARES.head), measure));
  const tailStart = spans.length - countFitting(spans.toReversed(), scaleSize(room, CUT_SHARES.tail), measure);
  if (tailStart <= headEnd) return [...spans];
  const endLine = tailStart < spans.length ? firstLineOf(spans[tailStart]) - 1 : firstLineOf(spans.at(-1));
  const cut: Span = { kind: "omitted", startLine: firstLineOf(spans[headEnd]), endLine };
  return [...spans.slice(0, headEnd), cut, ...spans.slice(tailStart)];
}

/** The default budget is for logs. Only one that the caller chose applies to data. */
export function dataRoom({ maxTokens, isBudgetExplicit, room }: OutputBudget): Size {
  return { ...room, tokens: isBudgetExplicit ? maxTokens : Infinity };
}

/** `cutData` for a budget. Data that fits the budget also keeps its long lines whole. */
export function fitData(spans: readonly Span[], budget: OutputBudget): Span[] {
  const hasLongLine = spans.some((span) => span.kind === "kept" && span.text.length > MAX_LINE_CHARACTERS);
  const tokens = budget.keepsLongData ? Infinity : budget.maxTokens;
  return (hasLongLine && fitWhole(spans, { ...budget.room, tokens })) || cutData(spans, dataRoom(budget));
}

/** `chunks` are the decoded output, cut anywhere. */
export function reduceData(chunks: Iterable<string>, budget: OutputBudget): Span[] {
  return fitData(keepHeadAndTail(chunks, budget.room), budget);
}
