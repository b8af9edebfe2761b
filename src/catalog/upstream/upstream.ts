/** One server behind the proxy, through its whole life: cached, starting, ready, failed and started again. */
import {
  type CallToolRequest,
  type CallToolResult,
  ErrorCode,
  McpError,
  type Progress,
  ResultSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { isRecord } from "../../system/values.ts";
import { messageOf, UserError } from "../../text/user-error.ts";
import type { Endpoint, ServerEntry } from "../config/entry.ts";
import type { Secrets } from "../config/secrets.ts";
import type { ToolListing } from "../definitions.ts";
import { withDoubles } from "../exact-numbers.ts";
import { endpointKey, readCached, writeCached } from "./cache.ts";
import { Connection, formatSeconds, httpStatusOf, type Listeners } from "./connection.ts";

const DEFAULT_TIMEOUT_MS = 300_000;

export type UpstreamState =
  | { name: "idle" }
  /** `after` is the failure that this start follows. */
  | { name: "starting"; done: Promise<void>; after?: string }
  | { name: "ready" }
  | { name: "failed"; cause: string };

export interface CallOptions {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** The server turned a call away unread, because it no longer knows our session. */
export class SessionLost extends UserError {}

/** The SDK checks that a content block's `size` and `annotations.priority` are numbers, so those cannot stay disguised. */
function toCallResult({ content = [], ...rest }: Record<string, unknown>): CallToolResult {
  const toBlock = (block: unknown) =>
    isRecord(block) && block._meta ? { ...withDoubles(block), _meta: block._meta } : withDoubles(block);
  return { content: Array.isArray(content) ? content.map(toBlock) : content, ...rest } as CallToolResult;
}

export class Upstream {
  readonly entry: ServerEntry;
  /** The latest known, live or cached. A change is a new object. */
  listing?: ToolListing;
  state: UpstreamState = { name: "idle" };
  /** No earlier start of the proxy has heard from this server, or waited for it. */
  readonly isNew: boolean = false;
  listRoots?: Listeners["listRoots"];
  readonly #secrets: Secrets;
  readonly #target?: { endpoint: Endpoint; key: string };
  readonly #closing = new Set<Promise<void>>();
  #connection?: Connection;
  #refreshing = Promise.resolve();
  #isStopped = false;

  /** `expand` gives the endpoint with its variables filled in. If it cannot, only this server fails. */
  constructor(entry: ServerEntry, secrets: Secrets, expand: () => Endpoint) {
    this.entry = entry;
    this.#secrets = secrets;
    try {
      const endpoint = expand();
      this.#target = { endpoint, key: endpointKey(endpoint) };
      const cached = readCached(this.#target.key);
      this.isNew = cached === undefined;
      if (cached !== "silent") this.listing = cached;
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  /** Starts the server unless it is running. Resolves when it is ready or has failed. */
  start(): Promise<void> {
    const { state } = this;
    if (state.name === "starting") return state.done;
    if (state.name === "ready" || !this.#target || this.#isStopped) return Promise.resolve();
    const done = this.#open(this.#target.endpoint);
    this.state = { name: "starting", done, after: state.name === "failed" ? state.cause : undefined };
    return done;
  }

  /** Resolves once a change of tools that the server has announced is in `listing`. */
  refreshed(): Promise<void> {
    return this.#refreshing;
  }

  /** Spares later starts of the proxy the wait for a server that has not answered. */
  rememberIfSilent(): void {
    if (this.#target && !this.listing && !this.#isStopped) writeCached(this.#target.key, "silent");
  }

  async call(params: CallToolRequest["params"], { signal, onProgress }: CallOptions): Promise<CallToolResult> {
    const { name, timeoutMs: timeout = DEFAULT_TIMEOUT_MS } = this.entry;
    const connection = this.#connection;
    if (!connection || this.state.name !== "ready") throw this.unavailable();
    const onprogress = (progress: Progress) => onProgress(this.#secrets.hideInData(progress));
    try {
      const options = { signal, timeout, resetTimeoutOnProgress: true, onprogress };
      const result = await connection.client.request({ method: "tools/call", params }, ResultSchema, options);
      return this.#secrets.hideInData(toCallResult(result));
    } catch (error) {
      if (error instanceof McpError && error.code === ErrorCode.RequestTimeout) {
        throw new UserError(
          `${name} gave no answer or progress for ${formatSeconds(timeout)}, so the call timed out and was cancelled. ` +
            "It may have had its effect. The proxy's config sets this timeout.",
        );
      }
      // Servers use the SDK's code for a closed connection for errors of their own, too.
      if (error instanceof McpError && connection.client.transport) {
        throw new UserError(`${name} answered with an error: ${this.#secrets.hideInText(error.message)}`);
      }
      const cause = connection.explain(error);
      const status = httpStatusOf(error);
      const isLost = status === 400 || status === 404;
      if (status && !isLost) throw new UserError(`Server ${name} ${cause}.`);
      this.#drop(connection, cause);
      if (isLost) throw new SessionLost(`Server ${name} ${cause}.`);
      throw new UserError(
        `Server ${name} failed during the call (${cause}). The call may have had its effect. The next call restarts the server.`,
      );
    }
  }

  unavailable(): UserError {
    const cause = this.state.name === "failed" ? this.state.cause : "not started";
    return new UserError(`Server ${this.entry.name} is not available: ${cause}. Try again, or tell the user.`);
  }

  notifyRootsChanged(): void {
    if (this.state.name === "ready") this.#connection?.client.sendRootsListChanged().catch(() => {});
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await Promise.all([this.#connection?.close(), ...this.#closing]);
  }

  async #open(endpoint: Endpoint): Promise<void> {
    let hasChangedEarly = false;
    const connection: Connection = new Connection(endpoint, this.#secrets, {
      listRoots: this.listRoots,
      onToolsChanged: () => {
        if (this.state.name === "ready") this.#refresh(connection);
        else hasChangedEarly = true;
      },
      onClose: () => this.#drop(connection, connection.explain()),
    });
    this.#connection = connection;
    try {
      this.#keep(await connection.open(this.entry.startTimeoutMs));
      this.state = { name: "ready" };
      if (hasChangedEarly) this.#refresh(connection);
    } catch (error) {
      this.#drop(connection, messageOf(error));
    }
  }

  #refresh(connection: Connection): void {
    // If the new list cannot be had, the old one is still the best we know.
    this.#refreshing = this.#refreshing.then(async () => this.#keep(await connection.list())).catch(() => {});
  }

  #keep(listing: ToolListing): void {
    if (JSON.stringify(listing) === JSON.stringify(this.listing)) return;
    this.listing = listing;
    if (this.#target) writeCached(this.#target.key, listing);
  }

  #drop(connection: Connection, cause: string): void {
    if (connection !== this.#connection) return;
    this.#connection = undefined;
    const closing = connection.close().finally(() => this.#closing.delete(closing));
    this.#closing.add(closing);
    if (!this.#isStopped) this.#fail(cause);
  }

  #fail(cause: string): void {
    const isRepeat = this.state.name === "starting" && this.state.after === cause;
    if (!isRepeat) console.error(`thresh proxy: server ${this.entry.name} failed: ${cause}`);
    this.state = { name: "failed", cause };
  }
}
