/** All the servers behind one proxy, and the catalog that they make up at this moment. */
import type { ServerEntry } from "../config/entry.ts";
import { Secrets } from "../config/secrets.ts";
import { expandEndpoint } from "../config/variables.ts";
import type { ToolListing } from "../definitions.ts";
import type { Listeners } from "../upstream/connection.ts";
import { Upstream } from "../upstream/upstream.ts";
import { type CatalogTool, catalogOf } from "./catalog.ts";

const FIRST_WAIT_MS = 10_000;
/** How long a search waits for a list that a server has just said is out of date. */
const REFRESH_WAIT_MS = 500;

/** Waits for `work`, but no longer than `timeoutMs`. */
export function waitAtMost<Result>(timeoutMs: number, work: Promise<Result>): Promise<Result | undefined> {
  const timeUp = new Promise<undefined>((resolve) => setTimeout(resolve, timeoutMs, undefined).unref());
  return Promise.race([work, timeUp]);
}

export class Fleet {
  readonly upstreams: Upstream[];
  readonly #names = new Map<string, string>();
  #built?: { listings: (ToolListing | undefined)[]; tools: CatalogTool[] };

  constructor(entries: readonly ServerEntry[], configFile: string) {
    // All servers share one set of secrets, because a file server can read the config that holds another's key.
    const secrets = new Secrets();
    for (const { endpoint } of entries) secrets.addFrom(endpoint);
    this.upstreams = entries
      .filter((entry) => entry.isEnabled)
      .map((entry) => new Upstream(entry, secrets, () => expandEndpoint(entry.endpoint, configFile, secrets)));
  }

  /** The same array for as long as no server's list changes. */
  get tools(): CatalogTool[] {
    const listings = this.upstreams.map(({ listing }) => listing);
    if (!this.#built?.listings.every((listing, index) => listing === listings[index])) {
      this.#built = { listings, tools: catalogOf(this.upstreams, this.#names) };
    }
    return this.#built.tools;
  }

  /** Starts every server. Resolves when those never heard from have answered, or had their time. */
  async start(listRoots: Listeners["listRoots"]): Promise<void> {
    const starts = this.upstreams.map((upstream) => {
      upstream.listRoots = listRoots;
      const started = upstream.start();
      return upstream.isNew ? started.then(() => upstream.refreshed()) : undefined;
    });
    await waitAtMost(FIRST_WAIT_MS, Promise.all(starts));
    for (const upstream of this.upstreams) upstream.rememberIfSilent();
  }

  async refreshed(upstreams = this.upstreams): Promise<void> {
    await waitAtMost(REFRESH_WAIT_MS, Promise.all(upstreams.map((upstream) => upstream.refreshed())));
  }

  /** A line for each server whose tools are missing or cannot be called. Failed ones are started again, unawaited. */
  reportAndRestart(): string[] {
    return this.upstreams.flatMap((upstream) => {
      const { entry, state, listing } = upstream;
      const tools = listing ? "" : " Its tools are not known yet.";
      if (state.name === "failed") {
        void upstream.start();
        const next = upstream.state.name === "starting" ? " Restarting it." : "";
        return [`(Server ${entry.name} failed: ${state.cause}.${next}${tools})`];
      }
      if (state.name !== "starting") return [];
      const after = state.after ? ` again, after it failed: ${state.after}` : "";
      return [`(Server ${entry.name} is still starting${after}.${tools || " A call will wait for it."})`];
    });
  }

  async stop(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.stop()));
  }
}
