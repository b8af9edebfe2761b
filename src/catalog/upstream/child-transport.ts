/**
 * MCP over a child's stdio. The SDK's own transport ends only the process that it started, which leaves the real
 * server behind `npx` or `uvx` running. This one ends all the processes that the server started.
 */
import { type ChildProcessWithoutNullStreams, spawn as spawnPlain } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import spawn from "cross-spawn";
import { ProcessTree } from "../../system/process-groups.ts";
import { codeOf, UserError } from "../../text/user-error.ts";
import type { Endpoint } from "../config/entry.ts";
import { stringifyExactly } from "../exact-numbers.ts";
import { readMessages } from "../read-messages.ts";

const KEPT_STDERR_CHARACTERS = 16_000;
/** Time for a server to leave by itself once its stdin is closed, and for its last output to arrive once it has. */
const LEAVE_MS = 300;

/** A script that ends the server's process group when its own stdin closes, which happens even if we get SIGKILL. */
const WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

type StdioEndpoint = Extract<Endpoint, { kind: "stdio" }>;

export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the server ended, if it did so unasked. */
  ending?: string;
  /** The last lines of the server's stderr. They may hold secrets. */
  stderr = "";
  readonly #endpoint: StdioEndpoint;
  readonly #tree = new ProcessTree();
  #child?: ChildProcessWithoutNullStreams;
  #watchdog?: ReturnType<typeof spawnPlain>;
  #drained?: Promise<unknown>;
  #closing?: Promise<void>;

  constructor(endpoint: StdioEndpoint) {
    this.#endpoint = endpoint;
  }

  async start(): Promise<void> {
    const { command, args, env, cwd } = this.#endpoint;
    if (cwd && !existsSync(cwd)) throw new UserError(`its cwd ${cwd} does not exist`);
    // On Windows, a child that is not detached ends with its parent.
    const detached = process.platform !== "win32";
    const options = { cwd, env: { ...process.env, ...env, ...this.#tree.variables }, detached, windowsHide: true };
    const child = spawn(command, args, options) as ChildProcessWithoutNullStreams;
    if (child.pid === undefined) {
      const [error] = await once(child, "error");
      const hint = /\s/.test(command) ? " (arguments belong in args)" : "";
      throw new UserError(`${command} ${codeOf(error) === "ENOENT" ? `was not found${hint}` : "cannot be run"}`);
    }
    this.#child = child;
    this.#tree.track(child);
    if (detached) {
      const words = ["-c", WATCHDOG, "thresh-watchdog", String(child.pid)];
      this.#watchdog = spawnPlain("/bin/sh", words, { detached, stdio: ["pipe", "ignore", "ignore"] });
      this.#watchdog.on("error", () => {});
    }
    child.stdin.on("error", () => {});
    child.stderr.setEncoding("utf8").on("data", (text: string) => this.#keepStderr(text));
    this.#drained = Promise.allSettled([this.#read(child), once(child, "close")]);
    child.on("error", () => this.#fail(`${command} cannot be run`));
    child.on("exit", (code, signal) => this.#fail(signal ? `ended by ${signal}` : `exited with code ${code}`));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#child?.stdin.write(`${stringifyExactly(message)}\n`);
  }

  close(): Promise<void> {
    this.#closing ??= this.#end();
    return this.#closing;
  }

  #fail(ending: string): void {
    if (!this.#closing) this.ending = ending;
    void this.close();
  }

  async #end(): Promise<void> {
    const child = this.#child;
    child?.stdin.end();
    await Promise.race([this.#drained, sleep(LEAVE_MS)]);
    this.onclose?.();
    await this.#tree.end();
    this.#watchdog?.kill("SIGKILL");
    child?.stdout.destroy();
    child?.stderr.destroy();
  }

  #keepStderr(text: string): void {
    this.stderr += text;
    // Cut at a line's end: the rest of a secret that was cut in two would not be recognised.
    if (this.stderr.length > KEPT_STDERR_CHARACTERS) {
      this.stderr = this.stderr.slice(-KEPT_STDERR_CHARACTERS).replace(/^[^\n]*/, "");
    }
  }

  async #read(child: ChildProcessWithoutNullStreams): Promise<void> {
    try {
      for await (const message of readMessages(child.stdout)) this.onmessage?.(message as JSONRPCMessage);
    } catch (error) {
      if (error instanceof UserError) this.#fail(error.message);
    }
  }
}
