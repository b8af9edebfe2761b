/** Formats changes compactly: a line for each file and hunk, then the changed lines as they are. */

import { keep, type Reduction, type Span } from "../../text/reduction.ts";
import { asciiSize, countFitting, isOverdrawn, minus, type Size, scaleSize, sizeOfRow } from "../../text/size.ts";
import { plural } from "../../text/words.ts";
import { append } from "../scan.ts";
import { BARE_MARKER_SIZE, MARKER_SIZE, sizeOfSpans } from "../size.ts";
import { describeInvisibleChanges } from "./invisible-changes.ts";
import { type FileDiff, isWholeFile } from "./parse-patch.ts";

export interface ShownChange extends FileDiff {
  /** Its lines are left to `recall`. */
  isFolded?: boolean;
}

interface Section {
  title: string;
  /** The number of the title's line in the whole text. */
  titleLine: number;
  texts: string[];
  isFolded: boolean;
}

/** A file that does not fit is shown in part only if this many lines fit, since fewer tell too little. */
const MIN_PARTIAL_LINES = 10;

const TITLES_PER_LINE = 10;

const showPath = (path: string) => (/[\n\r]|^[-+@ ]/.test(path) ? JSON.stringify(path) : path);

export function formatLineCounts({ added, removed }: { added: number; removed: number }): string {
  return [added && `+${added}`, removed && `-${removed}`].filter(Boolean).join(" ");
}

function titleOf(file: FileDiff): string {
  const renamed = file.oldPath && `renamed from ${showPath(file.oldPath)}`;
  const facts = [renamed, ...new Set(file.notes), ...describeInvisibleChanges(file), formatLineCounts(file)];
  return `${showPath(file.path)} (${facts.filter(Boolean).join(", ") || "changed"})`;
}

function bodyOf(file: FileDiff): string[] {
  const { hunks } = file;
  const isWhole = isWholeFile(file);
  return hunks.flatMap(({ startLine, symbol, texts }, index) => {
    const name = symbol && symbol !== hunks[index - 1]?.symbol ? ` ${symbol}` : "";
    return isWhole ? texts : [`@@ ${Math.max(1, startLine)}${name}`, ...texts];
  });
}

/** How many lines of each section fit. Small changes are shown whole first, and the rest share what is left. */
function shareRoom(sections: readonly Section[], room: Size): Map<Section, number> {
  const shown = new Map<Section, number>();
  const open = sections.filter((section) => !section.isFolded).sort((a, b) => a.texts.length - b.texts.length);
  const take = (section: Section, from: Size) => {
    let left = from;
    const over = section.texts.findIndex((text) => {
      left = minus(left, sizeOfRow(text, sizeOfSpans([keep(text)]).tokens));
      return isOverdrawn(left);
    });
    return { count: over === -1 ? section.texts.length : over, left };
  };
  let left = room;
  const cut: Section[] = [];
  for (const section of open) {
    // A file shown whole gives back the room kept for its marker.
    const taken = take(section, minus(left, { ...scaleSize(BARE_MARKER_SIZE, -1), lines: 0 }));
    if (taken.count < section.texts.length) {
      cut.push(section);
      continue;
    }
    left = taken.left;
    shown.set(section, taken.count);
  }
  const parts = Math.min(cut.length, 5);
  const share = minus(scaleSize(left, 1 / parts), asciiSize(0, 1));
  for (const section of cut.slice(0, parts)) {
    const { count } = take(section, share);
    if (count >= MIN_PARTIAL_LINES) shown.set(section, count);
  }
  return shown;
}

/** For a diff with more files than a reply has room for: ten titles on a line, as far as they fit. */
function packTitles(sections: readonly Section[], lastLine: number, room: Size): Span[] {
  const titles = sections.map((section) => section.title);
  const measure = (title: string) => ({ ...sizeOfRow(`${title};`), lines: 1 / TITLES_PER_LINE });
  const count = countFitting(
    titles,
    minus(minus({ ...room, tokens: Infinity }, MARKER_SIZE), asciiSize(0, 1)),
    measure,
  );
  const spans: Span[] = [];
  for (let at = 0; at < count; at += TITLES_PER_LINE) {
    spans.push(keep(titles.slice(at, Math.min(count, at + TITLES_PER_LINE)).join("; ")));
  }
  const label =
    count < titles.length ? `${plural(titles.length - count, "more file")}, and the changes` : "the changes";
  return [...spans, { kind: "omitted", startLine: 1, endLine: lastLine, label }];
}

/** `whole` has every line of every file. The markers of `reduction` count its lines. */
export function compactChanges(
  files: readonly ShownChange[],
  wholeRoom: Size,
): { whole: string; reduction: Reduction } {
  const all: string[] = [];
  const sections = files.map((file): Section => {
    const section = {
      title: titleOf(file),
      titleLine: all.length + 1,
      texts: bodyOf(file),
      isFolded: !!file.isFolded,
    };
    all.push(section.title);
    append(all, section.texts);
    return section;
  });
  const whole = `${all.join("\n")}\n`;
  const titles = sizeOfSpans(sections.map((section) => keep(section.title)));
  const count = sections.filter((section) => section.texts.length > 0).length;
  const room = minus(minus(wholeRoom, titles), scaleSize(BARE_MARKER_SIZE, count));
  if (isOverdrawn({ ...room, tokens: 0 })) return { whole, reduction: packTitles(sections, all.length, wholeRoom) };

  const shown = shareRoom(sections, room);
  const reduction = sections.flatMap((section): Span[] => {
    const { title, titleLine, texts } = section;
    const kept = shown.get(section) ?? 0;
    const spans: Span[] = [keep([title, ...texts.slice(0, kept)].join("\n"), { startLine: titleLine })];
    if (kept === texts.length) return spans;
    return [...spans, { kind: "omitted", startLine: titleLine + 1 + kept, endLine: titleLine + texts.length }];
  });
  return { whole, reduction };
}
