/**
 * Hides what keeps a C or C++ grammar from reading declarations: macros among their specifiers, and the insides of
 * parameter lists, values and bodies, where any macro may stand. Signatures are read from the source, so they lose
 * nothing. What it does not recognise stays as it is, for the parser to read or to flag.
 */
import type { Captured } from "../capture.ts";
import { ANNOTATION, isSpecialMember, type Place, simplifyDeclaration } from "./declarator.ts";
import { ACCESS, mergeValue, readHead } from "./head.ts";
import { type Code, isAttribute, isSymbol, isType, looksLikeMacro, type Phrase, RECORDS, TRAILERS } from "./phrases.ts";

/** Macros that declare nothing. */
const BRACKETING = /(?:^|_)(?:BEGIN|END|PUSH|POP|DIAGNOSTIC|PRAGMA)(?:_|$)|^_+[Pp]ragma|^Q_(?:OBJECT|GADGET)/;

/** True when the first of `phrases` is a macro that stands as a statement, with or without a `;`. */
function isStatement([phrase, next, third]: readonly Phrase[], terminator: string, place: Place): boolean {
  if (!phrase || !isType(phrase) || isSpecialMember(phrase, place)) return false;
  const isCall = phrase.open !== undefined && !phrase.text.includes("::");
  if (!isCall && !looksLikeMacro(phrase)) return false;
  if (!next) return terminator !== "{";
  if (!next.isWord || (TRAILERS.has(next.text) && next.text !== "const")) return false;
  const gap = place.code.gapAfter(phrase);
  if (!gap.includes("\n")) return false;
  if (BRACKETING.test(phrase.text)) return true;
  const isReturnType = next.open !== undefined && !third && !looksLikeMacro(next) && !isSpecialMember(next, place);
  if (isReturnType && terminator !== "}" && terminator !== "") return false;
  const annotates = ANNOTATION.test(phrase.text) || isAttribute(phrase) || phrase.text === "decltype";
  return /\n\s*\n/.test(gap) || (isCall && !annotates);
}

/** A macro's call may define anything, so it is listed in the place of what it defines. */
function withoutStatements(phrases: readonly Phrase[], end: number, place: Place): Phrase[] {
  const { code, captured } = place;
  let count = 0;
  for (const { first, last, open, text } of phrases) {
    if (!isStatement(phrases.slice(count, count + 3), code.textAt(end), place)) break;
    const extent = code.hide(first, code.textAt(last + 1) === ";" ? last + 1 : last);
    if (open !== undefined && !BRACKETING.test(text) && !/assert/i.test(text))
      captured.found.push({ ...extent, kind: "value", name: text });
    count++;
  }
  return phrases.slice(count);
}

/** Qt's `public slots:` becomes `public:`, and its `signals:` goes. */
function simplifyLabel(phrases: readonly Phrase[], colon: number, { code }: Place): void {
  const label = phrases.findLast(({ text }) => text.startsWith("p") && ACCESS.test(text));
  for (const each of phrases) if (each !== label && ACCESS.test(each.text)) code.hide(each.first, each.last);
  if (!label) code.hide(colon, colon);
}

interface Container {
  keyword: string;
  name?: string;
}

/** Undefined unless the head opens a class, an enum or the like, whose members are declarations again. */
function simplifyContainer(phrases: readonly Phrase[], { code, captured }: Place): Container | undefined {
  if (phrases.at(-2)?.text === "extern" && phrases.at(-1)?.text.startsWith('"')) {
    for (const { first, last } of phrases.slice(0, -2)) code.hide(first, last);
    return { keyword: "namespace" };
  }
  const at = phrases.findIndex(({ text }) => RECORDS.has(text));
  const keyword = phrases[at]?.text;
  const colon = phrases.findIndex((each) => isSymbol(each, ":"));
  const after = phrases.slice(at + 1, colon === -1 ? undefined : colon);
  // `struct point origin(void) {` is a function.
  const declares = (each: Phrase) =>
    !each.isWord || (each.open !== undefined && !isAttribute(each) && (each === after.at(-1) || !looksLikeMacro(each)));
  if (!keyword || (keyword !== "namespace" && after.some(declares))) return undefined;
  const names = after.filter((each) => isType(each) && each.open === undefined && !/^final$|_FINAL/.test(each.text));
  const name = names.findLast((each) => !looksLikeMacro(each)) ?? names.at(-1);
  for (const { first, last } of phrases.slice(0, at).filter(isType)) captured.decorators.push(code.hide(first, last));
  for (const each of after) if (each !== name && isType(each)) code.hide(each.first, each.last);
  if (colon > at) code.hide(phrases[colon]?.first ?? 0, phrases.at(-1)?.last ?? 0);
  return { keyword, name: name?.text.split("::").at(-1) };
}

/** Returns the index of the closing brace. */
function simplifyEnumerators(open: number, { code, captured }: Place): number {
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

export function simplifyDeclarations(code: Code, captured: Captured): void {
  const records: { name?: string; closer: number }[] = [];
  for (let at = 0; at < code.tokens.length; ) {
    let hasType = false;
    while ((records.at(-1)?.closer ?? at) < at) hasType = records.pop()?.closer === at - 1;
    const place = { code, captured, hasType, className: records.at(-1)?.name };
    const { phrases: all, end } = readHead(code, at, captured);
    const terminator = code.textAt(end);
    at = end + 1;
    if (terminator === ":") simplifyLabel(all, end, place);
    const own = terminator === ":" ? all.filter(({ text }) => !ACCESS.test(text)) : all;
    const phrases = hasType ? own : withoutStatements(own, end, place);
    const container = terminator === "{" ? simplifyContainer(phrases, place) : undefined;
    if (!container) simplifyDeclaration({ phrases, end }, place);
    if (!container && terminator === "{") at = code.hideInside(end) + 1;
    // With a `;` after it, a function's body would read as a variable's initial value.
    const isBody = !container && terminator === "{" && phrases.some(({ open }) => open !== undefined);
    if (isBody && code.textAt(at) === ";") code.hide(at, at);
    if (container && container.keyword !== "namespace") records.push({ ...container, closer: code.closerOf(end) });
    if (container?.keyword === "enum") at = simplifyEnumerators(end, place);
  }
}
