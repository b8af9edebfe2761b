/** What a provider charges. The engine, `thresh replay` and the ledger all reckon with these. */

/** In multiples of the price of an input token that is not cached. */
export interface Prices {
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** How long the cache outlasts the request that last used it. */
  cacheSeconds: number;
}

export const DEFAULT_PRICES: Prices = { cacheRead: 0.1, cacheWrite: 1.25, output: 5, cacheSeconds: 3600 };

/** Learns from reported usage whether the provider caches. Until that tells otherwise, it is taken to. */
export class CacheWatch {
  #reports = 0;
  #hasCached = false;

  report(cachedTokens: number): void {
    this.#reports++;
    this.#hasCached ||= cachedTokens > 0;
  }

  /** Some providers report no caching for a first request, so it takes two reports to tell. */
  get isCaching(): boolean {
    return this.#hasCached || this.#reports < 2;
  }

  /** Without a cache, every input token costs the same each time that it is sent. */
  pricesFrom(prices: Prices): Prices {
    return this.isCaching ? prices : { ...prices, cacheRead: 1, cacheWrite: 1 };
  }
}
