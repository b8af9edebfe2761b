/** Follows a conversation's turns, cache and thinking, to say when its history may change at all. */
import type { ClearingSituation } from "./clear.ts";
import type { ConversationEvent } from "./events.ts";
import { CacheWatch, type Prices } from "./prices.ts";
import type { Moment } from "./record.ts";

export type ClearingMode = "auto" | "always" | "off";

/** In the middle of a turn, this many requests' results stay, and this many requests pass between two batches. */
const MID_TURN_REQUESTS = 10;

export type Opportunity = Pick<ClearingSituation, "prices" | "isRewritingFree" | "keptRequests"> & {
  /** The cache has expired, or the provider keeps none. */
  isCacheLost: boolean;
};

export class Timing {
  readonly #options: { clear: ClearingMode; prices: Prices; windowTokens: number };
  readonly #cache = new CacheWatch();
  #now: Moment = { result: 0, request: 0, turn: 0 };
  /** The signed thinking blocks that are still valid. */
  #thinking: { id: string; moment: Moment }[] = [];
  #reportedTokens = 0;
  #lastRequestSeconds?: number;
  #lastClearedRequest = 0;
  /** Set from the user's words until the request that carries them. */
  #opening?: { atSeconds?: number };
  /** Results have arrived that the model has not answered. */
  #isAtWork = false;
  /** The turn in which the model began the work that it is at. A user who interrupts does not end that. */
  #workingTurn = 0;

  constructor(options: { clear: ClearingMode; prices: Prices; windowTokens: number }) {
    this.#options = options;
  }

  get now(): Moment {
    return this.#now;
  }

  note(event: ConversationEvent): void {
    if (event.kind === "usage") {
      this.#cache.report(event.cachedTokens);
      this.#reportedTokens = event.tokens;
    } else if (event.kind === "thinking") {
      this.#thinking.push({ id: event.id, moment: this.#now });
    } else if (event.kind === "user") {
      if (!this.#opening) this.#now = { ...this.#now, turn: this.#now.turn + 1 };
      if (!this.#isAtWork) this.#workingTurn = this.#now.turn;
      this.#opening = { atSeconds: event.atSeconds };
    }
  }

  /** Gives the moment of the result's arrival. */
  noteResult(): Moment {
    const arrival = this.#now;
    this.#now = { ...arrival, result: arrival.result + 1 };
    this.#isAtWork = true;
    return arrival;
  }

  noteRequest(atSeconds?: number): void {
    this.#now = { ...this.#now, request: this.#now.request + 1 };
    this.#lastRequestSeconds = atSeconds;
    this.#opening = undefined;
    this.#isAtWork = false;
  }

  /** History has changed from the result that arrived at `from`. Gives the ids of the thinking that this voids. */
  noteClearing(from: Moment): string[] {
    const voided = this.#thinking.filter(({ moment }) => moment.result > from.result);
    this.#thinking = this.#thinking.filter(({ moment }) => moment.result <= from.result);
    this.#lastClearedRequest = this.#now.request;
    this.#reportedTokens = 0;
    return voided.map(({ id }) => id);
  }

  /** The terms on which old results may be cleared before the next request. Undefined if they may not. */
  opportunity(contextTokens: number): Opportunity | undefined {
    const { clear, prices } = this.#options;
    const { isCaching } = this.#cache;
    const mindsCache = clear === "auto" && isCaching;
    const isBatchDue = !mindsCache && this.#now.request - this.#lastClearedRequest >= MID_TURN_REQUESTS;
    if (clear === "off" || !(this.#opening || isBatchDue) || this.#protectsThinking(contextTokens)) return undefined;
    const idleSeconds = (this.#opening?.atSeconds ?? Number.NaN) - (this.#lastRequestSeconds ?? Number.NaN);
    const isCacheLost = !isCaching || idleSeconds > prices.cacheSeconds;
    return {
      prices: this.#cache.pricesFrom(prices),
      isCacheLost,
      isRewritingFree: isCacheLost || !mindsCache,
      keptRequests: this.#opening ? 1 : MID_TURN_REQUESTS,
    };
  }

  /** The thinking of work under way is never voided. That of earlier turns is, once a compaction would soon take more. */
  #protectsThinking(contextTokens: number): boolean {
    const last = this.#thinking.at(-1);
    if (!last) return false;
    if (last.moment.turn >= this.#workingTurn) return true;
    const { clear, windowTokens } = this.#options;
    return clear === "auto" && Math.max(this.#reportedTokens, contextTokens) < windowTokens / 2;
  }
}
