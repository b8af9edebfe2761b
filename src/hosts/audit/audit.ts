/** `thresh tools`: finds the user's servers, measures their tool definitions, and says what to do about them. */
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { ServerEntry } from "../../catalog/config/entry.ts";
import { Secrets } from "../../catalog/config/secrets.ts";
import { makeFolderFor, OWNER_ONLY } from "../../store/state.ts";
import { platformFolders } from "../../system/folders.ts";
import { loadSettings } from "../../system/settings.ts";
import { UserError } from "../../text/user-error.ts";
import { hostNamed } from "../list.ts";
import { adviceFor, type MovableServer } from "./advice.ts";
import { type Discovery, discoverFile, discoverHosts, type FoundServer } from "./discover.ts";
import { type ListingOutcome, measureServers, type StartFlags } from "./measure.ts";
import { proxyConfigFor } from "./proxy-config.ts";
import { renderAudit } from "./render.ts";
import { type AuditReport, proxyCosts, reportHosts, reportServer, withCounts } from "./report.ts";

export interface AuditFlags extends StartFlags {
  config?: string;
  host?: string;
  all?: boolean;
  write?: string;
  json?: boolean;
}

/** Thresh's own tools are used on most turns and its hooks know them by name, so they stay direct. So does a proxy. */
function isThresh({ name, endpoint }: ServerEntry): boolean {
  const words = endpoint.kind === "stdio" ? [endpoint.command, ...endpoint.args].join(" ") : "";
  return name === "thresh" || /(thresh(-mcp)?|dist[\\/]cli\.js) (serve\b|proxy --config)/.test(words);
}

function movableIn(host: string | undefined, servers: FoundServer[], outcomes: ListingOutcome[]): MovableServer[] {
  return servers.flatMap((server, index) => {
    const outcome = outcomes[index];
    const isUseful = outcome?.status === "measured" && outcome.listing.tools.length > 0 && !isThresh(outcome.entry);
    return isUseful && server.host === host ? [{ ...server, ...outcome }] : [];
  });
}

/** Throws where nothing can be measured because of a fault in the configs. */
async function discover({ config, host }: AuditFlags): Promise<Discovery> {
  const { servers, problems } = await (config
    ? discoverFile(config)
    : discoverHosts(host ? hostNamed(host) : undefined));
  const unusable = servers.flatMap(({ entry, isEnabled }) => (isEnabled && typeof entry === "string" ? [entry] : []));
  if (config && unusable.length === servers.length) throw new UserError(unusable.join("\n"));
  if (servers.length === 0 && problems.length > 0) throw new UserError(problems.join("\n"));
  return { servers, problems };
}

function writeProxyConfig(file: string, movable: MovableServer[], problems: string[]): void {
  if (movable.length === 0) {
    problems.push(`${file} was not written, since no server was measured that could move behind the proxy.`);
    process.exitCode = 1;
    return;
  }
  makeFolderFor(file);
  const text = `${JSON.stringify(proxyConfigFor(movable).config, null, 2)}\n`;
  writeFileSync(file, text, { mode: OWNER_ONLY.file, flag: "wx" });
}

export async function audit(flags: AuditFlags): Promise<string> {
  if (flags.write && existsSync(flags.write)) throw new UserError(`${flags.write} exists. Give --write a new file.`);
  const greenZoneTokens = (await loadSettings(process.cwd())).zones.yellow;
  const { servers: found, problems } = await discover(flags);
  const secrets = new Secrets();
  for (const { entry } of found) if (typeof entry !== "string") secrets.addFrom(entry.endpoint);
  const outcomes = await measureServers(found, secrets, flags);

  const movableByHost = new Map(found.map(({ host }) => [host, movableIn(host, found, outcomes)]));
  const { servers, offers } = await withCounts((count) => ({
    servers: found.map((server, index) => reportServer(server, outcomes[index] as ListingOutcome, count)),
    offers: [...movableByHost]
      .filter(([, movable]) => movable.length > 0)
      .map(([host, movable]) => ({ host, movable, costs: proxyCosts(movable, count) })),
  }));
  servers.sort((first, second) => second.tokens - first.tokens);
  const hosts = reportHosts(servers, greenZoneTokens);
  // A session runs in one host, so the advice is for the costliest host that has something to move.
  const [offer] = hosts.flatMap(({ host }) => offers.filter((each) => each.host === host));
  if (flags.write) writeProxyConfig(flags.write, offer?.movable ?? [], problems);

  const configFile = flags.write ?? path.join(platformFolders().config, "proxy.json");
  const report: AuditReport = {
    tokenizer: "o200k_base",
    greenZoneTokens,
    totalTokens: hosts[0]?.tokens ?? 0,
    hosts,
    servers,
    problems,
    ...(offer && adviceFor(servers, { ...offer, configFile, isWritten: flags.write !== undefined }, secrets)),
  };
  if (flags.json) return JSON.stringify(report, null, 2);
  return renderAudit(report, flags.all ?? false, new Map(found.map(({ host, dialect }) => [host, dialect.remark])));
}
