/** Turns a reduction into a body: writes the markers, and holds the line and reply limits. */
import { formatRange } from "../text/lines.ts";
import { CUT_SHARES, MAX_LINE_CHARACTERS, type OmittedSpan, type Reduction } from "../text/reduction.ts";
import { roomWhenCut } from "../text/reply-limit.ts";
import { countFitting, type Size, scaleSize, sizeOfRow, sliceWhole, textFits } from "../text/size.ts";

/** A line of the body, with the raw lines that it stands for when those are known. */
interface Row {
  text: string;
  startLine?: number;
  endLine?: number;
  isUnclipped?: boolean;
}

export function marker(span: Omit<OmittedSpan, "kind">): string {
  const noun = span.startLine === span.endLine ? "line" : "lines";
  return `[… ${span.label ? `${span.label}, ` : ""}${noun} ${formatRange(span)}]`;
}

function toRows(reduction: Reduction): Row[] {
  return reduction.flatMap((span): Row[] => {
    if (span.kind === "omitted") {
      const text = marker(span);
      return [{ ...span, text: span.text !== undefined && span.text.length <= text.length ? span.text : text }];
    }
    return span.text.split("\n").map((text, index) => {
      const line = span.startLine && span.startLine + index;
      return { text, startLine: line, endLine: line, isUnclipped: span.isUnclipped };
    });
  });
}

/** Cuts the middle out of an overlong line. Both ends stay, since a long line often closes with its verdict. */
function clipRow(row: Row): Row {
  if (row.text.length <= MAX_LINE_CHARACTERS) return row;
  const gap = ` [… middle of line${row.startLine ? ` ${row.startLine}` : ""} cut] `;
  return { ...row, text: sliceWhole(row.text, 0, 1500) + gap + sliceWhole(row.text, -400) };
}

/** The last resort, for a reduction that its reducer could not bring under the limit. */
function cutMiddle(rows: readonly Row[], room: Size): Row[] {
  const measure = (row: Row) => sizeOfRow(row.text);
  const headCount = countFitting(rows, scaleSize(room, CUT_SHARES.head), measure);
  const tailStart = rows.length - countFitting(rows.toReversed(), scaleSize(room, CUT_SHARES.tail), measure);
  const startLine = rows[headCount]?.startLine;
  const endLine = rows[tailStart - 1]?.endLine;
  const isRange = startLine !== undefined && endLine !== undefined && startLine <= endLine;
  const text = isRange ? marker({ startLine, endLine }) : `[… ${tailStart - headCount} more lines]`;
  return [...rows.slice(0, headCount), { text }, ...rows.slice(tailStart)];
}

function isJson(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

const join = (rows: readonly Row[]) => rows.map((row) => row.text).join("\n");

/** The size of a reduction once its markers are written and its overlong lines are cut. */
export function sizeAsShown(reduction: Reduction): Size {
  return sizeOfRow(join(toRows(reduction).map(clipRow)));
}

/** With `clipLines`, overlong lines are cut even when the body would fit, unless they are JSON. */
export function renderBody(reduction: Reduction, room: Size, { clipLines }: { clipLines: boolean }): string {
  const rows = toRows(reduction);
  const whole = join(rows);
  if (textFits(whole, room)) {
    const isLong = (row: Row) => row.text.length > MAX_LINE_CHARACTERS && !row.isUnclipped;
    if (!clipLines || !rows.some(isLong) || isJson(whole)) return whole;
    return join(rows.map((row) => (isLong(row) && !isJson(row.text) ? clipRow(row) : row)));
  }
  const clipped = rows.map(clipRow);
  return textFits(join(clipped), room) ? join(clipped) : join(cutMiddle(clipped, roomWhenCut(room)));
}
