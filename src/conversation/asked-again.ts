/** Tells when the agent wants the very lines that a pointer has just withheld. It then gets them. */
import type { Moment, Pointer, ResultRecord } from "./record.ts";

function withheldShare(pointers: readonly Pointer[], withheld: readonly Pointer[]): number {
  const overlapOf = (first: Pointer, second: Pointer) =>
    first.holder === second.holder
      ? Math.min(first.holderStart + first.count, second.holderStart + second.count) -
        Math.max(first.holderStart, second.holderStart)
      : 0;
  const overlaps = pointers.flatMap((pointer) => withheld.map((each) => Math.max(0, overlapOf(pointer, each))));
  return overlaps.reduce((sum, count) => sum + count, 0) / pointers.reduce((sum, { count }) => sum + count, 0);
}

/** `record` has the pointers that it would get, and `last` is the latest result about the same file or call. */
export function isAskedAgain(record: ResultRecord, last: ResultRecord | undefined, lastWrite?: Moment): boolean {
  if (!last || last.pointers.length === 0 || last.isCleared) return false;
  // Calls of one batch were made before any of their results was seen. After a write, the agent wants what changed.
  if (last.arrival.request === record.arrival.request || last.arrival.result < (lastWrite?.result ?? -1)) return false;
  if (last.requestKey === record.requestKey && last.lines.join("\n") === record.lines.join("\n")) return true;
  const isNextTry =
    last.arrival.request === record.arrival.request - 1 && last.result.call.kind === record.result.call.kind;
  return isNextTry && withheldShare(record.pointers, last.pointers) > 0.5;
}
