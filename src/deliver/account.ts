/** Adds up ledger records: what was shown and saved, and how large the context is. */
import type { Counts, DatedRecord } from "../store/ledger.ts";
import type { Settings } from "../system/settings.ts";
import { formatCount, plural } from "../text/words.ts";

export type Zone = "GREEN" | "YELLOW" | "RED";

export function zoneOf(tokens: number, zones: Settings["zones"]): Zone {
  if (tokens > zones.red) return "RED";
  return tokens >= zones.yellow ? "YELLOW" : "GREEN";
}

export interface ToolTotals extends Counts {
  calls: number;
  /** The calls whose counts are still estimates. */
  estimated: number;
}

export class Account {
  readonly tools = new Map<string, ToolTotals>();
  readonly marks = new Set<string>();
  definitionTokens = 0;
  tombstoneTokens = 0;
  compactions = 0;
  announcedZone = "GREEN";
  /** How often the provider reported usage, and its last figure. */
  readonly usage = { reports: 0, tokens: 0, hasCached: false };
  /** What Thresh showed since the provider's last report, or since the context began. */
  #unreported = 0;

  add(record: DatedRecord): void {
    if (record.kind === "reply" || record.kind === "exact") {
      const totals = this.tools.get(record.tool) ?? { calls: 0, estimated: 0, shown: 0, baseline: 0 };
      this.tools.set(record.tool, totals);
      if (record.kind === "reply") totals.calls++;
      totals.estimated = Math.max(0, totals.estimated + (record.kind === "reply" ? 1 : -1));
      totals.shown += record.shown;
      totals.baseline += record.baseline;
      this.#unreported += record.shown;
    } else if (record.kind === "usage") {
      const hasCached = this.usage.hasCached || record.cached > 0;
      Object.assign(this.usage, { reports: this.usage.reports + 1, tokens: record.tokens, hasCached });
      this.#unreported = 0;
    } else if (record.kind === "compaction") {
      this.compactions++;
      this.marks.clear();
      this.usage.tokens = 0;
      this.#unreported = 0;
    } else if (record.kind === "definitions") this.definitionTokens = record.tokens;
    else if (record.kind === "tombstone") this.tombstoneTokens += record.tokens;
    else if (record.kind === "mark") this.marks.add(record.key);
    else this.announcedZone = record.zone;
  }

  /** Without the provider's usage, only what Thresh itself showed is known. */
  get isLowerBound(): boolean {
    return this.usage.tokens === 0;
  }

  get contextTokens(): number {
    return Math.max(0, (this.isLowerBound ? this.definitionTokens : this.usage.tokens) + this.#unreported);
  }

  total(key: keyof ToolTotals): number {
    return [...this.tools.values()].reduce((sum, each) => sum + each[key], 0);
  }

  /** Net of our definitions, and so at times negative. */
  get savedTokens(): number {
    return this.total("baseline") - this.total("shown") + this.tombstoneTokens - this.definitionTokens;
  }
}

/** What `token_ledger` answers. */
export function describeAccount(account: Account, zones: Settings["zones"]): string {
  const { contextTokens, isLowerBound, tombstoneTokens, definitionTokens } = account;
  const size = isLowerBound
    ? `at least ${formatCount(contextTokens)} tokens in context (a lower bound: no usage from the host)`
    : `${formatCount(contextTokens)} tokens in context (from the provider's usage)`;
  const rows = [...account.tools].map(
    ([tool, { calls, shown, baseline }]) =>
      `${tool}: ${plural(calls, "call")}, shown ${formatCount(shown)}, saved ${formatCount(baseline - shown)}`,
  );
  return [
    `zone ${zoneOf(contextTokens, zones)}: ${size}`,
    ...rows,
    ...(tombstoneTokens > 0 ? [`tombstones: saved ${formatCount(tombstoneTokens)}`] : []),
    `net saved ${formatCount(account.savedTokens)}, after ${formatCount(definitionTokens)} for tool definitions (o200k estimates)`,
  ].join("\n");
}
