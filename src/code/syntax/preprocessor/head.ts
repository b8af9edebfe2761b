/** Reads the head of one C or C++ declaration, and hides the parts that are never its name, whatever they hold. */
import type { Captured } from "../capture.ts";
import { type Code, isAttribute, isWord, type Phrase, RECORDS } from "./phrases.ts";

export const ACCESS = /^(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)$/;
const MAX_OLD_STYLE_TOKENS = 300;

export interface Head {
  /** They stop at the `=` of a value and at a constructor's initializers. */
  phrases: Phrase[];
  /** The `;`, `{`, `}` or access label's `:` that ends the head. */
  end: number;
}

/** Makes one word of the value that starts at `first`. Returns the token after it. */
export function mergeValue(code: Code, first: number): number {
  let next = first;
  while (!/^[,;}]?$/.test(code.textAt(next))) {
    // An unclosed bracket is left for the parser to flag.
    if (/^[({]$/.test(code.textAt(next)) && code.closerOf(next) === next) break;
    next = code.phraseAt(next).last + 1;
  }
  if (next > first) code.merge({ first, last: next - 1 });
  return next;
}

/** Returns the `{` of the body. */
function skipInitializers(code: Code, colon: number): number {
  let next = colon;
  const opensBody = () => code.textAt(next) === "{" && !/[\w>]$/.test(code.textAt(next - 1));
  while (!/^[;}]?$/.test(code.textAt(next)) && !opensBody()) next = code.closerOf(next) + 1;
  return next;
}

/** `requires A<T> && (B || C)`. Returns the token after it. */
function skipConstraint(code: Code, keyword: number): number {
  let next = keyword + 1;
  for (;;) {
    const isExpression = code.textAt(next) === "requires";
    next = code.phraseAt(next).last + 1;
    if (isExpression && code.textAt(next) === "{") next = code.closerOf(next) + 1;
    if (!/^(?:&&|\|\|)$/.test(code.textAt(next) + code.textAt(next + 1))) return next;
    next += 2;
  }
}

/** In `f(a, b) int a; char *b; {`, the index of the `{`. */
function findOldStyleBody(code: Code, { open, last }: Phrase): number | undefined {
  if (open === undefined || !isWord(code.textAt(last + 1))) return undefined;
  const names = code.tokens.slice(open + 1, last).map(({ text }) => text);
  if (!names.every((text, index) => (index % 2 === 0 ? isWord(text) : text === ","))) return undefined;
  for (let at = last + 1, isNamed = false; at < last + MAX_OLD_STYLE_TOKENS; at++) {
    const text = code.textAt(at);
    if (text === "{") return code.textAt(at - 1) === ";" ? at : undefined;
    if (text === "" || (text === ";" && !isNamed)) return undefined;
    isNamed = text !== ";" && (isNamed || (text !== "," && names.includes(text)));
  }
  return undefined;
}

/** `name PROTO((parameters))`, from before prototypes were standard. */
function wrapsParameters(code: Code, phrase: Phrase, previous: Phrase | undefined): boolean {
  const { open, text, last } = phrase;
  if (open === undefined || !previous || previous.open !== undefined || isAttribute(phrase)) return false;
  return /^[A-Z_]+$/.test(text) && code.textAt(open + 1) === "(" && code.closerOf(open + 1) === last - 1;
}

export function readHead(code: Code, from: number, captured: Captured): Head {
  const phrases: Phrase[] = [];
  let hasValue = false;
  for (let at = from; ; ) {
    const [text, previous] = [code.textAt(at), phrases.at(-1)];
    if (/^[;{}]?$/.test(text) || (text === ":" && ACCESS.test(previous?.text ?? ""))) return { phrases, end: at };
    const phrase = code.phraseAt(at);
    const first = at;
    const oldStyleBody = findOldStyleBody(code, phrase);
    at = oldStyleBody ?? phrase.last + 1;
    if (oldStyleBody) code.hide(phrase.last + 1, at - 1);

    if (text === "=") {
      if (!hasValue) phrases.push(phrase);
      hasValue = true;
      at = mergeValue(code, at);
    } else if (text === ":" && followsParameters(phrases)) {
      at = skipInitializers(code, first);
      // They are no part of the signature, as a comment is not.
      if (code.textAt(at) === "{") captured.comments.push(code.hide(first, at - 1));
    } else if (text === "requires" && previous && !/^[;,[=]?$/.test(code.textAt(first + 1))) {
      at = skipConstraint(code, first);
      code.hide(first, at - 1);
    } else if (text === "[" && code.textAt(first + 1) === "[") captured.decorators.push(code.hide(first, phrase.last));
    else if (previous && phrase.open !== undefined && wrapsParameters(code, phrase, previous)) {
      code.hide(first, phrase.open - 1);
      code.hideInside(phrase.open);
      if (previous.isWord) Object.assign(previous, { open: phrase.open + 1, last: phrase.last });
    } else if (!hasValue) phrases.push(phrase);
  }
}

function followsParameters(phrases: readonly Phrase[]): boolean {
  const recent = phrases.slice(-30);
  return recent.some(({ open }) => open !== undefined) && !recent.some(({ text }) => RECORDS.has(text));
}
