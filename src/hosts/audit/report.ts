/** The figures of `thresh tools`, which `--json` prints as they are. */

import { sentText, type ToolListing } from "../../catalog/definitions.ts";
import { withDoubles } from "../../catalog/exact-numbers.ts";
import { catalogOf } from "../../catalog/proxy/catalog.ts";
import { listingFor } from "../../catalog/proxy/listing.ts";
import { countExactly } from "../../deliver/exact-counts.ts";
import type { Snippet } from "./dialect.ts";
import type { FoundServer } from "./discover.ts";
import type { ListingOutcome } from "./measure.ts";

export interface DefinitionCost {
  /** Names, descriptions and schemas, as compact JSON. */
  tokens: number;
  descriptionTokens: number;
  schemaTokens: number;
}

export interface ServerReport extends DefinitionCost {
  name: string;
  host?: string;
  file: string;
  status: ListingOutcome["status"];
  reason?: string;
  /** What the server adds to the system prompt, on top of `tokens`. */
  instructionTokens: number;
  /** Costliest first. */
  tools: (DefinitionCost & { name: string })[];
}

export interface HostReport extends DefinitionCost {
  host?: string;
  toolCount: number;
  greenZoneShare: number;
}

export interface AuditReport {
  tokenizer: "o200k_base";
  greenZoneTokens: number;
  /** The costliest host's: a session runs in one host. */
  totalTokens: number;
  /** Both costliest first. */
  hosts: HostReport[];
  servers: ServerReport[];
  problems: string[];
  /** These two are about the costliest host. */
  costliest?: { host?: string; server: string; tokens: number; snippets: Snippet[] };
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

export type MeasuredServer = Extract<ListingOutcome, { status: "measured" }>;
type CountTokens = (text: string) => number;

/** The tokenizer is slow to load, so `build` runs twice: to learn which texts it counts, and with their counts. */
export async function withCounts<Result>(build: (count: CountTokens) => Result): Promise<Result> {
  const counts = new Map<string, number>();
  build((text) => counts.set(text, 0).size);
  const texts = [...counts.keys()];
  const counted = texts.some(Boolean) ? await countExactly(texts) : [];
  for (const [index, text] of texts.entries()) counts.set(text, counted[index] ?? 0);
  return build((text) => counts.get(text) ?? 0);
}

export const sum = <Item>(items: Item[], of: (item: Item) => number) =>
  items.reduce((total, item) => total + of(item), 0);
const costliestFirst = (first: DefinitionCost, second: DefinitionCost) => second.tokens - first.tokens;

function partsOf(items: DefinitionCost[]): Omit<DefinitionCost, "tokens"> {
  return {
    descriptionTokens: sum(items, (item) => item.descriptionTokens),
    schemaTokens: sum(items, (item) => item.schemaTokens),
  };
}

export function reportServer(
  { name, host, file }: FoundServer,
  outcome: ListingOutcome,
  count: CountTokens,
): ServerReport {
  const listing: ToolListing = outcome.status === "measured" ? outcome.listing : { tools: [] };
  const tools = listing.tools.map((tool) => ({
    name: tool.name,
    tokens: count(sentText([tool]).slice(1, -1)),
    descriptionTokens: count(tool.description ?? ""),
    schemaTokens: count(JSON.stringify(withDoubles(tool.inputSchema))),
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

/** What the proxy would list in place of some servers: in its default mode, and in `descriptions`. */
export interface ProxyCosts {
  tokens: number;
  descriptionsModeTokens: number;
}

export function proxyCosts(servers: MeasuredServer[], count: CountTokens): ProxyCosts {
  const sources = servers.map(({ entry, listing }) => ({ entry: { ...entry, alwaysLoad: [] }, listing }));
  const tools = catalogOf(sources);
  return {
    tokens: count(sentText(listingFor("search", sources, tools))),
    descriptionsModeTokens: count(sentText(listingFor("descriptions", sources, tools))),
  };
}
