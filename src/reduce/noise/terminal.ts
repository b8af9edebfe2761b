// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are this file's subject
/**
 * Plays output as a terminal would, so that only the last frame of a redraw is left. Unlike a terminal it keeps
 * tabs, never wraps, loses nothing to a cleared screen, and saves an error that a later frame wrote over.
 */
import stripAnsi from "strip-ansi";
import type { Line } from "../../text/lines.ts";
import { isErrorLine } from "./salience.ts";

/** How far up the cursor can go. Older rows are final. */
const SCREEN_ROWS = 200;

/** Writing inside a row copies it, so a longer row is only ever replaced or added to. */
const MAX_EDITED_CHARACTERS = 4000;

const CONTROL = /[\0-\x08\x0b-\x1f\x7f]/;
const MOVE = /(\r|\x08|\x1b[78M]|\x1b\[\d{0,4}(?:;\d{0,4})?[A-HJKsu])/;
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f]/g;

class Screen {
  rows: Line[] = [];
  row = 0;
  #column = 0;
  #savedRow?: Line;
  #overwritten = new Map<Line, Set<string>>();

  /** Moves to the start of the next row. `number` is the raw line that starts there. */
  feed(number: number): void {
    if (this.rows.length > 0) this.row++;
    this.rows[this.row] ??= { number, text: "" };
    this.#column = 0;
  }

  play(text: string): void {
    const row = this.rows[this.row] as Line;
    if (row.text === "" && !CONTROL.test(text)) {
      row.text = text;
      return;
    }
    for (const [index, part] of text.split(MOVE).entries()) {
      if (index % 2 === 1) this.#move(part);
      else if (part !== "") this.#write(stripAnsi(part).replace(INVISIBLE, ""));
    }
  }

  /** Gives up all but the last `kept` rows. */
  *release(kept: number): Generator<Line> {
    const rows = this.rows.splice(0, this.rows.length - kept);
    this.row = Math.max(0, this.row - rows.length);
    for (const row of rows) {
      for (const text of this.#overwritten.get(row) ?? []) {
        if (!this.rows.concat(rows).some((each) => each.text.includes(text))) yield { number: row.number, text };
      }
      this.#overwritten.delete(row);
      yield row;
    }
  }

  #set(row: Line, text: string): void {
    if (!text.startsWith(row.text) && !/\d%|\d\/\d|\d (?:failed|errors?)/.test(row.text) && isErrorLine(row.text)) {
      const saved = this.#overwritten.get(row) ?? new Set();
      if (saved.size < 3) this.#overwritten.set(row, saved.add(row.text.trim()));
    }
    row.text = text;
  }

  #write(text: string): void {
    const row = this.rows[this.row] as Line;
    const end = this.#column + text.length;
    if (text === "") return;
    if (row.text.length > MAX_EDITED_CHARACTERS) row.text = this.#column === 0 ? text : row.text + text;
    else this.#set(row, row.text.slice(0, this.#column).padEnd(this.#column) + text + row.text.slice(end));
    this.#column = end;
  }

  #move(code: string): void {
    const row = this.rows[this.row] as Line;
    const action = code.at(-1) ?? "";
    const amount = Number.parseInt(code.slice(2), 10) || 0;
    const steps = Math.max(1, amount);
    if ("\rEFH".includes(action)) this.#column = 0;
    if ("AFM".includes(action)) this.row = Math.max(0, this.row - steps);
    else if ("BE".includes(action)) this.row = Math.min(this.rows.length - 1, this.row + steps);
    else if ("\bD".includes(action)) this.#column = Math.max(0, this.#column - steps);
    else if (action === "C") this.#column += Math.min(steps, 200);
    else if (action === "G") this.#column = Math.min(steps, 200) - 1;
    else if ("7s".includes(action)) this.#savedRow = row;
    else if ("8u".includes(action) && this.#savedRow) this.row = Math.max(0, this.rows.indexOf(this.#savedRow));
    else if (action === "K" || (action === "J" && amount === 0)) this.#erase(row, amount, action === "J");
  }

  #erase(row: Line, mode: number, isDownward: boolean): void {
    if (row.text.length > MAX_EDITED_CHARACTERS && this.#column > 0) return;
    const rest = mode === 1 ? row.text.slice(this.#column + 1) : "";
    this.#set(row, mode === 0 ? row.text.slice(0, this.#column) : rest && " ".repeat(this.#column + 1) + rest);
    if (isDownward) for (const below of this.rows.slice(this.row + 1)) this.#set(below, "");
  }
}

/** Each row has the number of the raw line that began it. */
export function* renderTerminal(texts: Iterable<string>): Generator<Line> {
  const screen = new Screen();
  let number = 0;
  for (const text of texts) {
    screen.feed(++number);
    screen.play(text);
    if (screen.rows.length >= 2 * SCREEN_ROWS) yield* screen.release(SCREEN_ROWS);
  }
  yield* screen.release(0);
}
