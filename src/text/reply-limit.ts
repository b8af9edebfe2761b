/** The size of reply that a host passes whole. Each host's is in its descriptor, and callers pass it down as `room`. */
import { asciiSize, minSize, minus, type Size } from "./size.ts";

type KnownLimit = { lines?: number } & ({ bytes: number; characters?: number } | { bytes?: never; characters: number });

/** A limit in the units that a host counts. The other units get the most that those allow. */
export function sizeLimit(known: KnownLimit): Size {
  const characters = known.characters ?? (known.bytes as number);
  return { tokens: Infinity, bytes: known.bytes ?? characters * 3, characters, lines: known.lines ?? characters };
}

/** For the command line and hosts that we do not know. No text has more characters than bytes. */
export const DEFAULT_REPLY_LIMIT = sizeLimit({ bytes: 45_000, lines: 2000 });

/** Kept free in every reply for the note on the context's zone. */
export const ZONE_NOTE_SIZE = asciiSize(200, 1);

/** What a body may fill, leaving room for a status line and notes. */
export function bodyRoom(replyLimit: Size): Size {
  return minus(replyLimit, asciiSize(600, 4));
}

/** A host with a higher limit gets more text whole, but text that is cut anyway need not be longer there. */
export function roomWhenCut(room: Size): Size {
  return minSize(room, bodyRoom(DEFAULT_REPLY_LIMIT));
}
