/** `tool_call` and `tool_read`: finds the tool, checks the call, and passes it on. */

import type { CallToolResult } from "@modelcontextprotocol/sdk/types.js";
import { isRecord } from "../../system/values.ts";
import { minus, type Size, scaleSize, sizeOfRow, takeEnd } from "../../text/size.ts";
import { UsageError, UserError } from "../../text/user-error.ts";
import { isAllowed, prefixedToolName } from "../config/entry.ts";
import { isReadOnly } from "../definitions.ts";
import { isDisguisedNumber, parseExactly } from "../exact-numbers.ts";
import { type CallOptions, SessionLost, type Upstream } from "../upstream/upstream.ts";
import type { CatalogTool } from "./catalog.ts";
import type { Fleet } from "./fleet.ts";
import { describeTool, nearTools, toolsNamed } from "./search.ts";

export interface ProxiedCall {
  name: string;
  args: Record<string, unknown>;
  mustBeReadOnly: boolean;
  meta?: Record<string, unknown>;
}

/** Models often send an object as a string of JSON. */
function toObject(value: unknown): unknown {
  try {
    return typeof value === "string" ? parseExactly(value.trim() || "{}") : (value ?? {});
  } catch {
    return value;
  }
}

export function readCall(own: string, { name, arguments: given, ...rest }: Record<string, unknown>): ProxiedCall {
  const usage = `${own} takes name, and arguments: an object with the tool's own arguments.`;
  const [unknown] = Object.keys(rest);
  if (unknown) throw new UsageError(`Unknown argument ${unknown.slice(0, 80)}. ${usage}`);
  if (typeof name !== "string" || name.trim() === "" || isDisguisedNumber(name))
    throw new UsageError(`name is required. ${usage}`);
  const args = toObject(given);
  if (!isRecord(args)) throw new UsageError(`arguments must be an object. ${usage}`);
  return { name: name.trim().slice(0, 300), args, mustBeReadOnly: own === "tool_read" };
}

export function failure(text: string): CallToolResult {
  return { content: [{ type: "text", text }], isError: true };
}

/** The servers that `name` could belong to. */
function serversFor(fleet: Fleet, name: string): Upstream[] {
  const owners = toolsNamed(fleet.tools, name).map(({ server }) => server);
  return fleet.upstreams.filter(({ entry }) =>
    owners.length > 0 ? owners.includes(entry.name) : name.startsWith(prefixedToolName(entry.name, "")),
  );
}

function explainUnknown(fleet: Fleet, name: string, servers: Upstream[]): UserError {
  const isDenied = servers.some(({ entry }) => !isAllowed(entry, name.slice(entry.name.length + 1)));
  const exists = servers.some(({ entry, listing }) =>
    listing?.tools.some((tool) => prefixedToolName(entry.name, tool.name) === name),
  );
  if (isDenied && exists)
    return new UserError(`${name} is not allowed by the proxy's config. Only the user can change that.`);
  const near = nearTools(fleet.tools, name);
  const down = servers.find(({ state }) => state.name !== "ready");
  if (down && !down.listing) return down.unavailable();
  const offer = near.length > 0 ? ` Did you mean ${near.join(", ")}?` : "";
  return new UserError(`Unknown tool ${name}.${offer} tool_search finds tools.`);
}

/** Only the tool's own server is waited for, and its live list decides: the cached one may be out of date. */
async function findTool(fleet: Fleet, name: string): Promise<{ tool: CatalogTool; upstream: Upstream }> {
  const servers = serversFor(fleet, name);
  await Promise.all(servers.map((upstream) => upstream.start()));
  await fleet.refreshed(servers);
  const [tool, ...others] = toolsNamed(fleet.tools, name);
  const upstream = fleet.upstreams.find(({ entry }) => entry.name === tool?.server);
  if (!tool || !upstream) throw explainUnknown(fleet, name, servers);
  if (others.length === 0) return { tool, upstream };
  throw new UserError(
    `Several tools are named ${name}. Use one of ${[tool, ...others].map((each) => each.name).join(", ")}.`,
  );
}

/** `room` is for the proxy's own words. A server's result is passed on at any size, since no copy could be recalled. */
type ForwardOptions = CallOptions & { room: Size };

function describeInvalid(problems: readonly string[], tool: CatalogTool, room: Size): string {
  const opening = `Invalid arguments: ${takeEnd(problems.join("; "), scaleSize(room, 0.3), "head")}.`;
  return `${opening}\n${describeTool(tool, minus(room, sizeOfRow(opening)))}`;
}

async function callOnce(
  fleet: Fleet,
  call: ProxiedCall,
  { room, ...options }: ForwardOptions,
): Promise<CallToolResult> {
  const [{ tool, upstream }, { problemsWith }] = await Promise.all([
    findTool(fleet, call.name),
    import("./validate.ts"),
  ]);
  if (call.mustBeReadOnly && !isReadOnly(tool.definition)) {
    throw new UserError(`${tool.name} is not marked read-only. Run it with tool_call.`);
  }
  const problems = problemsWith(tool.definition, call.args);
  if (problems.length > 0) return failure(describeInvalid(problems, tool, room));
  return upstream.call({ name: tool.definition.name, arguments: call.args, _meta: call.meta }, options);
}

export async function forwardCall(fleet: Fleet, call: ProxiedCall, options: ForwardOptions): Promise<CallToolResult> {
  try {
    return await callOnce(fleet, call, options);
  } catch (error) {
    // No other failure is retried: the call may have had its effect.
    if (error instanceof SessionLost) return callOnce(fleet, call, options);
    throw error;
  }
}
