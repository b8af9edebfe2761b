/** Reads the provider's usage from the end of Claude Code's transcript. */
import type { Session } from "../../deliver/session.ts";
import { rawOutputOf, readEnd } from "../../store/capture.ts";
import { valueAt } from "../../system/values.ts";
import { claudeUsageOf } from "./messages.ts";

const TAIL_BYTES = 256 * 1024;

function parseLine(line: string | undefined): unknown {
  try {
    return JSON.parse(line ?? "");
  } catch {
    // The tail may start in the middle of a line.
    return undefined;
  }
}

/** Books the latest report, and a compaction before it, unless they are booked already. */
export function bookUsage(file: string, session: Session): void {
  const tail = readEnd(rawOutputOf(file), TAIL_BYTES).toString().split("\n");
  const message = valueAt(
    parseLine(tail.findLast((line) => /"usage":\{/.test(line) && line.includes('"type":"assistant"'))),
    ["message"],
  );
  const { tokens, cachedTokens: cached } = claudeUsageOf(valueAt(message, ["usage"]));
  const known = session.account.usage.tokens;
  if (tokens === 0 || tokens === known) return;
  if (tokens < known && tail.some((line) => line.includes('"subtype":"compact_boundary"')))
    session.record({ kind: "compaction" });
  session.record({ kind: "usage", tokens, cached });
}
