/** The data in a compound command's output. It comes from the raw text, since a terminal's view of it is not verbatim. */
import { type LineRange, streamLines } from "../../text/lines.ts";
import { BODY_LIMIT, type Span } from "../../text/reduction.ts";
import type { OutputContext, ReadOutput } from "../context.ts";
import { cutData, dataTokens, reduceData } from "../data.ts";
import { reducePatch } from "../diff/printed-patch.ts";
import { sizeOfSpans } from "../size.ts";

/** Patches over this many lines are cut as data. `reducePatch` would give up on them after using up their lines. */
const MAX_FOLDED_PATCH_LINES = 100_000;

/** A marker and a few lines. Shorter data is never worth cutting. */
const MIN_DATA_TOKENS = 100;

function shift(span: Span, offset: number): Span {
  if (span.kind === "omitted") return { ...span, startLine: span.startLine + offset, endLine: span.endLine + offset };
  return span.startLine === undefined ? span : { ...span, startLine: span.startLine + offset };
}

function* withNewlines(texts: Iterable<string>): Generator<string> {
  for (const text of texts) yield `${text}\n`;
}

/** Reduces ranges of the raw output as data. It reads the output once, so the ranges must be asked for in order. */
export class RawRanges {
  #texts: Iterator<string>;
  #nextLine = 1;

  constructor(read: ReadOutput) {
    this.#texts = streamLines(read())[Symbol.iterator]();
  }

  reduce(range: LineRange, isPatch: boolean, context: OutputContext): Span[] {
    const texts = this.#take(range);
    const spans =
      isPatch && range.endLine - range.startLine < MAX_FOLDED_PATCH_LINES
        ? cutData(reducePatch(texts, context.command ?? "") ?? [], dataTokens(context))
        : reduceData(withNewlines(texts), context);
    return spans.map((span) => shift(span, range.startLine - 1));
  }

  /** Lets go of the file that holds the output. */
  close(): void {
    this.#texts.return?.();
  }

  *#take({ startLine, endLine }: LineRange): Generator<string> {
    while (this.#nextLine <= endLine) {
      const { done, value } = this.#texts.next();
      if (done) return;
      if (this.#nextLine++ >= startLine) yield value;
    }
  }
}

/** Cuts the data sections until all fit in one reply, so that the reply limit never falls on a failure. */
export function fitDataSections(sections: readonly { spans: Span[]; isData: boolean }[]): Span[] {
  const sizeOfKind = (isData: boolean) =>
    sizeOfSpans(sections.flatMap((each) => (each.isData === isData ? each.spans : [])));
  const all = sections.flatMap((section) => section.spans);
  const characters = all.reduce((total, span) => total + (span.text?.length ?? 80) + 1, 0);
  if (characters <= BODY_LIMIT.characters && all.length <= BODY_LIMIT.lines / 2) return all;

  const [data, others] = [sizeOfKind(true), sizeOfKind(false)];
  const share = Math.min(
    (BODY_LIMIT.characters - others.characters) / data.characters,
    (BODY_LIMIT.lines - others.lines) / data.lines,
  );
  if (share >= 1) return all;
  // Tokens only approximate characters and lines, and `deliver` may annotate the failures, so a fifth stays free.
  return sections.flatMap(({ spans, isData }) =>
    isData ? cutData(spans, Math.max(MIN_DATA_TOKENS, sizeOfSpans(spans).tokens * share * 0.8)) : spans,
  );
}
