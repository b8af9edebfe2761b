/** Measures how much of a text is copied from each of some originals, in the way that git detects a rename. */

/** In rising order. `similar` shares half of the longer text, and `copy` holds all of the original. */
export const LIKENESS = { none: 0, similar: 1, copy: 2 } as const;

export interface Original {
  text: string;
  /** Whether a text that only starts with this one is a copy too, however much follows. */
  matchesAsPrefix: boolean;
}

/** Lines are compared in pieces of this length, so that an edit in a file of one long line leaves the rest equal. */
const PIECE = /[^\n]{1,64}\n?|\n/g;

/** A copy stays one when it is saved with other line endings or a BOM. */
const normalise = (text: string) => `${text.replaceAll("\r\n", "\n").trim()}\n`;

/** How many characters of `text` each distinct piece accounts for. */
function weighPieces(text: string): Map<string, number> {
  const weights = new Map<string, number>();
  for (const [piece] of text.matchAll(PIECE)) weights.set(piece, (weights.get(piece) ?? 0) + piece.length);
  return weights;
}

export class LikenessIndex<Item extends Original> {
  readonly #texts = new Map<Item, string>();
  readonly #holders = new Map<string, { item: Item; weight: number }[]>();

  constructor(originals: readonly Item[]) {
    for (const item of originals.filter(({ text }) => text.trim() !== "")) {
      const text = normalise(item.text);
      this.#texts.set(item, text);
      for (const [piece, weight] of weighPieces(text)) {
        if (!this.#holders.get(piece)?.push({ item, weight })) this.#holders.set(piece, [{ item, weight }]);
      }
    }
  }

  /** The likeness of `candidate` to each original that it shares anything with. */
  compare(candidate: string): Map<Item, number> {
    const text = normalise(candidate);
    const shared = new Map<Item, number>();
    for (const [piece, ownWeight] of weighPieces(text)) {
      for (const { item, weight } of this.#holders.get(piece) ?? []) {
        shared.set(item, (shared.get(item) ?? 0) + Math.min(weight, ownWeight));
      }
    }
    return new Map([...shared].map(([item, characters]) => [item, this.#grade(text, item, characters)]));
  }

  #grade(text: string, item: Item, sharedCharacters: number): number {
    const original = this.#texts.get(item) ?? "";
    if (item.matchesAsPrefix ? text.startsWith(original) : text === original) return LIKENESS.copy;
    return sharedCharacters * 2 >= Math.max(text.length, original.length) ? LIKENESS.similar : LIKENESS.none;
  }
}
