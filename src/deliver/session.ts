/** One conversation's account: books each reply in the ledger and announces a change of zone once. */
import { randomUUID } from "node:crypto";
import { appendRecord, type Counts } from "../store/ledger.ts";
import { keyOf } from "../store/state.ts";
import type { Settings } from "../system/settings.ts";
import { estimateTokens } from "../text/tokens.ts";
import { formatCount } from "../text/words.ts";
import { COMMON_LIMITS, type HostLimits, viewText } from "./baseline.ts";
import type { ExactCounter } from "./exact-counts.ts";
import type { Reply } from "./reply.ts";
import { holdReplyLimit } from "./text.ts";

export type Zone = "GREEN" | "YELLOW" | "RED";

export function zoneOf(tokens: number, zones: Settings["zones"]): Zone {
  if (tokens > zones.red) return "RED";
  return tokens >= zones.yellow ? "YELLOW" : "GREEN";
}

export interface SessionOptions {
  id: string;
  limits?: HostLimits;
  /** Absent in a short-lived process, whose records stay estimates. */
  counter?: ExactCounter;
  /** Our tool definitions and instructions, when the host sends them to the model. */
  definitions?: string;
}

export class Session {
  readonly limits: HostLimits;
  readonly #options: SessionOptions;
  readonly #tools = new Map<string, Counts & { calls: number }>();
  readonly #sparedReads = new Set<string>();
  readonly #definitionTokens: number;
  #zone: Zone = "GREEN";

  constructor(options: SessionOptions) {
    this.#options = options;
    this.limits = options.limits ?? COMMON_LIMITS;
    this.#definitionTokens = estimateTokens(options.definitions ?? "");
    if (options.definitions) appendRecord(options.id, { kind: "definitions", tokens: this.#definitionTokens });
  }

  /** The last step of every call. Gives the text to send. */
  deliver(tool: string, reply: Reply, zones: Settings["zones"]): string {
    let text = holdReplyLimit(reply.text);
    const context = this.#contextTokens() + estimateTokens(text);
    const zone = zoneOf(context, zones);
    if (zone !== this.#zone) {
      text += `${text.endsWith("\n") ? "" : "\n"}[thresh: context is now ${zone}, at least ${formatCount(context)} tokens]`;
    }
    this.#zone = zone;
    this.#book(tool, text, this.#baselineOf(reply));
    return text;
  }

  report(zones: Settings["zones"]): string {
    const context = this.#contextTokens();
    const rows = [...this.#tools].map(
      ([tool, { calls, shown, baseline }]) =>
        `${tool}: ${calls} calls, shown ${formatCount(shown)}, saved ${formatCount(baseline - shown)}`,
    );
    const saved = [...this.#tools.values()].reduce((sum, each) => sum + each.baseline, 0) - context;
    return [
      `zone ${zoneOf(context, zones)}: at least ${formatCount(context)} tokens in context (a lower bound: the host reports no usage)`,
      ...rows,
      `net saved ${formatCount(saved)}, after ${formatCount(this.#definitionTokens)} for tool definitions`,
    ].join("\n");
  }

  #contextTokens(): number {
    return [...this.#tools.values()].reduce((sum, each) => sum + each.shown, this.#definitionTokens);
  }

  #baselineOf({ text, baseline, sparedReads }: Reply): string {
    if (!sparedReads) return baseline ?? text;
    return sparedReads
      .filter((read) => {
        const key = keyOf(read.file, read.text);
        return !this.#sparedReads.has(key) && this.#sparedReads.add(key);
      })
      .map((read) => viewText(read.text, this.limits.read, "head"))
      .join("");
  }

  #book(tool: string, shownText: string, baselineText: string): void {
    const totals = this.#tools.get(tool) ?? { calls: 0, shown: 0, baseline: 0 };
    const id = randomUUID().slice(0, 8);
    const estimate = { shown: estimateTokens(shownText), baseline: estimateTokens(baselineText) };
    this.#tools.set(tool, totals);
    totals.calls++;
    totals.shown += estimate.shown;
    totals.baseline += estimate.baseline;
    appendRecord(this.#options.id, { kind: "reply", id, tool, ...estimate });
    this.#options.counter?.add([shownText, baselineText], ([shown = 0, baseline = 0]) => {
      totals.shown += shown - estimate.shown;
      totals.baseline += baseline - estimate.baseline;
      appendRecord(this.#options.id, { kind: "exact", id, shown, baseline });
    });
  }
}
