/** Data is shown as it is, or with one marked cut. This tells it from logs by its look, and makes that cut. */
import { type Line, streamLines } from "../text/lines.ts";
import { BODY_LIMIT, keep, MARKER_TOKENS, MAX_LINE_CHARACTERS, type Span } from "../text/reduction.ts";
import { estimateTokens } from "../text/tokens.ts";
import { noiseRuleFor } from "./noise/rules.ts";
import { isLogLine, isWarningLine } from "./noise/salience.ts";
import { anyOf, isBlank } from "./scan.ts";
import type { TokenBudget } from "./size.ts";

const JSON_OPENING = /^\s*(?:[{[]\s*$|\{\s*["}]|\[\s*(?:[{["\]]|-?\d[\d.]*\s*(?:,|\]\s*$)))/;
const JSON_LOG = /"(?:level|severity|lvl|levelname)" ?:/;
const DOCUMENT_OPENING =
  /^(?:diff --git |--- \S.*\n\+\+\+ |<\?xml|<!doctype|<html|#!\/|HTTP\/[\d.]+ \d{3}|usage: |r?"""|\/\*[*!\s])/i;
const SEARCH_HIT = /^[^\s:]+\.\w+[:-]\d+[:-](?!\d*:? ?(?:error|warning|note|fatal|[A-Z]+\d+)\b|\d+: )/;
const SOURCE = anyOf(
  /^\s*(?:def|class|import|from|return|function|const|let|var|export|if|for|fn|pub|func|use|package|#include)\b.*[\w:;{(),'"]$/,
  /^\s*[\])}]+[;,]?$|[;{]$|^\s*(?:- )?"?[\w.-]+"?(?::$| ?= ?\S+$)|^\s+(?:- )?"?[\w.-]+"?: \S/,
);
const SEPARATORS = [/\t/g, /,/g, /;/g, /[|│]/g, /\S {2,}(?=\S)/g];
const SAMPLE_LINES = 300;

/** Most rows have the same number of cells. */
function isTable(texts: readonly string[]): boolean {
  return SEPARATORS.some((separator, index) => {
    const rows = new Map<number, number>();
    for (const text of texts) {
      const cuts = (index === 1 ? text.replace(/"[^"]*"/g, "") : text).match(separator)?.length ?? 0;
      rows.set(cuts, (rows.get(cuts) ?? 0) + 1);
    }
    const fewest = index === 0 || (index === 1 && !texts.some((text) => text.includes(", "))) ? 1 : 2;
    return [...rows].some(([cuts, count]) => cuts >= fewest && count >= Math.max(3, texts.length * 0.8));
  });
}

/** Markdown with code in it. What it quotes of test runs and compilers is no output of this command. */
export function looksLikeMarkdown(lines: readonly Line[]): boolean {
  const count = (pattern: RegExp) => lines.slice(0, BODY_LIMIT.lines).filter(({ text }) => pattern.test(text)).length;
  const opensAsOne = lines.slice(0, 10).some(({ text }) => /^#{1,2} \S|^<(?:h1|p|div)\b/.test(text));
  return opensAsOne && count(/^#{1,4} \S/) >= 2 && count(/^```/) >= 2;
}

/** Whether lines from an unknown program are JSON, a table, a patch, search hits or source code. */
export function looksLikeData(lines: readonly Line[]): boolean {
  const step = Math.ceil(lines.length / SAMPLE_LINES);
  const sample = lines.filter((_, index) => index % step === 0).map((line) => line.text.slice(0, 1000));
  const texts = sample.filter((text) => !isBlank(text));
  const share = (test: (text: string) => boolean) => texts.filter(test).length / texts.length;
  const opening = lines.slice(0, 3).map((line) => line.text.slice(0, 200));
  if (JSON_OPENING.test(opening[0] ?? "")) return lines.length < 50 || share((text) => JSON_LOG.test(text)) < 0.8;
  if (DOCUMENT_OPENING.test(opening.join("\n"))) return true;
  if (share((text) => /^\s*\d+:\d+ +(?:error|warning) |\d%\s*[|[]/.test(text)) > 0.3) return false;
  const isDelimited = (text: string) => /\t|^[^,]*,\S[^,]*,\S|^[|│]/.test(text);
  if (share((text) => isLogLine(text) && !isDelimited(text)) > 0.3) return false;
  return isTable(texts) || share((text) => SEARCH_HIT.test(text)) > 0.8 || share((text) => SOURCE.test(text)) > 0.3;
}

/** Whether an unknown program's lines may be its results: few carry a time or a level, or are noise or diagnostics. */
export function looksLikeResults(lines: readonly Line[]): boolean {
  const isChatter = ({ text }: Line) => isLogLine(text) || isWarningLine(text) || noiseRuleFor(text) !== undefined;
  return lines.filter(isChatter).length < lines.length * 0.1;
}

/** Holds the two ends of a text of any size. Each is enough to fill a reply. */
export function holdEnds(texts: Iterable<string>): Line[] {
  const head: Line[] = [];
  let tail: Line[] = [];
  let [number, characters] = [0, 0];
  for (const whole of texts) {
    const text = whole.length > 2 * BODY_LIMIT.characters ? whole.slice(0, 48_000) + whole.slice(-2000) : whole;
    (head.length <= BODY_LIMIT.lines ? head : tail).push({ number: ++number, text });
    characters += text.length;
    if (tail.length < 4 * BODY_LIMIT.lines && (characters < 32e6 || tail.length < 200)) continue;
    tail = tail.slice(characters < 32e6 ? -BODY_LIMIT.lines : -100);
    characters = 0;
  }
  return head.concat(tail);
}

const costOf = (span: Span) => (span.kind === "kept" ? span.text.slice(0, MAX_LINE_CHARACTERS) : "[… lockfile, lines]");
const startOf = (span: Span | undefined) => span?.startLine ?? 1;

/** How many of `spans`, from the start, fit in `share` of the reply and of `maxTokens`. */
function countFitting(spans: readonly Span[], share: number, maxTokens: number): number {
  let [characters, tokens] = [0, 0];
  const over = spans.findIndex((span, index) => {
    characters += costOf(span).length + 1;
    if (maxTokens !== Infinity) tokens += estimateTokens(`${costOf(span)}\n`);
    return (
      characters > BODY_LIMIT.characters * share || index >= BODY_LIMIT.lines * share || tokens > maxTokens * share
    );
  });
  return over === -1 ? spans.length : over;
}

/** `spans` stand for consecutive raw lines. Past the reply limit or `maxTokens`, their middle goes. */
export function cutData(spans: readonly Span[], maxTokens: number): Span[] {
  if (countFitting(spans, 1, maxTokens) === spans.length) return [...spans];
  const room = maxTokens - MARKER_TOKENS;
  const headEnd = Math.max(1, countFitting(spans, 0.79, room));
  const tailStart = spans.length - countFitting(spans.toReversed(), 0.2, room);
  if (tailStart <= headEnd) return [...spans];
  const endLine = tailStart < spans.length ? startOf(spans[tailStart]) - 1 : startOf(spans.at(-1));
  const cut: Span = { kind: "omitted", startLine: startOf(spans[headEnd]), endLine };
  return [...spans.slice(0, headEnd), cut, ...spans.slice(tailStart)];
}

export function keepAll(lines: readonly Line[]): Span[] {
  return lines.map((line) => keep(line.text, { startLine: line.number }));
}

/** The default budget is for logs. Only one that the caller chose applies to data. */
export function dataTokens({ maxTokens, isBudgetExplicit }: TokenBudget): number {
  return isBudgetExplicit ? maxTokens : Infinity;
}

/** `chunks` are the decoded output, cut anywhere. */
export function reduceData(chunks: Iterable<string>, budget: TokenBudget): Span[] {
  return cutData(keepAll(holdEnds(streamLines(chunks))), dataTokens(budget));
}
