/** Reads pages of a stored output. Only terminal escapes are taken out; nothing is reduced again. */
import { createReadStream } from "node:fs";
import { createColourRemover } from "../reduce/diff/git-colours.ts";
import { findOutput } from "../store/outputs.ts";
import { createOutputDecoder } from "../text/decode.ts";
import { formatRange, type LineRange, parseRange } from "../text/lines.ts";
import { bodyRoom, sizeLimit } from "../text/reply-limit.ts";
import { isWithin, minSize, minus, type Size, sizeOfRow, sliceWhole, takeEnd } from "../text/size.ts";
import { UsageError, UserError } from "../text/user-error.ts";
import { plural } from "../text/words.ts";

/** The page for a call that names no range: enough to get one's bearings. A named range may fill the reply. */
const FIRST_PAGE = sizeLimit({ characters: 16_000, lines: 400 });

/** How much of a long line is shown on each side of a match. */
const MATCH_CONTEXT_CHARACTERS = 500;

export interface RecallRequest {
  handle: string;
  /** `120-180`, or `7:44000` to start 44,000 characters into line 7. */
  lines?: string;
  find?: string;
}

function parseLines(lines: string): LineRange & { offset: number } {
  const [, start, offset, end = ""] = /^(\d+):(\d+)(-\d*)?$/.exec(lines.trim()) ?? [];
  const range = parseRange(start === undefined ? lines : start + end);
  if (!range) throw new UsageError(`lines must be a line or a rising range, such as 120 or 120-180.`);
  return { ...range, offset: Number(offset ?? 0) };
}

/** Calls `visit` for every line, yielding to the event loop between chunks. Gives the number of lines. */
async function scanLines(file: string, visit: (text: string, number: number) => void): Promise<number> {
  let decode: ReturnType<typeof createOutputDecoder> | undefined;
  let open = "";
  let count = 0;
  for await (const chunk of createReadStream(file)) {
    decode ??= createOutputDecoder(chunk);
    const lines = decode(chunk).split("\n");
    lines[0] = open + lines[0];
    open = lines.pop() ?? "";
    for (const text of lines) visit(text, ++count);
  }
  open += decode?.() ?? "";
  if (open !== "") visit(open, ++count);
  return count;
}

function excerpt(text: string, at: number, number: number): string {
  const start = Math.max(0, at - MATCH_CONTEXT_CHARACTERS);
  const end = at + 2 * MATCH_CONTEXT_CHARACTERS;
  const shown = sliceWhole(text, start, end);
  return `${number}:${start > 0 ? `${start}: …` : " "}${shown}${end < text.length ? "…" : ""}`;
}

/** One page of a recall, filled row by row. */
class Page {
  readonly rows: string[] = [];
  /** Where the next page starts, once this one is full. */
  next?: string;
  #room: Size;

  constructor(room: Size) {
    this.#room = room;
  }

  /** `row` starts `offset` characters into line `number`. A row that is longer than a whole page is split. */
  add(row: string, number: number, offset: number): void {
    const size = sizeOfRow(row);
    if (isWithin(size, this.#room)) {
      this.rows.push(row);
      this.#room = minus(this.#room, size);
    } else if (this.rows.length > 0) {
      this.next = `${number}`;
    } else {
      const part = takeEnd(row, this.#room, "head");
      this.rows.push(part);
      this.next = `${number}:${offset + part.length}`;
    }
  }
}

export async function recallPage({ handle, lines, find }: RecallRequest, replyLimit: Size): Promise<string> {
  const file = findOutput(handle.trim().replace(/^recall\s+/, ""));
  const wanted = parseLines(lines ?? "1-");
  const room = bodyRoom(replyLimit);
  const page = new Page(lines === undefined ? minSize(FIRST_PAGE, room) : room);
  const uncolour = createColourRemover();
  let matches = 0;

  const total = await scanLines(file, (rawText, number) => {
    // It must see every line, to know which lie inside a patch, where escapes may be the change.
    const plain = uncolour(rawText);
    // A search goes on past a full page, to count its matches.
    if (number < wanted.startLine || number > wanted.endLine || (page.next && !find)) return;
    const offset = number === wanted.startLine ? wanted.offset : 0;
    const at = find ? plain.indexOf(find, offset) : 0;
    if (at === -1) return;
    matches++;
    if (!page.next) page.add(find ? excerpt(plain, at, number) : plain.slice(offset), number, offset);
  });

  const { rows, next } = page;
  if (wanted.startLine > Math.max(total, 1)) {
    throw new UserError(`Output ${handle} has ${plural(total, "line")}. Ask for lines within 1-${total}.`);
  }
  const endLine = Math.min(wanted.endLine, total);
  const header = find
    ? `${plural(matches, "matching line")} of ${total}${matches === 0 ? " (find is literal and case-sensitive)" : ""}`
    : `lines ${formatRange({ startLine: wanted.startLine, endLine: wanted.startLine + rows.length - 1 })} of ${total}`;
  return [next ? `${header}, next: lines ${next}-${endLine}` : header, ...rows].join("\n");
}
