/** Runs a command in the shell, as written, with closed stdin. The only place where text reaches a shell. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { Socket } from "node:net";
import type { Readable } from "node:stream";
import { codeOf, UserError } from "../text/user-error.ts";
import { MAX_OUTPUT_BYTES } from "./output-limit.ts";
import { takePipe } from "./pipe.ts";
import { ProcessTree } from "./process-groups.ts";
import { shellInvocation } from "./shell.ts";

/** How long output may trail the shell's exit. Only waited out when a background job holds the pipe open. */
const DRAIN_MS = 100;

/** A longer delay overflows `setTimeout`, which then fires at once. */
const MAX_TIMER_MS = 2 ** 31 - 1;

export type Ending =
  | { kind: "exit"; code: number }
  | { kind: "signal"; name: NodeJS.Signals }
  | { kind: "timeout"; seconds?: number }
  | { kind: "overflow" };

export interface CommandRequest {
  command: string;
  cwd: string;
  timeoutSeconds: number;
  signal: AbortSignal;
  onOutput(chunk: Buffer): void;
}

async function start(command: string, cwd: string) {
  const tree = new ProcessTree();
  const pipe = await takePipe();
  const reader = pipe && new Socket({ fd: pipe.readDescriptor, readable: true, writable: false });
  const output = pipe?.writeDescriptor ?? "pipe";
  try {
    const child = spawn(...shellInvocation(command), {
      cwd,
      env: { ...process.env, ...tree.variables, PWD: cwd },
      stdio: ["ignore", output, output],
      detached: process.platform !== "win32",
      windowsHide: true,
    });
    if (child.pid === undefined) throw (await once(child, "error"))[0];
    tree.track(child);
    const streams = [reader, child.stdout, child.stderr].filter((stream) => stream != null);
    return { child, tree, streams };
  } catch (error) {
    reader?.destroy();
    const next = codeOf(error) === "E2BIG" ? "It is too long: put it in a script and run that." : "Check it and `cwd`.";
    throw new UserError(`The command could not be started (${codeOf(error)}). ${next}`);
  } finally {
    if (pipe) closeSync(pipe.writeDescriptor);
  }
}

function drained(stream: Readable): Promise<void> {
  return new Promise((resolve) => {
    if (stream.closed) return resolve();
    // `setImmediate` lets the event loop read once more, in case it was busy until the timer was due.
    const timer = setTimeout(() => setImmediate(resolve), DRAIN_MS);
    stream.once("close", () => {
      clearTimeout(timer);
      resolve();
    });
  });
}

/** Returns when the shell exits. Rejects, with all its processes ended, when `signal` aborts. */
export async function runCommand({ command, cwd, timeoutSeconds, signal, onOutput }: CommandRequest): Promise<Ending> {
  signal.throwIfAborted();
  const { child, tree, streams } = await start(command, cwd);

  let stopped: { ending?: Ending; done: Promise<void> } | undefined;
  const stop = (ending?: Ending) => {
    stopped ??= { ending, done: tree.end() };
  };
  const cancel = () => stop();
  let roomBytes = MAX_OUTPUT_BYTES;
  const collect = (chunk: Buffer) => {
    if (roomBytes > 0) onOutput(chunk.subarray(0, roomBytes));
    roomBytes -= chunk.length;
    if (roomBytes < 0) stop({ kind: "overflow" });
  };
  for (const stream of streams) stream.on("data", collect).on("error", () => stream.destroy());
  const timeoutMs = Math.min(timeoutSeconds * 1000, MAX_TIMER_MS);
  const timer = setTimeout(stop, timeoutMs, { kind: "timeout", seconds: timeoutSeconds });
  if (signal.aborted) cancel();
  signal.addEventListener("abort", cancel);

  const [code, name] = await once(child, "exit");
  clearTimeout(timer);
  await stopped?.done;
  await Promise.all(streams.map(drained));
  signal.removeEventListener("abort", cancel);
  // What a background job prints from here on is read and dropped, so that it neither blocks nor gets SIGPIPE.
  for (const stream of streams) (stream as Socket).off("data", collect).resume().unref();

  signal.throwIfAborted();
  return stopped?.ending ?? (name ? { kind: "signal", name } : { kind: "exit", code });
}
