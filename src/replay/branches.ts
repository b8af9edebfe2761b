/** For transcripts whose records form a tree: tells when the conversation went back to an earlier record. */
import type { TranscriptEvent } from "./transcript.ts";

export class Branches {
  /** How many events the context held after each record. */
  readonly #counts = new Map<unknown, number>();
  #count = 0;

  /** The events of the record `id`, after a rewind if it continues from an earlier `parent` than the latest record. */
  follow(id: unknown, parent: unknown, events: TranscriptEvent[], mayRewind = true): TranscriptEvent[] {
    // Once records are seen to be linked, one with no parent goes back to the very start.
    if (this.#counts.has(parent)) this.#counts.set(null, 0);
    const eventCount = this.#counts.get(parent) ?? this.#count;
    const rewinds = mayRewind && eventCount < this.#count;
    if (rewinds) this.#count = eventCount;
    for (const event of events) {
      if (event.kind !== "compaction") this.#count++;
      else {
        // Going back to before a compaction leaves nothing of what the context holds now.
        for (const key of this.#counts.keys()) this.#counts.set(key, 0);
        this.#count = 0;
      }
    }
    if (id !== undefined) this.#counts.set(id, this.#count);
    return rewinds ? [{ kind: "rewind", eventCount }, ...events] : events;
  }
}
