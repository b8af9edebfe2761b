/** Bounds what is held of a huge output. Repeats go first, so errors and rare lines reach the reducers. */
import type { Line } from "../../text/lines.ts";
import { isErrorLine } from "./salience.ts";

/** An output within this weight is held whole, and so is this much of a larger one's start. */
const WHOLE = 4_000_000;
/** The weight held of the middle, for rare lines and for errors each, and of the end. */
const SHARE = 3_000_000;
const LINE_WEIGHT = 40;
const MAX_LINE_CHARACTERS = 8000;
const COPIES_OF_A_SHAPE = 20;
const COPIES_OF_AN_ERROR = 5000;
const LINES_AFTER_AN_ERROR = 12;
const MAX_SHAPES = 200_000;

const weigh = (line: Line) => line.text.length + LINE_WEIGHT;

/** A hash of the line's start in which all words that hold a digit are alike. */
function shapeOf(text: string): number {
  let [hash, beforeWord, hasDigit] = [0, 0, false];
  for (let at = 0, end = Math.min(text.length, 300); at <= end; at++) {
    const code = at < end ? text.charCodeAt(at) : 0;
    const isDigit = code >= 48 && code <= 57;
    hasDigit ||= isDigit;
    hash = (Math.imul(hash, 31) + code) | 0;
    if (isDigit || ((code | 32) >= 97 && (code | 32) <= 122)) continue;
    if (hasDigit) hash = (Math.imul(beforeWord, 37) + code) | 0;
    [beforeWord, hasDigit] = [hash, false];
  }
  return hash;
}

/** A slice of a string keeps the whole string alive, here a chunk of the output. */
function detach({ number, text }: Line): Line {
  const ends = text.length > MAX_LINE_CHARACTERS ? `${text.slice(0, 6000)} … ${text.slice(-1000)}` : text;
  return { number, text: Buffer.from(ends).toString() };
}

export function sieveLines(lines: Iterable<Line>): Line[] {
  const held: Line[] = [];
  const shapes = new Map<number, { count: number; isError: boolean; last?: Line }>();
  const room = { head: WHOLE, rare: SHARE, errors: SHARE };
  let followers = 0;

  const sift = (line: Line) => {
    const key = shapeOf(line.text);
    let shape = shapes.get(key);
    if (!shape) {
      shape = { count: 0, isError: isErrorLine(line.text) };
      if (shapes.size < MAX_SHAPES) shapes.set(key, shape);
    }
    const isRare = ++shape.count <= COPIES_OF_A_SHAPE;
    // A status code is a number like any other to the shape.
    const isError = (shape.isError && shape.count <= COPIES_OF_AN_ERROR) || line.text.includes('" 5');
    followers = isError && isRare ? LINES_AFTER_AN_ERROR : followers - 1;
    const share = isError || followers > 0 ? "errors" : "rare";
    // The first error of a shape has a reserve of its own.
    const floor = shape.isError && shape.count === 1 ? -SHARE : 0;
    if ((isRare || share === "errors") && room[share] > floor) {
      shape.last = detach(line);
      room[share] -= weigh(shape.last);
      held.push(shape.last);
    } else if (shape.last) {
      shape.last.repeats = (shape.last.repeats ?? 0) + 1;
    }
  };

  let tail: Line[] = [];
  let [tailStart, tailWeight] = [0, 0];
  for (const line of lines) {
    if (room.head > 0) {
      room.head -= weigh(line);
      held.push(line);
      continue;
    }
    tail.push(line);
    tailWeight += weigh(line);
    while (tailWeight > SHARE && tailStart < tail.length - 1) {
      const oldest = tail[tailStart++] as Line;
      tailWeight -= weigh(oldest);
      sift(oldest);
    }
    if (tailStart * 4 > tail.length) [tail, tailStart] = [tail.slice(tailStart), 0];
  }
  return held.concat(tail.slice(tailStart));
}
