/** Each server's last listing, kept in the state folder so that the proxy can list its tools before any has started. */
import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { keyOf, statePath, writeStateFile } from "../../store/state.ts";
import { isRecord } from "../../system/values.ts";
import type { Endpoint } from "../config/entry.ts";
import { type ToolListing, toDefinitions } from "../definitions.ts";
import { parseExactly, stringifyExactly } from "../exact-numbers.ts";

/** Equal for entries that start the same server. `node server.js` is another server in another folder. */
export function endpointKey(endpoint: Endpoint): string {
  const pairs = (map: Record<string, string>) => Object.entries(map).map((pair) => pair.join("="));
  if (endpoint.kind !== "stdio") return keyOf(endpoint.url, ...pairs(endpoint.headers).sort());
  const { command, args, env, cwd = "" } = endpoint;
  const located = (word: string) => (word && existsSync(path.resolve(cwd, word)) ? path.resolve(cwd, word) : word);
  return keyOf(cwd, ...[command, ...args].map(located), "", ...pairs(env).sort());
}

const fileOf = (key: string) => statePath("catalog", `${key}.json`);

/** A missing or damaged file gives undefined, and the server is asked again. */
function readStored(key: string): unknown {
  try {
    return parseExactly(readFileSync(fileOf(key), "utf8"));
  } catch {
    return undefined;
  }
}

/** `silent` is a server that was waited for and gave no listing. It is not waited for again. */
export function readCached(key: string): ToolListing | "silent" | undefined {
  const stored = readStored(key);
  if (!isRecord(stored)) return undefined;
  if (stored.tools === null) return "silent";
  if (!Array.isArray(stored.tools)) return undefined;
  const instructions = typeof stored.instructions === "string" ? stored.instructions : undefined;
  return { tools: toDefinitions(stored.tools), instructions };
}

export function writeCached(key: string, listing: ToolListing | "silent"): void {
  if (listing === "silent" && readCached(key)) return;
  try {
    writeStateFile(fileOf(key), stringifyExactly(listing === "silent" ? { tools: null } : listing));
  } catch {
    // Without a state folder, every start is a first start.
  }
}
