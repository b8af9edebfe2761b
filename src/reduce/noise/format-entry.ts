/** Writes one entry of a log: as it was printed, shortened to some lines, or as a single line. */
import type { Line } from "../../text/lines.ts";
import { keep, omit, type Span } from "../../text/reduction.ts";
import { append, isBlank, seek, textAt } from "../scan.ts";
import { isLibraryPath } from "../tests/frames.ts";
import type { Diagnostic } from "./diagnostics.ts";
import { countEntries, type LogEntry, mainLineOf } from "./entries.ts";
import { noiseRuleFor } from "./rules.ts";

/** What is shown in the place of each entry. One that is absent is cut, or is told by another. */
export type EntrySpans = Map<LogEntry, Span[]>;

const POINTER = /^\s*(?:[~^]+|[|│]|`-+)\s*$/;
const LINT_ADVICE = /^ += help: (?:for further information visit|to override `-)/;
const FRAME_PATH = /^\s+File "(.+)", line \d|^\s+at (?:.*\()?(.+):\d+:\d+\)?$|^\t(\S+\.go):\d/;
const OWN_FRAME = /^\s+(?:File "|at )|^\t\S+\.go:/;
const JAVA_LIBRARY_FRAME = /^\s+at (?:java|javax|jdk|sun|jakarta|org\.(?:junit|springframework|apache))\./;
const PLACE_IN_TEXT = /(?<![\w./\\-])[\w./\\-]+\.[A-Za-z]\w{0,7}(?::\d+(?::\d+)?|\(\d+,\d+\)|"?[,:]? \(?line \d+)/;
/** rustc's label under the snippet holds what was expected and found. */
const RUSTC_LABEL = /^\s*\| .*\^ (.+)/;

/** A trace tells most at its two ends, and keeps this many lines of each however tight the room is. */
const MIN_TRACE_ENDS = { head: 2, tail: 3 };

export const keepLine = (line: Line): Span => keep(line.text, { startLine: line.number });

/** The first place in a source file that `text` names. */
export const findPlaceIn = (text: string) => PLACE_IN_TEXT.exec(text.slice(0, 500))?.[0];

/** The lines as they were printed, but with a marker for each run of noise that is at least `minLines` long. */
export function omitNoiseRuns(lines: readonly Line[], minLines: number): Span[] {
  const spans: Span[] = [];
  for (let at = 0, end = 0; at < lines.length; at = end) {
    end = Math.max(
      at + 1,
      seek(lines, at, (text) => !noiseRuleFor(text)),
    );
    const run = lines.slice(at, end);
    append(spans, run.length >= minLines ? [omit(run, noiseRuleFor(textAt(lines, at))?.name)] : run.map(keepLine));
  }
  return spans;
}

/** For each line of a trace, whether it belongs to a library's frame. A trace with no other frame is left alone. */
function flagLibraryFrames(lines: readonly Line[]): boolean[] {
  let isInLibrary = false;
  const flags = lines.map(({ text }) => {
    const path = FRAME_PATH.exec(text.slice(0, 500))?.slice(1).find(Boolean);
    // Python shows a frame's source on the lines after it.
    if (path !== undefined || !/^ {4}(?!at )/.test(text)) isInLibrary = isLibraryPath(path ?? "");
    return isInLibrary || JAVA_LIBRARY_FRAME.test(text);
  });
  return lines.some(({ text }, index) => !flags[index] && OWN_FRAME.test(text)) ? flags : [];
}

/** The lines without pointers and advice, and with one marker for each run of library frames. */
export function tidyLines(lines: readonly Line[]): Span[] {
  const isLibrary = flagLibraryFrames(lines);
  return lines.flatMap((line, index) => {
    if (!isLibrary[index]) {
      return POINTER.test(line.text) || LINT_ADVICE.test(line.text) || isBlank(line.text) ? [] : [keepLine(line)];
    }
    const end = isLibrary[index - 1] ? index : isLibrary.indexOf(false, index);
    return end === index ? [] : [omit(lines.slice(index, end === -1 ? undefined : end), "library frames")];
  });
}

/** Keeps the first `head` spans, the last `tail`, and the first that names a place. */
function cutBetween(spans: readonly Span[], lines: readonly Line[], head: number, tail: number): Span[] {
  const placeAt = spans.findIndex((span) => span.kind === "kept" && findPlaceIn(span.text));
  const isKept = (index: number) => index < head || index >= spans.length - tail || index === placeAt;
  return spans.flatMap((span, index) => {
    if (isKept(index)) return [span];
    if (!isKept(index - 1)) return [];
    const to = spans.find((_, later) => later > index && isKept(later))?.startLine ?? Infinity;
    return [omit(lines.filter((line) => line.number >= (span.startLine ?? 0) && line.number < to))];
  });
}

function summarise({ lines }: LogEntry, { place, message, severity, origin }: Diagnostic): Span[] {
  const label =
    severity === "error" && lines.map(({ text }) => RUSTC_LABEL.exec(text.slice(0, 500))?.[1]).find(Boolean);
  return [...(origin ? [keepLine(origin)] : []), keep(`${place}: ${message}${label ? `: ${label}` : ""}`)];
}

/** About `maxLines` spans. A diagnostic of one line is its place and its message. */
export function formatEntry(entry: LogEntry, maxLines: number): Span[] {
  const { lines, diagnostic } = entry;
  if (!diagnostic) {
    const tail = Math.max(MIN_TRACE_ENDS.tail, maxLines / 2);
    return cutBetween(tidyLines(lines), lines, Math.max(MIN_TRACE_ENDS.head, maxLines - tail), tail);
  }
  if (maxLines === 1 || diagnostic.isRow) return summarise(entry, diagnostic);
  // A long chain of includes and instantiations must not crowd out the message that it leads to.
  const { preambleLines = 0, origin } = diagnostic;
  const skipped = preambleLines > 1 && lines.length > maxLines ? preambleLines : 0;
  const rest = lines.slice(skipped);
  return [...(skipped && origin ? [keepLine(origin)] : []), ...cutBetween(tidyLines(rest), rest, maxLines, 0)];
}

/**
 * One marker for the `hidden` entries, which lie scattered, and for the set-aside repeats of the `shown` ones.
 * `noun` follows their count. With nothing to stand for, there is no marker.
 */
export function markHidden(hidden: readonly LogEntry[], shown: readonly LogEntry[], noun: string): Span[] {
  const count = countEntries(hidden) + countEntries(shown) - shown.length;
  if (count === 0) return [];
  let [startLine, endLine] = [hidden[0]?.lines[0].number ?? Infinity, hidden.at(-1)?.lines.at(-1)?.number ?? 0];
  for (const { number, lastRepeat } of [...hidden, ...shown].map(mainLineOf)) {
    if (lastRepeat) [startLine, endLine] = [Math.min(startLine, number + 1), Math.max(endLine, lastRepeat)];
  }
  return [{ kind: "omitted", startLine, endLine, label: `${count} ${noun}` }];
}
