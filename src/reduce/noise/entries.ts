/** Cuts a log into entries: a diagnostic with its snippet, an error with its trace, or a line on its own. */
import type { Line } from "../../text/lines.ts";
import { isBlank, listAt, seek, textAt } from "../scan.ts";
import { type Diagnostic, readDiagnostic } from "./diagnostics.ts";
import { findLooseFindings, type LooseFindings } from "./loose-findings.ts";
import { type NoiseRule, noiseRuleFor } from "./rules.ts";
import { isErrorLine, isWarningLine } from "./salience.ts";

export interface LogEntry {
  lines: [Line, ...Line[]];
  role: "error" | "warning" | "plain" | "noise" | "blank";
  diagnostic?: Diagnostic;
  /** The rule that made it noise. */
  noise?: NoiseRule;
  /** The nearest heading that it stands under, which may have a heading of its own. `linkHeadings` sets it. */
  heading?: LogEntry;
}

/** Fewer lines of noise get no marker, which would be as long as they are. */
export const MIN_MARKED_NOISE = 3;

const PYTHON_TRACE = /Traceback \(most recent call last\):$/;
const GO_TRACE = /^(?:panic: |fatal error: )/;
const GO_TRACE_LINE = /^(?:$|\s|goroutine \d|\[signal |created by |panic|[\w./*()[\]-]+\(.*\)$)/;
const FRAME = /^(?: {2}|\t)\s*at \S/;
const DETAIL = /^\s+\S|^Caused by: /;

/** Indented lines belong to an error up to this many. Past that they are more likely a report of their own. */
const MAX_DETAIL_LINES = 12;

/** TAP producers put a failure's values on comment lines that are not indented. */
const TAP_FAILURE = /^\s*(?:not ok \d|# +Failed test)/;
const TAP_DETAIL = /^\s*#|^ {2}(?!\s*(?:not )?ok )/;
const MAX_TAP_LINES = 40;

/** The index after the trace or details that go with the line at `at`. */
function endOfError(lines: readonly Line[], at: number): number {
  const text = textAt(lines, at).slice(0, 300);
  if (PYTHON_TRACE.test(text)) return Math.min(lines.length, seek(lines, at + 1, (each) => !/^\s/.test(each)) + 1);
  if (GO_TRACE.test(text)) return seek(lines, at + 1, (each) => !GO_TRACE_LINE.test(each.slice(0, 500)));
  if (TAP_FAILURE.test(text))
    return seek(lines, at + 1, (each) => !TAP_DETAIL.test(each), Math.min(lines.length, at + MAX_TAP_LINES));
  const indent = text.search(/\S/);
  let details = 0;
  return seek(lines, at + 1, (each) => {
    if (FRAME.test(each) || /^Caused by: |^\s+\.\.\. \d+ (?:more|common)/.test(each)) return false;
    if (noiseRuleFor(each)) return true;
    return !DETAIL.test(each) || each.search(/\S/) <= indent || ++details > MAX_DETAIL_LINES || isErrorLine(each);
  });
}

/** The role of a line that starts no diagnostic, and the index after the lines that go with it. */
function readMessage(
  lines: readonly Line[],
  at: number,
  loose: LooseFindings,
): { role: LogEntry["role"]; end: number } {
  const text = textAt(lines, at);
  if (isErrorLine(text) || FRAME.test(textAt(lines, at + 1))) {
    return { role: "error", end: seek(lines, at + 1, (_, index) => loose.has(index), endOfError(lines, at)) };
  }
  return { role: isWarningLine(text) ? "warning" : "plain", end: at + 1 };
}

/** Some noise is shown after all: a rule's examples, and a bar that never finished, which tells how far the work came. */
function restoreTellingNoise(entries: readonly LogEntry[]): void {
  const byRule = new Map<NoiseRule, LogEntry[]>();
  for (const entry of entries) if (entry.noise?.examples) listAt(byRule, entry.noise).push(entry);
  const restored = [...byRule].flatMap(([{ examples: { first, last } = { first: 0, last: 0 } }, own]) =>
    own.length < first + last + MIN_MARKED_NOISE ? own : own.toSpliced(first, own.length - first - last),
  );
  const closing = entries.findLast((entry) => entry.role !== "blank");
  if (closing?.noise?.name === "progress" && !firstTextOf(closing).includes("100%")) restored.push(closing);
  for (const entry of restored) Object.assign(entry, { role: "plain", noise: undefined });
}

/** With `mayHaveFailed`, lines that only look like a linter's are read as errors too, where there are many. */
export function readEntries(lines: readonly Line[], mayHaveFailed = false): LogEntry[] {
  const loose: LooseFindings = mayHaveFailed ? findLooseFindings(lines) : new Map();
  const entries: LogEntry[] = [];
  let previous: ReturnType<typeof readDiagnostic>;
  for (let at = 0; at < lines.length; at += entries.at(-1)?.lines.length ?? 1) {
    const line = lines[at] as Line;
    const noise = noiseRuleFor(line.text);
    if (noise || isBlank(line.text)) {
      entries.push({ lines: [line], role: noise ? "noise" : "blank", noise });
      continue;
    }
    previous = readDiagnostic(lines, at, previous) ?? loose.get(at);
    const { role, end } = previous
      ? { role: previous.diagnostic.severity, end: previous.end }
      : readMessage(lines, at, loose);
    entries.push({ lines: [line, ...lines.slice(at + 1, end)], role, diagnostic: previous?.diagnostic });
  }
  restoreTellingNoise(entries);
  return entries;
}

export const firstTextOf = (entry: LogEntry) => entry.lines[0].text;

/** The line whose repeats, in a huge output, are repeats of the entry. */
export const mainLineOf = ({ lines, diagnostic }: LogEntry) => lines[diagnostic?.preambleLines ?? 0] ?? lines[0];

/** How often the output holds these entries, with the repeats that were set aside. */
export function countEntries(entries: readonly LogEntry[]): number {
  return entries.reduce((sum, entry) => sum + 1 + (mainLineOf(entry).repeats ?? 0), 0);
}
