/**
 * Splits a source that has a C preprocessor into code, comments and directives. Both branches of a conditional stay
 * in the code, so both are outlined, unless they are two spellings of one fragment.
 */
import type { Extent } from "../capture.ts";

export interface Token extends Extent {
  text: string;
}

export interface Tokens {
  code: Token[];
  comments: Extent[];
  directives: Token[];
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

export function tokenize(source: string): Tokens {
  const tokens: Tokens = { code: [], comments: [], directives: [], dropped: [] };
  const { code } = tokens;
  const branches: Branch[] = [];
  let [depth, statements] = [0, 0];

  /** Returns whether the conditional has kept a fragment so far. */
  const closeBranch = (end: number): boolean => {
    const branch = branches.pop();
    if (!branch) return false;
    const isUnfinished = code.length > branch.tokenCount && !/^[;,}]$/.test(code.at(-1)?.text ?? "");
    const isBody = /^[{:]$/.test(code[branch.tokenCount]?.text ?? "");
    const isFragment = depth !== branch.depth || isBody || (isUnfinished && statements === branch.statements);
    if (branch.isDead || (isFragment && branch.followsFragment)) {
      code.length = branch.tokenCount;
      ({ depth, statements } = branch);
      tokens.dropped.push({ start: branch.start, end });
    }
    return branch.followsFragment || ((isFragment || isUnfinished) && !branch.isDead);
  };

  const addDirective = ({ start, end }: Extent) => {
    const text = source.slice(start, end);
    tokens.directives.push({ start, end, text });
    const keyword = /^#\s*(if|el|endif)/.exec(text)?.[1];
    const followsFragment = keyword !== undefined && keyword !== "if" && closeBranch(start);
    if (keyword !== "if" && keyword !== "el") return;
    const isDead = /^#\s*if\s+(?:0|false)$/.test(text);
    branches.push({ start: end, tokenCount: code.length, depth, statements, isDead, followsFragment });
  };

  let directive: Extent | undefined;
  let startsLine = true;
  for (const { 0: text, index: start, groups } of source.matchAll(TOKEN)) {
    const end = start + text.length;
    if (groups?.comment) tokens.comments.push({ start, end });
    else if (text === "\n") {
      if (directive) addDirective(directive);
      [directive, startsLine] = [undefined, true];
    } else if (directive) directive.end = end;
    else if (text === "#" && startsLine) directive = { start, end };
    else if (text[0] !== "\\") {
      startsLine = false;
      code.push({ start, end, text });
      if (text.length === 1) depth += DEPTH_CHANGE[text] ?? 0;
      if (text === ";" || text === "}") statements++;
    }
  }
  if (directive) addDirective(directive);
  return tokens;
}
