/** Exact token counts, taken in a worker once the server has gone quiet. No reply waits for them. */
import { runInWorker } from "../system/worker.ts";

const QUIET_MS = 1000;

/** Texts past this backlog keep their estimates, so that a burst of calls cannot pile up in memory. */
const MAX_QUEUED_CHARACTERS = 2_000_000;

export function countExactly(texts: readonly string[]): Promise<number[]> {
  return runInWorker("count", texts);
}

export class ExactCounter {
  #queue: { texts: string[]; onCounted(counts: number[]): void }[] = [];
  #queuedCharacters = 0;
  #timer?: NodeJS.Timeout;
  #running = Promise.resolve();

  add(texts: string[], onCounted: (counts: number[]) => void): void {
    const characters = texts.reduce((sum, text) => sum + text.length, 0);
    if (this.#queuedCharacters + characters <= MAX_QUEUED_CHARACTERS) {
      this.#queue.push({ texts, onCounted });
      this.#queuedCharacters += characters;
    }
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      // A failed count leaves the estimates in place, marked as such.
      this.#running = this.#running.then(() => this.#countQueue()).catch(() => {});
    }, QUIET_MS).unref();
  }

  /** Whatever is still queued keeps its estimate. */
  cancel(): void {
    clearTimeout(this.#timer);
  }

  async #countQueue(): Promise<void> {
    const jobs = this.#queue.splice(0);
    this.#queuedCharacters = 0;
    if (jobs.length === 0) return;
    const counts = await countExactly(jobs.flatMap((job) => job.texts));
    for (const job of jobs) job.onCounted(counts.splice(0, job.texts.length));
  }
}
