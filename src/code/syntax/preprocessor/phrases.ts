/** Groups the tokens at the head of a C or C++ declaration into phrases, and tells macros from names by their looks. */
import type { Extent } from "../capture.ts";
import type { SourceToken } from "./tokens.ts";

/** A name with its arguments, a bracketed group, or a single symbol. `first` and `last` index the tokens, both included. */
export interface Phrase {
  first: number;
  last: number;
  /** A name with its qualifiers, or else the first token. */
  text: string;
  isWord: boolean;
  /** The `(` that follows a word: the phrase is then a call or a function's declarator. */
  open?: number;
}

const words = (list: string) => new Set(list.split(" "));

export const RECORDS = words("class struct union enum namespace");
export const BUILT_IN_TYPES = words("void char short int long float double signed unsigned bool _Bool auto");
export const SPECIFIERS = words(
  "static extern inline virtual friend typedef const volatile constexpr consteval constinit mutable " +
    "register thread_local using template typename class struct union enum",
);
/** What may follow a function's parameters. */
export const TRAILERS = words("const volatile noexcept throw override final try & asm");

const ATTRIBUTE = /^(?:__attribute\w*|__declspec|__asm\w*|alignas|_Alignas|_Pragma|__pragma|explicit)$/;
const MAX_TEMPLATE_TOKENS = 2000;

export const isWord = (text = "") => /^[A-Za-z_$\u00c0-\ud7ff][^"]*$/.test(text);
const isKeyword = (text: string) => SPECIFIERS.has(text) || BUILT_IN_TYPES.has(text);
export const isType = (phrase: Phrase) => phrase.isWord && !SPECIFIERS.has(phrase.text);
export const isSymbol = (phrase: Phrase, symbols: string) => !phrase.isWord && symbols.includes(phrase.text);
export const isAttribute = ({ text }: Phrase) => ATTRIBUTE.test(text);

/** `API`, `Py_DEPRECATED`, `PyAPI_FUNC`, `_Nonnull`, `__wur`; but not `T`, `Money` or `__off_t`. */
export function looksLikeMacro(phrase: Phrase): boolean {
  const pattern = /^(?:(?:\w{0,4}|[A-Za-z]+_)[A-Z][A-Z\d_]{2,}|__\w+(?<!_t)|_[A-Z]\w+)$/;
  return phrase.isWord && (pattern.test(phrase.text) || isAttribute(phrase));
}

/** A source's tokens, with a record of which are hidden from the parser and which are merged into one word. */
export class MaskedCode {
  readonly tokens: readonly SourceToken[];
  readonly #source: string;
  readonly #hidden: Uint8Array;
  /** The last token of each run that is shown as one word, by its first. */
  readonly #merged = new Map<number, number>();
  readonly #closers = new Map<number, number>();

  constructor(source: string, tokens: readonly SourceToken[]) {
    this.tokens = tokens;
    this.#source = source;
    this.#hidden = new Uint8Array(tokens.length);
    const pending: number[] = [];
    const isOpen = (bracket: string) => this.textAt(pending.at(-1) ?? -1) === bracket;
    for (const [index, { text }] of tokens.entries()) {
      if (text === "(" || text === "[" || text === "{") pending.push(index);
      // A `(` left open stays unpaired, and does not disturb the braces around it.
      while (text === "}" && (isOpen("(") || isOpen("["))) pending.pop();
      if ((text === ")" && isOpen("(")) || (text === "]" && isOpen("[")) || (text === "}" && isOpen("{")))
        this.#closers.set(pending.pop() ?? 0, index);
    }
  }

  textAt(index: number): string {
    return this.tokens[index]?.text ?? "";
  }

  /** The index of the bracket that closes the one at `index`. For any other token, `index` itself. */
  closerOf(index: number): number {
    return this.#closers.get(index) ?? index;
  }

  gapAfter({ last }: Phrase): string {
    return this.#source.slice(this.tokens[last]?.end, this.tokens[last + 1]?.start);
  }

  /** Hides tokens from the parser, and returns where they are in the source. */
  hide(first: number, last: number): Extent {
    this.#hidden.fill(1, first, last + 1);
    return { start: this.tokens[first]?.start ?? 0, end: this.tokens[last]?.end ?? 0 };
  }

  /** Shows a run of tokens to the parser as one placeholder word. */
  merge({ first, last }: Pick<Phrase, "first" | "last">): void {
    this.hide(first + 1, last);
    this.#merged.set(first, last);
  }

  /** The text for the parser. Each token that is not hidden keeps its offset in the source. */
  toString(): string {
    let shown = "";
    for (const [index, { start, text }] of this.tokens.entries()) {
      if (this.#hidden[index]) continue;
      const last = this.tokens[this.#merged.get(index) ?? -1];
      // A space keeps a merged word apart from a name that touches it, as in `vector<int>items`.
      const touches = last && isWord(this.#source[last.end]);
      shown += " ".repeat(start - shown.length) + (last ? "x".repeat(last.end - start - Number(touches)) : text);
    }
    return shown;
  }

  /** Hides what the bracket at `open` holds, and returns the index of the closing bracket. */
  hideInside(open: number): number {
    this.hide(open + 1, this.closerOf(open) - 1);
    return this.closerOf(open);
  }

  /** The phrase that starts at token `first`. Its template arguments are hidden, since they do not locate a definition. */
  phraseAt(first: number): Phrase {
    const { text, next } = this.#readQualifiedName(first);
    if (next === first) return { first, last: this.closerOf(first), text: this.textAt(first), isWord: false };
    const isCalled = this.textAt(next) === "(" && this.closerOf(next) > next && !this.#holdsPointer(next);
    if (!isCalled || isKeyword(text)) return { first, last: next - 1, text, isWord: true };
    return { first, last: this.closerOf(next), text, isWord: true, open: next };
  }

  /** Reads `a::b<T>::~c`. `next` is the token after the name, or `first` when no name starts there. */
  #readQualifiedName(first: number): { text: string; next: number } {
    let text = "";
    let next = first;
    let word: string;
    do {
      while (this.textAt(next) === "::" || this.textAt(next) === "~") text += this.textAt(next++);
      if (text !== "" && this.textAt(next) === "template") next++;
      word = this.textAt(next);
      if (!isWord(word)) break;
      text += word;
      next = word === "operator" ? this.#skipOperator(next + 1) : this.#skipTemplateArguments(next + 1);
    } while (this.textAt(next) === "::" && !isKeyword(word));
    return { text, next };
  }

  /** True for the first brackets of `(*name)(...)`, `(CALL *name)(...)` and `(name)(...)`. */
  #holdsPointer(open: number): boolean {
    if (this.textAt(open + 1) === "*" && this.closerOf(open) === open + 3) return this.textAt(open - 1) !== "operator";
    if (!/^[([]$/.test(this.textAt(this.closerOf(open) + 1)) || this.textAt(this.closerOf(open) + 2) === "[")
      return false;
    return this.textAt(open) === "(" && this.textAt(open - 1) !== "operator" && this.textAt(open + 1) !== "(";
  }

  #skipOperator(from: number): number {
    let next = this.textAt(from) === "(" ? from + 2 : from;
    while (next < from + 50 && !/^[(;{]?$/.test(this.textAt(next))) next++;
    return next;
  }

  #skipTemplateArguments(from: number): number {
    if (this.textAt(from) !== "<") return from;
    for (let at = from, depth = 0; at < from + MAX_TEMPLATE_TOKENS; at = this.closerOf(at) + 1) {
      const text = this.textAt(at);
      if (text === ";" || text === "" || text === "}") break;
      const isShift = this.textAt(at + 1) === "<" || this.textAt(at - 1) === "<";
      if (text === "<" && !isShift) depth++;
      if (text !== ">" || --depth > 0) continue;
      this.hide(from + 1, at - 1);
      return at + 1;
    }
    return from;
  }
}
