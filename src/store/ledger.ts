/** The ledger on disk: one append-only file of JSON lines for each session and day. It holds counts, never text. */
import { appendFileSync } from "node:fs";
import { makeFolderFor, OWNER_ONLY, statePath } from "./state.ts";

export interface Counts {
  /** Tokens that the model was shown. */
  shown: number;
  /** Tokens that the host would have shown without Thresh. */
  baseline: number;
}

export type LedgerRecord =
  /** One reply, with estimated counts. */
  | ({ kind: "reply"; id: string; tool: string } & Counts)
  /** Exact counts, which replace those of the reply with this id. */
  | ({ kind: "exact"; id: string } & Counts)
  /** What our tool definitions and instructions add to the context. */
  | { kind: "definitions"; tokens: number };

/** A ledger that cannot be written never fails the call it describes. */
export function appendRecord(session: string, record: LedgerRecord): void {
  const at = new Date().toISOString();
  const file = statePath("ledger", at.slice(0, 10), `${session}.jsonl`);
  try {
    makeFolderFor(file);
    // The leading newline ends a record that a killed process left torn.
    appendFileSync(file, `\n${JSON.stringify({ at, ...record })}`, { mode: OWNER_ONLY.file });
  } catch {
    // See above.
  }
}
