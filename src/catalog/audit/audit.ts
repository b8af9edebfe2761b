/** `thresh tools`: finds the user's servers, measures their tool definitions, and says what to do about them. */
import { existsSync, writeFileSync } from "node:fs";
import path from "node:path";
import { makeFolderFor, OWNER_ONLY } from "../../store/state.ts";
import { platformFolders } from "../../system/folders.ts";
import { HOST_NAMES, type HostName } from "../../system/host-names.ts";
import { loadSettings } from "../../system/settings.ts";
import { UserError } from "../../text/user-error.ts";
import type { ServerEntry } from "../config/entry.ts";
import { Secrets } from "../config/secrets.ts";
import { proxyConfigFor, proxyEntrySnippet, trimSnippets, variablesNeededBy } from "./advice.ts";
import { discoverFile, discoverHosts, type FoundServer } from "./discover.ts";
import { measure, type Outcome, type StartFlags } from "./measure.ts";
import { renderReport } from "./render.ts";
import { type Measured, proxyCosts, type Report, reportHosts, reportServer, sum, withCounts } from "./report.ts";

export interface AuditFlags extends StartFlags {
  config?: string;
  host?: HostName;
  all?: boolean;
  write?: string;
  json?: boolean;
}

/** Thresh's own tools are used on most turns and its hooks know them by name, so they stay direct. So does a proxy. */
function isThresh({ name, endpoint }: ServerEntry): boolean {
  const words = endpoint.kind === "stdio" ? [endpoint.command, ...endpoint.args].join(" ") : "";
  return name === "thresh" || /(thresh(-mcp)?|dist[\\/]cli\.js) (serve\b|proxy --config)/.test(words);
}

type Candidate = FoundServer & Measured;

function movable(servers: FoundServer[], outcomes: Outcome[], host: HostName | undefined): Candidate[] {
  return servers.flatMap((server, index) => {
    const outcome = outcomes[index];
    const isUseful = outcome?.status === "measured" && outcome.listing.tools.length > 0 && !isThresh(outcome.entry);
    return isUseful && server.host === host ? [{ ...server, ...outcome }] : [];
  });
}

export async function audit(flags: AuditFlags): Promise<string> {
  if (flags.write && existsSync(flags.write)) throw new UserError(`${flags.write} exists. Give --write a new file.`);
  const greenZoneTokens = (await loadSettings(process.cwd())).zones.yellow;
  const { servers: found, problems } = await (flags.config
    ? discoverFile(flags.config)
    : discoverHosts(flags.host ? [flags.host] : HOST_NAMES));
  const unusable = found.flatMap(({ entry, isEnabled }) => (isEnabled && typeof entry === "string" ? [entry] : []));
  if (flags.config && unusable.length === found.length) throw new UserError(unusable.join("\n"));
  if (found.length === 0 && problems.length > 0) throw new UserError(problems.join("\n"));

  const secrets = new Secrets();
  for (const { entry } of found) if (typeof entry !== "string") secrets.addFrom(entry.endpoint);
  const outcomes = await measure(found, secrets, flags);
  const { servers, costs } = await withCounts((count) => ({
    servers: found.map((server, index) => reportServer(server, outcomes[index] as Outcome, count)),
    costs: new Map(
      [...new Set(found.map(({ host }) => host))].map((host) => {
        const candidates = movable(found, outcomes, host);
        return [host, candidates.length > 0 ? proxyCosts(candidates, count) : undefined];
      }),
    ),
  }));
  servers.sort((first, second) => second.tokens - first.tokens);
  const hosts = reportHosts(servers, greenZoneTokens);
  const totalTokens = hosts[0]?.tokens ?? 0;
  const report: Report = { tokenizer: "o200k_base", greenZoneTokens, totalTokens, hosts, servers, problems };

  const host = hosts.find((each) => costs.get(each.host))?.host;
  const moved = movable(found, outcomes, host);
  const direct = servers.filter((server) => server.host === host && moved.some(({ name }) => name === server.name));
  const [top] = direct;
  const [source, cost] = [moved.find(({ name }) => name === top?.name), costs.get(host)];
  if (top && source && cost) {
    const directTokens = sum(direct, (server) => server.tokens);
    const configFile = flags.write ?? path.join(platformFolders().config, "proxy.json");
    const snippets = trimSnippets(source, top.tools[0]?.name ?? "");
    const printed = proxyConfigFor(moved, secrets);
    report.costliest = { host, server: top.name, tokens: top.tokens, snippets };
    report.proxy = {
      servers: moved.map(({ name }) => name),
      directTokens,
      ...cost,
      savedTokens: directTokens - cost.tokens,
      ...printed,
      configFile,
      isWritten: flags.write !== undefined,
      hostEntry: proxyEntrySnippet(source, configFile, variablesNeededBy(moved, printed.config)),
    };
  }
  if (flags.write && report.proxy) {
    makeFolderFor(flags.write);
    const text = `${JSON.stringify(proxyConfigFor(moved).config, null, 2)}\n`;
    writeFileSync(flags.write, text, { mode: OWNER_ONLY.file, flag: "wx" });
  } else if (flags.write) {
    problems.push(`${flags.write} was not written, since no server was measured that could move behind the proxy.`);
    process.exitCode = 1;
  }
  return flags.json ? JSON.stringify(report, null, 2) : renderReport(report, flags.all ?? false);
}
