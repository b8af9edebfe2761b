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
