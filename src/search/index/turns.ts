/** Sharing the main thread: long loops that let other calls run, and waits that give up. */
import { setImmediate, setTimeout } from "node:timers/promises";

const TURN_MS = 15;

export async function inTurns<Item>(items: Iterable<Item>, visit: (item: Item) => unknown): Promise<void> {
  let turnStart = performance.now();
  for (const item of items) {
    visit(item);
    if (performance.now() - turnStart < TURN_MS) continue;
    await setImmediate();
    turnStart = performance.now();
  }
}

/** Waits for `work` until `deadlineMs` on the clock of `performance.now`. Rejects if it does, or the call is cancelled. */
export async function waitUntil(
  work: Promise<unknown> | undefined,
  deadlineMs: number,
  signal: AbortSignal,
): Promise<void> {
  if (!work) return;
  signal.throwIfAborted();
  const timer = new AbortController();
  const cancel = () => timer.abort(signal.reason);
  signal.addEventListener("abort", cancel);
  try {
    await Promise.race([
      work,
      setTimeout(Math.max(0, deadlineMs - performance.now()), undefined, { signal: timer.signal }),
    ]);
  } finally {
    signal.removeEventListener("abort", cancel);
    timer.abort();
  }
}
