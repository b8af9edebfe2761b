/**
 * MCP over a child's stdio. The SDK's own transport ends only the process that it started, which leaves the real
 * server behind `npx` or `uvx` running. This one gives each server a process group, and ends that.
 */
import { type ChildProcessWithoutNullStreams, spawn as spawnPlain } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import spawn from "cross-spawn";
import { endGroup, trackGroup } from "../../system/process-groups.ts";
import { isRecord } from "../../system/values.ts";
import { codeOf, UserError } from "../../text/user-error.ts";
import type { Endpoint } from "../config/entry.ts";

const MAX_MESSAGE_MEGABYTES = 64;
const KEPT_STDERR_CHARACTERS = 16_000;
/** Time for a server to leave by itself once its stdin is closed, and for its last words to arrive once it has. */
const LEAVE_MS = 300;

/** Ends the group when its own stdin closes. That happens even if we are killed with no chance to clean up. */
const WATCHDOG = 'read _; kill -s TERM -- "-$1" && sleep 1 && kill -s KILL -- "-$1"';

type StdioEndpoint = Extract<Endpoint, { kind: "stdio" }>;

export class ChildTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  /** How the server ended, if it did so unasked. */
  ending?: string;
  /** The end of what it wrote there, from a line's start. It may hold secrets. */
  stderr = "";
  readonly #endpoint: StdioEndpoint;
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
    const options = { cwd, env: { ...process.env, ...env }, detached, windowsHide: true };
    const child = spawn(command, args, options) as ChildProcessWithoutNullStreams;
    if (child.pid === undefined) {
      const [error] = await once(child, "error");
      const hint = /\s/.test(command) ? " (arguments belong in args)" : "";
      throw new UserError(`${command} ${codeOf(error) === "ENOENT" ? `was not found${hint}` : "cannot be run"}`);
    }
    this.#child = child;
    trackGroup(child.pid);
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
    this.#child?.stdin.write(`${JSON.stringify(message)}\n`);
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
    if (child?.pid) await endGroup(child.pid);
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
    let pending = "";
    for await (const text of child.stdout.setEncoding("utf8")) {
      const lines: string[] = text.split("\n");
      lines[0] = pending + lines[0];
      pending = lines.pop() ?? "";
      // The SDK handles a notification a tick late, and would drop progress that came with its call's result.
      for (const line of lines) await this.#receive(line);
      if (pending.length > MAX_MESSAGE_MEGABYTES * 1024 ** 2) {
        return this.#fail(`sent a message over ${MAX_MESSAGE_MEGABYTES} MB`);
      }
    }
  }

  async #receive(line: string): Promise<void> {
    let message: unknown;
    try {
      message = JSON.parse(line);
    } catch {
      // Many servers print a banner or log lines to stdout.
      return;
    }
    if (isRecord(message)) this.onmessage?.(message as JSONRPCMessage);
  }
}
