// The recorded logs under fixtures/logs, and their delivery in this process.
import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { deliverCommand } from "../../src/deliver/command.ts";
import { Capture } from "../../src/store/capture.ts";

const LOGS = fileURLToPath(new URL("../../fixtures/logs", import.meta.url));

let loaded: ReturnType<typeof readLogs> | undefined;

/** Every case: its .json fields, plus `name`, `stem` (its path without an extension) and the log's `bytes`. */
export function loadLogs() {
  loaded ??= readLogs();
  return loaded;
}

function readLogs() {
  return readdirSync(LOGS, { recursive: true })
    .filter((file) => file.endsWith(".log"))
    .sort()
    .map((file) => {
      const stem = path.join(LOGS, file.slice(0, -".log".length));
      const facts = JSON.parse(readFileSync(`${stem}.json`, "utf8"));
      return { ...facts, name: path.basename(stem), stem, bytes: readFileSync(`${stem}.log`) };
    });
}

const NO_HISTORY = { saveOutput: (capture) => capture.save(), readFailing() {}, writeFailing() {} };

const NO_STORAGE = { ...NO_HISTORY, saveOutput: () => "unstored" };

/** `deliverLog` without the stored copy, which takes half its time. For tests that deliver hundreds of logs. */
export const previewLog = (log, overrides = {}) => deliverLog(log, overrides, NO_STORAGE);

/** What `thresh filter` would answer, with no history of earlier runs. */
export async function deliverLog({ bytes, command, exit = 0, cwd }, overrides = {}, storage = NO_HISTORY) {
  const capture = Capture.of(bytes);
  const budget = { maxTokens: 2000, isBudgetExplicit: overrides.maxTokens !== undefined };
  try {
    const ending = { kind: "exit", code: exit };
    return await deliverCommand(
      { capture, ending, command, cwd, expectsTests: false, ...budget, ...overrides },
      { storage },
    );
  } finally {
    capture.close();
  }
}
