/** Builds the reply of `symbol_slice`: exact lines under `path:start-end` headers, within the reply limit. */
import { type LineRange, splitLines } from "../../text/lines.ts";
import { BODY_LIMIT } from "../../text/reduction.ts";
import { formatCount } from "../../text/words.ts";
import { joinBlocks } from "../budget.ts";
import { formatPlace } from "../definitions.ts";
import { REPLACED_BYTES_NOTE, type Source } from "../source.ts";

/** Kept back for notes, which say what did not fit. */
const NOTE_ROOM = { characters: 2500, lines: 30 };
const MAX_DEFERRED_NAMED = 20;

export class SlicePage {
  readonly #blocks: string[] = [];
  readonly #shown = new Map<string, { source: Source; lines: string[]; ranges: LineRange[] }>();
  readonly #deferred: string[] = [];
  #characters = BODY_LIMIT.characters - NOTE_ROOM.characters;
  #lines = BODY_LIMIT.lines - NOTE_ROOM.lines;

  /** The files of which lines or an outline were shown. */
  get sources(): Source[] {
    return [...this.#shown.values()].map(({ source }) => source);
  }

  get charactersLeft(): number {
    return this.#characters;
  }

  get text(): string {
    const next = this.#deferred.slice(0, MAX_DEFERRED_NAMED).join(",");
    const more = this.#deferred.length - MAX_DEFERRED_NAMED;
    const note = `[reply limit reached. Next: symbol_slice with symbol "${next}"${more > 0 ? `; ${more} more after those` : ""}]`;
    return joinBlocks([...this.#blocks, ...(next ? [note] : [])]);
  }

  /** Lines that are not source: an outline, candidates or a remark. */
  addLines(lines: readonly string[], source?: Source): void {
    if (source) this.#open(source);
    const count = this.#take(lines, 0, lines.length);
    const shown = lines.slice(0, Math.max(1, count));
    if (shown.length < lines.length) shown.push(`[${lines.length - shown.length} more lines do not fit in this reply]`);
    this.#blocks.push(shown.join("\n"));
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
    if (first.length > BODY_LIMIT.characters - 2 * NOTE_ROOM.characters) {
      this.addNote(
        `${source.name}:${startLine} is one line of ${formatCount(first.length)} characters (minified or generated), too long for a reply. Use grep -o or jq on it`,
      );
      if (startLine < endLine) this.#addSlice(source, startLine + 1, endLine);
      return;
    }
    this.#characters -= formatPlace(source.name, { startLine, endLine }).length + 1;
    this.#lines--;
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
    for (; at < to && this.#lines > 0 && (lines[at] ?? "").length < this.#characters; at++) {
      this.#characters -= (lines[at] ?? "").length + 1;
      this.#lines--;
    }
    return at - from;
  }

  #open(source: Source) {
    const shown = this.#shown.get(source.file) ?? { source, lines: splitLines(source.text), ranges: [] };
    this.#shown.set(source.file, shown);
    return shown;
  }
}
