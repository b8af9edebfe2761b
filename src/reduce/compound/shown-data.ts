/** The data in a compound command's output. It comes from the raw text, since a terminal's view of it is not verbatim. */
import { type LineRange, streamLines } from "../../text/lines.ts";
import type { Span } from "../../text/reduction.ts";
import type { OutputContext, ReadOutput } from "../context.ts";
import { fitData, reduceData } from "../data.ts";
import { reducePatch } from "../diff/printed-patch.ts";

/** Patches over this many lines are cut as data. `reducePatch` would give up on them after using up their lines. */
const MAX_FOLDED_PATCH_LINES = 100_000;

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
        ? fitData(reducePatch(texts, context.command ?? "") ?? [], context)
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
