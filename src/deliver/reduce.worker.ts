/** Reduces one large output off the main thread. */
import { parentPort, workerData } from "node:worker_threads";
import { reduceRaw } from "./reduce-raw.ts";

parentPort?.postMessage(reduceRaw(workerData));
