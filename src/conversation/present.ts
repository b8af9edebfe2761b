/** Writes out a result as the model is to see it: its own lines, and a line for each pointer. */
import type { Passage } from "./passage.ts";
import type { Pointer, ResultRecord } from "./record.ts";
import type { LineFormatter } from "./thin.ts";

export interface Presentation {
  record: ResultRecord;
  passage: Passage;
  formatLines: LineFormatter;
  /** Lines to put before the first of the passage's own. */
  notes: readonly string[];
  describeHolder(holder: ResultRecord): string;
}

const rangeOf = (first: number, count: number) => `lines ${first}-${first + count - 1}`;

/** The call stands just above with the whole path, so an absolute one is cut to its last folder. */
const shortenPath = (path: string) => (/^(?:\w:)?[\\/]/.test(path) ? path.split(/[\\/]/).slice(-2).join("/") : path);

function formatPointer(pointer: Pointer, isLast: boolean, { record, describeHolder }: Presentation): string {
  const { start, count, holder, holderStart } = pointer;
  const { kind } = record.result.call;
  const here = kind === "read" ? rangeOf(record.firstLine + start, count) : `${count} lines`;
  const there = `${rangeOf(holder.firstLine + holderStart, count)} of ${describeHolder(holder)}`;
  const verb = kind === "read" ? "Read" : kind === "shell" ? "Run" : "Call";
  return `[${here} are unchanged: ${there}${isLast ? `. ${verb} again for all of it.` : ""}]`;
}

export function present(presentation: Presentation, pointers: readonly Pointer[]): string {
  const { record, passage, formatLines, notes } = presentation;
  const { header, lines, trailer, firstLine, separator } = passage;
  const { kind, path = "" } = record.result.call;
  // Where the host has no header, a read that starts with a pointer would not say what it is.
  const needsTitle = kind === "read" && pointers.length > 0 && header.length === 0;
  const blocks = [header, needsTitle ? [`${shortenPath(path)}, ${rangeOf(firstLine, lines.length)}`] : [], notes];
  const addLines = (start: number, end: number) => {
    if (start > 0 && start < end && kind === "read" && separator === undefined) blocks.push([`@${firstLine + start}`]);
    blocks.push(formatLines(start, end));
  };
  let next = 0;
  for (const pointer of pointers) {
    addLines(next, pointer.start);
    blocks.push([formatPointer(pointer, pointer === pointers.at(-1), presentation)]);
    next = pointer.start + pointer.count;
  }
  addLines(next, lines.length);
  return [...blocks, trailer].flat().join("\n");
}
