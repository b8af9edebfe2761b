/** Reads lines, signatures and doc comments out of a source, given where its comments and decorators are. */
import type { LineRange } from "../../text/lines.ts";
import type { Captured, Extent } from "./capture.ts";

const MAX_DECORATOR_CHARACTERS = 120;
const MAX_DOC_CHARACTERS = 80;

const COMMENT_MARKS =
  /^\s*(?:[rRuU]?(?:"""|'''|["'])|\/\*+!?|\*+(?!\/)|\/{2,}!?|#+|-{2,}|=begin)?|(?:\*+\/|"""|''')\s*$/g;
/** Lines for tools, and rules made of one character. */
const NOT_PROSE = /^(?:go:|eslint|biome-|prettier-|noqa|nolint|type:|pylint|shellcheck|:nodoc|[^\p{L}]*$)/u;

export function clip(text: string, maxCharacters: number): string {
  return text.length <= maxCharacters ? text : `${text.slice(0, maxCharacters).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The index of the first item for which `isAtOrPast` holds. */
function lowerBound<Item>(items: readonly Item[], isAtOrPast: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isAtOrPast(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Joins lines the way the code would be written on one: no space inside brackets, no trailing comma. */
function joinLines(text: string): string {
  const [first = "", ...rest] = text.split("\n").map((line) => line.trim().replace(/ ?\\$/, "").trimEnd());
  const parts = [first];
  for (const line of rest.filter(Boolean)) {
    const previous = parts.pop() ?? "";
    const closes = /^[)\]>]/.test(line);
    parts.push(closes ? previous.replace(/,$/, "") : previous, closes || /[([<]$/.test(previous) ? "" : " ", line);
  }
  return parts.join("").trim();
}

type Aside = Extent & { isComment: boolean };

export class SourceText {
  readonly text: string;
  readonly #lineStarts = [0];
  readonly #asides: Aside[];
  readonly #docstrings: Extent[];

  constructor(text: string, { comments, decorators, docstrings }: Captured) {
    this.text = text;
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
    const byStart = (a: Extent, b: Extent) => a.start - b.start;
    const asides = [
      ...comments.map((extent) => ({ ...extent, isComment: true })),
      ...decorators.map((extent) => ({ ...extent, isComment: false })),
    ].sort(byStart);
    let reached = 0;
    this.#asides = asides.filter(({ start, end }) => {
      const isOutermost = start >= reached;
      if (isOutermost) reached = end;
      return isOutermost;
    });
    this.#docstrings = docstrings.toSorted(byStart);
  }

  lineAt(offset: number): number {
    return lowerBound(this.#lineStarts, (start) => start > offset);
  }

  /** Some nodes take in the line break after them, which is no part of their range. */
  rangeOf({ start, end }: Extent): LineRange {
    return { startLine: this.lineAt(start), endLine: this.lineAt(Math.max(start, this.#skipSpaceBack(end) - 1)) };
  }

  /** On one line, without comments, and with long decorators cut. */
  flatten(start: number, end: number): string {
    let flat = "";
    let at = start;
    for (let index = this.#firstAsideFrom(start); ; index++) {
      const aside = this.#asides[index];
      if (!aside || aside.start >= end) return joinLines(flat + this.text.slice(at, end));
      flat += this.text.slice(at, aside.start);
      const text = this.text.slice(aside.start, aside.end);
      flat += aside.isComment ? text.replace(/[^\n]+/g, "") : clip(joinLines(text), MAX_DECORATOR_CHARACTERS);
      at = aside.end;
    }
  }

  /** Where a definition starts once its decorators are counted, and the comments directly above or among them. */
  leadUpTo(definitionStart: number): { start: number; comments: Extent[] } {
    const comments: Extent[] = [];
    let start = definitionStart;
    let reached = start;
    for (let index = this.#firstAsideFrom(start) - 1; index >= 0; index--) {
      const aside = this.#asides[index] as Aside;
      const isAdjacent = this.#skipSpaceBack(reached) <= aside.end;
      if (!isAdjacent || this.lineAt(reached) > this.rangeOf(aside).endLine + 1) break;
      if (aside.isComment && !this.#startsLine(aside.start)) break;
      if (aside.isComment) comments.unshift(aside);
      else start = aside.start;
      reached = aside.start;
    }
    return { start, comments };
  }

  /** The docstring that opens `body`, if there is one. */
  docstringIn(body: Extent): Extent | undefined {
    const docstring = this.#docstrings[lowerBound(this.#docstrings, ({ start }) => start >= body.start)];
    const isFirst = docstring && docstring.start < body.end && docstring.start - body.start < 1000;
    return isFirst && this.flatten(body.start, docstring.start) === "" ? docstring : undefined;
  }

  /** The first line of prose, up to the end of its first sentence. */
  summarise(extents: readonly Extent[]): string | undefined {
    const line = extents
      .flatMap(({ start, end }) => this.text.slice(start, Math.min(end, start + 500)).split("\n"))
      .map((each) =>
        each
          .replace(COMMENT_MARKS, "")
          .replace(/<\/?summary>/g, "")
          .trim(),
      )
      .find((each) => !NOT_PROSE.test(each));
    if (line === undefined || /^[@<]/.test(line)) return undefined;
    return clip(line.replace(/(?<=\w\w\.) +\p{Lu}.*/u, ""), MAX_DOC_CHARACTERS);
  }

  #firstAsideFrom(offset: number): number {
    return lowerBound(this.#asides, ({ start }) => start >= offset);
  }

  #skipSpaceBack(offset: number): number {
    let at = offset;
    while (at > 0 && this.text.charCodeAt(at - 1) <= 32) at--;
    return at;
  }

  #startsLine(offset: number): boolean {
    const before = this.#skipSpaceBack(offset);
    return before === 0 || this.lineAt(before - 1) < this.lineAt(offset);
  }
}
