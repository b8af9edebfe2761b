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
const MAX_COLUMN_STEPS = 200;

/** Writing inside a row copies it, so a longer row is only ever replaced or added to. */
const MAX_EDITED_CHARACTERS = 4000;

const CONTROL = /[\0-\x08\x0b-\x1f\x7f]/;
const MOVE = /(\r|\x08|\x1b[78M]|\x1b\[\d{0,4}(?:;\d{0,4})?[A-HJKsu])/;
const INVISIBLE = /[\0-\x08\x0b-\x1f\x7f]/g;

/** A frame such as `3 failed, 12/40` names errors, but the next frame says the same and more. */
const RUNNING_COUNT = /\d%|\d\/\d|\d (?:failed|errors?)/;

class Screen {
  rows: Line[] = [];
  row = 0;
  #column = 0;
  #savedRow?: Line;
  #overwritten = new Map<Line, Set<string>>();

  /** Moves to the start of the next row, and plays one raw line there. */
  play(line: Line): void {
    const { text } = line;
    if (this.rows.length > 0) this.row++;
    this.#column = 0;
    const row = this.rows[this.row] ?? { ...line, text: "" };
    this.rows[this.row] = row;
    if (row.text === "" && !CONTROL.test(text)) {
      row.text = text;
      return;
    }
    for (const [index, part] of text.split(MOVE).entries()) {
      if (index % 2 === 1) this.#move(part);
      else if (part !== "") this.#write(stripAnsi(part).replace(INVISIBLE, ""));
    }
  }

  /** Takes all but the last `kept` rows off the screen, each after the errors that were written over in it. */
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
    if (!text.startsWith(row.text) && !RUNNING_COUNT.test(row.text) && isErrorLine(row.text)) {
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
    else if (this.#column >= row.text.length) row.text = row.text.padEnd(this.#column) + text;
    // Spaces at the end of a redrawn row only rub out the frame before.
    else this.#set(row, (row.text.slice(0, this.#column) + text + row.text.slice(end)).trimEnd());
    this.#column = end;
  }

  /** `code` is a carriage return, a backspace or an escape sequence, whose last character names the action. */
  #move(code: string): void {
    const row = this.rows[this.row] as Line;
    const action = code.at(-1) ?? "";
    const amount = Number.parseInt(code.slice(2), 10) || 0;
    this.#column = this.#columnAfter(action, Math.max(1, amount));
    this.row = this.#rowAfter(action, Math.max(1, amount));
    if ("7s".includes(action)) this.#savedRow = row;
    if (action === "K" || (action === "J" && amount === 0)) this.#erase(row, amount, action === "J");
  }

  #columnAfter(action: string, steps: number): number {
    if ("\rEFH".includes(action)) return 0;
    if ("\bD".includes(action)) return Math.max(0, this.#column - steps);
    if (action === "C") return this.#column + Math.min(steps, MAX_COLUMN_STEPS);
    return action === "G" ? Math.min(steps, MAX_COLUMN_STEPS) - 1 : this.#column;
  }

  #rowAfter(action: string, steps: number): number {
    if ("AFM".includes(action)) return Math.max(0, this.row - steps);
    if ("BE".includes(action)) return Math.min(this.rows.length - 1, this.row + steps);
    return "8u".includes(action) && this.#savedRow ? Math.max(0, this.rows.indexOf(this.#savedRow)) : this.row;
  }

  /** Mode 0 erases from the cursor on, 1 up to the cursor, and 2 the whole row. */
  #erase(row: Line, mode: number, isDownward: boolean): void {
    if (row.text.length > MAX_EDITED_CHARACTERS && this.#column > 0) return;
    const rest = mode === 1 ? row.text.slice(this.#column + 1) : "";
    this.#set(row, mode === 0 ? row.text.slice(0, this.#column) : rest && " ".repeat(this.#column + 1) + rest);
    if (isDownward) for (const below of this.rows.slice(this.row + 1)) this.#set(below, "");
  }
}

/** Each row has the number of the raw line that began it. */
export function* playOnTerminal(lines: Iterable<Line>): Generator<Line> {
  const screen = new Screen();
  let nextNumber = 1;
  for (const line of lines) {
    // Where lines were set aside, a move upwards must not reach the unrelated rows before them.
    if (line.number !== nextNumber) yield* screen.release(0);
    nextNumber = line.number + 1;
    screen.play(line);
    if (screen.rows.length >= 2 * SCREEN_ROWS) yield* screen.release(SCREEN_ROWS);
  }
  yield* screen.release(0);
}
