/** `thresh proxy`: one MCP server in front of the user's others. The caller connects it to a `HostTransport`. */

import { realpathSync } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolRequest,
  CallToolRequestSchema,
  type CallToolResult,
  ListToolsRequestSchema,
  type Progress,
  RootsListChangedNotificationSchema,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { keyOf } from "../../store/state.ts";
import { VERSION } from "../../system/package.ts";
import { loadSettings } from "../../system/settings.ts";
import { bodyRoom, DEFAULT_REPLY_LIMIT } from "../../text/reply-limit.ts";
import type { Size } from "../../text/size.ts";
import { describeError, UserError } from "../../text/user-error.ts";
import { readProxyConfig } from "../config/config-file.ts";
import type { ToolDefinition } from "../definitions.ts";
import { withDoubles } from "../exact-numbers.ts";
import { failure, forwardCall, readCall } from "./call.ts";
import { OWN_TOOLS } from "./catalog.ts";
import { Finder } from "./finder.ts";
import { Fleet } from "./fleet.ts";
import { listingFor } from "./listing.ts";
import { readSearchRequest } from "./search.ts";

type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** A config that names the proxy on that same config would start processes without end. */
function refuseLoop(file: string): void {
  const key = keyOf(realpathSync(file));
  const above = process.env.THRESH_PROXY_CHAIN ?? "";
  if (above.includes(key)) throw new UserError(`${file} names the proxy itself as a server. Remove that entry.`);
  process.env.THRESH_PROXY_CHAIN = `${above} ${key}`;
}

/** `replyLimitOf` gives the limit of the host that has this name as a client, where it is known. */
export async function createProxy(
  file: string,
  replyLimitOf: (clientName?: string) => Size | undefined,
): Promise<{ server: Server; stop(): Promise<void> }> {
  const { mode, servers } = await readProxyConfig(file);
  refuseLoop(file);
  const settings = await loadSettings(process.cwd());
  const fleet = new Fleet(servers, file);
  const finder = new Finder(fleet, settings.search.embeddings);
  const server = new Server({ name: "thresh-proxy", version: VERSION }, { capabilities: { tools: {} } });
  let frozen: Promise<ToolDefinition[]> | undefined;

  /** Gives our tool list. Servers are told of roots only if the host has them, which its first message says. */
  function start(): Promise<ToolDefinition[]> {
    frozen ??= fleet
      .start(server.getClientCapabilities()?.roots && (() => server.listRoots()))
      .then(() => listingFor(mode, fleet.upstreams, fleet.tools));
    return frozen;
  }

  async function answer({ name, arguments: args = {}, _meta }: CallToolRequest["params"], extra: Extra) {
    const started = start();
    const room = bodyRoom(replyLimitOf(server.getClientVersion()?.name) ?? DEFAULT_REPLY_LIMIT);
    if (name === "tool_search") {
      const request = readSearchRequest(withDoubles(args));
      await started;
      return { content: [{ type: "text", text: await finder.search(request, room) }] } satisfies CallToolResult;
    }
    const { progressToken, ...meta } = _meta ?? {};
    const onProgress = (progress: Progress) => {
      if (progressToken === undefined) return;
      const params = { ...progress, progressToken };
      extra.sendNotification({ method: "notifications/progress", params }).catch(() => {});
    };
    const call = OWN_TOOLS.includes(name) ? readCall(name, args) : { name, args, mustBeReadOnly: false };
    // A bare name can be looked up only once the servers have listed their tools.
    if (!fleet.upstreams.some(({ entry }) => call.name.startsWith(`${entry.name}_`))) await started;
    return forwardCall(fleet, { ...call, meta }, { signal: extra.signal, onProgress, room });
  }

  server.oninitialized = () => void start();
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    for (const upstream of fleet.upstreams) upstream.notifyRootsChanged();
  });
  server.setRequestHandler(ListToolsRequestSchema, async () => {
    const tools = await start();
    // Loaded after this reply and before the first call, so that neither waits for it.
    setTimeout(async () => (await import("./validate.ts")).warmUp(), 50);
    return { tools };
  });
  server.setRequestHandler(CallToolRequestSchema, ({ params }, extra) =>
    answer(params, extra).catch((error) => failure(describeError(error))),
  );
  return {
    server,
    stop() {
      finder.close();
      return fleet.stop();
    },
  };
}
