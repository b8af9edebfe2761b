/** Compares two long texts off the main thread: reordered lines can take seconds. */
import { parentPort, workerData } from "node:worker_threads";
import { compareTexts } from "../../reduce/diff/compare-texts.ts";

parentPort?.postMessage(compareTexts(workerData));
