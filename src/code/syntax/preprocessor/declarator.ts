/** Finds the name in the head of a C or C++ function or variable, and leaves the parser one type and that name. */
import type { Captured } from "../capture.ts";
import type { Head } from "./head.ts";
import {
  BUILT_IN_TYPES,
  type Code,
  isAttribute,
  isSymbol,
  isType,
  isWord,
  looksLikeMacro,
  type Phrase,
  RECORDS,
  TRAILERS,
} from "./phrases.ts";

/** On a line of its own, such a macro belongs to the declaration below it. */
export const ANNOTATION = /DEPRECAT|ATTR|API|EXPORT|EXTERN|INLINE|NODISCARD|CONSTEXPR|AVAILAB|RETURN|UNUSED/;

export interface Place {
  code: Code;
  captured: Captured;
  /** The name of the class around the declaration. */
  className?: string;
  /** True after the `}` of a struct, which is the type of what follows. */
  hasType: boolean;
}

/** A constructor, a destructor or a conversion: what is declared without a type. */
export function isSpecialMember({ text, open, first }: Phrase, { code, className }: Place): boolean {
  if (open === undefined) return false;
  const [name, owner = className] = text.split("::").reverse();
  if (name !== "operator") return name === owner || text.includes("~");
  const keyword = code.tokens.slice(first, open).findIndex((token) => token.text === "operator");
  return /^(?!new$|delete$)[\w:]/.test(code.textAt(first + keyword + 1));
}

const isAnnotation = (phrase: Phrase) => looksLikeMacro(phrase) || /attr/.test(phrase.text);

function holdsParameters(code: Code, { open }: Phrase): boolean {
  const text = open === undefined ? "" : code.textAt(open + 1);
  return isWord(text) || /^(?:[).[]|::)$/.test(text);
}

function findDeclarator(all: readonly Phrase[], place: Place): Phrase | undefined {
  const arrow = all.findIndex(({ text }) => text === "->");
  const phrases = arrow === -1 ? all : all.slice(0, arrow);
  const isKeyword = ({ text, open }: Phrase) =>
    BUILT_IN_TYPES.has(text) ||
    text === "decltype" ||
    (TRAILERS.has(text) && !(open && /^(?:try|final|override)$/.test(text)));
  const candidates = phrases.filter((each) =>
    each.isWord ? isType(each) && !isKeyword(each) && !isAttribute(each) : each.text === "(",
  );
  const follows = (phrase: Phrase, test: (each: Phrase) => boolean) =>
    place.hasType || phrases.some((each) => each.last < phrase.first && test(each));
  const isPlainType = (each: Phrase) => isSymbol(each, "*&") || (isType(each) && !looksLikeMacro(each));
  const endsType = (each?: Phrase) => each !== undefined && (isSymbol(each, "*&") || BUILT_IN_TYPES.has(each.text));
  const isFunction = (each: Phrase) => holdsParameters(place.code, each);
  return (
    candidates.find(
      (each) => !each.isWord || isSpecialMember(each, place) || (isFunction(each) && !looksLikeMacro(each)),
    ) ??
    candidates.find(
      (each) => isFunction(each) && endsType(phrases[phrases.indexOf(each) - 1]) && !ANNOTATION.test(each.text),
    ) ??
    candidates.findLast(
      (each) =>
        !looksLikeMacro(each) &&
        follows(each, isPlainType) &&
        !endsType(phrases[phrases.indexOf(each) + 1]) &&
        !/_t$/.test(each.text),
    ) ??
    candidates.find((each) => isFunction(each) && follows(each, isType) && !ANNOTATION.test(each.text)) ??
    candidates.findLast((each) => each.open === undefined && follows(each, isType)) ??
    candidates.at(-1)
  );
}

/** What it hides counts as a decorator, so that the definition still starts there. */
function simplifyPrefix(prefix: readonly Phrase[], needsType: boolean, { code, captured }: Place): void {
  const unknown = prefix.filter((each) => isType(each) && !BUILT_IN_TYPES.has(each.text));
  const pointer = prefix.find((each) => isSymbol(each, "*&"))?.first ?? Number.POSITIVE_INFINITY;
  const types = unknown.filter((each) => each.first < pointer && !isAttribute(each));
  const tag = prefix.findLast(({ text }) => RECORDS.has(text));
  const tagged = tag && types.find((each) => each.first > tag.last && each.open === undefined);
  const plain = types.findLast((each) => !looksLikeMacro(each) && each.open === undefined);
  const isBuiltIn = prefix.some(({ text }) => BUILT_IN_TYPES.has(text));
  const type = isBuiltIn || !needsType ? undefined : (tagged ?? plain ?? types.at(-1));
  if (type) code.merge(type);
  for (const phrase of prefix) {
    const isExtra = unknown.includes(phrase) && phrase !== type;
    const mayLackSemicolon =
      !looksLikeMacro(phrase) &&
      phrase !== unknown[0] &&
      phrase.open === undefined &&
      code.gapAfter(phrase).includes("\n");
    if (isExtra ? !mayLackSemicolon : phrase.text === "typename")
      captured.decorators.push(code.hide(phrase.first, phrase.last));
    else if (phrase.first >= pointer && !isExtra) code.hide(phrase.first, phrase.last);
  }
}

/** `(CALL *name)(parameters)`, or `(*function(parameters))(parameters)` for a function that returns such a pointer. */
function simplifyPointer(code: Code, { first, last }: Phrase, parameters: Phrase | undefined): void {
  if (parameters?.text === "(") code.hideInside(parameters.first);
  const inner: Phrase[] = [];
  for (let at = first + 1; at < last; at = (inner.at(-1)?.last ?? last) + 1) inner.push(code.phraseAt(at));
  const star = inner.findLast((each) => isSymbol(each, "*&^"));
  const name = inner.at(-1);
  if (star && name?.open !== undefined && parameters) {
    code.hide(first, name.first - 1);
    code.hideInside(name.open);
    code.hide(last, parameters.last);
  } else if (star) code.hide(first + 1, star.first - 1);
  else if (name?.isWord && parameters) {
    code.hide(first, name.first - 1);
    code.hide(last, last);
  }
}

/** `TEST(Suite, Name) { ... }` is named by its arguments. */
function addMacroBlock(macro: Phrase, open: number, brace: number, { code, captured }: Place): void {
  // An unclosed brace is left for the parser to flag.
  if (code.closerOf(brace) === brace) return;
  const [first, second] = [code.textAt(open + 1), code.textAt(open + 3)];
  const isTest = /TEST|SCENARIO/.test(macro.text);
  const isPair = isTest && code.textAt(open + 2) === "," && isWord(first) && isWord(second);
  const isNamed = isTest ? first !== ")" : code.closerOf(open) === open + 2 && first !== "void";
  captured.found.push({
    ...code.hide(macro.first, code.closerOf(brace)),
    kind: "function",
    name: isPair ? second : isNamed ? first : macro.text,
    owner: isPair ? first : undefined,
    body: code.hide(brace, code.closerOf(brace)),
  });
}

/** No real declaration has more. */
const MAX_PHRASES = 60;

export function simplifyDeclaration({ phrases: all, end }: Head, place: Place): void {
  const { code } = place;
  const stop = all.findIndex((each) => isSymbol(each, "=,[:"));
  const phrases = stop === -1 ? all : all.slice(0, stop);
  const final = phrases.at(-1);
  // In C, a keyword of C++ is a good name.
  const isVariable = phrases.length > 1 && phrases.every(({ open }) => open === undefined);
  if (final && isVariable && /^(?:class|namespace|template|virtual|friend|override|final)$/.test(final.text)) {
    code.merge(final);
    final.text = "name";
  }
  // An explicit instantiation declares nothing new.
  if (phrases.some((each) => each.text === "template" && each.first === each.last))
    code.hide(phrases[0]?.first ?? end, end);
  const alias = phrases.findIndex(({ text }) => text === "using" || text === "namespace" || text === "concept");
  if (alias !== -1 && stop !== -1) for (const { first, last } of phrases.slice(alias + 2)) code.hide(first, last);
  const declarator = alias === -1 && phrases.length <= MAX_PHRASES ? findDeclarator(phrases, place) : undefined;
  // A bit field with no name is padding.
  if (!declarator && alias === -1 && all[stop]?.text === ":" && code.textAt(end) === ";")
    code.hide(all[0]?.first ?? end, end);
  if (!declarator) return;

  for (const [index, each] of stop === -1 ? [] : [...all.entries()].slice(stop)) {
    if (each.text === "[") code.hideInside(each.first);
    else if (isAnnotation(each) && /^[[\d]/.test(all[index - 1]?.text ?? "")) code.hide(each.first, each.last);
  }
  const prefix = phrases.filter(({ last }) => last < declarator.first);
  const rest = phrases.filter(({ first }) => first > declarator.last);
  const isSpecial = isSpecialMember(declarator, place);
  simplifyPrefix(prefix, !place.hasType && !isSpecial, place);
  if (!declarator.isWord) simplifyPointer(code, declarator, rest[0]?.text === "(" ? rest.shift() : undefined);

  const arrow = rest.findIndex(({ text }) => text === "->");
  const trailers = arrow === -1 ? rest : rest.slice(0, arrow);
  const isTrailer = (each: Phrase) => TRAILERS.has(each.text) || isAnnotation(each);
  // Anything else may be the next declaration, after a missing `;`.
  const areWords =
    trailers.every((each) => isType(each) && !BUILT_IN_TYPES.has(each.text)) &&
    (trailers.length === 1 || trailers.some(isAnnotation));
  if (!trailers.every(isTrailer) && !areWords) return;
  for (const { first, last } of rest) code.hide(first, last);
  if (declarator.open === undefined) return;
  if (prefix.length === 0 && !isSpecial && looksLikeMacro(declarator) && code.textAt(end) === "{")
    addMacroBlock(declarator, declarator.open, end, place);
  if (holdsParameters(code, declarator)) code.hideInside(declarator.open);
  if (all[stop]?.text === "=") code.hide(all[stop].first, end - 1);
}
