/** Words the errors and warnings of a log: whole while there is room, then grouped by cause, then without details. */
import type { Line } from "../../text/lines.ts";
import { keep, omit, type Span } from "../../text/reduction.ts";
import { isBlank, listAt } from "../scan.ts";
import { isLibraryPath } from "../tests/frames.ts";
import { kindOf, namesIn } from "./diagnostics.ts";
import type { Entry } from "./entries.ts";
import { withoutNumbers, withoutTimes } from "./similar.ts";

/** The spans of each entry that shows. An entry that is absent is told by another. */
export type Wording = Map<Entry, Span[]>;

const POINTER = /^\s*(?:[~^]+|\|)\s*$/;
const LINT_ADVICE = /^ += help: (?:for further information visit|to override `-)/;
const FRAME_PATH = /^\s+File "(.+)", line \d|^\s+at (?:.*\()?(.+):\d+:\d+\)?$|^\t(\S+\.go):\d/;
const LIBRARY_FRAME = /^\s+at (?:java|javax|jdk|sun|jakarta|org\.(?:junit|springframework|apache))\./;
const MAX_PLACES_IN_A_ROW = 30;

export const show = (line: Line): Span => keep(line.text.trimEnd(), { startLine: line.number });

/** A trace without its library frames, each run of which becomes one marker. */
function foldLibraryFrames(lines: readonly Line[]): Span[] {
  let isInLibrary = false;
  const isLibrary = lines.map(({ text }) => {
    const path = FRAME_PATH.exec(text.slice(0, 500))?.slice(1).find(Boolean);
    // Python shows a frame's source on the lines after it.
    if (path !== undefined || !/^ {4}(?!at )/.test(text)) isInLibrary = isLibraryPath(path ?? "");
    return isInLibrary || LIBRARY_FRAME.test(text);
  });
  const hasOwn = lines.some(({ text }, index) => !isLibrary[index] && /^\s+(?:File "|at )|^\t\S+\.go:/.test(text));
  const spans: Span[] = [];
  for (let at = 0, end = 1; at < lines.length; at = end) {
    const line = lines[at] as Line;
    const isFolded = hasOwn && isLibrary[at];
    for (end = at + 1; isFolded && isLibrary[end]; ) end++;
    if (isFolded) spans.push(omit(lines.slice(at, end), "library frames"));
    else if (!POINTER.test(line.text) && !LINT_ADVICE.test(line.text) && !isBlank(line.text)) spans.push(show(line));
  }
  return spans;
}

function headOf({ diagnostic, lines }: Entry): Span {
  const separator = diagnostic?.isSplit || !lines[0].text.includes(" - ") ? ":" : " -";
  return diagnostic ? keep(`${diagnostic.place}${separator} ${diagnostic.message}`) : show(lines[0]);
}

/** At most `maxLines` spans. A trace tells most at its two ends. */
function wordEntry(entry: Entry, maxLines: number): Span[] {
  const { lines, diagnostic } = entry;
  if (diagnostic && (maxLines === 1 || /^ +\d+:\d+ /.test(lines.at(-1)?.text ?? ""))) {
    // rustc's label under the snippet holds what was expected and found.
    const label = lines.map(({ text }) => /^\s*\| .*\^ (.+)/.exec(text.slice(0, 500))?.[1]).find(Boolean);
    const head = headOf(entry);
    const origin = diagnostic.origin ? [show(diagnostic.origin)] : [];
    return [...origin, label && diagnostic.severity === "error" ? keep(`${head.text}: ${label}`) : head];
  }
  // A long chain of includes and instantiations must not crowd out the message that it leads to.
  if (diagnostic?.head && diagnostic.head > 1 && lines.length > maxLines) {
    const rest = {
      ...entry,
      lines: lines.slice(diagnostic.head) as Entry["lines"],
      diagnostic: { ...diagnostic, head: 0 },
    };
    return [...(diagnostic.origin ? [show(diagnostic.origin)] : []), ...wordEntry(rest, maxLines)];
  }
  const spans = foldLibraryFrames(lines);
  if (spans.length <= Math.max(maxLines, 4)) return spans;
  const tail = diagnostic ? [] : spans.slice(-Math.max(3, maxLines / 2));
  const head = spans.slice(0, Math.max(diagnostic ? 1 : 2, maxLines - tail.length));
  const [from, to] = [spans[head.length]?.startLine ?? 0, tail[0]?.startLine ?? Infinity];
  const cut = lines.filter((line) => line.number >= from && line.number < to);
  return [...head, ...(cut.length > 0 ? [omit(cut)] : []), ...tail];
}

export const countOf = (entries: readonly Entry[]) =>
  entries.reduce((sum, entry) => sum + 1 + (entry.lines[0].repeats ?? 0), 0);

/** One marker for entries that lie scattered between the first of them and the last. */
export function markScattered(entries: readonly Entry[], label: string): Span {
  const startLine = entries[0]?.lines[0].number ?? 1;
  return { kind: "omitted", startLine, endLine: entries.at(-1)?.lines.at(-1)?.number ?? startLine, label };
}

/** The places of further diagnostics, with their names where those differ from the first one's. */
function listPlaces(first: Entry, others: readonly Entry[], maxPlaces: number): Span[] {
  const usual = first.diagnostic && namesIn(first.diagnostic);
  const places = others.flatMap(({ diagnostic }) => {
    if (!diagnostic || diagnostic.place === first.diagnostic?.place) return [];
    return namesIn(diagnostic) === usual ? diagnostic.place : `${diagnostic.place} ${namesIn(diagnostic)}`;
  });
  const listed = [...new Set(places)].slice(0, maxPlaces);
  const spans: Span[] = [];
  for (let at = 0; at < listed.length; at += MAX_PLACES_IN_A_ROW) {
    spans.push(keep(`  also ${listed.slice(at, at + MAX_PLACES_IN_A_ROW).join(", ")}`));
  }
  const more = new Set(places).size - listed.length;
  return more > 0 ? [...spans, markScattered(others.slice(listed.length), `${more} more of this kind`)] : spans;
}

function wordGroups(entries: readonly Entry[], keyOf: (entry: Entry) => unknown, maxLines: number, maxPlaces: number) {
  const groups = new Map<unknown, Entry[]>();
  for (const entry of entries) listAt(groups, keyOf(entry)).push(entry);
  const wording: Wording = new Map();
  for (const [first, ...others] of groups.values() as Iterable<[Entry, ...Entry[]]>) {
    const repeats = countOf([first, ...others]) - 1;
    const similar = repeats > 0 ? [markScattered(others.length > 0 ? others : [first], `${repeats} similar`)] : [];
    const rest = first.diagnostic ? listPlaces(first, others, maxPlaces) : similar;
    wording.set(first, [...wordEntry(first, maxLines), ...rest]);
  }
  return wording;
}

/** One line for each kind of compiler or linter warning, and up to `maxPlaces` further places. */
export function wordWarnings(warnings: readonly Entry[], maxPlaces: number): Wording {
  return wordGroups(warnings, ({ diagnostic }) => diagnostic && kindOf(diagnostic), 1, maxPlaces);
}

const textKey = (mask: (text: string) => string) => (entry: Entry) =>
  entry.diagnostic?.message ?? entry.lines.map((line) => mask(line.text)).join("\n");

/** Ways to word errors, richest first. `stretch` is how far each may exceed a default budget. */
export const ERROR_LEVELS: { stretch: number; word(errors: readonly Entry[]): Wording }[] = [
  {
    stretch: 0.8,
    word: (errors) => wordGroups(errors, (entry) => entry.diagnostic ?? textKey(withoutTimes)(entry), 40, Infinity),
  },
  { stretch: 1, word: (errors) => wordGroups(errors, textKey(withoutTimes), 8, Infinity) },
  { stretch: 4, word: (errors) => wordGroups(errors, textKey(withoutTimes), 1, Infinity) },
  { stretch: Infinity, word: (errors) => wordGroups(errors, textKey(withoutNumbers), 1, Infinity) },
  {
    stretch: Infinity,
    word: (errors) =>
      wordGroups(
        errors,
        (entry) => (entry.diagnostic ? kindOf(entry.diagnostic) : textKey(withoutNumbers)(entry)),
        1,
        30,
      ),
  },
];
