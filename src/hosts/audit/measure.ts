/** Starts the servers that were found, with consent where it is needed, and takes their tool lists. */

import { type Endpoint, isAllowed, type ServerEntry } from "../../catalog/config/entry.ts";
import type { Secrets } from "../../catalog/config/secrets.ts";
import { expandEndpoint } from "../../catalog/config/variables.ts";
import type { ToolListing } from "../../catalog/definitions.ts";
import { endpointKey, writeCached } from "../../catalog/upstream/cache.ts";
import { Connection, NeedsOAuth } from "../../catalog/upstream/connection.ts";
import { confirm } from "../../system/confirm.ts";
import { quoteWords } from "../../system/shell.ts";
import { messageOf } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import type { FoundServer } from "./discover.ts";

export type ListingOutcome =
  /** `listing` has what the model sees; `hidden` names the tools that the host's rules keep from it. */
  | { status: "measured"; entry: ServerEntry; listing: ToolListing; hidden: string[] }
  | { status: "disabled" | "not-started" | "needs-oauth" | "failed"; reason: string };

export interface StartFlags {
  yes?: boolean;
  timeout?: number;
}

type Startable = FoundServer & { entry: ServerEntry };

/** Text from a config or a server must not move the cursor, or it could hide what the user is asked to allow. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (each) => `\\u{${each.charCodeAt(0).toString(16)}}`);
}

function describeStart({ name, file, entry: { endpoint } }: Startable, secrets: Secrets): string {
  const hide = (text: string) => secrets.hideInText(text);
  const names = (label: string, map: object) => (Object.keys(map).length > 0 ? [`${label} ${Object.keys(map)}`] : []);
  const [what, ...details] =
    endpoint.kind === "stdio"
      ? [quoteWords([endpoint.command, ...endpoint.args.map(hide)]), ...names("sets", endpoint.env)]
      : [hide(endpoint.url), ...names("sends", endpoint.headers)];
  return printable(`  ${name}: ${what}  (${[...details, `from ${file}`].join("; ")})`);
}

async function askToStart(lines: string[]): Promise<boolean> {
  console.error(
    ["This project's own config names these servers. They would run with your rights:", ...lines].join("\n"),
  );
  if (!process.stdin.isTTY)
    console.error("They are left out, since there is no terminal to ask on. Add --yes to start them.");
  return confirm("Start them?");
}

async function listOnce(endpoint: Endpoint, secrets: Secrets, timeoutMs?: number): Promise<ToolListing> {
  let hasChanged = false;
  const connection = new Connection(endpoint, secrets, { onToolsChanged: () => (hasChanged = true) });
  try {
    const first = await connection.open(timeoutMs);
    const listing = hasChanged ? await connection.list(timeoutMs).catch(() => first) : first;
    // So that even the proxy's first start need not wait.
    writeCached(endpointKey(endpoint), listing);
    return listing;
  } finally {
    await connection.close();
  }
}

/** `listings` has the servers that were started already, by their endpoints. */
async function measureServer(
  { entry, file, hides }: Startable,
  secrets: Secrets,
  { timeout }: StartFlags,
  listings: Map<string, Promise<ToolListing>>,
): Promise<ListingOutcome> {
  try {
    const endpoint = expandEndpoint(entry.endpoint, file, secrets);
    const key = endpointKey(endpoint);
    const timeoutMs = timeout ? Math.min(timeout * 1000, 2 ** 31 - 1) : entry.startTimeoutMs;
    const listed = listings.get(key) ?? listOnce(endpoint, secrets, timeoutMs);
    listings.set(key, listed);
    const { tools, instructions } = await listed;
    const hidden = tools.map(({ name }) => name).filter(hides);
    const seen = tools.filter(({ name }) => isAllowed(entry, name) && !hidden.includes(name));
    return { status: "measured", entry, listing: { tools: seen, instructions }, hidden };
  } catch (error) {
    return { status: error instanceof NeedsOAuth ? "needs-oauth" : "failed", reason: messageOf(error) };
  }
}

/** One outcome for each server. One that several hosts share is started once. */
export async function measureServers(
  servers: FoundServer[],
  secrets: Secrets,
  flags: StartFlags,
): Promise<ListingOutcome[]> {
  const startable = servers.filter((each): each is Startable => each.isEnabled && typeof each.entry !== "string");
  const linesOf = (some: Startable[]) => some.map((server) => describeStart(server, secrets));
  const unvouched = flags.yes ? [] : startable.filter((server) => server.isFromProject);
  const isRefused = unvouched.length > 0 && !(await askToStart(linesOf(unvouched)));
  const starting = startable.filter((server) => !isRefused || !server.isFromProject);
  if (starting.length > 0)
    console.error([`Starting ${plural(starting.length, "server")}:`, ...linesOf(starting), ""].join("\n"));

  // Servers have their own process groups, which Ctrl-C does not reach. Exiting ends them.
  const exitOnSignal = (signal: string) => process.exit(signal === "SIGINT" ? 130 : 143);
  process.once("SIGINT", exitOnSignal).once("SIGTERM", exitOnSignal);
  const listings = new Map<string, Promise<ToolListing>>();
  const outcomes = await Promise.all(
    servers.map((server): Promise<ListingOutcome> | ListingOutcome => {
      const { entry } = server;
      if (!server.isEnabled) return { status: "disabled", reason: "disabled" };
      if (typeof entry === "string") return { status: "failed", reason: entry };
      if (isRefused && server.isFromProject) {
        return { status: "not-started", reason: "named by the project's own config; --yes starts it" };
      }
      return measureServer({ ...server, entry }, secrets, flags, listings);
    }),
  );
  process.off("SIGINT", exitOnSignal).off("SIGTERM", exitOnSignal);
  return outcomes;
}
