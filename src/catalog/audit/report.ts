/** The figures of `thresh tools`, which `--json` prints as they are. */
import { countExactly } from "../../deliver/exact-counts.ts";
import type { HostName } from "../../system/host-names.ts";
import { type Listing, sentText } from "../definitions.ts";
import { catalogOf } from "../proxy/catalog.ts";
import { listingFor } from "../proxy/listing.ts";
import type { Snippet } from "./advice.ts";
import type { FoundServer } from "./discover.ts";
import type { Outcome } from "./measure.ts";

export interface Cost {
  /** Names, descriptions and schemas, as compact JSON. */
  tokens: number;
  descriptionTokens: number;
  schemaTokens: number;
}

export interface ServerReport extends Cost {
  name: string;
  host?: HostName;
  file: string;
  status: Outcome["status"];
  reason?: string;
  /** What the server adds to the system prompt, on top of `tokens`. */
  instructionTokens: number;
  /** Costliest first. */
  tools: (Cost & { name: string })[];
}

export interface HostReport extends Cost {
  host?: HostName;
  toolCount: number;
  greenZoneShare: number;
}

export interface Report {
  tokenizer: "o200k_base";
  greenZoneTokens: number;
  /** The costliest host's: a session runs in one host. */
  totalTokens: number;
  /** Both costliest first. */
  hosts: HostReport[];
  servers: ServerReport[];
  problems: string[];
  /** These two are about the costliest host. */
  costliest?: { host?: HostName; server: string; tokens: number; snippets: Snippet[] };
  proxy?: {
    servers: string[];
    directTokens: number;
    tokens: number;
    savedTokens: number;
    descriptionsModeTokens: number;
    config: object;
    /** Secrets that `config` refers to in place of holding them. */
    variables: string[];
    configFile: string;
    isWritten: boolean;
    hostEntry: string;
  };
}

export type Measured = Extract<Outcome, { status: "measured" }>;
export type Count = (text: string) => number;

/** The tokenizer is slow to load, so `build` runs twice: to learn which texts it counts, and with their counts. */
export async function withCounts<Result>(build: (count: Count) => Result): Promise<Result> {
  const counts = new Map<string, number>();
  build((text) => counts.set(text, 0).size);
  const texts = [...counts.keys()];
  const counted = texts.some(Boolean) ? await countExactly(texts) : [];
  for (const [index, text] of texts.entries()) counts.set(text, counted[index] ?? 0);
  return build((text) => counts.get(text) ?? 0);
}

export const sum = <Item>(items: Item[], of: (item: Item) => number) =>
  items.reduce((total, item) => total + of(item), 0);
const costliestFirst = (first: Cost, second: Cost) => second.tokens - first.tokens;

function partsOf(items: Cost[]): Omit<Cost, "tokens"> {
  return {
    descriptionTokens: sum(items, (item) => item.descriptionTokens),
    schemaTokens: sum(items, (item) => item.schemaTokens),
  };
}

export function reportServer({ name, host, file }: FoundServer, outcome: Outcome, count: Count): ServerReport {
  const listing: Listing = outcome.status === "measured" ? outcome.listing : { tools: [] };
  const tools = listing.tools.map((tool) => ({
    name: tool.name,
    tokens: count(sentText([tool]).slice(1, -1)),
    descriptionTokens: count(tool.description ?? ""),
    schemaTokens: count(JSON.stringify(tool.inputSchema)),
  }));
  return {
    name,
    host,
    file,
    status: outcome.status,
    reason: outcome.status === "measured" ? undefined : outcome.reason,
    tokens: tools.length > 0 ? count(sentText(listing.tools)) : 0,
    ...partsOf(tools),
    instructionTokens: count(listing.instructions ?? ""),
    tools: tools.sort(costliestFirst),
  };
}

export function reportHosts(servers: ServerReport[], greenZoneTokens: number): HostReport[] {
  const hosts = [...new Set(servers.map(({ host }) => host))].map((host) => {
    const own = servers.filter((server) => server.host === host);
    const tokens = sum(own, (server) => server.tokens);
    const greenZoneShare = Number((tokens / greenZoneTokens).toFixed(3));
    return { host, toolCount: sum(own, ({ tools }) => tools.length), tokens, ...partsOf(own), greenZoneShare };
  });
  return hosts.sort(costliestFirst);
}

/** What the proxy would list for these servers, in each mode. */
export function proxyCosts(servers: Measured[], count: Count): { tokens: number; descriptionsModeTokens: number } {
  const sources = servers.map(({ entry, listing }) => ({ entry: { ...entry, alwaysLoad: [] }, listing }));
  const tools = catalogOf(sources);
  return {
    tokens: count(sentText(listingFor("search", sources, tools))),
    descriptionsModeTokens: count(sentText(listingFor("descriptions", sources, tools))),
  };
}
