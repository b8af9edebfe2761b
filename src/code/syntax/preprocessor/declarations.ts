/**
 * Hides what keeps a C or C++ grammar from reading declarations: macros among their specifiers, and the insides of
 * parameter lists and bodies, where any macro may stand. Signatures are read from the source, so they lose nothing.
 * What it does not recognise stays as it is, for the parser to read or to flag.
 */
import type { Captured, Extent } from "../capture.ts";
import {
  BUILT_IN_TYPES,
  type Code,
  isAttribute,
  isWord,
  looksLikeMacro,
  type Phrase,
  RECORDS,
  SPECIFIERS,
  TRAILERS,
} from "./phrases.ts";

/** On a line of its own, such a macro belongs to the declaration below it. */
const ANNOTATION = /DEPRECAT|ATTR|API|EXPORT|EXTERN|INLINE|NODISCARD|CONSTEXPR|AVAILAB|RETURN|UNUSED|^__\w*[a-z]/;
/** And such a one declares nothing. */
const BRACKETING = /(?:^|_)(?:BEGIN|END|PUSH|POP|DIAGNOSTIC|WARNINGS?|PRAGMA)(?:_|$)|^_+[Pp]ragma|^Q_(?:OBJECT|GADGET)/;
const ACCESS = /^(?:public|private|protected|signals|slots|Q_SIGNALS|Q_SLOTS)$/;

const isType = ({ isWord, text }: Phrase) => isWord && !SPECIFIERS.has(text);
const isSymbol = (phrase: Phrase | undefined, symbols: string) =>
  phrase !== undefined && !phrase.isWord && symbols.includes(phrase.text);

export class Declarations {
  readonly #code: Code;
  readonly #source: string;
  readonly #captured: Captured;

  constructor(code: Code, source: string, captured: Captured) {
    this.#code = code;
    this.#source = source;
    this.#captured = captured;
  }

  simplify(): void {
    const code = this.#code;
    // After the `}` of a struct come its declarators, for which it is the type.
    const recordEnds = new Set<number>();
    for (let at = 0; at < code.tokens.length; ) {
      const { head, end } = this.#readHead(at);
      const isTail = recordEnds.has(at - 1);
      const phrases = isTail ? head : this.#withoutStatements(head, code.textAt(end));
      const keyword = code.textAt(end) === "{" ? this.#simplifyContainer(phrases) : undefined;
      at = end + 1;
      if (keyword === undefined) {
        this.#simplifyDeclaration(phrases, isTail, end);
        if (code.textAt(end) === "{") at = code.hideInside(end) + 1;
      } else if (keyword !== "namespace") recordEnds.add(code.closerOf(end));
      if (keyword === "enum") at = this.#simplifyEnumerators(end);
    }
  }

  /** The phrases up to the `;`, `{`, `}` or access label's `:` at `end`. Initial values are passed over. */
  #readHead(from: number): { head: Phrase[]; end: number } {
    const code = this.#code;
    const head: Phrase[] = [];
    let [hasValue, initializers] = [false, 0];
    for (let at = from; ; ) {
      const [text, previous] = [code.textAt(at), head.at(-1)];
      if (text === ":" && previous && ACCESS.test(previous.text)) return this.#readLabel(head, at);
      const isValue = hasValue || (initializers > 0 && /[\w>]$/.test(code.textAt(at - 1)));
      if (text === "" || text === ";" || text === "}" || (text === "{" && !isValue)) {
        // A constructor's initializers are no part of its signature.
        if (initializers > 0 && text === "{")
          this.#captured.comments.push(this.#hide({ first: initializers, last: at - 1 }));
        return { head, end: at };
      }
      const phrase = code.phraseAt(at);
      if (text === ":" && head.some((each) => this.#isConstructor(each, head))) initializers ||= at;
      if (hasValue && (text === "{" || phrase.open)) code.hideInside(phrase.open ?? at);
      if (text === "[" && code.textAt(at + 1) === "[") this.#captured.decorators.push(this.#hide(phrase));
      else if (!hasValue && initializers === 0) head.push(phrase);
      hasValue ||= text === "=" && initializers === 0;
      at = phrase.last + 1;
    }
  }

  #isConstructor(phrase: Phrase, head: readonly Phrase[]): boolean {
    return phrase.open !== undefined && !looksLikeMacro(phrase) && !head.some(({ text }) => RECORDS.has(text));
  }

  /** Qt's `public slots:` becomes `public:`, and its `signals:` goes. */
  #readLabel(head: readonly Phrase[], colon: number): { head: Phrase[]; end: number } {
    const label = head.findLast(({ text }) => /^p/.test(text) && ACCESS.test(text));
    const before = head.filter(({ text }) => !ACCESS.test(text));
    this.#withoutStatements(before, "}");
    for (const phrase of head) if (phrase !== label && ACCESS.test(phrase.text)) this.#hide(phrase);
    if (!label) this.#code.hide(colon, colon);
    return { head: [], end: colon };
  }

  /** Takes off the macros that stand as statements, with or without a `;`. A call may define anything, so it is listed. */
  #withoutStatements(head: Phrase[], terminator: string): Phrase[] {
    let count = 0;
    for (const phrase of head) {
      const next = head[count + 1];
      const gap = this.#gapAfter(phrase);
      const isMacro = looksLikeMacro(phrase);
      const isCall = phrase.open !== undefined;
      const endsBlock = !next && (terminator === "}" || terminator === "");
      const startsAnother = next?.isWord === true && !TRAILERS.has(next.text) && gap.includes("\n");
      const isStatement = isMacro
        ? endsBlock ||
          BRACKETING.test(phrase.text) ||
          (!next && terminator === ";") ||
          (startsAnother && (/\n\s*\n/.test(gap) || (isCall && !ANNOTATION.test(phrase.text))))
        : isCall && (endsBlock || /static_assert/.test(phrase.text) || (startsAnother && !looksLikeMacro(next)));
      if (!isStatement || (!next && terminator === "{") || isSymbol(next, "=,[*&")) break;
      const extent = this.#hide(phrase);
      if (!next && terminator === ";") this.#code.hide(phrase.last + 1, phrase.last + 1);
      if (isCall && !BRACKETING.test(phrase.text) && !/assert/i.test(phrase.text))
        this.#captured.found.push({ ...extent, kind: "value", name: phrase.text });
      count++;
    }
    return head.slice(count);
  }

  /** Returns the keyword if this opens a class, an enum or the like, whose members are declarations again. */
  #simplifyContainer(phrases: readonly Phrase[]): string | undefined {
    if (phrases.at(-2)?.text === "extern" && phrases.at(-1)?.text.startsWith('"')) {
      for (const phrase of phrases.slice(0, -2)) this.#hide(phrase);
      return "namespace";
    }
    const at = phrases.findIndex(({ text }) => RECORDS.has(text));
    if (at === -1) return undefined;
    const colon = phrases.findIndex((each) => isSymbol(each, ":"));
    const after = phrases.slice(at + 1, colon === -1 ? undefined : colon);
    const before = phrases.slice(0, at).filter(isType);
    const isFunction = (each: Phrase, index: number) =>
      !each.isWord || (each.open !== undefined && !isAttribute(each) && (index > 0 || !looksLikeMacro(each)));
    const keyword = phrases[at]?.text;
    const last = after.at(-1);
    if (
      keyword !== "namespace" &&
      last &&
      after.some((each, index) => isFunction(each, looksLikeMacro(each) && each !== last ? 0 : index))
    )
      return undefined;
    const names = after.filter((each) => isType(each) && each.open === undefined && each.text !== "final");
    const name = names.findLast((each) => !looksLikeMacro(each)) ?? names.findLast(({ text }) => !/FINAL/.test(text));
    for (const phrase of before) this.#captured.decorators.push(this.#hide(phrase));
    for (const phrase of after) if (phrase !== name && isType(phrase)) this.#hide(phrase);
    if (colon > at) this.#code.hide(phrases[colon]?.first ?? 0, phrases.at(-1)?.last ?? 0);
    return keyword;
  }

  /** Returns the index of the closing brace. */
  #simplifyEnumerators(open: number): number {
    const code = this.#code;
    let part: "start" | "name" | "value" = "start";
    for (let at = open + 1; at < code.closerOf(open); ) {
      const phrase = code.phraseAt(at);
      if (phrase.text === "," && part === "start") this.#hide(phrase);
      else if (phrase.text === "," || phrase.text === "=") part = phrase.text === "," ? "start" : "value";
      else if (part === "value" && phrase.open) code.hideInside(phrase.open);
      else if (part === "start" && phrase.open === undefined) part = "name";
      else if (part !== "value" && (phrase.open || phrase.text === "[" || looksLikeMacro(phrase))) this.#hide(phrase);
      at = phrase.last + 1;
    }
    return Math.max(code.closerOf(open), open + 1);
  }

  #simplifyDeclaration(all: readonly Phrase[], hasType: boolean, end: number): void {
    const stop = all.findIndex((each) => isSymbol(each, "=,[:"));
    const phrases = stop === -1 ? all : all.slice(0, stop);
    if (phrases[0]?.text === "using" || phrases[0]?.text === "namespace") {
      for (const phrase of phrases.slice(2)) if (stop !== -1) this.#hide(phrase);
      return;
    }
    const at = this.#findDeclarator(phrases, hasType);
    const declarator = phrases[at];
    if (!declarator) return;
    const prefix = phrases.slice(0, at);
    const rest = phrases.slice(at + 1);
    const needsType = !hasType && !/(?:^|::)~/.test(declarator.text);
    this.#simplifyPrefix(prefix, needsType && !this.#isConversion(declarator));
    if (!declarator.isWord) this.#simplifyPointer(declarator, rest.shift());
    else if (declarator.open === undefined) this.#unwrapParameters(declarator, rest);

    const free = rest.findIndex(({ text }) => text === "->" || text === "requires");
    const trailers = free === -1 ? rest : rest.slice(0, free);
    const isTrailer = (each: Phrase) => TRAILERS.has(each.text) || looksLikeMacro(each);
    // Anything else is an old-style list of parameter types, or a missing `;`.
    if (!trailers.every(isTrailer) && !(trailers.length === 1 && trailers[0]?.isWord)) return;
    for (const phrase of rest) this.#hide(phrase);
    // `TEST(Suite, Name) { ... }` is named by its arguments.
    const isMacroBlock = prefix.length === 0 && looksLikeMacro(declarator);
    if (declarator.open === undefined) return;
    if (isMacroBlock && this.#code.textAt(end) === "{") this.#addMacroBlock(declarator, declarator.open, end);
    else if (this.#holdsParameters(declarator.open)) this.#code.hideInside(declarator.open);
  }

  #isConversion({ text, first }: Phrase): boolean {
    return text === "operator" && /^(?!new$|delete$)\w/.test(this.#code.textAt(first + 1));
  }

  #holdsParameters(open: number): boolean {
    const text = this.#code.textAt(open + 1);
    return isWord(text) || /^(?:[).[]|::)$/.test(text);
  }

  /** The index of the phrase that holds the declared name. */
  #findDeclarator(phrases: readonly Phrase[], hasType: boolean): number {
    const arrow = phrases.findIndex(({ text }) => text === "->");
    const candidates = (arrow === -1 ? phrases : phrases.slice(0, arrow)).filter((each) =>
      each.isWord
        ? isType(each) && !BUILT_IN_TYPES.has(each.text) && !TRAILERS.has(each.text) && !isAttribute(each)
        : each.text === "(" && !this.#code.holdsPointer(each.first - 1),
    );
    const follows = (phrase: Phrase, test: (each: Phrase) => boolean) =>
      hasType || phrases.some((each) => each.last < phrase.first && test(each));
    const isTyped = (phrase: Phrase) => follows(phrase, isType);
    const isPlainlyTyped = (phrase: Phrase) =>
      follows(phrase, (each) => isSymbol(each, "*&") || (isType(each) && !looksLikeMacro(each)));
    const isFunction = (each: Phrase) => each.open !== undefined && this.#holdsParameters(each.open);
    const isName = (each: Phrase) => !looksLikeMacro(each) && each.text !== "requires";
    const declarator =
      candidates.find((each) => !each.isWord || (isFunction(each) && isName(each))) ??
      candidates.findLast((each) => isName(each) && isPlainlyTyped(each) && !/_t$/.test(each.text)) ??
      candidates.find((each) => isFunction(each) && isTyped(each) && !ANNOTATION.test(each.text.replace(/^_+/, ""))) ??
      candidates.findLast((each) => each.open === undefined && isTyped(each)) ??
      candidates.at(-1);
    return declarator ? phrases.indexOf(declarator) : -1;
  }

  /** Leaves one type, and the words that the grammar knows. */
  #simplifyPrefix(prefix: readonly Phrase[], needsType: boolean): void {
    const unknown = prefix.filter((each) => isType(each) && !BUILT_IN_TYPES.has(each.text));
    const pointer = prefix.find((each) => isSymbol(each, "*&"))?.first ?? Number.POSITIVE_INFINITY;
    const types = unknown.filter((each) => each.first < pointer && !isAttribute(each) && each.text !== "requires");
    const isBuiltIn = prefix.some(({ text }) => BUILT_IN_TYPES.has(text));
    const tag = prefix.findLast(({ text }) => RECORDS.has(text));
    const tagged = tag && types.find((each) => each.first > tag.last && each.open === undefined);
    const plain = types.findLast((each) => !looksLikeMacro(each) && each.open === undefined);
    const type = isBuiltIn || !needsType ? undefined : (tagged ?? plain ?? types.at(-1));
    for (const phrase of prefix) {
      if (phrase.text === "decltype" && phrase.open) this.#code.hide(phrase.open, phrase.last);
      else if (phrase === type && phrase.open) this.#code.hide(phrase.open, phrase.last);
    }
    for (const phrase of unknown) {
      const mayLackSemicolon =
        !looksLikeMacro(phrase) && phrase !== unknown[0] && this.#gapAfter(phrase).includes("\n");
      if (phrase !== type && !mayLackSemicolon) this.#captured.decorators.push(this.#hide(phrase));
    }
  }

  /** `(CALL *name)(parameters)` */
  #simplifyPointer({ first, last }: Phrase, parameters: Phrase | undefined): void {
    const code = this.#code;
    let name = first + 1;
    while (name < last - 1 && isWord(code.textAt(name)) && !/^(?:\(|::)$/.test(code.textAt(name + 1))) name++;
    code.hide(first + 1, name - 1);
    if (parameters?.text === "(") code.hideInside(parameters.first);
  }

  /** `name PROTO((parameters))`, from before prototypes were standard. */
  #unwrapParameters(declarator: Phrase, rest: Phrase[]): void {
    const [macro] = rest;
    if (macro?.open === undefined || this.#code.textAt(macro.open + 1) !== "(") return;
    if (isAttribute(macro) || macro.first !== declarator.last + 1) return;
    this.#code.hide(macro.first, macro.open - 1);
    this.#code.hideInside(macro.open);
    rest.shift();
  }

  #addMacroBlock(macro: Phrase, open: number, brace: number): void {
    const code = this.#code;
    const [first, second] = [code.textAt(open + 1), code.textAt(open + 3)];
    const isTest = /TEST|SCENARIO/.test(macro.text);
    const isPair = isTest && code.textAt(open + 2) === "," && isWord(first) && isWord(second);
    const isNamed = isTest ? first !== ")" : code.closerOf(open) === open + 2 && first !== "void";
    this.#captured.found.push({
      ...this.#hide({ first: macro.first, last: code.closerOf(brace) }),
      kind: "function",
      name: isPair ? second : isNamed ? first : macro.text,
      owner: isPair ? first : undefined,
      body: this.#extentOf({ first: brace, last: code.closerOf(brace) }),
    });
    // An unclosed brace is left for the parser to flag.
    if (code.closerOf(brace) === brace) code.hidden[brace] = 0;
  }

  #extentOf({ first, last }: Pick<Phrase, "first" | "last">): Extent {
    return { start: this.#code.tokens[first]?.start ?? 0, end: this.#code.tokens[last]?.end ?? 0 };
  }

  #hide(phrase: Pick<Phrase, "first" | "last">): Extent {
    this.#code.hide(phrase.first, phrase.last);
    return this.#extentOf(phrase);
  }

  #gapAfter({ last }: Phrase): string {
    return this.#source.slice(this.#code.tokens[last]?.end, this.#code.tokens[last + 1]?.start);
  }
}
