/** The MCP front: lists the tool table and hands calls to the dispatcher. */
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  RootsListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { VERSION } from "../system/package.ts";
import { endAllGroups } from "../system/process-groups.ts";
import { UserError } from "../text/user-error.ts";
import { callTool, describeError } from "../tools/dispatch.ts";
import { checkRoots, openProject, type ProjectFlags } from "../tools/project.ts";
import { type Features, instructionsFor, toolsFor } from "../tools/table.ts";
import { inputSchemaOf, type Tool } from "../tools/tool.ts";
import { serveStdio } from "./lifetime.ts";
import { trackSessions } from "./sessions.ts";

/** Each progress notification restarts OpenCode 1's 60 s clock. */
const PROGRESS_MS = 2000;
const ROOTS_TIMEOUT_MS = 3000;

/** How long calls in flight may take to answer once the client has closed its side. */
const LAST_REPLIES_MS = 1000;

function listingOf(tool: Tool) {
  const isReadOnly = !tool.runsCommands;
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: inputSchemaOf(tool),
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

async function askForRoots(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ROOTS_TIMEOUT_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  } catch {
    // A client that offers roots and then names none gets the working folder.
    return [];
  }
}

export async function serve(flags: ProjectFlags & Features): Promise<void> {
  checkRoots(flags.root);
  const tools = toolsFor(flags);
  const listings = tools.map(listingOf);
  const instructions = instructionsFor(flags);
  const sentToModel = listings.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  const sessionFor = trackSessions(JSON.stringify(sentToModel) + instructions);
  const server = new Server({ name: "thresh", version: VERSION }, { capabilities: { tools: {} }, instructions });
  const inFlight = new Set<Promise<unknown>>();
  let clientRoots: Promise<string[]> | undefined;

  async function answer(
    name: string,
    args: Record<string, unknown>,
    signal: AbortSignal,
    meta?: Record<string, unknown>,
  ) {
    try {
      const session = sessionFor({ clientName: server.getClientVersion()?.name, meta, args });
      const tool = tools.find((each) => each.name === name);
      if (!tool)
        throw new UserError(`Unknown tool ${name}. This server has ${tools.map((each) => each.name).join(", ")}.`);
      if (!flags.root?.length) clientRoots ??= askForRoots(server);
      // Settings are read for each call, so that an edit, a new deny pattern above all, holds at once.
      const project = await openProject(flags, { clientRoots: await clientRoots });
      const { text } = await callTool(tool, args, { ...project, session, signal, front: "server" });
      return { content: [{ type: "text" as const, text }] };
    } catch (error) {
      return { content: [{ type: "text" as const, text: describeError(error) }], isError: true };
    }
  }

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: listings }));
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    clientRoots = undefined;
  });
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let progress = 0;
    const ticker = setInterval(() => {
      if (progressToken === undefined) return;
      progress += PROGRESS_MS / 1000;
      const update = { progressToken, progress, message: `running for ${progress} s` };
      sendNotification({ method: "notifications/progress", params: update }).catch(() => {});
    }, PROGRESS_MS);
    const call = answer(params.name, { ...params.arguments }, signal, params._meta);
    inFlight.add(call);
    return call.finally(() => {
      inFlight.delete(call);
      clearInterval(ticker);
    });
  });

  await serveStdio(server, async () => {
    await Promise.all([endAllGroups(), Promise.race([Promise.all(inFlight), sleep(LAST_REPLIES_MS)])]);
    await new Promise((resolve) => setImmediate(resolve));
  });
}
