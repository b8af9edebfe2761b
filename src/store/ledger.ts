/** The ledger on disk: one append-only file of JSON lines for each session and day. It holds counts, never text. */
import { appendFileSync, readdirSync, statSync } from "node:fs";
import { isRecord } from "../system/values.ts";
import { rawOutputOf, readBytes } from "./capture.ts";
import { keyOf, makeFolderFor, OWNER_ONLY, statePath } from "./state.ts";

export interface ReplyCounts {
  /** Tokens that the model was shown. */
  shown: number;
  /** Tokens that the host would have shown without Thresh. */
  baseline: number;
  /** The baseline rests on reads of whole files that the agent might never have made, or takes such a claim back. */
  isUpperBound?: boolean;
}

export type LedgerRecord =
  /** One reply, with estimated counts. */
  | ({ kind: "reply"; tool: string } & ReplyCounts)
  /** What to add to one reply's estimates to make them exact. */
  | ({ kind: "exact"; tool: string } & ReplyCounts)
  /** What our tool definitions and instructions add to the context. */
  | { kind: "definitions"; tokens: number }
  /** The context's size, and how much of it was cached, as the provider reported them. */
  | { kind: "usage"; tokens: number; cached: number }
  /** Tokens that one of the engine's lossless steps took out of a result as it arrived, and that result's tool. */
  | { kind: "step"; step: string; tokens: number; tool?: string }
  /** Tokens that clearing took out of every later request, and those that had to be cached anew for it. */
  | { kind: "tombstone"; tokens: number; rewritten?: number }
  /** Something that happens once a context, such as a reminder. The key is a hash. */
  | { kind: "mark"; key: string }
  | { kind: "zone"; zone: string }
  | { kind: "compaction" };

export type DatedRecord = LedgerRecord & { at: string };

const FIELDS: Record<LedgerRecord["kind"], Record<string, "number" | "string">> = {
  reply: { tool: "string", shown: "number", baseline: "number" },
  exact: { tool: "string", shown: "number", baseline: "number" },
  definitions: { tokens: "number" },
  usage: { tokens: "number", cached: "number" },
  step: { step: "string", tokens: "number" },
  tombstone: { tokens: "number" },
  mark: { key: "string" },
  zone: { zone: "string" },
  compaction: {},
};

const DAY_MS = 86_400_000;

/** The last `count` days in UTC, oldest first. */
export function recentDays(count: number): string[] {
  return Array.from({ length: count }, (_, index) =>
    new Date(Date.now() - (count - 1 - index) * DAY_MS).toISOString().slice(0, 10),
  );
}

/** A host chooses its session ids, so one that is no plain name is hashed. */
function ledgerPath(day: string, session: string): string {
  return statePath("ledger", day, `${/^[\w-]{1,64}$/.test(session) ? session : keyOf(session)}.jsonl`);
}

/** False when the state folder refused. A ledger that cannot be written never fails the call it describes. */
export function appendRecord(session: string, record: DatedRecord): boolean {
  const file = ledgerPath(record.at.slice(0, 10), session);
  try {
    makeFolderFor(file);
    // The leading newline ends a record that a killed process left torn.
    appendFileSync(file, `\n${JSON.stringify(record)}\n`, { mode: OWNER_ONLY.file });
    return true;
  } catch {
    return false;
  }
}

/** A torn line, or one of a kind that a later release added, is passed over. */
function parseRecord(line: string): DatedRecord[] {
  try {
    const record: unknown = line && JSON.parse(line);
    if (!isRecord(record) || typeof record.at !== "string" || !Object.hasOwn(FIELDS, String(record.kind))) return [];
    const fields = Object.entries(FIELDS[record.kind as LedgerRecord["kind"]]);
    return fields.every(([name, type]) => typeof record[name] === type) ? [record as DatedRecord] : [];
  } catch {
    return [];
  }
}

/** The whole records from byte `from` on, and the byte at which to go on. */
export function readRecords(day: string, session: string, from = 0): { records: DatedRecord[]; next: number } {
  const file = ledgerPath(day, session);
  try {
    const bytes = readBytes(rawOutputOf(file), from);
    const end = bytes.lastIndexOf("\n") + 1;
    return { records: bytes.toString("utf8", 0, end).split("\n").flatMap(parseRecord), next: from + end };
  } catch {
    return { records: [], next: from };
  }
}

export function sessionsOn(day: string): string[] {
  const folder = statePath("ledger", day);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder).flatMap((name) => /^(.+)\.jsonl$/.exec(name)?.[1] ?? []);
}
