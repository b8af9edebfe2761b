/** Counts o200k_base tokens exactly. The tokenizer takes most of a second and 170 MB to load, hence the worker. */
import { parentPort, workerData } from "node:worker_threads";
import { Tiktoken } from "js-tiktoken/lite";
import o200k from "js-tiktoken/ranks/o200k_base";

const tokenizer = new Tiktoken(o200k);

/** The tokenizer is quadratic in the length of one word or run, so no piece holds a long one. */
const LONG_RUN = /[\p{L}\p{M}]{128}|[^\s\p{L}\p{N}]{128}|\s{128}/gu;

function countTokens(text: string): number {
  const pieces = text.replace(LONG_RUN, "$&\uffff").split("\uffff");
  const counted = new Map<string, number>();
  return pieces.reduce((sum, piece) => {
    // No special tokens: `<|endoftext|>` in a log is plain text.
    const count = counted.get(piece) ?? tokenizer.encode(piece, [], []).length;
    counted.set(piece, count);
    return sum + count;
  }, 0);
}

parentPort?.postMessage((workerData as string[]).map(countTokens));
