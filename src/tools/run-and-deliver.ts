/** What `smart_exec` and `test_compress` share: running a command into a reply. Loaded on first use. */
import { deliverCommand } from "../deliver/command.ts";
import { collectJUnitReports } from "../deliver/junit-reports.ts";
import { type ReduceJob, reduceRaw } from "../deliver/reduce-raw.ts";
import type { Reply } from "../deliver/reply.ts";
import type { ReducedOutput } from "../reduce/context.ts";
import { Capture, sizeOf } from "../store/capture.ts";
import { runCommand } from "../system/run-command.ts";
import { runInWorker } from "../system/worker.ts";
import type { Place } from "../text/reduction.ts";
import type { ToolContext } from "./tool.ts";

/** Above this, reducing takes longer than starting a worker, and would hold up pings and other calls. */
const INLINE_BYTES = 512 * 1024;

export interface CommandCall {
  command: string;
  cwd: string;
  timeout?: number;
  maxTokens?: number;
  expectsTests: boolean;
  notes?: string[];
}

export async function runAndDeliver(call: CommandCall, context: ToolContext): Promise<Reply> {
  const { command, cwd, expectsTests } = call;
  const { workspace, settings, session, signal } = context;
  const reduce = (job: ReduceJob) =>
    sizeOf(job.raw) > INLINE_BYTES ? runInWorker<ReducedOutput>("reduce", job, signal) : reduceRaw(job);
  const nameSymbol = async (place: Place) =>
    (await import("../code/enclosing.ts")).nameEnclosingSymbol(place, cwd, workspace);

  const quoteLine = async (place: Place) => (await import("../code/enclosing.ts")).quoteLine(place, cwd, workspace);

  const capture = new Capture();
  try {
    const timeoutSeconds = call.timeout ?? settings.timeoutSeconds;
    const startedAtMs = Date.now();
    const ending = await runCommand({
      command,
      cwd,
      timeoutSeconds,
      signal,
      onOutput: (chunk) => capture.write(chunk),
    });
    const elapsedSeconds = (Date.now() - startedAtMs) / 1000;
    const junitReports = await collectJUnitReports(capture.raw, { command, cwd, startedAtMs, expectsTests });
    const notes = [...(call.notes ?? []), ...(cwd === workspace.base ? [] : [`cwd ${workspace.display(cwd)}`])];
    const budget = { maxTokens: call.maxTokens ?? settings.maxTokens, isBudgetExplicit: call.maxTokens !== undefined };
    return await deliverCommand(
      { capture, ending, command, cwd, expectsTests, notes, elapsedSeconds, junitReports, ...budget },
      { limits: session.limits, reduce, nameSymbol, quoteLine },
    );
  } finally {
    capture.close();
  }
}
