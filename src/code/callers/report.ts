/** Writes what was found of a definition's uses: implementations, callers, and notes on all that is not listed. */

import { asciiSize, isOverdrawn, minSize, minus, type Size, scaleSize, sizeOfRow } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { definitionsAt, documentedRange, formatPlace, qualifiedName } from "../definitions.ts";
import { groupBy } from "../group-by.ts";
import type { Definition } from "../model.ts";
import { isSecondaryFile, type Source, tryOutline } from "../source.ts";
import type { Findings, Implementation, Spot } from "./find-uses.ts";
import { formatMention, type Mention, mentionsAt } from "./mentions.ts";
import type { Judgement } from "./subject.ts";

export interface ReportRequest {
  /** The definition's qualified name, and its file. */
  name: string;
  source: Source;
  /** True when the caller chose where to look, and wants every undecided use there. */
  listsAll: boolean;
  /** What is left of the reply. */
  room: Size;
}

interface Row extends Mention {
  source: Source;
  judgement: Judgement;
}

/** Rows past this many leave out their line of code, which is half of their size. */
const ROWS_WITH_CODE = 100;
const MAX_ROWS = 400;
const MAX_IMPLEMENTATIONS = 60;
/** Undecided uses are all listed while there are no more than this, and those that look like another's at half of it. */
const FEW_UNDECIDED = 4;
const MAX_COUNTED_FILES = 12;
const MAX_PLACES_NAMED = 5;
const MAX_GAPS = 3;
/** Kept back for the notes after the rows. */
const NOTE_ROOM = { most: asciiSize(5000, 20), share: 0.35 };

const bySource = <Item extends { source: Source }>(items: readonly Item[]) => [
  ...groupBy(items, ({ source }) => [source.file]).values(),
];

const ORDER = ["caller", "undecided", "other"];

/** One row for each line, under the surest judgement on it. The defining file comes first, and tests last. */
function rowsOf(uses: Findings["uses"], home: Source): Row[] {
  const placeOf = ({ file, name }: Source) => (file === home.file ? 0 : 1 + Number(isSecondaryFile(name)));
  const rows = bySource(uses).flatMap((inFile) => {
    const source = inFile[0]?.source as Source;
    const lines = mentionsAt(
      source.text,
      inFile.map(({ offset }) => offset),
    );
    const pending = inFile.toSorted((a, b) => b.offset - a.offset);
    return lines.map((mention) => {
      const onLine = [];
      while (
        (pending.at(-1)?.offset ?? Number.POSITIVE_INFINITY) <
        mention.offset - mention.column + mention.text.length
      )
        onLine.push(pending.pop());
      const [surest] = onLine
        .flatMap((use) => use?.judgement ?? [])
        .sort((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
      return { ...mention, source, judgement: surest as Judgement };
    });
  });
  return rows.sort(
    (a, b) =>
      placeOf(a.source) - placeOf(b.source) ||
      (a.source.name < b.source.name ? -1 : Number(a.source.name > b.source.name)),
  );
}

/**
 * Which undecided uses get a line. One with nothing for or against it is as likely the subject's as the decided ones were,
 * so those are listed where most of the decided uses of the name are the subject's.
 */
function chooseUndecided(rows: readonly Row[], { namesakes }: Findings): (row: Row) => boolean {
  const count = (kind: Judgement["kind"]) => rows.filter(({ judgement }) => judgement.kind === kind).length;
  const isMostlySubject = count("caller") + 1 > count("other") + namesakes.length;
  const undecidedCount = count("undecided");
  const isListed = {
    likely: true,
    possible: isMostlySubject || undecidedCount <= FEW_UNDECIDED,
    unlikely: undecidedCount <= FEW_UNDECIDED / 2,
  };
  return ({ judgement }) => judgement.kind === "undecided" && isListed[judgement.likelihood];
}

function markOf(judgement: Judgement): string {
  if (judgement.kind === "undecided") return "  [undecided]";
  return judgement.kind === "caller" && judgement.via ? `  [via ${judgement.via}]` : "";
}

class Outlines {
  readonly #known = new Map<string, Promise<readonly Definition[]>>();

  of(source: Source): Promise<readonly Definition[]> {
    const known = this.#known.get(source.file) ?? tryOutline(source).then((outline) => outline?.definitions ?? []);
    this.#known.set(source.file, known);
    return known;
  }
}

async function formatRows(rows: readonly Row[], outlines: Outlines, room: Size): Promise<string[]> {
  const lines: string[] = [];
  let left = room;
  for (const row of rows.slice(0, MAX_ROWS)) {
    const line =
      formatMention(row.source.name, row, await outlines.of(row.source), lines.length < ROWS_WITH_CODE) +
      markOf(row.judgement);
    left = minus(left, sizeOfRow(line));
    if (isOverdrawn(left)) break;
    lines.push(line);
  }
  return lines;
}

async function describeImplementations(
  spots: readonly Implementation[],
  title: string,
  outlines: Outlines,
): Promise<string[]> {
  const ordered = spots.toSorted(
    (a, b) =>
      Number(isSecondaryFile(a.source.name)) - Number(isSecondaryFile(b.source.name)) ||
      a.source.name.localeCompare(b.source.name, "en") ||
      a.offset - b.offset,
  );
  const rows = new Set<string>();
  for (const { source, offset, name: own } of ordered.slice(0, MAX_IMPLEMENTATIONS)) {
    const { line = 1 } = mentionsAt(source.text, [offset])[0] ?? {};
    const [around] = definitionsAt(await outlines.of(source), own.replace(/<.*|^&(?:mut )?/s, ""), [line]);
    const range = around ? documentedRange(around.definition) : { startLine: line, endLine: line };
    rows.add(`${formatPlace(source.name, range)} ${around ? qualifiedName(around) : "(anonymous)"}`);
  }
  const rest = ordered.slice(MAX_IMPLEMENTATIONS);
  const more = rest.length > 0 ? [`[and ${rest.length} more: ${countByFile(rest)}]`] : [];
  return rows.size > 0 ? [`[${title}: ${rows.size + rest.length}]`, ...rows, ...more] : [];
}

/** `a.py 12, b.py 3 and 5 more files`, the most first. */
function countByFile(items: readonly { source: Source }[]): string {
  const groups = bySource(items).sort((a, b) => b.length - a.length);
  const counts = groups.slice(0, MAX_COUNTED_FILES).map((group) => `${group[0]?.source.name} ${group.length}`);
  return (
    counts.join(", ") +
    (groups.length > counts.length ? ` and ${plural(groups.length - counts.length, "more file")}` : "")
  );
}

/** The call that lists the uses in these files: they are named while few, and else their folders are. */
function callFor(items: readonly { source: Source }[], { source, name }: ReportRequest): string {
  let paths = [...new Set(items.map((each) => each.source.name))];
  for (let depth = 8; paths.length > MAX_COUNTED_FILES && depth > 0; depth--) {
    paths = [...new Set(paths.map((each) => each.split("/").slice(0, depth).join("/")))];
  }
  const path = paths.length > MAX_COUNTED_FILES ? "." : paths.join(",");
  return `List them: symbol_slice with symbol "${source.name}:${name}", path "${path}", callers_only true`;
}

function describePlaces(label: string, spots: readonly Spot[]): string[] {
  const places = bySource(spots).flatMap((inFile) => {
    const source = inFile[0]?.source as Source;
    return mentionsAt(
      source.text,
      inFile.map(({ offset }) => offset),
    ).map(({ line }) => `${source.name}:${line}`);
  });
  const more = places.length > MAX_PLACES_NAMED ? ` and ${places.length - MAX_PLACES_NAMED} more` : "";
  return places.length > 0 ? [`[${label} ${places.slice(0, MAX_PLACES_NAMED).join(", ")}${more}]`] : [];
}

function describeGaps(rows: readonly Row[]): string[] {
  const reasons = [
    ...new Set(rows.flatMap(({ judgement }) => (judgement.kind !== "caller" && judgement.gap?.reason) || [])),
  ];
  const more = reasons.length > MAX_GAPS ? `; and ${reasons.length - MAX_GAPS} more` : "";
  return reasons.length > 0
    ? [`[some uses were matched by name, not by type: ${reasons.slice(0, MAX_GAPS).join("; ")}${more}]`]
    : [];
}

export async function reportUses(findings: Findings, request: ReportRequest): Promise<string[]> {
  const { name, source, listsAll } = request;
  const outlines = new Outlines();
  const rows = rowsOf(findings.uses, source);
  const ofKind = (kind: Judgement["kind"]) => rows.filter(({ judgement }) => judgement.kind === kind);
  const [callers, undecided] = [ofKind("caller"), ofKind("undecided")];
  const wanted = [...callers, ...(listsAll ? undecided : undecided.filter(chooseUndecided(rows, findings)))];
  const title = findings.isOfConstructor ? "subclasses" : `implementations of ${name}`;
  const implementations = await describeImplementations(findings.implementations, title, outlines);
  const left = minus(request.room, sizeOfRow(implementations.join("\n")));
  const lines = await formatRows(
    wanted,
    outlines,
    minus(left, minSize(NOTE_ROOM.most, scaleSize(left, NOTE_ROOM.share))),
  );
  const listed = new Set(wanted.slice(0, lines.length));
  const count = (label: string, items: readonly { source: Source }[]) =>
    items.length > 0 ? [`[${items.length} ${label}: ${countByFile(items)}. ${callFor(items, request)}]`] : [];
  const usingFiles = new Set(callers.map((row) => row.source.file).concat(source.file));
  const summary = [
    `${plural(callers.length, "use")} of ${name}`,
    ...(undecided.length > 0 ? [`${undecided.length} undecided`] : []),
    ...(ofKind("other").length > 0 ? [`${ofKind("other").length} of other things left out`] : []),
  ];
  return [
    ...implementations,
    `[callers: ${summary.join(", ")}]`,
    ...lines,
    ...count(
      "more uses",
      callers.filter((row) => !listed.has(row)),
    ),
    ...count(
      "undecided, not listed",
      undecided.filter((row) => !listed.has(row)),
    ),
    ...count("lines with the name, in files that were not examined", findings.unexamined),
    ...describePlaces(
      "only imported or exported at",
      findings.imports.filter((spot) => !usingFiles.has(spot.source.file)),
    ),
    ...describePlaces("named in a string at", findings.strings),
    ...describeGaps(rows),
  ];
}
