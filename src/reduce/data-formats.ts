/** Tells data from logs by its look, for programs that we do not know. */
import type { Line } from "../text/lines.ts";
import { isLogLine } from "./noise/salience.ts";
import { tally } from "./noise/similar.ts";
import { anyOf, isBlank } from "./scan.ts";

const JSON_OPENING = /^\s*(?:[{[]\s*$|\{\s*["}]|\[\s*(?:[{["\]]|-?\d[\d.]*\s*(?:,|\]\s*$)))/;
const JSON_LOG = /"(?:level|severity|lvl|levelname)" ?:/;
const DOCUMENT_OPENING =
  /^(?:diff --git |--- \S.*\n\+\+\+ |<\?xml|<!doctype|<html|#!\/|HTTP\/[\d.]+ \d{3}|usage: |r?"""|\/\*[*!\s])/i;
const SEARCH_HIT = /^[^\s:]+\.\w+[:-]\d+[:-](?!\d*:? ?(?:error|warning|note|fatal|[A-Z]+\d+)\b|\d+: )/;
const SOURCE = anyOf(
  /^\s*(?:def|class|import|from|return|function|const|let|var|export|if|for|fn|pub|func|use|package|#include)\b.*[\w:;{(),'"]$/,
  /^\s*[\])}]+[;,]?$|[;{]$|^\s*(?:- )?"?[\w.-]+"?(?::$| ?= ?\S+$)|^\s+(?:- )?"?[\w.-]+"?: \S/,
);
const LINT_ROW_OR_BAR = /^\s*\d+:\d+ +(?:error|warning) |\d%\s*[|[]/;
const DELIMITED = /\t|^[^,]*,\S[^,]*,\S|^[|│]/;
const SAMPLE_LINES = 300;
const MARKDOWN_SAMPLE_LINES = 2000;

/** What may separate the cells of a table, and how many of them a row needs. Prose and numbers have commas too. */
const SEPARATORS = [
  { pattern: /\t/g, fewest: 1 },
  { pattern: /,(?! |\d{3} )/g, fewest: 1 },
  { pattern: /,/g, fewest: 2 },
  { pattern: /;/g, fewest: 2 },
  { pattern: /[|│]/g, fewest: 2 },
  { pattern: /\S {2,}(?=\S)/g, fewest: 2 },
];

/** Whether most rows have the same number of cells, by any one separator. */
function isTable(texts: readonly string[]): boolean {
  const rows = texts.map((text) => text.replace(/"[^"]*"/g, '""'));
  return SEPARATORS.some(({ pattern, fewest }) => {
    const widths = tally(rows.map((row) => row.match(pattern)?.length ?? 0));
    return [...widths].some(([cuts, count]) => cuts >= fewest && count >= Math.max(3, rows.length * 0.8));
  });
}

/** Whether the lines are Markdown with code in it. The test runs and compilers that it quotes did not run now. */
export function looksLikeMarkdown(lines: readonly Line[]): boolean {
  const count = (pattern: RegExp) =>
    lines.slice(0, MARKDOWN_SAMPLE_LINES).filter(({ text }) => pattern.test(text)).length;
  const opensAsOne = lines.slice(0, 10).some(({ text }) => /^#{1,2} \S|^<(?:h1|p|div)\b/.test(text));
  return opensAsOne && count(/^#{1,4} \S/) >= 2 && count(/^```/) >= 2;
}

/** A document is told by its opening: JSON, a patch, markup, a script or help. Code includes search hits. */
export type DataFormat = "document" | "table" | "code";

export function dataFormatOf(lines: readonly Line[]): DataFormat | undefined {
  const step = Math.ceil(lines.length / SAMPLE_LINES);
  const sample = lines.filter((_, index) => index % step === 0).map((line) => line.text.slice(0, 1000));
  const texts = sample.filter((text) => !isBlank(text));
  const share = (test: (text: string) => boolean) => texts.filter(test).length / texts.length;
  const shareOf = (pattern: RegExp) => share((text) => pattern.test(text));
  const opening = lines.slice(0, 3).map((line) => line.text.slice(0, 200));

  if (JSON_OPENING.test(opening[0] ?? "")) return lines.length < 50 || shareOf(JSON_LOG) < 0.8 ? "document" : undefined;
  if (DOCUMENT_OPENING.test(opening.join("\n"))) return "document";
  if (shareOf(LINT_ROW_OR_BAR) > 0.3 || share((text) => isLogLine(text) && !DELIMITED.test(text)) > 0.3)
    return undefined;
  if (shareOf(SEARCH_HIT) > 0.8 || shareOf(SOURCE) > 0.3) return "code";
  return isTable(texts) ? "table" : undefined;
}
