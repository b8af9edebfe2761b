/** The MCP front: lists the tool table. What calls need is loaded with the first one, to keep the start short. */
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  InitializeRequestSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { hostNamed, hostOfClient } from "../hosts/list.ts";
import type { HostFlags } from "../hosts/terms.ts";
import { VERSION } from "../system/package.ts";
import type { ProjectFlags } from "../tools/project.ts";
import { type Features, instructionsFor, toolsFor } from "../tools/table.ts";
import { inputSchemaOf, type Tool } from "../tools/tool.ts";
import type { Calls, Offer } from "./calls.ts";
import { serveStdio } from "./lifetime.ts";

type ServeFlags = ProjectFlags & Features & HostFlags;

function definitionOf(tool: Tool) {
  return { name: tool.name, description: tool.description, inputSchema: inputSchemaOf(tool) };
}

function listingOf(tool: Tool) {
  const isReadOnly = !tool.runsCommands;
  return {
    ...definitionOf(tool),
    annotations: {
      title: tool.title,
      readOnlyHint: isReadOnly,
      destructiveHint: !isReadOnly,
      idempotentHint: isReadOnly,
      openWorldHint: !isReadOnly,
    },
    // Without this, a host that has a tool search of its own may hide the tool behind it.
    _meta: { "anthropic/alwaysLoad": true },
  };
}

/** Works out the tools for the client that has just connected. */
async function offerFor(flags: ServeFlags, clientName: string, workingFolder: string): Promise<Offer> {
  const client = hostOfClient(clientName);
  const hasTerms = Boolean(flags.host || flags.plugin || client?.borrowsFrom);
  const reader = hasTerms ? await import("../hosts/terms.ts") : undefined;
  const terms = await reader?.readFirstTerms(flags, client, workingFolder);
  const features = { exec: flags.exec && !terms?.noCommands, search: flags.search || terms?.search === true };
  const tools = terms?.noTools ? [] : toolsFor(features);
  const instructions = terms?.noTools ? undefined : instructionsFor(features);
  return {
    host: client ?? (flags.host ? hostNamed(flags.host) : undefined),
    tools,
    instructions,
    definitions: JSON.stringify(tools.map(definitionOf)) + instructions,
    withheld: terms?.noTools ?? terms?.noCommands,
    readTerms: reader && ((project) => reader.readTerms(flags, client, project)),
  };
}

/** The server, not yet connected, and what to run when its client has gone. */
export function createServer(flags: ServeFlags, workingFolder: string): { server: Server; stop(): Promise<void> } {
  const server = new Server({ name: "thresh", version: VERSION }, { capabilities: { tools: {} } });
  let offer: Promise<Offer> | undefined;
  let calls: Promise<Calls> | undefined;
  const offerNow = () => (offer ??= offerFor(flags, server.getClientVersion()?.name ?? "", workingFolder));

  // The SDK fixes the instructions before the client is known, so its own answer is taken and they are added to it.
  server.setRequestHandler(InitializeRequestSchema, async (request) => {
    // biome-ignore lint/complexity/useLiteralKeys: the SDK has no public way to extend this answer.
    const answer = await server["_oninitialize"](request);
    return { ...answer, instructions: (await offerNow()).instructions };
  });
  server.setRequestHandler(ListToolsRequestSchema, async () => ({ tools: (await offerNow()).tools.map(listingOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    calls ??= import("./calls.ts").then(
      async ({ Calls }) => new Calls({ server, flags, workingFolder, ...(await offerNow()) }),
    );
    return (await calls).answer(params, extra);
  });
  return { server, stop: async () => (await calls)?.finish() };
}

export async function serve(flags: ServeFlags): Promise<void> {
  // A wrong name should stop the server now, not fail the client's first request.
  const owner = flags.host ?? flags.plugin;
  if (owner) hostNamed(owner);
  const { server, stop } = createServer(flags, process.cwd());
  await serveStdio(server, stop);
}
