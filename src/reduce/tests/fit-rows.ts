/** Fits the rows of a runner's own reports. They are alike by nature, so they are not folded as a log's would be. */
import type { Line } from "../../text/lines.ts";
import { keep, omit, type Span } from "../../text/reduction.ts";
import { countFitting, minus, type Size, scaleSize } from "../../text/size.ts";
import { groupSimilar } from "../noise/similar.ts";
import { BARE_MARKER_SIZE, sizeOfSpans } from "../size.ts";

const TABLE_RULE = /^[-=|+ ]*$/;

/** The share of the room for the rows that stand out, and of the rest for the first rows. */
const SHARES = { standouts: 0.5, head: 0.7 };

const keepRow = ({ text, number }: Line) => keep(text.trimEnd(), { startLine: number });
const countFittingRows = (rows: readonly Line[], room: Size) =>
  countFitting(rows, room, (row) => sizeOfSpans([keepRow(row)]));

/** The rows with the least or the greatest number of a column, a zero, or a rare word. */
function findStandouts(rows: readonly Line[]): Line[] {
  const groups = groupSimilar(rows.map(({ text }) => text));
  const indexes = [
    ...groups.flatMap(({ standouts }) => standouts),
    ...groups.flatMap(({ isRare, members }) => (isRare ? members.slice(0, 1) : [])),
  ];
  return [...new Set(indexes)].map((index) => rows[index] as Line);
}

/** A marker stands for each run of rows that are not `shown`. */
function markGaps(rows: readonly Line[], shown: ReadonlySet<Line>): Span[] {
  let gapStart = 0;
  return rows.flatMap((row, index): Span[] => {
    if (shown.has(row)) {
      gapStart = index + 1;
      return [keepRow(row)];
    }
    const next = rows[index + 1];
    return next && !shown.has(next) ? [] : [omit(rows.slice(gapStart, index + 1))];
  });
}

function fitRows(lines: readonly Line[], room: Size, findWanted: (rows: readonly Line[]) => Line[]): Span[] {
  const rows = lines.filter((line) => !TABLE_RULE.test(line.text));
  if (countFittingRows(rows, room) === rows.length) return rows.map(keepRow);
  const wanted = findWanted(rows);
  const withMarker = (row: Line) => [keepRow(row), omit([row])];
  const count = countFitting(wanted, scaleSize(room, SHARES.standouts), (row) => sizeOfSpans(withMarker(row)));
  const middle = wanted.slice(0, count);
  const ends = minus(minus(room, { ...BARE_MARKER_SIZE, tokens: 0 }), sizeOfSpans(middle.flatMap(withMarker)));
  const head = rows.slice(0, countFittingRows(rows, scaleSize(ends, SHARES.head)));
  const tail = rows.slice(rows.length - countFittingRows(rows.toReversed(), scaleSize(ends, 1 - SHARES.head)));
  return markGaps(rows, new Set([...head, ...middle, ...tail]));
}

export function keepHeadAndTail(lines: readonly Line[], room: Size): Span[] {
  return fitRows(lines, room, () => []);
}

/** For coverage, durations and benchmarks, whose best and worst rows may stand anywhere. */
export function keepEndsAndStandouts(lines: readonly Line[], room: Size): Span[] {
  return fitRows(lines, room, findStandouts);
}
