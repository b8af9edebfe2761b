/** Tables and charts for a terminal. */
import { formatCount } from "../text/words.ts";

export const CHART = { rows: 8, columns: 60 };

const FIGURE = /^[-+]?[\d,.]+%?$/;

/** A column whose first cell is a figure is aligned right, under its heading. */
export function formatTable(headings: string[], rows: (string | number)[][]): string {
  const cells = [headings, ...rows].map((row) =>
    row.map((cell) => (typeof cell === "number" ? formatCount(cell) : cell)),
  );
  const widths = headings.map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number) =>
    column > 0 && FIGURE.test(cells[1]?.[column] ?? "")
      ? cell.padStart(widths[column] ?? 0)
      : cell.padEnd(widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}

/** A column for each value, or for the largest of several. */
export function chartColumnsOf(values: readonly number[]): number[] {
  const step = Math.ceil(values.length / CHART.columns);
  return values.flatMap((_, at) => (at % step === 0 ? Math.max(...values.slice(at, at + step)) : []));
}

/** The rows of a chart of tokens up to `maxTokens`, from the top. `drawRow` gets the tokens at a row's foot, and its height. */
export function formatChart(maxTokens: number, drawRow: (floor: number, height: number) => string): string {
  const height = Math.max(1, Math.ceil(maxTokens / CHART.rows / 1000)) * 1000;
  return Array.from({ length: CHART.rows }, (_, index) => {
    const floor = (CHART.rows - 1 - index) * height;
    return `${`${(floor + height) / 1000}k`.padStart(5)} │${drawRow(floor, height)}`.trimEnd();
  }).join("\n");
}
