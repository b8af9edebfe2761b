/** Worker threads, for work that would keep the server from answering. The build finds every `NAME.worker.ts`. */
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { packagePath } from "./package.ts";

export function startWorker(name: string, workerData?: unknown): Worker {
  return new Worker(packagePath("dist", `${name}.worker.js`), { workerData });
}

/** Runs a worker that posts one result for its `workerData`. Its memory is given back when it ends. */
export async function runInWorker<Result>(name: string, workerData: unknown, signal?: AbortSignal): Promise<Result> {
  const worker = startWorker(name, workerData);
  try {
    const [result] = await once(worker, "message", { signal });
    return result;
  } finally {
    await worker.terminate();
  }
}
