/** Recognises the lines that Thresh puts in place of text, so that none is taken for part of a file. */
import { insertedLinesOf, quotedLinesOf } from "./calls.ts";
import type { ToolCall, ToolResult } from "./events.ts";
import { THINNING_NOTE } from "./thin.ts";

export const POINTER_LINE = /^\[(?:lines \d+-\d+|\d+ lines) are unchanged: .*\]$/;

const MARKER_LINE = new RegExp(`${POINTER_LINE.source}|^\\[thresh: .*\\]$|^\\[… .*\\]$`);

export function isMarkerLine(line: string): boolean {
  return line.includes("[") && MARKER_LINE.test(line.trim());
}

export function holdsPointer(text: string): boolean {
  return text.includes(" are unchanged: ") && text.split("\n").some((line) => POINTER_LINE.test(line));
}

const OUR_OPENING =
  /^(?:\[thresh: (?:cleared|removed|unchanged)|(?:exit \d+|timeout|signal SIG\w+).*(?:, recall \w{8}$| (?:PASSED|FAILED)\b))/m;

/** Whether a recorded result has already been through Thresh. */
export function isShortened({ text }: ToolResult): boolean {
  const opening = text.slice(0, 500);
  return OUR_OPENING.exec(opening)?.index === 0 || opening.split("\n").includes(THINNING_NOTE) || holdsPointer(text);
}

/** A model that copies a marker often makes a comment of it, so that the file still parses. */
const COMMENT_SIGNS = /^(?:\/\/|#|--|;|\/?\*|<!--)|(?:\*\/|-->)$/g;

/** A command that puts a here-document into a file. */
const WRITES_DOCUMENT = /^(?=.*<<)(?=.*(?:>(?!&)|\btee\b))/m;

function linesWrittenBy(call: ToolCall): string[] {
  if (call.kind === "edit" || call.kind === "write") return insertedLinesOf(call);
  const command = call.kind === "shell" ? (call.command ?? "") : "";
  return command.includes("<<") && WRITES_DOCUMENT.test(command) ? command.split("\n") : [];
}

/** A warning for the result of an edit, a write or a command that has copied a marker into a file. */
export function warnOfCopiedMarker(call: ToolCall): string | undefined {
  const bare = (line: string) => line.trim().replace(COMMENT_SIGNS, "").trim();
  const copied = linesWrittenBy(call).find((line) => isMarkerLine(bare(line)) && !quotedLinesOf(call).includes(line));
  if (copied === undefined) return undefined;
  const marker = bare(copied).slice(0, 60);
  return `[thresh: warning: the file now holds the marker "${marker}", not the lines that it stood for. Put them back.]`;
}
