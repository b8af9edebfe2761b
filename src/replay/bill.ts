/** Prices a conversation request by request. The bill is linear in tokens, so each cost and each saving has a line of its own. */
import { STEPS } from "../conversation/events.ts";
import { CacheWatch, type Prices } from "../conversation/prices.ts";

/** Where the tokens of a conversation without Thresh go. */
export const SINKS = ["prefix", "user", "prose", "calls", "read", "shell", "search", "other"] as const;

/** What Thresh changes. `misses` and `definitions` are costs, and so negative. */
export const SAVINGS = [...STEPS, "misses", "definitions"] as const;

export type BillLine = (typeof SINKS)[number] | (typeof SAVINGS)[number];

/** `tokens` counts each text once. `cost` is over all requests, in input tokens at the uncached price. */
export type Bill = Record<BillLine, { tokens: number; cost: number }>;

const LINES = [...SINKS, ...SAVINGS];

/** What the model writes to ask for something again. */
const REQUEST_AGAIN_TOKENS = 60;

export function emptyBill(): Bill {
  return Object.fromEntries(LINES.map((line) => [line, { tokens: 0, cost: 0 }])) as Bill;
}

export function addBill(total: Bill, bill: Bill): void {
  for (const line of LINES) {
    total[line].tokens += bill[line].tokens;
    total[line].cost += bill[line].cost;
  }
}

/** How many tokens of each line the context holds. */
export type ContextTokens = Record<BillLine, number>;

const emptyContext = () => Object.fromEntries(LINES.map((line) => [line, 0])) as ContextTokens;
const sumOf = (context: ContextTokens, lines: readonly BillLine[]) =>
  lines.reduce((sum, line) => sum + context[line], 0);

export class Meter {
  readonly bill = emptyBill();
  readonly #prices: Prices;
  readonly #cache = new CacheWatch();
  #context = emptyContext();
  #cached = emptyContext();
  #lastRequestSeconds?: number;
  #rewrittenTokens = 0;

  constructor(prices: Prices) {
    this.#prices = prices;
  }

  get tokensWithout(): number {
    return sumOf(this.#context, SINKS);
  }

  get tokensWith(): number {
    return this.tokensWithout - sumOf(this.#context, SAVINGS);
  }

  /** Adds to what the next request carries. */
  add(line: BillLine, tokens: number): void {
    this.#context[line] += tokens;
    this.bill[line].tokens += tokens;
  }

  addOutput(line: BillLine, tokens: number): void {
    this.add(line, tokens);
    this.bill[line].cost += tokens * this.#prices.output;
  }

  /** What is cleared was in the cache, so it saves only the price of reading from there. */
  clear(savedTokens: number, rewrittenTokens: number): void {
    this.add("clear", savedTokens);
    this.#cached.clear += savedTokens;
    this.#rewrittenTokens += rewrittenTokens;
  }

  /** One more request, which brings back `tokens` that the agent no longer had. */
  miss(tokens: number): void {
    const { cacheRead, cacheWrite, output } = this.#cache.pricesFrom(this.#prices);
    this.bill.misses.cost -= this.tokensWith * cacheRead + REQUEST_AGAIN_TOKENS * (output + cacheWrite);
    this.add("misses", -tokens);
  }

  reportUsage(cachedTokens: number): void {
    this.#cache.report(cachedTokens);
  }

  request(atSeconds?: number): void {
    const { cacheRead, cacheWrite, cacheSeconds } = this.#cache.pricesFrom(this.#prices);
    if ((atSeconds ?? Number.NaN) - (this.#lastRequestSeconds ?? Number.NaN) > cacheSeconds)
      this.#cached = emptyContext();
    else this.bill.clear.cost -= this.#rewrittenTokens * (cacheWrite - cacheRead);
    for (const line of LINES) {
      this.bill[line].cost += this.#cached[line] * cacheRead + (this.#context[line] - this.#cached[line]) * cacheWrite;
    }
    this.#cached = { ...this.#context };
    this.#lastRequestSeconds = atSeconds;
    this.#rewrittenTokens = 0;
  }

  /** After a compaction or a rewind: the context is the fixed prefix and `kept`, all of which the cache still holds. */
  restart(kept: Iterable<readonly [BillLine, number]> = []): void {
    const { prefix, definitions } = this.#context;
    this.#context = { ...emptyContext(), prefix, definitions };
    for (const [line, tokens] of kept) this.#context[line] += tokens;
    if (this.#cached.prefix > 0) this.#cached = { ...this.#context };
  }
}
