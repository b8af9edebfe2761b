/** Reads the provider's usage from the end of Claude Code's transcript. */
import { statSync } from "node:fs";
import type { Session } from "../../deliver/session.ts";
import { readBytes } from "../../store/capture.ts";
import { valueAt } from "../../system/values.ts";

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
  const fileBytes = statSync(file, { throwIfNoEntry: false })?.size ?? 0;
  const tail = readBytes({ file, fileBytes, rest: new Uint8Array() }, fileBytes - TAIL_BYTES)
    .toString()
    .split("\n");
  const message = valueAt(
    parseLine(tail.findLast((line) => /"usage":\{/.test(line) && line.includes('"type":"assistant"'))),
    ["message"],
  );
  const count = (name: string) => Number(valueAt(message, ["usage", `${name}_tokens`])) || 0;
  const cached = count("cache_read_input") + count("cache_creation_input");
  const tokens = count("input") + cached + count("output");
  const known = session.account.usage.tokens;
  if (tokens === 0 || tokens === known) return;
  if (tokens < known && tail.some((line) => line.includes('"subtype":"compact_boundary"')))
    session.record({ kind: "compaction" });
  session.record({ kind: "usage", tokens, cached });
}
