/**
 * Reads findings in layouts that `diagnostics.ts` cannot trust on sight: a logger prints `main.go:42: started`, and a
 * table has numbered rows. In a command that may have failed, many such lines at different places are a linter's.
 */
import type { Line } from "../../text/lines.ts";
import { indentOf, isBlank, seek, textAt, textsOf } from "../scan.ts";
import { type DiagnosticAt, severityOf } from "./diagnostics.ts";
import { isLogLine, isRoutineLine } from "./salience.ts";

/** By the index of their first line. */
export type LooseFindings = Map<number, DiagnosticAt>;

/** Fewer findings than this are never folded, so they need no reading. */
export const MIN_LOOSE_FINDINGS = 6;
/** Lines that repeat their places more often than this, on average, come from a logger. */
export const MAX_FINDINGS_AT_A_PLACE = 5;

const FILE = String.raw`(?:[A-Za-z]:)?[\w@+./\\-]+(?:\.[A-Za-z]\w{0,9}|(?<=[A-Z][a-z]+)file)`;
/** `3`, `3:9`, `3,9`, `line 3, col 9`, `L3`, `L: 3 | P: 9`. */
const POSITION = String.raw`(?:[Ll]ine:? ?|L:? *)?(\d+)(?:(?:[:,] ?|,? col(?:umn)?:? | \| P: +)(\d+))?`;
const AFTER_POSITION = String.raw`[)\]"]?(?: ?[:,|-] ?| )\s*(.*)`;

const PLACE_FIRST = new RegExp(
  String.raw`^[^\w/.]{0,8}(?:\[?[A-Za-z]{1,7}[\]:] +)?(${FILE})"?(?::|: ?(?=[Ll]ine)|,? (?=[Ll]ine)| ?[([])${POSITION}${AFTER_POSITION}`,
);
const ROW = new RegExp(String.raw`^\W{0,12}?${POSITION}${AFTER_POSITION}`);
/** A file's name with nothing but decoration and a label beside it: `== [a.sql] FAIL`, `FILE: a.php`. */
const FILE_HEADING = new RegExp(String.raw`^\W{0,12}?(?:[A-Za-z]+:? +\W?)?(${FILE})(?:\W{1,4}[A-Za-z]+)?\W{0,12}$`);

/** These follow a place, but report nothing of their own. */
const NO_FINDING = /^(?:note|info|in [`']|\+0x)|^\W*$|^\W*(?:ok|pass(?:ed)?)\b/i;
/** `db.example.com:5432` reads as a file and a line. */
const HOST_NAME = /\.(?:com|org|net|io|dev|local|internal|svc)$/;
/** Rules and a count of the file's findings may stand between a heading and its first row. */
const MAX_LINES_TO_ROW = 4;
const MAX_CONTINUED_LINES = 6;

const startOf = (lines: readonly Line[], at: number) => textAt(lines, at).slice(0, 500);

function toFinding(lines: readonly Line[], at: number, file: string, [line, column, said = ""]: string[]) {
  const opening = textAt(lines, at).slice(0, 30);
  if (isLogLine(opening) || isRoutineLine(opening) || HOST_NAME.test(file)) return undefined;
  const isOwn = (text: string, index: number) =>
    !isBlank(text) && indentOf(text) > indentOf(textAt(lines, at)) + 1 && !PLACE_FIRST.test(startOf(lines, index));
  const limit = Math.min(lines.length, at + 1 + MAX_CONTINUED_LINES);
  const end = seek(lines, at + 1, (text, index) => !isOwn(text, index), limit);
  const continued = textsOf(lines.slice(at + 1, end)).map((text) => text.replace(/^[\s|^~]+/, ""));
  const message = [said + textAt(lines, at).slice(500), ...continued]
    .map((text) => text.trim())
    .join(" ")
    .trim();
  if (NO_FINDING.test(message)) return undefined;
  const place = [file, line, column].filter(Boolean).join(":");
  return { diagnostic: { severity: severityOf(message), place, message }, end } satisfies DiagnosticAt;
}

function readPlaceFirst(lines: readonly Line[], at: number): DiagnosticAt | undefined {
  const [, file, ...rest] = PLACE_FIRST.exec(startOf(lines, at)) ?? [];
  return file === undefined ? undefined : toFinding(lines, at, file, rest);
}

/** Adds the rows under the heading at `at`, the first of them together with the heading. Gives the index after them. */
function readRows(lines: readonly Line[], at: number, findings: LooseFindings): number {
  const file = FILE_HEADING.exec(startOf(lines, at))?.[1];
  if (file === undefined) return at + 1;
  const rowAt = (index: number) => {
    const [, ...parts] = ROW.exec(startOf(lines, index)) ?? [];
    return parts.length > 0 ? toFinding(lines, index, file, parts) : undefined;
  };
  const mayPrecedeRow = (text: string) => !/[A-Za-z]{2}/.test(text) || /^found \d/i.test(text);
  const limit = Math.min(lines.length, at + MAX_LINES_TO_ROW);
  let next = at;
  let row = rowAt(seek(lines, at + 1, (text, index) => !mayPrecedeRow(text) || rowAt(index) !== undefined, limit));
  for (; row; row = rowAt(next)) {
    findings.set(next, { ...row, diagnostic: { ...row.diagnostic, isRow: true } });
    next = row.end;
  }
  return Math.max(next, at + 1);
}

/** Gives none where they are few, or repeat their places as a logger does. */
export function findLooseFindings(lines: readonly Line[]): LooseFindings {
  const findings: LooseFindings = new Map();
  for (let at = 0; at < lines.length; ) {
    if (!/\.[A-Za-z]|file/.test(startOf(lines, at))) {
      at++;
      continue;
    }
    const finding = readPlaceFirst(lines, at);
    if (finding) findings.set(at, finding);
    at = finding?.end ?? readRows(lines, at, findings);
  }
  const places = new Set([...findings.values()].map(({ diagnostic }) => diagnostic.place));
  return places.size >= Math.max(MIN_LOOSE_FINDINGS, findings.size / MAX_FINDINGS_AT_A_PLACE) ? findings : new Map();
}
