/** Lists where else an error or a warning occurs, and counts diagnostics by rule and by file. */

import { keep, type Span } from "../../text/reduction.ts";
import { countFitting, type Size, sizeOfRow } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { listAt } from "../scan.ts";
import { type Diagnostic, fileOf, ruleOf } from "./diagnostics.ts";
import { countEntries, firstTextOf, type LogEntry } from "./entries.ts";
import { findPlaceIn, markHidden } from "./format-entry.ts";
import { MAX_FINDINGS_AT_A_PLACE, MIN_LOOSE_FINDINGS } from "./loose-findings.ts";
import { isLogLine } from "./salience.ts";

export interface PlaceListing {
  maxPlaces?: number;
  /** Writes `a.js:1:1, :7:3` for two places in one file. */
  saysFilesOnce?: boolean;
}

/** A row of places ends after this many characters, well before `deliver` would clip it. */
const MAX_ROW_CHARACTERS = 1200;

function placeOfEntry({ diagnostic, lines }: LogEntry): string | undefined {
  return diagnostic?.place ?? lines.map(({ text }) => findPlaceIn(text)).find(Boolean);
}

/** The words of `message` that `usual` does not have in their place: a name or a number, mostly. */
function differenceFrom(usual: string, message: string): string {
  if (message === usual) return "";
  const [theirs, own] = [usual.split(" "), message.split(" ")];
  const start = own.findIndex((word, index) => word !== theirs[index]);
  const fromEnd = own.toReversed().findIndex((word, index) => word !== theirs.at(-1 - index));
  return (start === -1 || fromEnd === -1 ? "" : own.slice(start, own.length - fromEnd).join(" ")) || message;
}

/** The heading that a listed place needs. One that only names the place's own file, as pylint's do, adds nothing. */
function headingToName(entry: LogEntry, first: LogEntry): string {
  if (entry.heading === first.heading) return "";
  const heading = entry.heading ? firstTextOf(entry.heading).trim() : "no heading";
  const stem = /([\w-]+)\.\w+$/.exec(fileOf(entry.diagnostic?.place ?? ""))?.[1];
  return stem && heading.endsWith(stem) ? "" : heading;
}

/** What sets `entry` apart from `first`: its place, and the words in which its message differs. */
function describeOther(entry: LogEntry, first: LogEntry): string {
  const place = placeOfEntry(entry) ?? "";
  const difference = differenceFrom(first.diagnostic?.message ?? "", entry.diagnostic?.message ?? "");
  const origin = findPlaceIn(entry.diagnostic?.origin?.text ?? "");
  return [place, difference, origin && `from ${origin}`].filter(Boolean).join(" ");
}

function shortenRepeatedFiles(items: readonly string[]): string[] {
  const files = items.map((item) => /^.+?(?=:\d|\(\d)/.exec(item)?.[0] ?? "");
  return items.map((item, index) => (files[index] === files[index - 1] ? item.slice(files[index]?.length) : item));
}

function toRows(lead: string, items: readonly string[], saysFilesOnce = false): Span[] {
  const rows: string[][] = [];
  let characters = Infinity;
  for (const item of items) {
    if (characters + item.length > MAX_ROW_CHARACTERS) {
      rows.push([]);
      characters = 0;
    }
    rows.at(-1)?.push(item);
    characters += item.length + 2;
  }
  return rows.map((row) => keep(`  ${lead} ${(saysFilesOnce ? shortenRepeatedFiles(row) : row).join(", ")}`));
}

/** Where the `others` of a group are, by place and heading. Those that nothing sets apart are counted. */
export function listPlaces(first: LogEntry, others: readonly LogEntry[], listing: PlaceListing): Span[] {
  const { maxPlaces = Infinity, saysFilesOnce } = listing;
  const seen = new Set([`\n${describeOther(first, first)}`]);
  const byHeading = new Map<string, string[]>();
  const [listed, unlisted]: [LogEntry[], LogEntry[]] = [[first], []];
  for (const entry of others) {
    const hasRoom = listed.length <= maxPlaces;
    const [heading, item] = hasRoom ? [headingToName(entry, first), describeOther(entry, first)] : ["", ""];
    const isNew = hasRoom && seen.size < seen.add(`${heading}\n${item}`).size && (heading || item);
    (isNew ? listed : unlisted).push(entry);
    if (isNew) listAt(byHeading, item ? heading : "\n").push(item || heading);
  }
  const leadFor = (heading: string) => (heading === "\n" ? "also under" : heading ? `also, under ${heading}:` : "also");
  return [
    ...[...byHeading].flatMap(([heading, items]) => toRows(leadFor(heading), items, saysFilesOnce)),
    ...markHidden(unlisted, listed, first.diagnostic ? "more of this kind" : "similar"),
  ];
}

/** The plain entries that name a place, where many places are named. A logger's lines name theirs too, and are left out. */
export function findUnreadPlaces(plain: readonly LogEntry[], all: readonly LogEntry[]): LogEntry[] {
  // A closing table may name each file's first error again, without its column, as that of `tsc --pretty` does.
  const read = new Set(all.flatMap(({ diagnostic }) => diagnostic?.place.replace(/(?<=:\d+):\d+$/, "") ?? []));
  const placed = plain.filter((entry) => {
    const place = placeOfEntry(entry);
    return place !== undefined && !read.has(place) && !isLogLine(firstTextOf(entry));
  });
  const count = new Set(placed.map(placeOfEntry)).size;
  return count >= Math.max(MIN_LOOSE_FINDINGS, placed.length / MAX_FINDINGS_AT_A_PLACE) ? placed : [];
}

const sizeOfItem = (item: string): Size => ({ ...sizeOfRow(`${item},`), lines: 0 });

/** The places of `entries` and nothing else, file by file, as far as they fit in `room`. */
export function listBarePlaces(entries: readonly LogEntry[], room: Size): Span[] {
  const byFile = new Map<string, string[]>();
  for (const place of new Set(entries.map(placeOfEntry))) if (place) listAt(byFile, fileOf(place)).push(place);
  const places = [...byFile.values()].flat();
  const count = countFitting(shortenRepeatedFiles(places), room, sizeOfItem);
  return toRows(count < places.length ? "other errors, the first at" : "other errors at", places.slice(0, count), true);
}

/** Fewer diagnostics than this are quicker to read than their counts. */
const MIN_COUNTED = 50;
const MAX_COUNTS = { rule: 15, file: 10 };

function countBy(
  noun: "rule" | "file",
  entries: readonly LogEntry[],
  keyOf: (diagnostic: Diagnostic) => string,
  room: Size,
): Span {
  const groups = new Map<string, LogEntry[]>();
  for (const entry of entries) listAt(groups, keyOf(entry.diagnostic as Diagnostic)).push(entry);
  const counts = [...groups].map(([key, group]) => ({ key: key.slice(0, 120), count: countEntries(group) }));
  const items = counts
    .sort((a, b) => b.count - a.count)
    .slice(0, MAX_COUNTS[noun])
    .map(({ key, count }) => `${key} ${count}`);
  const most = items.slice(0, Math.max(1, countFitting(items, room, sizeOfItem)));
  const rest = counts.length > most.length ? `, and ${plural(counts.length - most.length, `more ${noun}`)}` : "";
  return keep(`  by ${noun}: ${most.join(", ")}${rest}`);
}

/**
 * The lines that open a long list of diagnostics. It counts the errors, or the warnings where there is no error.
 * Each line may fill `rowRoom`.
 */
export function countDiagnostics(errors: readonly LogEntry[], warnings: readonly LogEntry[], rowRoom: Size): Span[] {
  const [noun, entries] = errors.length > 0 ? ["error", errors] : ["warning", warnings];
  if (entries.length < MIN_COUNTED) return [];
  return [
    keep(`${plural(countEntries(entries), noun)}:`),
    countBy("rule", entries, ruleOf, rowRoom),
    countBy("file", entries, ({ place }) => fileOf(place), rowRoom),
  ];
}
