/**
 * Notices when a recorded call uses something that Thresh would have taken out of sight: a name, or a line that an
 * edit quotes. The real agent would have had to ask for it again.
 */
import { quotedLinesOf, writtenTextOf } from "../conversation/calls.ts";
import type { ToolCall } from "../conversation/events.ts";

/** A text in the context. Clearing replaces its `text`. */
export interface VisibleText {
  text: string;
}

/** The result that a missing name or line stood in. */
export interface HiddenText {
  text: string;
  tokens: number;
}

const WORD = /\w{5,}/g;
const FILE_NAME = /(?<![\w-])[\w-]{1,100}\.[A-Za-z]{1,5}\b/g;

/** Plain words can be guessed. Names in camel case, with underscores, digits or an extension cannot. */
const IS_NAME = /[a-z][A-Z]|[^\W_]_[^\W_]|\w\.[A-Za-z]|[A-Za-z]\d|\d[a-z]/;

/** Shorter lines, such as `return nil`, can be guessed too. */
const MIN_QUOTED_CHARACTERS = 25;

const LINE_NUMBER = /^\s*\d+(?:\t|[:-])|^\S+?[:-]\d+[:-]/;

function namesIn(text: string): string[] {
  return [...new Set([...(text.match(WORD) ?? []), ...(text.match(FILE_NAME) ?? [])])].filter((word) =>
    IS_NAME.test(word),
  );
}

const longLinesOf = (lines: readonly string[]) =>
  lines.map((line) => line.trim()).filter((line) => line.length >= MIN_QUOTED_CHARACTERS);

export class MissWatch {
  readonly #visible: VisibleText[] = [];
  /** Only what was once cut can be missing, so only that is indexed. */
  readonly #hidden = new Map<string, HiddenText>();

  show(text: string): VisibleText {
    const visible = { text };
    this.#visible.push(visible);
    return visible;
  }

  hide(hidden: HiddenText): void {
    const lines = longLinesOf(hidden.text.split("\n").map((line) => line.replace(LINE_NUMBER, "")));
    for (const fact of [...namesIn(hidden.text), ...lines]) this.#hidden.set(fact, hidden);
  }

  /** The results that `call` would have had to fetch again, which are visible from now on. */
  check(call: ToolCall): { fetched: HiddenText[]; missesQuotedLine: boolean } {
    const fetched: HiddenText[] = [];
    if (this.#hidden.size === 0) return { fetched, missesQuotedLine: false };
    const fetchMissing = (facts: readonly string[]) => {
      for (const fact of facts) {
        const hidden = this.#hidden.get(fact);
        if (!hidden || this.#visible.findLast(({ text }) => text.includes(fact))) continue;
        fetched.push(hidden);
        this.show(hidden.text);
      }
      return fetched.length > 0;
    };
    const missesQuotedLine = fetchMissing(longLinesOf(quotedLinesOf(call)));
    fetchMissing(namesIn(writtenTextOf(call.args)));
    return { fetched, missesQuotedLine };
  }
}
