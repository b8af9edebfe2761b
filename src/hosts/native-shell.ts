/** What every host's hook does with a result of the host's own shell tool. */
import { statSync } from "node:fs";
import { deliverCommand } from "../deliver/command.ts";
import { Capture, readChunks } from "../store/capture.ts";
import type { Ending } from "../system/run-command.ts";
import type { HookContext } from "./native-tools.ts";

const MAX_SAVED_BYTES = 256 * 1024 ** 2;

export interface HostShellResult {
  command: string;
  cwd: string;
  ending: Ending;
  /** The command's output as far as the host kept it. */
  output: string;
  /** The host's file of the whole output, where it had to cut. */
  savedFile?: string;
  /** What the model would get without Thresh. */
  hostText: string;
}

function capture({ output, savedFile }: HostShellResult): Capture {
  if (savedFile === undefined) return Capture.of(output);
  const fileBytes = statSync(savedFile).size;
  if (fileBytes > MAX_SAVED_BYTES) throw new Error("the output is too large to reduce");
  const captured = new Capture();
  for (const chunk of readChunks({ file: savedFile, fileBytes, rest: new Uint8Array() })) captured.write(chunk);
  return captured;
}

/** The text to show instead, or undefined to leave the result as it is. */
export async function reduceShell(
  result: HostShellResult,
  { session, settings }: HookContext,
): Promise<string | undefined> {
  if (!settings.guard.shell) return undefined;
  const { command, cwd, ending, hostText } = result;
  const captured = capture(result);
  try {
    const budget = { maxTokens: settings.maxTokens, isBudgetExplicit: false, expectsTests: false };
    const reply = await deliverCommand(
      { capture: captured, ending, command, cwd, ...budget },
      { limits: session.limits },
    );
    // Data that the host had cut is shown whole if the host will pass it. A cut that cannot be recalled is not made.
    const isTooLong = reply.text.length > session.limits.shell.maxCharacters;
    const isKept = (reply.isUntouched && result.savedFile === undefined) || isTooLong || reply.isCopyMissing;
    if (!isKept) return session.deliver("shell", { text: reply.text, baseline: hostText }, settings.zones);
    const note = result.savedFile === undefined ? session.announceZone(hostText, settings.zones) : undefined;
    const text = note && `${hostText.replace(/\n$/, "")}\n${note}`;
    session.book("shell", text ?? hostText, hostText);
    return text;
  } finally {
    captured.close();
  }
}
