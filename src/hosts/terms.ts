/**
 * The terms on which the server serves one host. An entry that a team commits runs on machines whose rules `init` never saw,
 * so a server started with `--host` or `--plugin` reads the host's rules itself, as they are now.
 */
import { thisMachine } from "../system/folders.ts";
import { folderGlob } from "../system/globs.ts";
import { realPathOf } from "../system/paths.ts";
import { messageOf } from "../text/user-error.ts";
import { ConfigReader } from "./config-reader.ts";
import { configsInForce, SERVER_KEY, type Site } from "./configs.ts";
import type { Host } from "./host.ts";
import { hostNamed } from "./list.ts";

/** The flags of `thresh serve` that tie it to a host. */
export interface HostFlags {
  /** The host that the entry was written for. */
  host?: string;
  /** The host whose plugin starts the server. */
  plugin?: string;
  /** The user wants the command tools although the rules of `host` do not reach them. */
  forceExec?: boolean;
}

/** What a host's configuration adds to the server's flags. */
export interface Terms {
  /** Why the command tools are withheld, if they are. */
  noCommands?: string;
  search?: boolean;
  root?: string[];
  deny: string[];
}

function siteOf(host: Host, project: string): Site {
  return { host, machine: thisMachine(), project: realPathOf(project), isGlobal: false };
}

async function borrowedEntryRisk(configs: ConfigReader, { borrowsFrom: lender, title }: Host, project: string) {
  if (!lender) return undefined;
  const site = siteOf(lender, project);
  const hasEntry = configsInForce(site).some(
    ({ file, scope }) => scope === "project" && configs.get(file, ["mcpServers", SERVER_KEY]) !== undefined,
  );
  const isRestricted = hasEntry && (await lender.rules?.())?.restrictsCommands?.(configs, site);
  return isRestricted ? `this entry is ${lender.title}'s, and ${title} does not apply its rules` : undefined;
}

/** `client` is the host that connected, if we know it. Its rules count, whichever host the entry was written for. */
export async function readTerms(flags: HostFlags, client: Host | undefined, project: string): Promise<Terms> {
  const host = client ?? hostNamed(flags.plugin ?? flags.host ?? "");
  const [configs, site] = [new ConfigReader(), siteOf(host, project)];
  const rules = await host.rules?.();
  // The server's roots may be other folders than the project, so the patterns get their full paths.
  const deny = (rules?.readDenies(configs, site) ?? []).map((glob) =>
    glob.startsWith("./") ? folderGlob(site.project) + glob.slice(1) : glob,
  );
  const plugin = flags.plugin ? await host.pluginServer?.() : undefined;
  if (plugin) {
    const { exec, search, root } = plugin.readChoices(configs, site);
    const noCommands = exec === false ? "init was run with --no-exec" : plugin.commandRisk(configs, site);
    return { noCommands, search, root, deny };
  }
  if (flags.host === host.name)
    return { noCommands: flags.forceExec ? undefined : rules?.commandRisk(configs, site), deny };
  return { noCommands: rules?.commandRisk(configs, site) ?? (await borrowedEntryRisk(configs, host, project)), deny };
}

/** The terms as the server starts. `noTools` says why a plugin's server leaves the work to another server. */
export async function readFirstTerms(
  flags: HostFlags,
  client: Host | undefined,
  project: string,
): Promise<Terms & { noTools?: string }> {
  const owner = flags.plugin ? hostNamed(flags.plugin) : undefined;
  if (owner && client && client !== owner) return { noTools: `it is the plugin for ${owner.title}`, deny: [] };
  try {
    const entry = owner && (await owner.pluginServer?.())?.findPlainEntry(new ConfigReader(), siteOf(owner, project));
    if (entry) return { noTools: `the entry in ${entry} serves in its place`, deny: [] };
    return await readTerms(flags, client, project);
  } catch (error) {
    // The file tools stay listed, so that a call to one shows the user which config to fix.
    return { noCommands: messageOf(error), deny: [] };
  }
}
