/**
 * Turns texts into vectors with the local model. The model runs in a process of its own, so that native code can
 * neither hold up nor crash the server. That process starts on demand and ends when idle.
 */
import { type ChildProcess, fork } from "node:child_process";
import { constants, setPriority } from "node:os";
import { packagePath } from "../../system/package.ts";
import { UserError } from "../../text/user-error.ts";
import { downloadModel, hasRuntime, INSTALL_ADVICE } from "./add-on.ts";

export interface EmbedRequest {
  id: number;
  texts: readonly string[];
}

export type EmbedAnswer = { id: number } & ({ vectors: Float32Array[] } | { error: string });

const IDLE_MS = 120_000;
const MAX_CACHED_QUERIES = 500;

export class Embedder {
  readonly #waiting = new Map<number, { resolve(vectors: Float32Array[]): void; reject(error: Error): void }>();
  readonly #queries = new Map<string, Float32Array>();
  #child?: ChildProcess;
  #idleTimer?: NodeJS.Timeout;
  #nextId = 0;

  /** One unit vector for each text, from about its first 100 words. Calls take turns text by text. */
  embed(texts: readonly string[]): Promise<Float32Array[]> {
    clearTimeout(this.#idleTimer);
    this.#child ??= this.#start();
    this.#child.channel?.ref();
    const request: EmbedRequest = { id: this.#nextId++, texts };
    this.#child.send(request);
    return new Promise((resolve, reject) => this.#waiting.set(request.id, { resolve, reject }));
  }

  /** Like `embed`, but remembers the latest queries. */
  async embedQuery(query: string): Promise<Float32Array> {
    const vector = this.#queries.get(query) ?? ((await this.embed([query]))[0] as Float32Array);
    this.#queries.delete(query);
    this.#queries.set(query, vector);
    if (this.#queries.size > MAX_CACHED_QUERIES) this.#queries.delete(this.#queries.keys().next().value as string);
    return vector;
  }

  /** Ends the model's process. A later call starts another. An idle embedder keeps no program from exiting. */
  close(): void {
    this.#stop(this.#child, "it was closed");
  }

  #start(): ChildProcess {
    const child = fork(packagePath("dist", "embed.worker.js"), {
      execArgv: [],
      serialization: "advanced",
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    if (child.pid) setPriority(child.pid, constants.priority.PRIORITY_BELOW_NORMAL);
    child.on("message", (answer: EmbedAnswer) => this.#settle(child, answer));
    child.on("error", (error) => this.#stop(child, error.message));
    child.on("disconnect", () => this.#stop(child, "its process ended"));
    child.unref();
    return child;
  }

  #settle(child: ChildProcess, answer: EmbedAnswer): void {
    if ("error" in answer) {
      this.#stop(child, answer.error);
      return;
    }
    this.#waiting.get(answer.id)?.resolve(answer.vectors);
    this.#waiting.delete(answer.id);
    if (this.#waiting.size > 0) return;
    child.channel?.unref();
    this.#idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  }

  #stop(child: ChildProcess | undefined, reason: string): void {
    if (!child || child !== this.#child) return;
    this.#child = undefined;
    child.kill();
    const error = new UserError(`the embedding model failed (${reason}); ${INSTALL_ADVICE} to repair it`);
    for (const { reject } of this.#waiting.values()) reject(error);
    this.#waiting.clear();
  }
}

/**
 * Call this only when the setting `search.embeddings` is on: it downloads the model if that is missing.
 * Rejects with a `UserError` that says what is absent and what to do.
 */
export async function openEmbedder(): Promise<Embedder> {
  if (!hasRuntime()) throw new UserError(`the embedding add-on is not installed; ${INSTALL_ADVICE}`);
  await downloadModel();
  return new Embedder();
}

/** The cosine of two unit vectors. */
export function similarity(first: Float32Array, second: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < first.length; at++) sum += (first[at] as number) * (second[at] as number);
  return sum;
}
