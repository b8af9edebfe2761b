/** Builds entries off the main thread: a batch of jobs in, their results out. */
import { parentPort } from "node:worker_threads";
import { buildEntry, type EntryJob, type EntryResult } from "./build-entry.ts";

parentPort?.on("message", async (jobs: EntryJob[]) => {
  const results: EntryResult[] = [];
  for (const job of jobs) results.push(await buildEntry(job));
  parentPort?.postMessage(results);
});
