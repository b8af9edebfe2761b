/**
 * Hides what keeps a C or C++ grammar from reading declarations: macros among their specifiers, and the insides of
 * parameter lists, values and bodies, where any macro may stand. Signatures are read from the source, so they lose
 * nothing. What it does not recognise stays as it is, for the parser to read or to flag.
 */
import type { Captured } from "../capture.ts";
import { ANNOTATION, type DeclarationContext, isSpecialMember, simplifyDeclaration } from "./declarator.ts";
import { ACCESS, type DeclarationHead, mergeValue, readHead } from "./head.ts";
import {
  isAttribute,
  isSymbol,
  isType,
  looksLikeMacro,
  type MaskedCode,
  type Phrase,
  RECORDS,
  TRAILERS,
} from "./phrases.ts";

/** Macros that declare nothing. */
const BRACKETING = /(?:^|_)(?:BEGIN|END|PUSH|POP|DIAGNOSTIC|PRAGMA)(?:_|$)|^_+[Pp]ragma|^Q_(?:OBJECT|GADGET)/;

const isUnqualifiedCall = ({ open, text }: Phrase) => open !== undefined && !text.includes("::");

/** Whether a macro that ends its line is a statement, and not the start of the declaration that `next` goes on with. */
function standsApart(
  macro: Phrase,
  [next, third]: [Phrase, Phrase?],
  terminator: string,
  context: DeclarationContext,
): boolean {
  if (BRACKETING.test(macro.text)) return true;
  const isReturnType = next.open !== undefined && !third && !looksLikeMacro(next) && !isSpecialMember(next, context);
  if (isReturnType && terminator !== "}" && terminator !== "") return false;
  const annotates = ANNOTATION.test(macro.text) || isAttribute(macro) || macro.text === "decltype";
  return /\n\s*\n/.test(context.code.gapAfter(macro)) || (isUnqualifiedCall(macro) && !annotates);
}

/** True when the first of `phrases` is a macro that stands as a statement, with or without a `;`. */
function isStatement(
  [phrase, next, third]: readonly Phrase[],
  terminator: string,
  context: DeclarationContext,
): boolean {
  if (!phrase || !isType(phrase) || isSpecialMember(phrase, context)) return false;
  if (!isUnqualifiedCall(phrase) && !looksLikeMacro(phrase)) return false;
  if (!next) return terminator !== "{";
  if (!next.isWord || (TRAILERS.has(next.text) && next.text !== "const")) return false;
  return context.code.gapAfter(phrase).includes("\n") && standsApart(phrase, [next, third], terminator, context);
}

/** Hides the leading macros that are statements. A call may define anything, so the outline lists the call itself. */
function withoutStatements(phrases: readonly Phrase[], end: number, context: DeclarationContext): Phrase[] {
  const { code, captured } = context;
  let count = 0;
  for (const { first, last, open, text } of phrases) {
    if (!isStatement(phrases.slice(count, count + 3), code.textAt(end), context)) break;
    const extent = code.hide(first, code.textAt(last + 1) === ";" ? last + 1 : last);
    if (open !== undefined && !BRACKETING.test(text) && !/assert/i.test(text))
      captured.found.push({ ...extent, kind: "value", name: text });
    count++;
  }
  return phrases.slice(count);
}

/** Qt's `public slots:` becomes `public:`, and its `signals:` goes. */
function simplifyLabel(phrases: readonly Phrase[], colon: number, { code }: DeclarationContext): void {
  const label = phrases.findLast(({ text }) => text.startsWith("p") && ACCESS.test(text));
  for (const each of phrases) if (each !== label && ACCESS.test(each.text)) code.hide(each.first, each.last);
  if (!label) code.hide(colon, colon);
}

interface Container {
  keyword: string;
  name?: string;
}

/** The block of `extern "C" {` holds declarations, as a namespace does. */
function simplifyLinkage(phrases: readonly Phrase[], { code }: DeclarationContext): Container | undefined {
  if (phrases.at(-2)?.text !== "extern" || !phrases.at(-1)?.text.startsWith('"')) return undefined;
  for (const { first, last } of phrases.slice(0, -2)) code.hide(first, last);
  return { keyword: "namespace" };
}

/** Whether the phrases after `struct` or the like go on to declare something else, as in `struct point origin(void) {`. */
function declaresOther(phrases: readonly Phrase[]): boolean {
  const isFunction = (each: Phrase) =>
    each.open !== undefined && !isAttribute(each) && (each === phrases.at(-1) || !looksLikeMacro(each));
  return phrases.some((each) => !each.isWord || isFunction(each));
}

function findRecordName(phrases: readonly Phrase[]): Phrase | undefined {
  const names = phrases.filter((each) => isType(each) && each.open === undefined && !/^final$|_FINAL/.test(each.text));
  return names.findLast((each) => !looksLikeMacro(each)) ?? names.at(-1);
}

/** Undefined unless the head opens a class, an enum or the like, whose members are declarations again. */
function simplifyRecord(phrases: readonly Phrase[], { code, captured }: DeclarationContext): Container | undefined {
  const at = phrases.findIndex(({ text }) => RECORDS.has(text));
  const keyword = phrases[at]?.text;
  if (!keyword) return undefined;
  const colon = phrases.findIndex((each) => isSymbol(each, ":"));
  const after = phrases.slice(at + 1, colon === -1 ? undefined : colon);
  if (keyword !== "namespace" && declaresOther(after)) return undefined;
  const name = findRecordName(after);
  for (const { first, last } of phrases.slice(0, at).filter(isType)) captured.decorators.push(code.hide(first, last));
  for (const each of after) if (each !== name && isType(each)) code.hide(each.first, each.last);
  if (colon > at) code.hide(phrases[colon]?.first ?? 0, phrases.at(-1)?.last ?? 0);
  return { keyword, name: name?.text.split("::").at(-1) };
}

/** Hides the macros among an enum's members. Returns the index of its closing brace. */
function simplifyEnumerators(open: number, { code, captured }: DeclarationContext): number {
  for (let at = open + 1, isNamed = false; at < code.closerOf(open); ) {
    const phrase = code.phraseAt(at);
    at = phrase.text === "=" ? mergeValue(code, at + 1) : phrase.last + 1;
    const isMacro = phrase.open !== undefined || (isNamed && (phrase.text === "[" || looksLikeMacro(phrase)));
    if (isMacro || (phrase.text === "," && !isNamed)) {
      const extent = code.hide(phrase.first, phrase.last);
      if (isMacro && !isNamed) captured.found.push({ ...extent, kind: "value", name: phrase.text });
    } else isNamed = phrase.text !== ",";
  }
  return Math.max(code.closerOf(open), open + 1);
}

/** A class, struct, union or enum whose members are being read. */
interface OpenRecord {
  name?: string;
  /** The index of its closing brace. */
  closer: number;
}

/** Simplifies a head that ends in `{`. Returns the token to go on at: inside a container, or after any other block. */
function simplifyBlock(head: DeclarationHead, context: DeclarationContext, records: OpenRecord[]): number {
  const { code } = context;
  const { phrases, end } = head;
  const container = simplifyLinkage(phrases, context) ?? simplifyRecord(phrases, context);
  if (container) {
    if (container.keyword !== "namespace") records.push({ name: container.name, closer: code.closerOf(end) });
    return container.keyword === "enum" ? simplifyEnumerators(end, context) : end + 1;
  }
  simplifyDeclaration(head, context);
  const next = code.hideInside(end) + 1;
  // With a `;` after it, a function's body would read as a variable's initial value.
  if (code.textAt(next) === ";" && phrases.some(({ open }) => open !== undefined)) code.hide(next, next);
  return next;
}

/** Reads the next head, less any access label and the macros that are statements of their own. */
function readOwnHead(from: number, context: DeclarationContext): DeclarationHead {
  const { phrases: all, end } = readHead(context.code, from, context.captured);
  const isLabel = context.code.textAt(end) === ":";
  if (isLabel) simplifyLabel(all, end, context);
  const own = isLabel ? all.filter(({ text }) => !ACCESS.test(text)) : all;
  return { phrases: context.hasType ? own : withoutStatements(own, end, context), end };
}

export function simplifyDeclarations(code: MaskedCode, captured: Captured): void {
  const records: OpenRecord[] = [];
  for (let at = 0; at < code.tokens.length; ) {
    let hasType = false;
    while ((records.at(-1)?.closer ?? at) < at) hasType = records.pop()?.closer === at - 1;
    const context = { code, captured, hasType, className: records.at(-1)?.name };
    const head = readOwnHead(at, context);
    if (code.textAt(head.end) === "{") at = simplifyBlock(head, context, records);
    else {
      simplifyDeclaration(head, context);
      at = head.end + 1;
    }
  }
}
