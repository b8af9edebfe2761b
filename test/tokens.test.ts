import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "vitest";
import { countExactly } from "../src/deliver/exact-counts.ts";
import { estimateTokens } from "../src/text/tokens.ts";
import { loadLogs } from "./support/logs.ts";
import { REPO } from "./support/thresh.ts";
import { countTokens } from "./support/tokens.ts";

function filesIn(folder, pattern = /\.\w+$/) {
  return readdirSync(path.join(REPO, folder), { recursive: true })
    .filter((file) => pattern.test(file))
    .map((file) => readFileSync(path.join(REPO, folder, file), "utf8"));
}

const logsOf = (kind) => loadLogs().flatMap((log) => (log.kind === kind ? [log.bytes.toString()] : []));

test.for([
  ["test runs", logsOf("test")],
  ["other logs", logsOf("exec")],
  ["data", logsOf("data")],
  ["replies", filesIn("fixtures/logs", /\.reply\.txt$/)],
  ["code", filesIn("fixtures/code")],
  ["documents", filesIn("fixtures/documents")],
  ["prose", filesIn("docs", /\.md$/)],
  ["a lockfile", [readFileSync(path.join(REPO, "package-lock.json"), "utf8")]],
])("the estimate is within a tenth of o200k on %s", ([, texts]) => {
  const sum = (count) => texts.reduce((total, text) => total + count(text.slice(0, 20_000)), 0);
  expect(Math.abs(sum(estimateTokens) / sum(countTokens) - 1)).toBeLessThan(0.1);
});

test("the worker counts exactly, special tokens and long runs included", async () => {
  const texts = ["def total(items):\n    return sum(items)\n", "a <|endoftext|> b", ""];
  const [run, ...counts] = await countExactly(["=".repeat(64_000), ...texts]);
  expect(counts).toEqual(texts.map(countTokens));
  expect(run).toBe(1000);
});
