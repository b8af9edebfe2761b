/** Splits a run's output by a table of patterns, so that a parser needs only one small function for each part. */
import type { Line } from "../../text/lines.ts";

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

/** Gives a line the first kind in the table whose test it passes. */
function classifier<Kind extends string>(table: Record<Kind, LineTest>) {
  const rows = Object.entries(table) as [Kind, LineTest][];
  return (text: string, index: number) =>
    rows.find(([, test]) => (test instanceof RegExp ? test.test(text) : test(text, index)))?.[0];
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
