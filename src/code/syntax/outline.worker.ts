/** Outlines one large file off the main thread. Its memory, which wasm never returns, goes with the worker. */
import { parentPort, workerData } from "node:worker_threads";
import { outlineCode } from "./outline-code.ts";

parentPort?.postMessage(await outlineCode(workerData));
