/** Splits a result into the lines that it is about, and the host's own words around them, which always stay. */
import type { ToolResult } from "./events.ts";

export interface Passage {
  header: string[];
  /** Without their numbers. */
  lines: string[];
  trailer: string[];
  /** For a read, the first line's number in the file. Otherwise 1. */
  firstLine: number;
  /** What the host wrote between each number and its line, where it numbered them. */
  separator?: string;
}

const NUMBERED = /^ *(\d+)(\t|: |→)/;

/** No host puts more lines before a file's first. */
const MAX_HEADER_LINES = 5;

/** The first line of what a host or Thresh appends to a result. */
const ATTACHMENT =
  /^(?:<system-reminder>|<shell_metadata>|\[thresh: |(?:\[|\.\.\. \()(?:Showing lines|\d+ more lines)\b.*offset=)/;

function splitNumbered(rows: string[]): Passage | undefined {
  const start = rows.slice(0, MAX_HEADER_LINES + 1).findIndex((row) => NUMBERED.test(row));
  const [, number, separator] = NUMBERED.exec(rows[start] ?? "") ?? [];
  if (separator === undefined) return undefined;
  const firstLine = Number(number);
  const lines: string[] = [];
  for (let at = start; at < rows.length; at++) {
    const row = rows[at] ?? "";
    const match = NUMBERED.exec(row);
    if (match?.[2] !== separator || Number(match[1]) !== firstLine + lines.length) break;
    lines.push(row.slice(match[0].length));
  }
  return { header: rows.slice(0, start), lines, trailer: rows.slice(start + lines.length), firstLine, separator };
}

function splitPlain(rows: string[], firstLine: number): Passage {
  const attachment = rows.findIndex((row) => ATTACHMENT.test(row));
  let end = attachment === -1 ? rows.length : attachment;
  while (rows[end - 1] === "") end--;
  return { header: [], lines: rows.slice(0, end), trailer: rows.slice(end), firstLine };
}

export function splitPassage({ call, text, isNumbered }: ToolResult): Passage {
  const rows = text.split("\n");
  if (call.kind !== "read") return splitPlain(rows, 1);
  // Where the host numbers a file's lines, a result without numbers is a folder, an image or a remark.
  if (isNumbered) return splitNumbered(rows) ?? { header: rows, lines: [], trailer: [], firstLine: 1 };
  return splitPlain(rows, call.offset ?? 1);
}

/** Whether the host has put rules or reminders of its own into the result's text. */
export function hasAttachedText(text: string): boolean {
  return /^<system-reminder>/m.test(text);
}
