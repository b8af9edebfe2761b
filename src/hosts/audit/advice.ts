/** What `thresh tools` suggests for the costliest host: trimming its costliest server, or moving all behind the proxy. */
import type { Secrets } from "../../catalog/config/secrets.ts";
import { thisMachine } from "../../system/folders.ts";
import { localLauncher } from "../install/launcher.ts";
import { onOneLine, type Snippet } from "./dialect.ts";
import type { FoundServer } from "./discover.ts";
import { proxyConfigFor, variablesNeededBy } from "./proxy-config.ts";
import { type AuditReport, type MeasuredServer, type ProxyCosts, type ServerReport, sum } from "./report.ts";

const PROXY_KEY = "proxy";

/** A server that could move behind the proxy. */
export type MovableServer = FoundServer & MeasuredServer;

interface ProxyOffer {
  /** All of one host. */
  movable: MovableServer[];
  costs: ProxyCosts;
  configFile: string;
  isWritten: boolean;
}

function trimSnippets(server: FoundServer, tool: string): Snippet[] {
  const { host, dialect, name, file } = server;
  const settings = host ? "switch it or single tools off in the app's settings, or " : "";
  const removal = `To disable it, ${settings}remove ${JSON.stringify(name)} from mcpServers in ${file}.`;
  return dialect.trimSnippets?.(server, tool) ?? [{ purpose: removal }];
}

/** The proxy's config lies on this machine, so its entry has this machine's paths too. */
function proxyEntry(server: FoundServer, configFile: string, variables: string[]): string {
  const words = [...localLauncher(thisMachine()), "proxy", "--config", configFile];
  const [command, ...args] = words;
  const entry = server.dialect.formatEntry?.({ ...server, name: PROXY_KEY }, words, variables);
  return entry ?? onOneLine({ mcpServers: { [PROXY_KEY]: { command, args } } });
}

/** `servers` are costliest first. */
export function adviceFor(
  servers: ServerReport[],
  offer: ProxyOffer,
  secrets: Secrets,
): Pick<AuditReport, "costliest" | "proxy"> {
  const { movable, costs, configFile, isWritten } = offer;
  const sourceOf = (report?: ServerReport) =>
    movable.find(({ host, name }) => host === report?.host && name === report?.name);
  const direct = servers.filter(sourceOf);
  const [top, source] = [direct[0], sourceOf(direct[0])];
  if (!top || !source) return {};
  const directTokens = sum(direct, (server) => server.tokens);
  const printed = proxyConfigFor(movable, secrets);
  return {
    costliest: {
      host: top.host,
      server: top.name,
      tokens: top.tokens,
      snippets: trimSnippets(source, top.tools[0]?.name ?? ""),
    },
    proxy: {
      servers: movable.map(({ name }) => name),
      directTokens,
      ...costs,
      savedTokens: directTokens - costs.tokens,
      ...printed,
      configFile,
      isWritten,
      hostEntry: proxyEntry(source, configFile, variablesNeededBy(movable, printed.config)),
    },
  };
}
