/** A size in the three measures that limit a reply. */

export interface Size {
  tokens: number;
  characters: number;
  lines: number;
}

export function minus<T extends Size>(room: T, { tokens, characters, lines }: Size): T {
  return { ...room, tokens: room.tokens - tokens, characters: room.characters - characters, lines: room.lines - lines };
}

export function isOverdrawn(room: Size): boolean {
  return room.tokens < 0 || room.characters < 0 || room.lines < 0;
}

/** How many of `items`, from the start, fit in `room` together. */
export function countFitting<T>(items: readonly T[], room: Size, measure: (item: T) => Size): number {
  let left = room;
  const firstOver = items.findIndex((item) => {
    left = minus(left, measure(item));
    return isOverdrawn(left);
  });
  return firstOver === -1 ? items.length : firstOver;
}

export function scaleSize(size: Size, factor: number): Size {
  return { tokens: size.tokens * factor, characters: size.characters * factor, lines: size.lines * factor };
}
