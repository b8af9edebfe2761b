/** Splits a run's output by a table of patterns, so that a parser needs only one small function for each part. */
import type { Line } from "../../text/lines.ts";
import { indentOf, isBlank, seek } from "../scan.ts";
import type { Sighting } from "./report.ts";

/** A pattern, or a function for a line that only its neighbours can tell. `index` is its place in the given lines. */
export type LineTest = RegExp | ((text: string, index: number) => boolean);

export interface OutputSection<Kind extends string> {
  kind: Kind;
  /** The text of the line that opens the section. */
  head: string;
  /** The lines after the head. */
  body: Line[];
  /** The head and the body. */
  lines: Line[];
}

const passes = (test: LineTest, text: string, index: number) =>
  test instanceof RegExp ? test.test(text) : test(text, index);

/** Gives a line the first kind in the table whose test it passes. */
function classifier<Kind extends string>(table: Record<Kind, LineTest>) {
  const rows = Object.entries(table) as [Kind, LineTest][];
  return (text: string, index: number) => rows.find(([, test]) => passes(test, text, index))?.[0];
}

/** Starts a section at each line that `heads` names. `lead` is what precedes the first one. */
export function splitSections<Kind extends string>(
  lines: readonly Line[],
  heads: Record<Kind, LineTest>,
): { lead: Line[]; sections: OutputSection<Kind>[] } {
  const kindOf = classifier(heads);
  const lead: Line[] = [];
  const sections: OutputSection<Kind>[] = [];
  for (const [index, line] of lines.entries()) {
    const kind = kindOf(line.text, index);
    if (kind) sections.push({ kind, head: line.text, body: [], lines: [] });
    else (sections.at(-1)?.body ?? lead).push(line);
    sections.at(-1)?.lines.push(line);
  }
  return { lead, sections };
}

/** Sorts lines that stand alone, such as progress lines, by kind. `other` has those of no kind. */
export function classifyLines<Kind extends string>(
  lines: readonly Line[],
  kinds: Record<Kind, LineTest>,
): Record<Kind | "other", Line[]> {
  const kindOf = classifier(kinds);
  const empty = [...Object.keys(kinds), "other"].map((kind) => [kind, []]);
  const sorted: Record<Kind | "other", Line[]> = Object.fromEntries(empty);
  for (const [index, line] of lines.entries()) sorted[kindOf(line.text, index) ?? "other"].push(line);
  return sorted;
}

/**
 * The index of the run's own summary, or the number of lines when it has none. Tests print summaries too, so in
 * the output of a single run only the last one counts, and only if no line of `progress` shows that the run went on.
 * In other output the first one counts: to take a run for a print could hide its failures.
 */
export function findSummary({ lines, at, isOnlyRun }: Sighting, summary: LineTest, progress: RegExp): number {
  if (!isOnlyRun) return seek(lines, at, summary);
  const last = lines.findLastIndex(({ text }, index) => index >= at && passes(summary, text, index));
  return last === -1 || seek(lines, last + 1, progress) < lines.length ? lines.length : last;
}

/** In a tree of suites and tests drawn by indentation, the full name of each line that `test` captures a title in. */
export function namesInTree(lines: readonly Line[], test: RegExp, isResult: RegExp): string[] {
  const names: string[] = [];
  let suites: string[] = [];
  for (const { text } of lines) {
    const indent = indentOf(text);
    if (indent === 0 || isBlank(text)) continue;
    suites = suites.filter((suite) => indentOf(suite) < indent);
    const title = test.exec(text)?.[1];
    if (title !== undefined) names.push([...suites, title].map((each) => each.trim()).join(" › "));
    else if (!isResult.test(text)) suites.push(text);
  }
  return names;
}
