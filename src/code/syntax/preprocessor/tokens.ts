/**
 * Splits a source that has a C preprocessor into code, comments and directives. Both branches of a conditional stay
 * in the code, so both are outlined. The exception is a fragment, a branch that is no whole declaration (such as one
 * of two heads for the same body): only the first is kept, since two in a row would not parse.
 */
import type { Extent } from "../capture.ts";

export interface SourceToken extends Extent {
  text: string;
}

export interface SplitSource {
  code: SourceToken[];
  comments: Extent[];
  directives: SourceToken[];
  /** The branches that were left out of `code`. */
  dropped: Extent[];
}

const TOKEN = new RegExp(
  [
    /(?<comment>\/\/[^\r\n]*|\/\*[\s\S]*?(?:\*\/|$))/,
    /(?:u8|[LuU])?R"(?<mark>\w{0,16})\([\s\S]*?(?:\)\k<mark>"|$)/,
    /(?:u8|[LuU])?"(?:[^"\\\n]+|\\\r?[\s\S])*"?|'(?:[^'\\\n]|\\.){1,10}'/,
    /\d[\w.']*|[\w$\u00c0-\ud7ff]+|::|->|\\\r?\n|\n|\S/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

const DEPTH_CHANGE: Record<string, number> = { "{": 1, "(": 1, "}": -1, ")": -1 };

/** The state of the code where a branch began. */
interface Branch {
  start: number;
  tokenCount: number;
  depth: number;
  statements: number;
  isDead: boolean;
  followsFragment: boolean;
}

/** Collects the tokens of a source in order, and takes back those of a branch that is dropped. */
class TokenCollector {
  readonly tokens: SplitSource = { code: [], comments: [], directives: [], dropped: [] };
  readonly #source: string;
  readonly #branches: Branch[] = [];
  #depth = 0;
  #statements = 0;

  constructor(source: string) {
    this.#source = source;
  }

  addCode(token: SourceToken): void {
    const { text } = token;
    this.tokens.code.push(token);
    if (text.length === 1) this.#depth += DEPTH_CHANGE[text] ?? 0;
    if (text === ";" || text === "}") this.#statements++;
  }

  addDirective(directive: Extent | undefined): void {
    if (!directive) return;
    const { start, end } = directive;
    const text = this.#source.slice(start, end);
    this.tokens.directives.push({ start, end, text });
    const keyword = /^#\s*(if|el|endif)/.exec(text)?.[1];
    const followsFragment = keyword !== undefined && keyword !== "if" && this.#closeBranch(start);
    if (keyword !== "if" && keyword !== "el") return;
    const isDead = /^#\s*if\s+(?:0|false)$/.test(text);
    const state = { tokenCount: this.tokens.code.length, depth: this.#depth, statements: this.#statements };
    this.#branches.push({ start: end, ...state, isDead, followsFragment });
  }

  /** Returns whether the conditional has kept a fragment so far. */
  #closeBranch(end: number): boolean {
    const branch = this.#branches.pop();
    if (!branch) return false;
    const { code, dropped } = this.tokens;
    const isUnfinished = code.length > branch.tokenCount && !/^[;,}]$/.test(code.at(-1)?.text ?? "");
    const isBody = /^[{:]$/.test(code[branch.tokenCount]?.text ?? "");
    const isFragment =
      this.#depth !== branch.depth || isBody || (isUnfinished && this.#statements === branch.statements);
    if (branch.isDead || (isFragment && branch.followsFragment)) {
      code.length = branch.tokenCount;
      this.#depth = branch.depth;
      this.#statements = branch.statements;
      dropped.push({ start: branch.start, end });
    }
    return branch.followsFragment || ((isFragment || isUnfinished) && !branch.isDead);
  }
}

export function tokenize(source: string): SplitSource {
  const collector = new TokenCollector(source);
  let directive: Extent | undefined;
  let startsLine = true;
  for (const { 0: text, index: start, groups } of source.matchAll(TOKEN)) {
    const end = start + text.length;
    if (groups?.comment) collector.tokens.comments.push({ start, end });
    else if (text === "\n") {
      collector.addDirective(directive);
      directive = undefined;
      startsLine = true;
    } else if (directive) directive.end = end;
    else if (text === "#" && startsLine) directive = { start, end };
    else if (text[0] !== "\\") {
      startsLine = false;
      collector.addCode({ start, end, text });
    }
  }
  collector.addDirective(directive);
  return collector.tokens;
}
