/** Finds the servers that each host would start in this folder, by that host's rules for combining its configs. */
import { existsSync } from "node:fs";
import path from "node:path";
import { thisMachine } from "../../system/folders.ts";
import { type ConfigFile, hostConfigFiles } from "../../system/host-configs.ts";
import type { HostName } from "../../system/host-names.ts";
import { parseJsonc } from "../../system/jsonc.ts";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import { messageOf } from "../../text/user-error.ts";
import { hasNestedServers, rawEntriesOf, readConfigFile, requireEntries } from "../config/config-file.ts";
import { isSwitchedOff, matchesAny, qualifiedName, readEntry, type ServerEntry } from "../config/entry.ts";

export interface FoundServer {
  name: string;
  /** Absent for a `--config` file that could be any host's. */
  host?: HostName;
  /** The strongest file that names it. */
  file: string;
  /** A project's file had a say in it, so it starts only with the user's consent. */
  isFromProject: boolean;
  /** Its file keeps servers under `mcp.servers`, as OpenCode 2 does. */
  isNested: boolean;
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

interface Layer extends Pick<ConfigFile, "file" | "scope"> {
  config: Record<string, unknown>;
}

/** These merge an entry field by field across their files. In the others the strongest entry stands alone. */
const MERGING_HOSTS: (HostName | undefined)[] = ["opencode", "codex"];

function merge(weaker: unknown, stronger: unknown): unknown {
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger;
  const fields = Object.entries(stronger).map(([key, value]) => [key, merge(weaker[key], value)]);
  return { ...weaker, ...Object.fromEntries(fields) };
}

/** OpenCode's rules as [pattern, hides], weakest first: version 1's `tools` and `permission`, version 2's `permissions`. */
function openCodeRules({ config: { tools, permission, permissions } }: Layer): [string, boolean][] {
  const pairs = (map: unknown) => (isRecord(map) ? Object.entries(map) : []);
  const listed = (Array.isArray(permissions) ? permissions : []).filter(isRecord);
  return [...pairs(tools), ...pairs(permission), ...listed.map(({ action, effect }) => [action, effect])].map(
    ([pattern, effect]) => [String(pattern), effect === false || effect === "deny"],
  );
}

/** Claude Code keeps what it knows about a project in the user's own file, and its rules in settings files. */
async function readClaudeCode(layers: Layer[], problems: string[]) {
  const { home, env } = thisMachine();
  const own = layers.find(({ scope }) => scope === "user");
  const known = valueAt(own?.config, ["projects", process.cwd()]);
  const local = own && isRecord(known) ? [{ ...own, config: known }] : [];
  const files = [
    path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "settings.json"),
    ...["settings.json", "settings.local.json"].map((name) => path.resolve(".claude", name)),
  ].map((file) => ({ file, scope: "project" as const }));
  const settings = [...local, ...(await readLayers(files, problems))];
  const listed = (...keys: string[]) => settings.flatMap(({ config }) => stringsIn(valueAt(config, keys)));
  return {
    layers: [...layers, ...local],
    switchedOff: [...listed("disabledMcpServers"), ...listed("disabledMcpjsonServers")],
    rules: listed("permissions", "deny").flatMap((rule): [string, boolean][] => {
      const [, server, tool = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(rule) ?? [];
      return server ? [[`${server}_${tool}`, true]] : [];
    }),
  };
}

async function readLayers(files: Omit<Layer, "config">[], problems: string[]): Promise<Layer[]> {
  const layers: Layer[] = [];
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

function serversIn(
  host: HostName | undefined,
  layers: Layer[],
  rules: [string, boolean][],
  switchedOff: string[] = [],
) {
  const entries = new Map<string, { raw: unknown; layer: Layer; isFromProject: boolean }>();
  for (const layer of layers) {
    for (const [name, raw] of rawEntriesOf(layer.config, layer.file)) {
      const weaker = MERGING_HOSTS.includes(host) ? entries.get(name) : undefined;
      const isFromProject = layer.scope === "project" || weaker?.isFromProject === true;
      entries.set(name, { raw: merge(weaker?.raw, raw), layer, isFromProject });
    }
  }
  return [...entries].map(([name, { raw, layer, isFromProject }]): FoundServer => {
    let entry: FoundServer["entry"];
    try {
      entry = readEntry(name, raw, layer.file);
    } catch (error) {
      entry = messageOf(error);
    }
    return {
      name,
      host,
      file: layer.file,
      isFromProject,
      isNested: hasNestedServers(layer.config),
      isEnabled: !isSwitchedOff(raw) && !switchedOff.includes(name),
      entry,
      hides: (tool) => rules.findLast(([pattern]) => matchesAny([pattern], qualifiedName(name, tool)))?.[1] ?? false,
    };
  });
}

async function discoverHost(host: HostName, problems: string[]): Promise<FoundServer[]> {
  const layers = await readLayers(hostConfigFiles(host, { machine: thisMachine(), project: process.cwd() }), problems);
  if (host === "claude-code") {
    const claude = await readClaudeCode(layers, problems);
    return serversIn(host, claude.layers, claude.rules, claude.switchedOff);
  }
  if (host !== "opencode") return serversIn(host, layers, []);
  const file = "OPENCODE_CONFIG_CONTENT";
  try {
    const config = parseJsonc(process.env[file] ?? "", file);
    if (isRecord(config) && rawEntriesOf(config, file)) layers.push({ file, scope: "user", config });
  } catch (error) {
    problems.push(messageOf(error));
  }
  return serversIn(host, layers, layers.flatMap(openCodeRules));
}

export async function discoverHosts(hosts: readonly HostName[]): Promise<Discovery> {
  const discovery: Discovery = { servers: [], problems: [] };
  for (const host of hosts) discovery.servers.push(...(await discoverHost(host, discovery.problems)));
  return discovery;
}

function hostOfFile(file: string, config: Record<string, unknown>): HostName | undefined {
  if (config.mcp) return "opencode";
  if (config.mcp_servers) return "codex";
  if (/[\\/]\.(mcp|claude)\.json$/.test(file)) return "claude-code";
  if (/[\\/]\.cursor[\\/]mcp\.json$/.test(file)) return "cursor";
  return path.basename(file) === "claude_desktop_config.json" ? "claude-desktop" : undefined;
}

/** The user chose this file, so nothing in it is asked about. */
export async function discoverFile(file: string): Promise<Discovery> {
  const config = await readConfigFile(file);
  requireEntries(config, file);
  const layer: Layer = { file, scope: "user", config };
  const host = hostOfFile(file, config);
  return { servers: serversIn(host, [layer], host === "opencode" ? openCodeRules(layer) : []), problems: [] };
}
