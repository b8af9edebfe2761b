/**
 * Bounds what is held of a huge output: its two ends, and from its middle the errors and the rare lines. A line that
 * is set aside still counts, as a repeat of a held line of the same shape.
 */
import { countIdenticalLines, type Line, splitLines, streamBlocks } from "../../text/lines.ts";
import { isErrorLine } from "./salience.ts";

/** A line's weight is about the bytes that it takes to hold: its characters, and this many more. */
const LINE_WEIGHT = 40;
const HEAD_WEIGHT = 4_000_000;
const TAIL_WEIGHT = 3_000_000;
/** Each reason to hold a line of the middle has its own room, so that no flood of one kind crowds out another. */
const MIDDLE_WEIGHTS = { newError: 1_000_000, error: 2_000_000, rare: 1_500_000, newNumbers: 500_000 };

const COPIES_OF_A_SHAPE = 20;
const COPIES_OF_AN_OUTLINE = 2000;
const COPIES_OF_AN_ERROR = 5000;
const LINES_AFTER_AN_ERROR = 12;
const MAX_IDENTICAL_LINES = 2000;
const MAX_SHAPES = 100_000;
const MAX_HELD_LINE_CHARACTERS = 8000;

const [NEWLINE, ZERO] = [10, 48];
const isDigit = (code: number) => code >= 48 && code <= 57;
const isLetter = (code: number) => (code | 32) >= 97 && (code | 32) <= 122;

/** Hashes stay within 30 bits, which V8 stores without allocating. */
const mix = (hash: number, value: number) => Math.imul(hash ^ value, 0x2c1b3c6d) >>> 2;

/** What is compared of a word that holds a digit: its length, and whether it could be a zero or an HTTP error status. */
function numberClass(length: number, firstCode: number): number {
  const isTelling = length === 1 ? firstCode === ZERO : length === 3 && (firstCode === 52 || firstCode === 53);
  return isTelling ? firstCode : Math.min(length, 12);
}

/** Walks the lines of a block and hashes each. It makes no strings, since it may see 256 MB. */
class LineScanner {
  start = 0;
  /** The index after the line's "\n". */
  end = 0;
  /** A hash in which all words that hold a digit are alike. */
  shape = 0;
  /** A hash of the `numberClass` of each such word. */
  numbers = 0;
  /** A hash of only the spaces and punctuation, which lines share that differ in names. */
  outline = 0;
  readonly block: string;
  /** The block's characters. V8 reads an array several times faster than a string that was joined from pieces. */
  readonly #codes: Uint16Array;

  constructor(block: string) {
    this.block = block;
    this.#codes = new Uint16Array(block.length);
    Buffer.from(this.#codes.buffer).write(block, "utf16le");
  }

  get text(): string {
    return this.block.slice(this.start, this.end - 1);
  }

  advance(): void {
    const codes = this.#codes;
    let shape = 0;
    let numbers = 0;
    let outline = 0;
    let at = this.end;
    for (let code = 0; code !== NEWLINE; at++) {
      const wordStart = at;
      let word = 0;
      let hasDigit = false;
      for (code = codes[at] as number; isDigit(code) || isLetter(code); code = codes[++at] as number) {
        word = (Math.imul(word, 31) + code) | 0;
        hasDigit ||= isDigit(code);
      }
      if (hasDigit) numbers = mix(numbers, numberClass(at - wordStart, codes[wordStart] as number));
      shape = mix(shape, (hasDigit ? ZERO : word) ^ (code << 16));
      outline = mix(outline, code);
    }
    this.start = this.end;
    this.end = at;
    this.shape = shape;
    this.numbers = numbers;
    this.outline = outline;
  }
}

interface Shape {
  count: number;
  isError: boolean;
  /** Tells apart the few shapes whose hashes collide. */
  outline: number;
  lastHeld?: Line;
  /** Once the shape is common, the last line held for each hash of its numbers. */
  byNumbers?: Map<number, Line>;
}

type Reason = keyof typeof MIDDLE_WEIGHTS;

const weigh = (text: string) => text.length + LINE_WEIGHT;

/** A slice of a string keeps the whole string alive, here a block of the output. */
function detach(text: string): string {
  const ends = text.length > MAX_HELD_LINE_CHARACTERS ? `${text.slice(0, 6000)} … ${text.slice(-1000)}` : text;
  return Buffer.from(ends).toString();
}

class Sample {
  readonly lines: Line[] = [];
  #number = 0;
  #identicalLines = 0;
  #shapes = new Map<number, Shape>();
  #outlines = new Map<number, { held: number; lastHeld: Line }>();
  #unmatched?: Line["unmatched"];
  #room = { ...MIDDLE_WEIGHTS };
  /** How many more lines may be the trace of the last error. */
  #traceLines = 0;

  /** Holds a line of either end, unless it only lengthens a run of identical lines that no log's reply would show. */
  holdWhole(text: string): void {
    const last = this.lines.at(-1);
    this.#number++;
    this.#identicalLines = text === last?.text ? this.#identicalLines + 1 : 0;
    if (this.#identicalLines > MAX_IDENTICAL_LINES) this.#countRepeats(last, 1);
    else this.lines.push({ number: this.#number, text });
  }

  /** Holds the lines of `block` that are worth it, and counts the others. */
  sift(block: string): void {
    const scanner = new LineScanner(block);
    let identical = countIdenticalLines(block) ?? 0;
    while (scanner.end < block.length) {
      scanner.advance();
      this.#number++;
      identical--;
      const shape = this.#shapeAt(scanner);
      if (this.#tryToHold(scanner, shape)) continue;
      // Where one line fills the block, the rest of its copies are counted at once.
      const further = Math.max(0, identical);
      this.#number += further;
      this.#countRepeats(this.#nearestHeld(scanner, shape), 1 + further);
      if (further > 0) return;
    }
  }

  #shapeAt(scanner: LineScanner): Shape {
    let shape = this.#shapes.get(scanner.shape);
    if (shape?.outline !== scanner.outline) {
      shape = { count: 0, outline: scanner.outline, isError: isErrorLine(scanner.text) };
      if (this.#shapes.size < MAX_SHAPES) this.#shapes.set(scanner.shape, shape);
    }
    shape.count++;
    return shape;
  }

  #reasonToHold({ count, isError, byNumbers }: Shape, { numbers, outline }: LineScanner): Reason | undefined {
    const room = this.#room;
    const isRare = count <= COPIES_OF_A_SHAPE;
    this.#traceLines = isError && isRare ? LINES_AFTER_AN_ERROR : Math.max(0, this.#traceLines - 1);
    if (this.#traceLines > 0 && count === 1 && room.newError > 0) return "newError";
    if ((this.#traceLines > 0 || (isError && count <= COPIES_OF_AN_ERROR)) && room.error > 0) return "error";
    if (!isRare) return room.newNumbers > 0 && !byNumbers?.has(numbers) ? "newNumbers" : undefined;
    return room.rare > 0 && (this.#outlines.get(outline)?.held ?? 0) < COPIES_OF_AN_OUTLINE ? "rare" : undefined;
  }

  #tryToHold(scanner: LineScanner, shape: Shape): boolean {
    const reason = this.#reasonToHold(shape, scanner);
    if (!reason) return false;
    shape.lastHeld = { number: this.#number, text: detach(scanner.text) };
    this.#room[reason] -= weigh(shape.lastHeld.text);
    if (shape.count > COPIES_OF_A_SHAPE)
      shape.byNumbers = (shape.byNumbers ?? new Map()).set(scanner.numbers, shape.lastHeld);
    const held = (this.#outlines.get(scanner.outline)?.held ?? 0) + 1;
    if (!shape.isError) this.#outlines.set(scanner.outline, { held, lastHeld: shape.lastHeld });
    this.lines.push(shape.lastHeld);
    return true;
  }

  #nearestHeld({ numbers, outline }: LineScanner, shape: Shape): Line | undefined {
    const ofShape = shape.byNumbers?.get(numbers) ?? shape.lastHeld;
    return ofShape ?? (shape.isError ? undefined : this.#outlines.get(outline)?.lastHeld);
  }

  #countRepeats(line: Line | undefined, count: number): void {
    if (line) {
      line.repeats = (line.repeats ?? 0) + count;
      line.lastRepeat = this.#number;
      return;
    }
    if (!this.#unmatched) {
      this.#unmatched = { count: 0, startLine: this.#number - count + 1, endLine: 0 };
      (this.lines.at(-1) as Line).unmatched = this.#unmatched;
    }
    this.#unmatched.count += count;
    this.#unmatched.endLine = this.#number;
  }
}

/** The index in `text`, which is whole lines, from which its last lines weigh `TAIL_WEIGHT`. */
function startOfTail(text: string): number {
  let start = text.length;
  for (let room = TAIL_WEIGHT; start > 0 && room > 0; ) {
    const lineStart = start < 2 ? 0 : text.lastIndexOf("\n", start - 2) + 1;
    room -= start - lineStart + LINE_WEIGHT;
    start = lineStart;
  }
  return start;
}

/** Holds lines from the start of `block` while `head` has room, and gives the rest of the block. */
function fillHead(sample: Sample, head: { room: number }, block: string): string {
  let at = 0;
  while (head.room > 0 && at < block.length) {
    const text = block.slice(at, block.indexOf("\n", at));
    sample.holdWhole(text);
    head.room -= weigh(text);
    at += text.length + 1;
  }
  return block.slice(at);
}

/** `chunks` are the decoded output, cut anywhere. An output of some megabytes is held whole. */
export function sampleLines(chunks: Iterable<string>): Line[] {
  const sample = new Sample();
  const head = { room: HEAD_WEIGHT };
  const waiting: string[] = [];
  let waitingCharacters = 0;
  for (const block of streamBlocks(chunks)) {
    const rest = fillHead(sample, head, block);
    if (rest === "") continue;
    waiting.push(rest);
    waitingCharacters += rest.length;
    while (waitingCharacters - (waiting[0] as string).length > TAIL_WEIGHT) {
      const oldest = waiting.shift() as string;
      waitingCharacters -= oldest.length;
      sample.sift(oldest);
    }
  }
  const end = waiting.join("");
  const tailStart = startOfTail(end);
  if (tailStart > 0) sample.sift(end.slice(0, tailStart));
  for (const text of splitLines(end.slice(tailStart))) sample.holdWhole(text);
  return sample.lines;
}
