/** Reads a file of servers, in JSON with comments or in TOML, and the proxy's settings in it. */
import { existsSync } from "node:fs";
import { parseJsonc } from "../../system/jsonc.ts";
import { readTextFile } from "../../system/text-file.ts";
import { isRecord } from "../../system/values.ts";
import { UserError } from "../../text/user-error.ts";
import { fieldsOf, isSwitchedOff, readEntry, type ServerEntry } from "./entry.ts";

/** A host's config may also hold its history, and grow to tens of megabytes. */
const MAX_CONFIG_BYTES = 128 * 1024 ** 2;

const SERVER_MAPS = ["mcpServers", "mcp", "mcp_servers"];
const MODES = ["search", "descriptions"] as const;

export type Mode = (typeof MODES)[number];

export interface ProxyConfig {
  mode: Mode;
  /** With the file's own timeouts and `alwaysLoad` filled in. */
  servers: ServerEntry[];
}

export async function readConfigFile(file: string): Promise<Record<string, unknown>> {
  if (!existsSync(file)) throw new UserError(`${file} does not exist. Pass a config file with an mcpServers map.`);
  const text = readTextFile(file, file, MAX_CONFIG_BYTES);
  const parse = /\.toml$/i.test(file) ? (await import("../../system/toml.ts")).parseToml : parseJsonc;
  const config = parse(text, file) ?? {};
  if (isRecord(config)) return config;
  throw new UserError(`${file} must hold an object, such as {"mcpServers": {...}}. Fix it and try again.`);
}

/** Some configs keep their servers under `mcp.servers`, beside settings for all of them. */
export function hasNestedServers({ mcp }: Record<string, unknown>): boolean {
  if (!isRecord(mcp) || !isRecord(mcp.servers)) return false;
  const { servers } = mcp;
  return !["type", "command", "url", "enabled"].some((key) => servers[key] !== undefined && !isRecord(servers[key]));
}

/** The unchecked entries of a config, by name. */
export function rawEntriesOf(config: Record<string, unknown>, file: string): [string, unknown][] {
  // `servers` is too common a word to be taken for ours in a file that also has one of the other maps.
  if (isRecord(config.servers) && !SERVER_MAPS.some((key) => key in config)) return Object.entries(config.servers);
  return SERVER_MAPS.flatMap((key) => {
    const map = config[key] ?? {};
    if (!isRecord(map)) return fieldsOf(config, `${file}: `).fail(key, "must be an object of servers by name");
    if (key !== "mcp" || !hasNestedServers(config)) return Object.entries(map);
    const { servers, ...beside } = map;
    const flat = Object.entries(beside).filter(([, each]) => isRecord(each) && "type" in each);
    return [...flat, ...Object.entries(servers as object)];
  });
}

export function requireEntries(config: Record<string, unknown>, file: string): Map<string, unknown> {
  const entries = new Map(rawEntriesOf(config, file));
  if (entries.size > 0) return entries;
  const example = '{"mcpServers": {"NAME": {"command": "...", "args": []}}}';
  throw new UserError(`${file} names no servers. Give it an mcpServers map, or an mcp map: ${example}`);
}

export async function readProxyConfig(file: string): Promise<ProxyConfig> {
  const config = await readConfigFile(file);
  const fields = fieldsOf(config, `${file}: `);
  fields.refuseMisspelt(["mcpServers", "mcp_servers", "alwaysLoad", "timeout", "startTimeout"]);
  for (const key of ["allow", "deny"]) if (key in config) fields.fail(key, "belongs inside a server's entry");
  const mode = MODES.find((each) => each === (config.mode ?? "search"));
  const alwaysLoad = fields.list("alwaysLoad") ?? [];
  const [timeoutMs, startTimeoutMs] = ["timeout", "startTimeout"].map(fields.milliseconds);
  const servers = [...requireEntries(config, file)]
    // `{"enabled": false}` alone is how one of a host's configs switches off a server that another defines.
    .filter(([, raw]) => !(isSwitchedOff(raw) && isRecord(raw) && !raw.command && !raw.url && !raw.httpUrl))
    .map(([name, raw]) => readEntry(name, raw, file))
    .map((entry) => ({
      ...entry,
      alwaysLoad: [...entry.alwaysLoad, ...alwaysLoad],
      timeoutMs: entry.timeoutMs ?? timeoutMs,
      startTimeoutMs: entry.startTimeoutMs ?? startTimeoutMs,
    }));
  return { mode: mode ?? fields.fail("mode", `must be ${MODES.join(" or ")}`), servers };
}
