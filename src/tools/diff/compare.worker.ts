/** Compares two texts off the main thread: reordered lines can take seconds. */
import { parentPort, workerData } from "node:worker_threads";
import { structuredPatch } from "diff";

const { before, after, context, timeoutMs } = workerData;
parentPort?.postMessage(structuredPatch("", "", before, after, "", "", { context, timeout: timeoutMs })?.hunks ?? null);
