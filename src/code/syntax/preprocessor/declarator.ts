/** Finds the name in the head of a C or C++ function or variable, and leaves the parser one type and that name. */
import type { Captured } from "../capture.ts";
import type { DeclarationHead } from "./head.ts";
import {
  BUILT_IN_TYPES,
  isAttribute,
  isSymbol,
  isType,
  isWord,
  looksLikeMacro,
  type MaskedCode,
  type Phrase,
  RECORDS,
  TRAILERS,
} from "./phrases.ts";

/** On a line of its own, such a macro belongs to the declaration below it. */
export const ANNOTATION = /DEPRECAT|ATTR|API|EXPORT|EXTERN|INLINE|NODISCARD|CONSTEXPR|AVAILAB|RETURN|UNUSED/;

/** What is known around the declaration that is being simplified. */
export interface DeclarationContext {
  code: MaskedCode;
  captured: Captured;
  /** The name of the class around the declaration. */
  className?: string;
  /** True after the `}` of a struct, which is the type of what follows. */
  hasType: boolean;
}

/** A constructor, a destructor or a conversion: what is declared without a type. */
export function isSpecialMember({ text, open, first }: Phrase, { code, className }: DeclarationContext): boolean {
  if (open === undefined) return false;
  const [name, owner = className] = text.split("::").reverse();
  if (name !== "operator") return name === owner || text.includes("~");
  const keyword = code.tokens.slice(first, open).findIndex((token) => token.text === "operator");
  return /^(?!new$|delete$)[\w:]/.test(code.textAt(first + keyword + 1));
}

const isAnnotation = (phrase: Phrase) => looksLikeMacro(phrase) || /attr/.test(phrase.text);

function holdsParameters(code: MaskedCode, { open }: Phrase): boolean {
  const text = open === undefined ? "" : code.textAt(open + 1);
  return isWord(text) || /^(?:[).[]|::)$/.test(text);
}

/** The phrase that holds the declared name. Macros look like names, so the guesses run from the surest to the weakest. */
function findDeclarator(all: readonly Phrase[], context: DeclarationContext): Phrase | undefined {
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
    context.hasType || phrases.some((each) => each.last < phrase.first && test(each));
  const isPlainType = (each: Phrase) => isSymbol(each, "*&") || (isType(each) && !looksLikeMacro(each));
  const endsType = (each?: Phrase) => each !== undefined && (isSymbol(each, "*&") || BUILT_IN_TYPES.has(each.text));
  const isFunction = (each: Phrase) => holdsParameters(context.code, each);
  return (
    candidates.find(
      (each) => !each.isWord || isSpecialMember(each, context) || (isFunction(each) && !looksLikeMacro(each)),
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

/** The one phrase before a name that is most likely its type. Undefined where a built-in type stands there. */
function chooseType(prefix: readonly Phrase[], candidates: readonly Phrase[]): Phrase | undefined {
  if (prefix.some(({ text }) => BUILT_IN_TYPES.has(text))) return undefined;
  const tag = prefix.findLast(({ text }) => RECORDS.has(text));
  const tagged = tag && candidates.find((each) => each.first > tag.last && each.open === undefined);
  return tagged ?? candidates.findLast((each) => !looksLikeMacro(each) && each.open === undefined) ?? candidates.at(-1);
}

/** Leaves one type before the name. The other words are recorded as decorators, so that the definition still starts at them. */
function simplifyPrefix(prefix: readonly Phrase[], needsType: boolean, { code, captured }: DeclarationContext): void {
  const unknown = prefix.filter((each) => isType(each) && !BUILT_IN_TYPES.has(each.text));
  const pointer = prefix.find((each) => isSymbol(each, "*&"))?.first ?? Number.POSITIVE_INFINITY;
  const candidates = unknown.filter((each) => each.first < pointer && !isAttribute(each));
  const type = needsType ? chooseType(prefix, candidates) : undefined;
  if (type) code.merge(type);
  const mayLackSemicolon = (phrase: Phrase) =>
    !looksLikeMacro(phrase) &&
    phrase !== unknown[0] &&
    phrase.open === undefined &&
    code.gapAfter(phrase).includes("\n");
  for (const phrase of prefix) {
    const isExtra = unknown.includes(phrase) && phrase !== type;
    const isDecorator = isExtra ? !mayLackSemicolon(phrase) : phrase.text === "typename";
    if (isDecorator) captured.decorators.push(code.hide(phrase.first, phrase.last));
    else if (phrase.first >= pointer && !isExtra) code.hide(phrase.first, phrase.last);
  }
}

/** `(CALL *name)(parameters)`, or `(*function(parameters))(parameters)` for a function that returns such a pointer. */
function simplifyPointer(code: MaskedCode, { first, last }: Phrase, parameters: Phrase | undefined): void {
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
function addMacroBlock(macro: Phrase, open: number, brace: number, { code, captured }: DeclarationContext): void {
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

/** A head with more phrases than this is no real declaration, and searching it for a name takes quadratic time. */
const MAX_PHRASES = 60;

/** A head, cut at its first `=`, `,`, `[` or `:`. The first name that it declares lies before that. */
interface SplitHead {
  phrases: Phrase[];
  tail: Phrase[];
  end: number;
}

function splitHead({ phrases, end }: DeclarationHead): SplitHead {
  const stop = phrases.findIndex((each) => isSymbol(each, "=,[:"));
  return stop === -1 ? { phrases, tail: [], end } : { phrases: phrases.slice(0, stop), tail: phrases.slice(stop), end };
}

/** In C, a keyword of C++ is a valid name for a variable, so the parser is shown a plain word in its context. */
function maskKeywordName(phrases: readonly Phrase[], code: MaskedCode): void {
  const final = phrases.at(-1);
  const isVariable = phrases.length > 1 && phrases.every(({ open }) => open === undefined);
  if (!final || !isVariable || !/^(?:class|namespace|template|virtual|friend|override|final)$/.test(final.text)) return;
  code.merge(final);
  final.text = "name";
}

/** Hides what follows the name in `using A ATTRIBUTE = …` and the like. False for a head that is no such alias. */
function simplifyAlias({ phrases, tail }: SplitHead, code: MaskedCode): boolean {
  const keyword = phrases.findIndex(({ text }) => text === "using" || text === "namespace" || text === "concept");
  if (keyword === -1) return false;
  if (tail.length > 0) for (const { first, last } of phrases.slice(keyword + 2)) code.hide(first, last);
  return true;
}

/** Hides the sizes of arrays, and the annotations after an array or a bit field's width. */
function simplifyTail(tail: readonly Phrase[], code: MaskedCode): void {
  for (const [index, each] of tail.entries()) {
    if (each.text === "[") code.hideInside(each.first);
    else if (isAnnotation(each) && /^[[\d]/.test(tail[index - 1]?.text ?? "")) code.hide(each.first, each.last);
  }
}

/** Whether the phrases after a name belong to its declaration. If not, they may be the next one, after a missing `;`. */
function areTrailers(rest: readonly Phrase[]): boolean {
  const arrow = rest.findIndex(({ text }) => text === "->");
  const phrases = arrow === -1 ? rest : rest.slice(0, arrow);
  if (phrases.every((each) => TRAILERS.has(each.text) || isAnnotation(each))) return true;
  const areWords = phrases.every((each) => isType(each) && !BUILT_IN_TYPES.has(each.text));
  return areWords && (phrases.length === 1 || phrases.some(isAnnotation));
}

/** Hides a function's parameters, and its `= 0`, `= default` or `= delete`. */
function simplifyFunction(declarator: Phrase, { phrases, tail, end }: SplitHead, context: DeclarationContext): void {
  const { code } = context;
  const { open } = declarator;
  if (open === undefined) return;
  const isMacro = declarator === phrases[0] && !isSpecialMember(declarator, context) && looksLikeMacro(declarator);
  if (isMacro && code.textAt(end) === "{") addMacroBlock(declarator, open, end, context);
  if (holdsParameters(code, declarator)) code.hideInside(open);
  if (tail[0]?.text === "=") code.hide(tail[0].first, end - 1);
}

function simplifyAround(declarator: Phrase, head: SplitHead, context: DeclarationContext): void {
  const { code } = context;
  const prefix = head.phrases.filter(({ last }) => last < declarator.first);
  const rest = head.phrases.filter(({ first }) => first > declarator.last);
  simplifyTail(head.tail, code);
  simplifyPrefix(prefix, !context.hasType && !isSpecialMember(declarator, context), context);
  if (!declarator.isWord) simplifyPointer(code, declarator, rest[0]?.text === "(" ? rest.shift() : undefined);
  if (!areTrailers(rest)) return;
  for (const { first, last } of rest) code.hide(first, last);
  simplifyFunction(declarator, head, context);
}

export function simplifyDeclaration(whole: DeclarationHead, context: DeclarationContext): void {
  const { code } = context;
  const head = splitHead(whole);
  const { phrases, tail, end } = head;
  const hideAll = () => code.hide(whole.phrases[0]?.first ?? end, end);
  maskKeywordName(phrases, code);
  // An explicit instantiation declares nothing new.
  if (phrases.some((each) => each.text === "template" && each.first === each.last)) hideAll();
  if (simplifyAlias(head, code)) return;
  const declarator = phrases.length <= MAX_PHRASES ? findDeclarator(phrases, context) : undefined;
  if (declarator) simplifyAround(declarator, head, context);
  // A bit field with no name is padding.
  else if (tail[0]?.text === ":" && code.textAt(end) === ";") hideAll();
}
