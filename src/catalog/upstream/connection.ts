/** One live connection to another server: opening it, listing its tools, and saying why it failed. */
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport, SseError } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport, StreamableHTTPError } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import {
  ErrorCode,
  ListRootsRequestSchema,
  type ListRootsResult,
  McpError,
  ResultSchema,
  ToolListChangedNotificationSchema,
} from "@modelcontextprotocol/sdk/types.js";
import stripAnsi from "strip-ansi";
import { VERSION } from "../../system/package.ts";
import { codeOf, messageOf, UserError } from "../../text/user-error.ts";
import type { Endpoint } from "../config/entry.ts";
import type { Secrets } from "../config/secrets.ts";
import { type ToolListing, toDefinitions } from "../definitions.ts";
import { ChildTransport } from "./child-transport.ts";
import { fetchExactly } from "./exact-fetch.ts";

const DEFAULT_START_TIMEOUT_MS = 30_000;
const END_SESSION_MS = 500;
const MAX_CAUSE_CHARACTERS = 400;

/** The server wants a login that only the host can carry out. */
export class NeedsOAuth extends UserError {}

export interface Listeners {
  /** Present when the host has roots. */
  listRoots?(): Promise<ListRootsResult>;
  onToolsChanged?(): void;
  onClose?(): void;
}

export function httpStatusOf(error: unknown): number | undefined {
  return error instanceof StreamableHTTPError || error instanceof SseError ? error.code : undefined;
}

export const formatSeconds = (milliseconds: number) => `${Number((milliseconds / 1000).toFixed(1))} s`;

/** The lines of stderr most likely to say what went wrong: those that name an error, or else the last. */
function summariseStderr(stderr: string): string {
  const lines = stderr.split("\n").filter((line) => /\p{L}/u.test(line) && !/^\s+at |^Node\.js v/.test(line));
  const errors = lines.filter((line) => /^\S*(error|exception|fatal|panic)|^npm err/i.test(line));
  return (errors.length > 0 ? errors.slice(0, 3) : lines.slice(-3)).map((line) => line.trim()).join(" | ");
}

export class Connection {
  readonly client: Client;
  readonly #endpoint: Endpoint;
  readonly #secrets: Secrets;
  readonly #listeners: Listeners;
  #transport?: Transport;
  #closing?: Promise<void>;
  #isChecking = false;

  constructor(endpoint: Endpoint, secrets: Secrets, listeners: Listeners = {}) {
    this.#endpoint = endpoint;
    this.#secrets = secrets;
    this.#listeners = listeners;
    const { listRoots, onToolsChanged } = listeners;
    const capabilities = listRoots ? { roots: { listChanged: true } } : {};
    this.client = new Client({ name: "thresh", version: VERSION }, { capabilities });
    if (listRoots) this.client.setRequestHandler(ListRootsRequestSchema, listRoots);
    if (onToolsChanged) this.client.setNotificationHandler(ToolListChangedNotificationSchema, onToolsChanged);
  }

  /** Connects and lists. Rejects with a `UserError` that holds no secret, and leaves nothing running then. */
  async open(timeoutMs = DEFAULT_START_TIMEOUT_MS): Promise<ToolListing> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(() => reject(new UserError(`no answer within ${formatSeconds(timeoutMs)}`)), timeoutMs);
    });
    try {
      const listing = await Promise.race([this.#connect(timeoutMs).then(() => this.list(timeoutMs)), late]);
      this.client.onclose = this.#listeners.onClose;
      if (this.#endpoint.kind !== "stdio") this.client.onerror = () => void this.#closeIfGone();
      return listing;
    } catch (error) {
      const failure = this.#isOAuthChallenge(error)
        ? new NeedsOAuth("needs OAuth, which only the host can do: leave it direct")
        : new UserError(this.explain(error));
      void this.close();
      throw failure;
    } finally {
      clearTimeout(timer);
    }
  }

  async list(timeout = DEFAULT_START_TIMEOUT_MS): Promise<ToolListing> {
    const tools: unknown[] = [];
    const cursors = new Set<unknown>(this.client.getServerCapabilities()?.tools ? [undefined] : []);
    for (const cursor of cursors) {
      const params = typeof cursor === "string" ? { cursor } : {};
      const page = await this.client.request({ method: "tools/list", params }, ResultSchema, { timeout });
      if (Array.isArray(page.tools)) tools.push(...page.tools);
      if (page.nextCursor) cursors.add(page.nextCursor);
    }
    return this.#secrets.hideInData({ tools: toDefinitions(tools), instructions: this.client.getInstructions() });
  }

  /** One line on what went wrong, without secrets. With no error, on why the connection ended. */
  explain(error?: unknown): string {
    const child = this.#transport instanceof ChildTransport ? this.#transport : undefined;
    const hide = (text: string) => this.#secrets.hideInDiagnostic(stripAnsi(text));
    const words = summariseStderr(hide(child?.stderr ?? ""));
    const cause = `${child?.ending ?? hide(this.#causeOf(error))}${words && `; stderr: ${words}`}`.replace(/\s+/g, " ");
    return cause.length > MAX_CAUSE_CHARACTERS ? `${cause.slice(0, MAX_CAUSE_CHARACTERS)}…` : cause;
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  async #end(): Promise<void> {
    const transport = this.#transport;
    if (transport instanceof StreamableHTTPClientTransport) {
      await Promise.race([transport.terminateSession().catch(() => {}), sleep(END_SESSION_MS, 0, { ref: false })]);
    }
    await transport?.close();
  }

  async #connect(timeout: number): Promise<void> {
    const endpoint = this.#endpoint;
    const through = (transport: Transport) => {
      if (this.#closing) throw new UserError("stopped");
      this.#transport = transport;
      // The SDK's timeout is set after ours, so that our clearer message comes first.
      return this.client.connect(transport, { timeout: Math.min(timeout + 1000, 2 ** 31 - 1) });
    };
    if (endpoint.kind === "stdio") return through(new ChildTransport(endpoint));
    if (!/^https?:/i.test(endpoint.url) || !URL.canParse(endpoint.url)) throw new UserError("its url is not valid");
    const url = new URL(endpoint.url);
    if (url.password) throw new UserError("its url holds a password; put that in an Authorization header");
    const headers = Object.fromEntries(Object.entries(endpoint.headers).filter(([, value]) => value !== ""));
    const options = { requestInit: { headers }, fetch: fetchExactly };
    const overSse = () => through(new SSEClientTransport(url, options));
    if (endpoint.kind === "sse") return overSse();
    try {
      await through(new StreamableHTTPClientTransport(url, options));
    } catch (error) {
      if (endpoint.kind === "http" || ![400, 404, 405].includes(httpStatusOf(error) ?? 0)) throw error;
      await this.client.close();
      await overSse();
    }
  }

  /** A broken stream only raises an error, and would leave its calls waiting for their timeout. */
  async #closeIfGone(): Promise<void> {
    if (this.#isChecking || this.#closing) return;
    this.#isChecking = true;
    await this.client.ping().catch((error) => (error instanceof McpError ? undefined : this.close()));
    this.#isChecking = false;
  }

  #isOAuthChallenge(error: unknown): boolean {
    const headers = this.#endpoint.kind === "stdio" ? [] : Object.keys(this.#endpoint.headers);
    return httpStatusOf(error) === 401 && !headers.some((name) => /auth|key|token/i.test(name));
  }

  #causeOf(error: unknown): string {
    const status = httpStatusOf(error);
    if (status === 401 || status === 403) return `refused the credentials (HTTP ${status}); check its headers`;
    if (status !== undefined && status > 0) return `answered HTTP ${status}`;
    if (error === undefined || (error instanceof McpError && error.code === ErrorCode.ConnectionClosed)) {
      return "the connection was lost";
    }
    const cause = error instanceof Error && error.cause;
    return cause ? `cannot be reached (${codeOf(cause) ?? messageOf(cause)})` : messageOf(error);
  }
}
