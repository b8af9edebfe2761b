/** Reads stdin to its end and delivers it as a command's output. */
import { deliverCommand } from "../deliver/command.ts";
import { collectJUnitReports } from "../deliver/junit-reports.ts";
import { Capture, readBytes } from "../store/capture.ts";
import { MAX_OUTPUT_BYTES } from "../system/output-limit.ts";
import { loadSettings } from "../system/settings.ts";
import { UsageError } from "../text/user-error.ts";
import { printText } from "./run-tool.ts";
import { commandLineSession } from "./session.ts";

export async function runFilter(flags: { command?: string; exit: number; maxTokens?: number }): Promise<void> {
  if (process.stdin.isTTY) throw new UsageError("filter reads a pipe: make 2>&1 | thresh filter --command make");
  const cwd = process.cwd();
  const settings = await loadSettings(cwd);
  const capture = new Capture();
  try {
    let roomBytes = MAX_OUTPUT_BYTES;
    for await (const chunk of process.stdin) {
      capture.write(chunk.subarray(0, roomBytes));
      roomBytes -= chunk.length;
      if (roomBytes < 0) break;
    }
    const reply = await deliverCommand({
      capture,
      ending: roomBytes < 0 ? { kind: "overflow" } : { kind: "exit", code: flags.exit },
      command: flags.command,
      cwd,
      maxTokens: flags.maxTokens ?? settings.maxTokens,
      isBudgetExplicit: flags.maxTokens !== undefined,
      expectsTests: false,
      junitReports: await collectJUnitReports(capture.raw),
    });
    if (reply.isUntouched) process.stdout.write(readBytes(capture.raw));
    else printText(commandLineSession().deliver("filter", reply, settings.zones));
  } finally {
    capture.close();
  }
}
