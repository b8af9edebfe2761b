/** Answers a client's tool calls: finds their project and session, reports progress, and words errors. */
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import {
  type CallToolRequest,
  type CallToolResult,
  RootsListChangedNotificationSchema,
  type ServerNotification,
  type ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";
import { ExactCounter } from "../deliver/exact-counts.ts";
import { endAllGroups } from "../system/process-groups.ts";
import { describeError, UserError } from "../text/user-error.ts";
import { callTool } from "../tools/dispatch.ts";
import { openProject, type ProjectFlags } from "../tools/project.ts";
import type { Tool } from "../tools/tool.ts";
import { trackSessions } from "./sessions.ts";

/** Each progress notification restarts OpenCode 1's 60 s clock. */
const PROGRESS_SECONDS = 2;
const ROOTS_TIMEOUT_MS = 3000;

/** How long calls in flight may take to answer once the client has closed its side. */
const LAST_REPLIES_MS = 1000;

type Params = CallToolRequest["params"];
type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

interface Served {
  server: Server;
  flags: ProjectFlags;
  workingFolder: string;
  tools: Tool[];
  /** What the host sends to the model for this server on every turn. */
  definitions: string;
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

function reportProgress({ _meta, sendNotification }: Extra): NodeJS.Timeout | undefined {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  return setInterval(() => {
    progress += PROGRESS_SECONDS;
    const params = { progressToken, progress, message: `running for ${progress} s` };
    sendNotification({ method: "notifications/progress", params }).catch(() => {});
  }, PROGRESS_SECONDS * 1000);
}

export class Calls {
  readonly #served: Served;
  readonly #sessionFor: ReturnType<typeof trackSessions>;
  readonly #counter = new ExactCounter();
  readonly #inFlight = new Set<Promise<unknown>>();
  #clientRoots?: Promise<string[]>;

  constructor(served: Served) {
    this.#served = served;
    this.#sessionFor = trackSessions(served.definitions, this.#counter);
    served.server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
      this.#clientRoots = undefined;
    });
  }

  async answer(params: Params, extra: Extra): Promise<CallToolResult> {
    const ticker = reportProgress(extra);
    const call = this.#carryOut(params, extra.signal);
    this.#inFlight.add(call);
    try {
      return { content: [{ type: "text", text: await call }] };
    } catch (error) {
      return { content: [{ type: "text", text: describeError(error) }], isError: true };
    } finally {
      this.#inFlight.delete(call);
      clearInterval(ticker);
    }
  }

  /** Ends every command, and lets the last replies go out. */
  async finish(): Promise<void> {
    await Promise.all([endAllGroups(), Promise.race([Promise.allSettled(this.#inFlight), sleep(LAST_REPLIES_MS)])]);
    this.#counter.cancel();
    await nextTurn();
  }

  async #carryOut({ name, arguments: given, _meta: meta }: Params, signal: AbortSignal): Promise<string> {
    const { server, flags, workingFolder, tools } = this.#served;
    const args = { ...given };
    const session = this.#sessionFor({ clientName: server.getClientVersion()?.name, meta, tool: name, args });
    const tool = tools.find((each) => each.name === name);
    if (!tool)
      throw new UserError(`Unknown tool ${name}. This server has ${tools.map((each) => each.name).join(", ")}.`);
    if (!flags.root?.length) this.#clientRoots ??= askForRoots(server);
    // Settings are read for each call, so that an edit, a new deny pattern above all, holds at once.
    const project = await openProject(flags, { clientRoots: await this.#clientRoots, workingFolder });
    return (await callTool(tool, args, { ...project, session, signal, front: "server" })).text;
  }
}
