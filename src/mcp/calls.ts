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
import type { Host } from "../hosts/host.ts";
import type { Terms } from "../hosts/terms.ts";
import { endAllGroups } from "../system/process-groups.ts";
import { describeError, UserError } from "../text/user-error.ts";
import { callTool } from "../tools/dispatch.ts";
import { openProject, type ProjectFlags } from "../tools/project.ts";
import type { Tool } from "../tools/tool.ts";
import { trackSessions } from "./sessions.ts";

/** Some hosts give a call up after 60 s, unless progress notifications keep coming. */
const PROGRESS_SECONDS = 2;
const ROOTS_TIMEOUT_MS = 3000;

/** How long calls in flight may take to answer once the client has closed its side. */
const LAST_REPLIES_MS = 1000;

type Params = CallToolRequest["params"];
type Extra = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** What the server offers to the client that connected. */
export interface Offer {
  host?: Host;
  tools: Tool[];
  instructions?: string;
  /** What the host sends to the model for this server on every turn. */
  definitions: string;
  /** Why the host's configuration keeps some tools from being offered. */
  withheld?: string;
  /** Reads the host's rules for a project as they are now. Absent where the server is not tied to a host. */
  readTerms?(project: string): Promise<Terms>;
}

interface Served extends Offer {
  server: Server;
  flags: ProjectFlags;
  workingFolder: string;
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

  #toolNamed(name: string): Tool {
    const { tools, withheld } = this.#served;
    const tool = tools.find((each) => each.name === name);
    if (tool) return tool;
    const has = tools.map((each) => each.name).join(", ") || "no tools";
    throw new UserError(
      `Unknown tool ${name}. This server has ${has}.${withheld ? ` Others are off, since ${withheld}.` : ""}`,
    );
  }

  /** Settings and the host's rules are read for each call, so that an edit, a new deny above all, holds at once. */
  async #openProjectFor(tool: Tool) {
    const { server, flags, workingFolder, readTerms } = this.#served;
    if (!flags.root?.length) this.#clientRoots ??= askForRoots(server);
    const clientRoots = await this.#clientRoots;
    const terms = await readTerms?.(clientRoots?.[0] ?? workingFolder);
    if (tool.runsCommands && terms?.noCommands) {
      throw new UserError(`${tool.name} is off, since ${terms.noCommands}. Use the host's own shell tool.`);
    }
    const [root, deny] = [flags.root ?? terms?.root, [...(flags.deny ?? []), ...(terms?.deny ?? [])]];
    return openProject({ ...flags, root, deny }, { clientRoots, workingFolder });
  }

  async #carryOut({ name, arguments: given, _meta: meta }: Params, signal: AbortSignal): Promise<string> {
    const args = { ...given };
    const { host } = this.#served;
    const session = this.#sessionFor({ host, meta, tool: name, args });
    const tool = this.#toolNamed(name);
    const project = await this.#openProjectFor(tool);
    const context = { ...project, session, signal, front: "server", maxCallSeconds: host?.maxCallSeconds } as const;
    return (await callTool(tool, args, context)).text;
  }
}
