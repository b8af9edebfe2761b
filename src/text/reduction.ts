/**
 * What a reducer hands to `deliver`: the text to show and the raw ranges left out.
 * Reducers decide what goes; marker wording, handles and hard limits belong to `deliver`.
 */
import type { Line, LineRange } from "./lines.ts";

/** A place in a file, as a tool printed it: absolute, or relative to where the tool ran. */
export interface Place {
  file: string;
  line: number;
}

/** One or more lines to show, with no final newline. */
export interface KeptSpan {
  kind: "kept";
  text: string;
  /** The raw number of the first line, when `text` is consecutive raw lines. */
  startLine?: number;
  /** The output fits its budget, so `deliver` leaves even a line over `MAX_LINE_CHARACTERS` whole. */
  isUnclipped?: boolean;
  /** The project code that the first line points at. `deliver` may name its enclosing symbol. */
  place?: Place;
  /** The same, for a line that the tool did not quote. `deliver` may add it. */
  unquoted?: Place;
  /** Set when the first line names this failing test. `deliver` may flag it as new. */
  failure?: string;
}

/** Raw lines that become a marker. Noise that is simply absent from a reduction needs no span. */
export interface OmittedSpan extends LineRange {
  kind: "omitted";
  /** The lines themselves, when short: they are shown instead of a marker that would be no smaller. */
  text?: string;
  /** What the lines are, where the range alone would mislead: `328 similar`, `lockfile`. */
  label?: string;
}

export type Span = KeptSpan | OmittedSpan;

export type Reduction = readonly Span[];

/** In command output, `deliver` cuts the middle out of a longer line. */
export const MAX_LINE_CHARACTERS = 2000;

/** When the middle of a text is cut, the shares of the room that its ends get. The rest is for the marker. */
export const CUT_SHARES = { head: 0.79, tail: 0.2 } as const;

/** What a reducer should budget for one marker. */
export const MARKER_TOKENS = 8;

/** No marker is longer, so omitted text beyond this size need not be carried. */
const SHORT_CUT_CHARACTERS = 80;

export function keep(text: string, details: Omit<KeptSpan, "kind" | "text"> = {}): KeptSpan {
  return { kind: "kept", text, ...details };
}

/** Omits `lines`, which must not be empty, from the first one's number to the last one's. */
export function omit(lines: readonly Line[], label?: string): OmittedSpan {
  const startLine = lines[0]?.number ?? 1;
  const endLine = lines.at(-1)?.number ?? startLine;
  const text = lines.length <= SHORT_CUT_CHARACTERS ? lines.map((line) => line.text).join("\n") : undefined;
  const isShort = text !== undefined && text.length <= SHORT_CUT_CHARACTERS;
  return { kind: "omitted", startLine, endLine, text: isShort ? text : undefined, label };
}
