/** The MCP front: lists the tool table. What calls need is loaded with the first one, to keep the start short. */
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { VERSION } from "../system/package.ts";
import type { ProjectFlags } from "../tools/project.ts";
import { type Features, instructionsFor, toolsFor } from "../tools/table.ts";
import { inputSchemaOf, type Tool } from "../tools/tool.ts";
import type { Calls } from "./calls.ts";
import { serveStdio } from "./lifetime.ts";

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
    // Without this, Claude Code 2.1 hides the tool behind its own tool search.
    _meta: { "anthropic/alwaysLoad": true },
  };
}

/** The server, not yet connected, and what to run when its client has gone. */
export function createServer(
  flags: ProjectFlags & Features,
  workingFolder: string,
): { server: Server; stop(): Promise<void> } {
  const tools = toolsFor(flags);
  const instructions = instructionsFor(flags);
  const server = new Server({ name: "thresh", version: VERSION }, { capabilities: { tools: {} }, instructions });
  const definitions = JSON.stringify(tools.map(definitionOf)) + instructions;
  let calls: Promise<Calls> | undefined;

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: tools.map(listingOf) }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, extra) => {
    calls ??= import("./calls.ts").then(({ Calls }) => new Calls({ server, flags, workingFolder, tools, definitions }));
    return (await calls).answer(params, extra);
  });
  return { server, stop: async () => (await calls)?.finish() };
}

export async function serve(flags: ProjectFlags & Features): Promise<void> {
  const { server, stop } = createServer(flags, process.cwd());
  await serveStdio(server, stop);
}
