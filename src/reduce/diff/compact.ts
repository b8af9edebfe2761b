/** Formats changes compactly: a line for each file and hunk, then the changed lines as they are. */
import { BODY_LIMIT, keep, type Reduction, type Span } from "../../text/reduction.ts";
import { isOverdrawn, minus, type Size } from "../../text/size.ts";
import { append } from "../scan.ts";
import { MARKER_SIZE, sizeOfSpans } from "../size.ts";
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

const MARKER_CHARACTERS = 26;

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
      left = minus(left, { ...sizeOfSpans([keep(text)]), characters: text.length + 1 });
      return isOverdrawn(left);
    });
    return { count: over === -1 ? section.texts.length : over, left };
  };
  let left = room;
  const cut: Section[] = [];
  for (const section of open) {
    // A file shown whole gives back the room kept for its marker.
    const taken = take(section, minus(left, { tokens: -MARKER_SIZE.tokens, characters: -MARKER_CHARACTERS, lines: 0 }));
    if (taken.count < section.texts.length) {
      cut.push(section);
      continue;
    }
    left = taken.left;
    shown.set(section, taken.count);
  }
  const parts = Math.min(cut.length, 5);
  const share = { tokens: left.tokens / parts, characters: left.characters / parts, lines: left.lines / parts - 1 };
  for (const section of cut.slice(0, parts)) {
    const { count } = take(section, share);
    if (count >= MIN_PARTIAL_LINES) shown.set(section, count);
  }
  return shown;
}

/** Puts ten titles on a line, for a diff with more files than a reply has lines or characters for. */
function packTitles(sections: readonly Section[], lastLine: number): Span[] {
  const spans: Span[] = [];
  for (let at = 0; at < sections.length; at += 10) {
    spans.push(
      keep(
        sections
          .slice(at, at + 10)
          .map((section) => section.title)
          .join("; "),
      ),
    );
  }
  return [...spans, { kind: "omitted", startLine: 1, endLine: lastLine, label: "the changes" }];
}

/** `whole` has every line of every file. The markers of `reduction` count its lines. */
export function compactChanges(
  files: readonly ShownChange[],
  maxTokens: number,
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
  const markers = { tokens: count * MARKER_SIZE.tokens, characters: count * MARKER_CHARACTERS, lines: count };
  const room = minus(minus({ ...BODY_LIMIT, tokens: maxTokens } as Size, titles), markers);
  if (room.characters < 0 || room.lines < 0) return { whole, reduction: packTitles(sections, all.length) };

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
