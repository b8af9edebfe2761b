/** Builds the reply of `symbol_slice`: exact lines under `path:start-end` headers, within the reply limit. */
import { type LineRange, splitLines } from "../../text/lines.ts";
import { bodyRoom } from "../../text/reply-limit.ts";
import { asciiSize, countFitting, isWithin, minSize, minus, type Size, scaleSize, sizeOfRow } from "../../text/size.ts";
import { formatCount, plural } from "../../text/words.ts";
import { joinBlocks } from "../budget.ts";
import { formatPlace } from "../definitions.ts";
import { REPLACED_BYTES_NOTE, type Source } from "../source.ts";

/** Kept back for notes, which say what did not fit. */
const NOTE_ROOM = { most: asciiSize(2500, 30), share: 0.15 };
const MAX_DEFERRED_NAMED = 20;

export class SlicePage {
  readonly #blocks: string[] = [];
  readonly #shown = new Map<string, { source: Source; lines: string[]; ranges: LineRange[] }>();
  readonly #deferred: string[] = [];
  /** What the body of a reply may fill. */
  readonly wholeRoom: Size;
  /** Half of the room for notes. One half names the slices that did not fit, and the other takes remarks. */
  readonly #halfOfNotes: Size;
  /** Leaves room for a header on an empty page. */
  readonly #longestLine: Size;
  #left: Size;
  #leftForRemarks: Size;
  #droppedRemarks = 0;

  constructor(replyLimit: Size) {
    this.wholeRoom = bodyRoom(replyLimit);
    const notes = minSize(NOTE_ROOM.most, scaleSize(this.wholeRoom, NOTE_ROOM.share));
    this.#halfOfNotes = { ...scaleSize(notes, 0.5), tokens: 0 };
    this.#leftForRemarks = this.#halfOfNotes;
    this.#left = minus(this.wholeRoom, notes);
    this.#longestLine = minus(this.#left, notes);
  }

  /** The files of which lines or an outline were shown. */
  get sources(): Source[] {
    return [...this.#shown.values()].map(({ source }) => source);
  }

  get roomLeft(): Size {
    return this.#left;
  }

  get text(): string {
    const dropped = `[${plural(this.#droppedRemarks, "more answer")} did not fit in this reply. Ask for fewer symbols]`;
    return joinBlocks([...this.#blocks, ...(this.#droppedRemarks > 0 ? [dropped] : []), ...this.#describeDeferred()]);
  }

  #describeDeferred(): string[] {
    if (this.#deferred.length === 0) return [];
    const measure = (place: string) => ({ ...sizeOfRow(place), lines: 0 });
    const count = Math.max(1, countFitting(this.#deferred.slice(0, MAX_DEFERRED_NAMED), this.#halfOfNotes, measure));
    const more = count < this.#deferred.length ? `; ${this.#deferred.length - count} more after those` : "";
    return [
      `[reply limit reached. Next: symbol_slice with symbol "${this.#deferred.slice(0, count).join(",")}"${more}]`,
    ];
  }

  /** Lines that are not source: an outline, candidates or a remark. On a full page, the first takes a note's room. */
  addLines(lines: readonly string[], source?: Source): void {
    if (source) this.#open(source);
    const count = this.#take(lines, 0, lines.length);
    const shown = lines.slice(0, Math.max(1, count));
    if (shown.length < lines.length) shown.push(`[${lines.length - shown.length} more lines do not fit in this reply]`);
    const unpaid = count < lines.length ? sizeOfRow(shown.slice(count).join("\n")) : asciiSize(0);
    if (count > 0 || isWithin(unpaid, this.#leftForRemarks)) {
      this.#leftForRemarks = minus(this.#leftForRemarks, unpaid);
      this.#blocks.push(shown.join("\n"));
    } else this.#droppedRemarks++;
  }

  addNote(note: string): void {
    this.addLines([`[${note}]`]);
  }

  /** Ranges in the file's order. Those that only blank lines part become one slice, and one already shown is skipped. */
  addSlices(source: Source, ranges: readonly LineRange[]): void {
    const { lines } = this.#open(source);
    const joined: LineRange[] = [];
    for (const { startLine, endLine } of ranges) {
      const last = joined.at(-1);
      if (last && lines.slice(last.endLine, startLine - 1).every((line) => line.trim() === "")) {
        last.endLine = Math.max(last.endLine, endLine);
      } else joined.push({ startLine, endLine });
    }
    for (const range of joined) this.#addSlice(source, range.startLine, Math.min(range.endLine, lines.length));
  }

  #addSlice(source: Source, startLine: number, endLine: number): void {
    const { lines, ranges } = this.#open(source);
    if (ranges.some((shown) => shown.startLine <= startLine && endLine <= shown.endLine)) return;
    const first = lines[startLine - 1] ?? "";
    if (!isWithin(sizeOfRow(first), this.#longestLine)) {
      this.addNote(
        `${source.name}:${startLine} is one line of ${formatCount(first.length)} characters (minified or generated), too long for a reply. Use grep -o or jq on it`,
      );
      if (startLine < endLine) this.#addSlice(source, startLine + 1, endLine);
      return;
    }
    this.#left = minus(this.#left, sizeOfRow(formatPlace(source.name, { startLine, endLine })));
    const lastLine = startLine - 1 + this.#take(lines, startLine - 1, endLine);
    if (lastLine < endLine) this.#deferred.push(formatPlace(source.name, { startLine: lastLine + 1, endLine }));
    if (lastLine < startLine) return;
    const range = { startLine, endLine: lastLine };
    const body = lines.slice(startLine - 1, lastLine).join("\n");
    const lacksNewline = lastLine === lines.length && !source.text.endsWith("\n");
    ranges.push(range);
    this.#blocks.push(`${formatPlace(source.name, range)}\n${body}${lacksNewline ? "" : "\n"}`);
    if (body.includes("\ufffd")) this.addNote(REPLACED_BYTES_NOTE);
  }

  /** How many of `lines`, from index `from` and before `to`, still fit. Their room is used up. */
  #take(lines: readonly string[], from: number, to: number): number {
    let at = from;
    for (; at < to; at++) {
      const size = sizeOfRow(lines[at] ?? "");
      if (!isWithin(size, this.#left)) break;
      this.#left = minus(this.#left, size);
    }
    return at - from;
  }

  #open(source: Source) {
    const shown = this.#shown.get(source.file) ?? { source, lines: splitLines(source.text), ranges: [] };
    this.#shown.set(source.file, shown);
    return shown;
  }
}
