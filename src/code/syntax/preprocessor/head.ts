/** Reads the head of one C or C++ declaration, and hides the parts that are never its name, whatever they hold. */
import type { Captured } from "../capture.ts";
import { isAttribute, isWord, type MaskedCode, type Phrase, RECORDS } from "./phrases.ts";

export const ACCESS = /^(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)$/;
const MAX_OLD_STYLE_TOKENS = 299;

export interface DeclarationHead {
  /** The phrases stop at the `=` of a value and at a constructor's initializers. */
  phrases: Phrase[];
  /** The `;`, `{`, `}` or access label's `:` that ends the head. */
  end: number;
}

/** Makes one word of the value that starts at `first`. Returns the token after it. */
export function mergeValue(code: MaskedCode, first: number): number {
  let next = first;
  while (!/^[,;}]?$/.test(code.textAt(next))) {
    // An unclosed bracket is left for the parser to flag.
    if (/^[({]$/.test(code.textAt(next)) && code.closerOf(next) === next) break;
    next = code.phraseAt(next).last + 1;
  }
  if (next > first) code.merge({ first, last: next - 1 });
  return next;
}

/** Skips a constructor's initializers, from their `:`. Returns the `{` of the body. */
function skipInitializers(code: MaskedCode, colon: number): number {
  let next = colon;
  const opensBody = () => code.textAt(next) === "{" && !/[\w>]$/.test(code.textAt(next - 1));
  while (!/^[;}]?$/.test(code.textAt(next)) && !opensBody()) next = code.closerOf(next) + 1;
  return next;
}

/** `requires A<T> && (B || C)`. Returns the token after it. */
function skipConstraint(code: MaskedCode, keyword: number): number {
  let next = keyword + 1;
  for (;;) {
    const isExpression = code.textAt(next) === "requires";
    next = code.phraseAt(next).last + 1;
    if (isExpression && code.textAt(next) === "{") next = code.closerOf(next) + 1;
    if (!/^(?:&&|\|\|)$/.test(code.textAt(next) + code.textAt(next + 1))) return next;
    next += 2;
  }
}

function hideConstraint(code: MaskedCode, keyword: number): number {
  const next = skipConstraint(code, keyword);
  code.hide(keyword, next - 1);
  return next;
}

/** The tokens of `(a, b)`, where a phrase has only bare names for parameters and a word follows them. */
function oldStyleNames(code: MaskedCode, { open, last }: Phrase): string[] | undefined {
  if (open === undefined || !isWord(code.textAt(last + 1))) return undefined;
  const texts = code.tokens.slice(open + 1, last).map(({ text }) => text);
  return texts.every((text, index) => (index % 2 === 0 ? isWord(text) : text === ",")) ? texts : undefined;
}

/** The `{` that follows declarations from `from` on, if each of them declares one of `names`. */
function findOldStyleBody(code: MaskedCode, from: number, names: readonly string[]): number | undefined {
  let isNamed = false;
  for (let at = from; at < from + MAX_OLD_STYLE_TOKENS; at++) {
    const text = code.textAt(at);
    if (text === "{") return code.textAt(at - 1) === ";" ? at : undefined;
    if (text === "" || (text === ";" && !isNamed)) return undefined;
    isNamed = text !== ";" && (isNamed || (text !== "," && names.includes(text)));
  }
  return undefined;
}

/** Hides the declarations in K&R's `f(a, b) int a; char *b; {`. Returns the token after them, or after any other phrase. */
function skipOldStyleParameters(code: MaskedCode, phrase: Phrase): number {
  const next = phrase.last + 1;
  const names = oldStyleNames(code, phrase);
  const body = names && findOldStyleBody(code, next, names);
  if (body === undefined) return next;
  code.hide(next, body - 1);
  return body;
}

/** `name PROTO((parameters))`, from before prototypes were standard. */
function wrapsParameters(code: MaskedCode, phrase: Phrase, previous: Phrase): boolean {
  const { open, text, last } = phrase;
  if (open === undefined || previous.open !== undefined || isAttribute(phrase)) return false;
  return /^[A-Z_]+$/.test(text) && code.textAt(open + 1) === "(" && code.closerOf(open + 1) === last - 1;
}

/** Makes the inner brackets of such a `wrapper` the parameters of `name`. */
function unwrapParameters(code: MaskedCode, wrapper: Phrase, name: Phrase): void {
  const { first, last, open = last } = wrapper;
  code.hide(first, open - 1);
  code.hideInside(open);
  if (name.isWord) Object.assign(name, { open: open + 1, last });
}

class HeadReader {
  readonly #code: MaskedCode;
  readonly #captured: Captured;
  readonly #phrases: Phrase[] = [];
  #hasValue = false;

  constructor(code: MaskedCode, captured: Captured) {
    this.#code = code;
    this.#captured = captured;
  }

  read(from: number): DeclarationHead {
    let at = from;
    while (!this.#endsHead(this.#code.textAt(at))) at = this.#readPhrase(this.#code.phraseAt(at));
    return { phrases: this.#phrases, end: at };
  }

  #endsHead(text: string): boolean {
    return /^[;{}]?$/.test(text) || (text === ":" && ACCESS.test(this.#phrases.at(-1)?.text ?? ""));
  }

  /** Keeps or hides `phrase`, and returns the token at which the next one starts. */
  #readPhrase(phrase: Phrase): number {
    const code = this.#code;
    const { first, last } = phrase;
    const text = code.textAt(first);
    const previous = this.#phrases.at(-1);
    const next = skipOldStyleParameters(code, phrase);
    if (text === "=") return this.#readValue(phrase, next);
    if (text === ":" && followsParameters(this.#phrases)) return this.#hideInitializers(first);
    if (text === "requires" && previous && !/^[;,[=]?$/.test(code.textAt(first + 1)))
      return hideConstraint(code, first);
    if (text === "[" && code.textAt(first + 1) === "[") this.#captured.decorators.push(code.hide(first, last));
    else if (previous && wrapsParameters(code, phrase, previous)) unwrapParameters(code, phrase, previous);
    else if (!this.#hasValue) this.#phrases.push(phrase);
    return next;
  }

  #readValue(equals: Phrase, first: number): number {
    if (!this.#hasValue) this.#phrases.push(equals);
    this.#hasValue = true;
    return mergeValue(this.#code, first);
  }

  /** A constructor's initializers are recorded as a comment, which keeps them out of its signature. */
  #hideInitializers(colon: number): number {
    const end = skipInitializers(this.#code, colon);
    if (this.#code.textAt(end) === "{") this.#captured.comments.push(this.#code.hide(colon, end - 1));
    return end;
  }
}

export function readHead(code: MaskedCode, from: number, captured: Captured): DeclarationHead {
  return new HeadReader(code, captured).read(from);
}

function followsParameters(phrases: readonly Phrase[]): boolean {
  const recent = phrases.slice(-30);
  return recent.some(({ open }) => open !== undefined) && !recent.some(({ text }) => RECORDS.has(text));
}
