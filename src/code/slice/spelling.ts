/** Reads the ways in which languages, test runners and people spell a symbol. Nothing here knows a file's contents. */
import { type LineRange, parseRange } from "../../text/lines.ts";

/** Splits at commas outside brackets, so that `Map<K, V>::get` and `test[1,2]` stay whole. Spaces are kept. */
export function splitAtCommas(text: string): string[] {
  const parts: string[] = [];
  let open = "";
  for (const piece of text.split(",")) {
    open = open === "" ? piece : `${open},${piece}`;
    if (open.length < 500 && /[([]|\w<(?!<)/.test(dropBrackets(open).replace(/operator\W+/, ""))) continue;
    parts.push(open);
    open = "";
  }
  return [...parts, ...open.split(",")].filter((part) => part.trim() !== "");
}

function dropBrackets(text: string, group = /\([^()]*\)|\[[^[\]]*\]|<[^<>]*>/g): string {
  const shorter = text.replace(group, "");
  return shorter === text ? text : dropBrackets(shorter, group);
}

export type LineRequest = { kind: "line"; line: number } | { kind: "range"; range: LineRange };

/** `120`, `120:5` (with a column), `120-160`, `120-`, `L120-L160` or `lines 120-160`. A backward range is turned round. */
export function readLineRequest(text: string): LineRequest | undefined {
  const match = /^(?:lines? ?|#?L|:)?(\d+)(?::\d+)?(?: ?(-|–|\.\.) ?L?(\d*))?$/i.exec(text);
  if (!match) return undefined;
  const [, first = "", dash, last] = match;
  if (!dash) return { kind: "line", line: Number(first) };
  const start = Math.max(1, Number(first));
  const range = parseRange(`${start}-${last}`) ?? parseRange(`${Math.max(1, Number(last))}-${start}`);
  return range && { kind: "range", range };
}

/** The ways to read `text` as a file and then a symbol: `a.py:12`, `a.py::Test::test`, `a.md#usage`, `a.test.js > adds`. */
export function splitOffFile(text: string): { file: string; symbol: string }[] {
  return [...text.matchAll(/::|:|#| [>›] /g)]
    .slice(0, 3)
    .map(({ 0: mark, index }) => ({ file: text.slice(0, index), symbol: text.slice(index + mark.length).trim() }))
    .filter(({ file, symbol }) => file !== "" && symbol !== "");
}

const KEYWORDS =
  /^(?:(?:async|class|const|def|enum|export|fn|fun|func|function|impl|interface|pub|struct|trait|type|union) +)+/;
/** `operator<<`, `operator()`, or a method named by marks alone, as in `Money#<=>`. */
const OPERATOR = /(?:\boperator\b\s*(?:\(\)|[^(]+)|(?<=^|[.#:])[^\p{L}\p{N}\s_$.#:(][^\p{L}\p{N}\s_$.#:]{0,3}$)/u;

/** The plain names in a qualified one, without type arguments, parameter lists or sigils. */
export function segmentsOf(name: string): string[] {
  if (/^\w+$/.test(name)) return [name];
  const operator = OPERATOR.exec(name);
  const segments = dropBrackets(name.slice(0, operator?.index))
    .split(/->|[.#\\/:]/)
    .map((segment) => segment.trim().replace(/^[$@*&]+(?=.)/, ""))
    .filter((segment) => segment !== "" && segment !== "prototype");
  return operator ? [...segments, operator[0].replace(/\s/g, "")] : segments;
}

/** One way to read a name in code. */
export interface NameReading {
  segments: string[];
  /** The trait that the definition must implement. */
  trait?: string;
  /** True for `struct commit`, which is no variable of that name. */
  isType: boolean;
}

/** The readings of a name, the likeliest first. */
export function readingsOf(symbol: string): NameReading[] {
  const bare = symbol.replace(KEYWORDS, "");
  const isType = /^(?:class|enum|interface|struct|trait|union) \S+$/.test(symbol);
  const cast = /^<(.+?) as (.+)>(::.+)$/.exec(bare);
  const block = /^(\S+) for (\S+?)(::\w+)?$/.exec(bare);
  const trait = segmentsOf(cast?.[2] ?? block?.[1] ?? "").at(-1);
  const plain = (cast ? `${cast[1]}${cast[3]}` : block ? `${block[2]}${block[3] ?? ""}` : bare)
    // A Go receiver: `(*T).M`, or `(t *T) M` as declared.
    .replace(/(?<=^|\.)\((?:\w+ )?\*?([^()]+)\)[. ]?/, "$1.");
  const spellings = [
    plain,
    // A Go subtest, a closure in a stack trace, or a parametrised test stands for the function that holds it.
    plain.replace(/(?<=^Test\w+)\/.*|\.func\d+.*|::\{\{closure\}\}.*|(?<=^[\w:.]+)\[.*\]$/, ""),
    // Elixir's arity, and the mark of a Rust macro.
    plain.replace(/\/\d+$|!$/, ""),
    // The JVM's name for a nested class.
    plain.replace(/(?<=\w)\$(?=\w)/g, "."),
  ];
  return [...new Set(spellings)]
    .map((spelling) => ({ segments: segmentsOf(spelling), trait, isType }))
    .filter(({ segments }) => segments.length > 0);
}

/** Qualifiers that say where a name is from the point of view of its user, and so fit any file. */
export const RELATIVE_QUALIFIERS = new Set(["crate", "self", "Self", "super", "this", "exports", "module", "global"]);

function longestWordIn(text = ""): string | undefined {
  return text.match(/[\p{L}\p{N}_]+/gu)?.sort((a, b) => b.length - a.length)[0];
}

/** To define `symbol`, a file must hold `word`, and `qualifier` must be in its text or its path. */
export function searchTermsOf(symbol: string): { word?: string; qualifier?: string } {
  const title = symbol.split(/ [>›] /).at(-1) ?? "";
  const names = (readingsOf(title).at(-1)?.segments ?? []).filter((segment) => /\p{L}/u.test(segment));
  const qualifier = longestWordIn(names.at(-2));
  return {
    word: longestWordIn(names.at(-1)),
    qualifier: RELATIVE_QUALIFIERS.has(qualifier ?? "") ? undefined : qualifier,
  };
}

/** `a[0].b`, `a["b.c"]`, `$.a`, `.a` and the pointer `/a/0/b` as plain dotted paths, after the text as it came. */
export function keyPathsOf(symbol: string): string[] {
  const dotted = symbol.startsWith("/") ? symbol.replaceAll("/", ".").replaceAll("~1", "/") : symbol;
  const plain = dotted.replaceAll("[", ".").replace(/[\]"']/g, "");
  return [...new Set([symbol, plain.replace(/^\$?\.+/, "").replaceAll("..", ".")])];
}

/** A title without case, punctuation or link targets, so that a heading equals its anchor. */
export function slugOf(title: string): string {
  return title
    .replace(/\]\([^()]*\)/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
