// When exact counts are taken. test/tokens.test.ts has the tokenizer itself, which takes a second to load.
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { ExactCounter } from "../../src/deliver/exact-counts.ts";
import * as workers from "../../src/system/worker.ts";

let counter: ExactCounter;
let counted: number[][];
const add = (...texts) => counter.add(texts, (counts) => counted.push(counts));

beforeEach(() => {
  [counter, counted] = [new ExactCounter(), []];
  vi.useFakeTimers();
  vi.spyOn(workers, "runInWorker").mockImplementation(async (_, texts) => texts.map((text) => text.length));
});

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("texts are counted in one batch, once a second has passed with no new one", async () => {
  add("a", "bb");
  await vi.advanceTimersByTimeAsync(999);
  add("ccc");
  await vi.advanceTimersByTimeAsync(999);
  expect(counted).toEqual([]);
  await vi.advanceTimersByTimeAsync(1);
  expect(counted).toEqual([[1, 2], [3]]);
  expect(workers.runInWorker.mock.calls).toEqual([["count", ["a", "bb", "ccc"]]]);
});

test("texts past the backlog's limit are not counted, and start no worker", async () => {
  for (const lengths of [[1_999_999, 1, 1], [2_000_001], [5]]) {
    for (const length of lengths) add("x".repeat(length));
    await vi.runAllTimersAsync();
  }
  expect(counted).toEqual([[1_999_999], [1], [5]]);
  expect(workers.runInWorker).toHaveBeenCalledTimes(2);
});

test("a count that fails does not stop the next, and one that is cancelled never starts", async () => {
  workers.runInWorker.mockRejectedValueOnce(new Error("out of memory"));
  for (const text of ["a", "bb", "ccc"]) {
    add(text);
    if (text === "ccc") counter.cancel();
    await vi.runAllTimersAsync();
  }
  expect(counted).toEqual([[2]]);
});
