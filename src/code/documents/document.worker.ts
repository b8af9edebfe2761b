/** Outlines one large document off the main thread. */
import { parentPort, workerData } from "node:worker_threads";
import { documentFormatNamed } from "./formats.ts";

const { name, text, options } = workerData;
parentPort?.postMessage(await documentFormatNamed(name)?.outline(text, options));
