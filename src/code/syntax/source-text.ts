/** Reads lines, signatures and doc comments out of a source, given where its comments and decorators are. */
import type { LineRange } from "../../text/lines.ts";
import type { Captured, Extent } from "./capture.ts";

const MAX_DECORATOR_CHARACTERS = 120;
const MAX_DOC_CHARACTERS = 72;

const COMMENT_MARKS =
  /^\s*(?:[rRuU]?(?:"""|'''|["'])|\/\*+!?|\*+(?!\/)|\/{2,}!?|#+|-{2,}(?:\[\[)?|=begin|@\w*doc (?:~[sS])?"+)?|(?:\*+\/|"""|''')\s*$/g;
/** Comment lines that are no documentation: directives for linters and compilers, and dividers such as `-----`. */
const NOT_PROSE =
  /^(?:go:|!\/|@(?:doc|ts-)|eslint|biome-|prettier-|noqa|nolint|type:|pylint|shellcheck|:nodoc|[^\p{L}]*$)/u;
const STRING_OR_PADDING = /"[^"]{0,200}"|'[^']{0,200}'|[ \t]{2,}|\t/g;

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
  return parts
    .join("")
    .trim()
    .replace(STRING_OR_PADDING, (match) => (/^\s/.test(match) ? " " : match));
}

/** A word in a comment, without the marks that documentation tools put around it. */
function withoutMarkup(text: string): string {
  return text
    .replace(/\{@(?:code|link|linkplain|literal) ([^{}]*)\}|<(?:see|paramref) \w+="([^"]*)" ?\/>/g, "$1$2")
    .replace(/<\/?(?:summary|tt|code|p|c)>|^[@\\]brief /g, "");
}

function outermost<Item extends Extent>(sorted: readonly Item[]): Item[] {
  let reached = 0;
  return sorted.filter(({ start, end }) => {
    const isOutermost = start >= reached;
    if (isOutermost) reached = end;
    return isOutermost;
  });
}

type Trivia = Extent & { isComment: boolean };

export class SourceText {
  readonly text: string;
  readonly #lineStarts = [0];
  readonly #comments: Extent[];
  readonly #trivia: Trivia[];
  readonly #docstrings: Extent[];

  constructor(text: string, { comments, decorators, docstrings }: Captured) {
    this.text = text;
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
    const byStart = (a: Extent, b: Extent) => a.start - b.start;
    this.#comments = outermost(comments.toSorted(byStart));
    // Some grammars count the comment after a decorator as part of it.
    const bare = decorators.map(({ start, end }) => ({ start, end: this.codeEnd({ start, end }), isComment: false }));
    this.#trivia = outermost([...this.#comments.map((each) => ({ ...each, isComment: true })), ...bare].sort(byStart));
    this.#docstrings = docstrings.toSorted(byStart);
  }

  lineAt(offset: number): number {
    return lowerBound(this.#lineStarts, (start) => start > offset);
  }

  /** Some nodes take in the line break after them, which is no part of their range. */
  rangeOf({ start, end }: Extent): LineRange {
    return { startLine: this.lineAt(start), endLine: this.lineAt(Math.max(start, this.#skipSpaceBack(end) - 1)) };
  }

  /** Where an extent ends without the comments that trail it, which grammars of indented languages take in. */
  codeEnd({ start, end }: Extent): number {
    let at = this.#skipSpaceBack(end);
    for (let index = lowerBound(this.#comments, (each) => each.start >= at) - 1; ; index--) {
      const comment = this.#comments[index];
      if (!comment || comment.end < at || comment.start <= start) return Math.max(at, start);
      at = this.#skipSpaceBack(comment.start);
    }
  }

  /** The source from `start` to `end` on one line, without comments, and with long decorators cut. */
  flatten(start: number, end: number): string {
    let flat = "";
    let at = start;
    for (let index = this.#firstTriviaFrom(start); ; index++) {
      const item = this.#trivia[index];
      if (!item || item.start >= end) return joinLines(flat + this.text.slice(at, end));
      flat += this.text.slice(at, item.start);
      if (item.isComment) flat += this.text.slice(item.start, item.end).replace(/[^\n]+/g, "");
      else flat += clip(joinLines(this.#withoutComments(item)), MAX_DECORATOR_CHARACTERS);
      at = item.end;
    }
  }

  /** Where a definition starts once its decorators are counted, and the comments directly above or among them. */
  leadUpTo(definitionStart: number): { start: number; comments: Extent[] } {
    const comments: Extent[] = [];
    let start = definitionStart;
    let reached = start;
    for (let index = this.#firstTriviaFrom(start) - 1; index >= 0; index--) {
      const item = this.#trivia[index] as Trivia;
      const isAdjacent = this.#skipSpaceBack(reached) <= item.end;
      if (!isAdjacent) break;
      const isDocBlock = comments.length === 0 && this.#isDocBlock(item);
      const blankLines = this.lineAt(reached) - this.rangeOf(item).endLine - 1;
      if (item.isComment && blankLines > Number(isDocBlock)) break;
      if (!item.isComment) start = item.start;
      else if (this.#startsLine(item.start)) comments.unshift(item);
      else if (!this.#followsDecorator(index)) break;
      reached = item.start;
    }
    return { start, comments };
  }

  /** The docstring that opens `body`, if there is one. */
  docstringIn(body: Extent): Extent | undefined {
    const docstring = this.#docstrings[lowerBound(this.#docstrings, ({ start }) => start >= body.start)];
    const isFirst = docstring && docstring.start < body.end && docstring.start - body.start < 1000;
    return isFirst && this.flatten(body.start, docstring.start) === "" ? docstring : undefined;
  }

  /** The first sentence of prose, cut at a word when it is long. */
  summarise(extents: readonly Extent[]): string | undefined {
    const lines = extents
      .slice(0, 10)
      .flatMap(({ start, end }) =>
        this.text
          .slice(start, Math.min(end, start + 500))
          .trimEnd()
          .split("\n"),
      )
      .map((each) => withoutMarkup(each.replace(COMMENT_MARKS, "").trim()).trim());
    const first = lines.findIndex((each) => !NOT_PROSE.test(each));
    const [line = "", next = ""] = first === -1 ? [] : lines.slice(first);
    if (line === "" || /^[@<\\]/.test(line)) return undefined;
    const text = /^[\p{Ll}`(]/u.test(next) && !line.endsWith(".") ? `${line} ${next}` : line;
    const sentence = text
      .replace(/(?<=[\w`)][\w`)]\.) +\p{Lu}.*/u, "")
      .replace(/\s+/g, " ")
      .replace(/(?<=^[^"]*)"$/, "")
      .replace(/(?<!\.)\.$/, "");
    return clip(sentence, MAX_DOC_CHARACTERS).replace(/,? \S{0,20}…$/, "…");
  }

  #withoutComments({ start, end }: Extent): string {
    let text = "";
    let at = start;
    for (let index = lowerBound(this.#comments, (each) => each.start >= start); ; index++) {
      const comment = this.#comments[index];
      if (!comment || comment.start >= end) return text + this.text.slice(at, end);
      text += this.text.slice(at, comment.start);
      at = comment.end;
    }
  }

  /** A doc block documents what follows even across a blank line, unless it is about the file. */
  #isDocBlock({ start, end }: Extent): boolean {
    const isFirst = this.#skipSpaceBack(start) === 0;
    return (
      !isFirst && /^\/\*\*\s(?!.*(?:Copyright|@file|@license|@module|@package))/s.test(this.text.slice(start, end))
    );
  }

  #followsDecorator(index: number): boolean {
    const [before, comment] = [this.#trivia[index - 1], this.#trivia[index]];
    return before?.isComment === false && this.#skipSpaceBack(comment?.start ?? 0) <= before.end;
  }

  #firstTriviaFrom(offset: number): number {
    return lowerBound(this.#trivia, ({ start }) => start >= offset);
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
