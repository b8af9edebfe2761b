/** Finds the servers that each host would start in this folder, by that host's rules for combining its configs. */
import { existsSync } from "node:fs";
import path from "node:path";
import { hasNestedServers, rawEntriesOf, readConfigFile, requireEntries } from "../../catalog/config/config-file.ts";
import {
  isSwitchedOff,
  matchesAny,
  prefixedToolName,
  readEntry,
  type ServerEntry,
} from "../../catalog/config/entry.ts";
import { thisMachine } from "../../system/folders.ts";
import { messageOf } from "../../text/user-error.ts";
import { type ConfigFile, configsInForce, type Site } from "../configs.ts";
import type { Host } from "../host.ts";
import { isInUse } from "../in-use.ts";
import { HOSTS } from "../list.ts";
import { mergeValues } from "../merge.ts";
import type { ConfigLayer, EntrySource, ServerDialect, ServerSources } from "./dialect.ts";

export interface FoundServer extends EntrySource {
  /** The host's name. Absent for a `--config` file that could be any host's. */
  host?: string;
  dialect: ServerDialect;
  /** A project's file had a say in it, so it starts only with the user's consent. */
  isFromProject: boolean;
  isEnabled: boolean;
  /** The checked entry, or what is wrong with it. */
  entry: ServerEntry | string;
  /** Whether the host's own rules keep this tool from the model. */
  hides(tool: string): boolean;
}

export interface Discovery {
  servers: FoundServer[];
  /** Configs that could not be read. */
  problems: string[];
}

const siteOf = (host: Host): Site => ({ host, machine: thisMachine(), project: process.cwd(), isGlobal: false });
const dialectOf = async (host?: Host): Promise<ServerDialect> => (await host?.dialect?.()) ?? {};

async function readLayers(files: ConfigFile[], problems: string[]): Promise<ConfigLayer[]> {
  const layers: ConfigLayer[] = [];
  for (const { file, scope } of files.filter((each) => existsSync(each.file))) {
    try {
      const config = await readConfigFile(file);
      rawEntriesOf(config, file);
      layers.push({ file, scope, config });
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  return layers;
}

function checkedEntry(name: string, raw: unknown, file: string): FoundServer["entry"] {
  try {
    return readEntry(name, raw, file);
  } catch (error) {
    return messageOf(error);
  }
}

function serversIn(host: Host | undefined, dialect: ServerDialect, sources: ServerSources): FoundServer[] {
  const { layers, switchedOff = [] } = sources;
  const rules = [...layers.flatMap(({ config }) => dialect.rulesIn?.(config) ?? []), ...(sources.rules ?? [])];
  const entries = new Map<string, { raw: unknown; layer: ConfigLayer; isFromProject: boolean }>();
  for (const layer of layers) {
    for (const [name, raw] of rawEntriesOf(dialect.serverPart?.(layer.config) ?? layer.config, layer.file)) {
      const weaker = dialect.mergesEntries ? entries.get(name) : undefined;
      const isFromProject = layer.scope === "project" || weaker?.isFromProject === true;
      entries.set(name, { raw: mergeValues(weaker?.raw, raw), layer, isFromProject });
    }
  }
  return [...entries].map(([name, { raw, layer, isFromProject }]) => ({
    name,
    host: host?.name,
    dialect,
    file: layer.file,
    isFromProject,
    isNested: hasNestedServers(layer.config),
    isEnabled: !isSwitchedOff(raw) && !switchedOff.includes(name),
    entry: checkedEntry(name, raw, layer.file),
    hides: (tool) => rules.findLast(([pattern]) => matchesAny([pattern], prefixedToolName(name, tool)))?.[1] ?? false,
  }));
}

async function discoverHost(host: Host, problems: string[]): Promise<FoundServer[]> {
  const [site, dialect] = [siteOf(host), await dialectOf(host)];
  let sources: ServerSources = { layers: await readLayers(configsInForce(site), problems) };
  try {
    sources = dialect.readMore?.(sources.layers, site) ?? sources;
  } catch (error) {
    problems.push(messageOf(error));
  }
  return serversIn(host, dialect, sources);
}

/** Without `only`, every host in use. A host that merely could read another's config is not reported with it. */
export async function discoverHosts(only?: Host): Promise<Discovery> {
  const [servers, problems]: [FoundServer[], string[]] = [[], []];
  for (const host of only ? [only] : HOSTS.filter((each) => !each.borrowsFrom || isInUse(each, siteOf(each)))) {
    servers.push(...(await discoverHost(host, problems)));
  }
  return { servers, problems: [...new Set(problems)] };
}

/** The host that a file is for: by its shape, or else by having the name and folder of one of the host's configs. */
async function hostOfFile(file: string, config: Record<string, unknown>): Promise<Host | undefined> {
  const dialects = await Promise.all(HOSTS.map(dialectOf));
  const tailOf = (each: string) => each.split(path.sep).slice(-2).join("/");
  return (
    HOSTS.find((_, index) => dialects[index]?.recognises?.(file, config)) ??
    HOSTS.find((host) => configsInForce(siteOf(host)).some((each) => tailOf(each.file) === tailOf(file)))
  );
}

/** The user chose this file, so nothing in it is asked about. */
export async function discoverFile(file: string): Promise<Discovery> {
  const config = await readConfigFile(file);
  requireEntries(config, file);
  const host = await hostOfFile(file, config);
  return {
    servers: serversIn(host, await dialectOf(host), { layers: [{ file, scope: "user", config }] }),
    problems: [],
  };
}
