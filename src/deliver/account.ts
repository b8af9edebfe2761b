/** Adds up ledger records: what was shown and saved, what that was worth, and how large the context is. */
import { CacheWatch, type Prices } from "../conversation/prices.ts";
import type { DatedRecord, ReplyCounts } from "../store/ledger.ts";
import type { Settings } from "../system/settings.ts";
import { formatCount, plural } from "../text/words.ts";

/** About what the server's definitions and instructions cost, for whoever cannot ask the server. */
export const DEFINITION_TOKENS = 700;

export type Zone = "GREEN" | "YELLOW" | "RED";

export function zoneOf(tokens: number, zones: Settings["zones"]): Zone {
  if (tokens > zones.red) return "RED";
  return tokens >= zones.yellow ? "YELLOW" : "GREEN";
}

export interface ToolTotals extends Omit<ReplyCounts, "isUpperBound"> {
  calls: number;
  /** The calls whose counts are still estimates. */
  estimated: number;
  /** The part of `baseline - shown` that is only an upper bound. Below 0 where reads have taken claims back. */
  claimed: number;
  /** The part of `baseline - shown` that the engine's steps took out after the reply was booked. */
  bySteps: number;
}

export class Account {
  readonly tools = new Map<string, ToolTotals>();
  /** What each of the engine's lossless steps saved. */
  readonly steps = new Map<string, number>();
  readonly marks = new Set<string>();
  definitionTokens = 0;
  tombstoneTokens = 0;
  compactions = 0;
  announcedZone = "GREEN";
  /** How often the provider reported usage, and its last figure. */
  readonly usage = { reports: 0, tokens: 0 };
  readonly #cache = new CacheWatch();
  /** By tool, what Thresh showed since the provider's last report, or since the context began. */
  readonly #unreported = new Map<string, number>();
  /** The net saving that earlier contexts took with them. */
  #savedBeforeCompaction = 0;
  /** Saved tokens that a later request would have carried, once for each such request. */
  #unsentTokens = 0;
  #rewrittenTokens = 0;

  add(record: DatedRecord): void {
    switch (record.kind) {
      case "reply":
      case "exact":
        this.#addReply(record);
        break;
      case "usage":
        this.#cache.report(record.cached);
        Object.assign(this.usage, { reports: this.usage.reports + 1, tokens: record.tokens });
        this.#unsentTokens += this.savedTokens - this.#savedBeforeCompaction;
        this.#unreported.clear();
        break;
      case "compaction":
        this.compactions++;
        this.marks.clear();
        this.#savedBeforeCompaction = this.savedTokens + this.definitionTokens;
        this.usage.tokens = 0;
        this.#unreported.clear();
        break;
      case "step":
        this.#addStep(record);
        break;
      case "tombstone":
        this.tombstoneTokens += record.tokens;
        this.#rewrittenTokens += record.rewritten ?? 0;
        break;
      case "definitions":
        this.definitionTokens = record.tokens;
        break;
      case "mark":
        this.marks.add(record.key);
        break;
      case "zone":
        this.announcedZone = record.zone;
    }
  }

  /** Without the provider's usage, only what Thresh itself showed is known. */
  get isLowerBound(): boolean {
    return this.usage.tokens === 0;
  }

  get contextTokens(): number {
    const known = this.isLowerBound ? this.definitionTokens : this.usage.tokens;
    return [...this.#unreported.values()].reduce((sum, tokens) => sum + tokens, known);
  }

  total(key: keyof ToolTotals): number {
    return [...this.tools.values()].reduce((sum, each) => sum + each[key], 0);
  }

  /** Net of our definitions, and so at times negative. Each result counts once. */
  get savedTokens(): number {
    const bySteps = [...this.steps.values()].reduce((sum, tokens) => sum + tokens, 0);
    const byReplies = this.total("baseline") - this.total("shown") - this.total("bySteps") - this.savedAtMostTokens;
    return byReplies + bySteps + this.tombstoneTokens - this.definitionTokens;
  }

  /** What outlines and slices saved, if the agent would otherwise have read each of their files whole. */
  get savedAtMostTokens(): number {
    return Math.max(0, this.total("claimed"));
  }

  /** What the net saving took off the bill over all requests, in input tokens at the uncached price. */
  billSaved(prices: Prices): number {
    const { cacheRead, cacheWrite } = this.#cache.pricesFrom(prices);
    // What was cleared had been written to the cache already.
    const neverWritten = this.savedTokens - this.tombstoneTokens - this.#rewrittenTokens;
    const unsent = this.usage.reports > 0 ? this.#unsentTokens : this.savedTokens;
    return Math.round(neverWritten * (cacheWrite - cacheRead) + unsent * cacheRead);
  }

  /** A hook books a read or a command as it arrives, so what a step then takes out of it was never shown. */
  #addStep({ step, tokens, tool = "" }: Extract<DatedRecord, { kind: "step" }>): void {
    this.steps.set(step, (this.steps.get(step) ?? 0) + tokens);
    this.#correctUnreported(tool, -tokens);
    const totals = this.tools.get(tool);
    if (!totals) return;
    const unshown = Math.min(tokens, totals.shown);
    totals.shown -= unshown;
    totals.bySteps += unshown;
  }

  #addReply({ kind, tool, shown, baseline, isUpperBound }: Extract<DatedRecord, ReplyCounts>): void {
    const totals = this.tools.get(tool) ?? { calls: 0, estimated: 0, shown: 0, baseline: 0, claimed: 0, bySteps: 0 };
    this.tools.set(tool, totals);
    if (kind === "reply") totals.calls++;
    totals.estimated = Math.max(0, totals.estimated + (kind === "reply" ? 1 : -1));
    totals.shown += shown;
    totals.baseline += baseline;
    if (isUpperBound) totals.claimed += baseline - shown;
    if (kind === "reply") this.#unreported.set(tool, (this.#unreported.get(tool) ?? 0) + shown);
    else this.#correctUnreported(tool, shown);
  }

  /** An exact count or a step is booked some time after its reply. If a report came between, the provider's figure stands. */
  #correctUnreported(tool: string, change: number): void {
    const tokens = this.#unreported.get(tool);
    if (tokens !== undefined) this.#unreported.set(tool, Math.max(0, tokens + change));
  }
}

function describeTool(tool: string, { calls, shown, baseline, claimed }: ToolTotals): string {
  const bound = claimed > 0 ? " at most" : "";
  return `${tool}: ${plural(calls, "call")}, shown ${formatCount(shown)}, saved ${formatCount(baseline - shown)}${bound}`;
}

/** What `token_ledger` answers. */
export function describeAccount(account: Account, zones: Settings["zones"]): string {
  const { contextTokens, isLowerBound, tombstoneTokens, definitionTokens, savedAtMostTokens } = account;
  const size = isLowerBound
    ? `at least ${formatCount(contextTokens)} tokens in context (a lower bound: no usage from the host)`
    : `${formatCount(contextTokens)} tokens in context (from the provider's usage)`;
  return [
    `zone ${zoneOf(contextTokens, zones)}: ${size}`,
    ...[...account.tools].map(([tool, totals]) => describeTool(tool, totals)),
    ...[...account.steps].map(([step, tokens]) => `${step}: saved ${formatCount(tokens)}`),
    ...(tombstoneTokens > 0 ? [`tombstones: saved ${formatCount(tombstoneTokens)}`] : []),
    ...(savedAtMostTokens > 0
      ? [`outlines and slices: ${formatCount(savedAtMostTokens)} as an upper bound, not in the net`]
      : []),
    `net saved ${formatCount(account.savedTokens)}, after ${formatCount(definitionTokens)} for tool definitions (o200k estimates)`,
  ].join("\n");
}
