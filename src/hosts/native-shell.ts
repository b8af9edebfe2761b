/** What every host's hook does with a result of the host's own shell tool. */
import { statSync } from "node:fs";
import { deliverCommand } from "../deliver/command.ts";
import { Capture, type RawOutput, readBytes, readChunks } from "../store/capture.ts";
import type { Ending } from "../system/run-command.ts";
import type { HookContext } from "./native-tools.ts";

const MAX_SAVED_BYTES = 256 * 1024 ** 2;
const SAVE_ATTEMPTS = 40;
const SAVE_PAUSE_MS = 25;

export interface HostShellResult {
  command: string;
  cwd: string;
  ending: Ending;
  /** The command's output as far as the host kept it. */
  output: string;
  /** The host's file of the whole output, where it had to cut. */
  savedFile?: string;
  /** The end of the output, where the host kept that. A saved file that lacks it is not used. */
  tail?: string;
  /** What the model would get without Thresh. */
  hostText: string;
}

/** The saved file, once it ends as the output does. */
async function awaitSaved(file: string, tail = ""): Promise<RawOutput> {
  const ending = tail.trimEnd().slice(-200);
  for (let attempt = 0; attempt < SAVE_ATTEMPTS; attempt++) {
    const raw = { file, fileBytes: statSync(file).size, rest: new Uint8Array() };
    if (raw.fileBytes > MAX_SAVED_BYTES) break;
    if (
      readBytes(raw, raw.fileBytes - 4096)
        .toString()
        .trimEnd()
        .endsWith(ending)
    )
      return raw;
    await new Promise((resume) => setTimeout(resume, SAVE_PAUSE_MS));
  }
  throw new Error("the host's copy of the output is too large, or not whole");
}

async function capture({ output, savedFile, tail }: HostShellResult): Promise<Capture> {
  if (savedFile === undefined) return Capture.of(output);
  const raw = await awaitSaved(savedFile, tail);
  const captured = new Capture();
  for (const chunk of readChunks(raw)) captured.write(chunk);
  return captured;
}

/** The text to show instead, or undefined to leave the result as it is. */
export async function reduceShell(
  result: HostShellResult,
  { session, settings }: HookContext,
): Promise<string | undefined> {
  if (!settings.guard.shell) return undefined;
  const { command, cwd, ending, hostText } = result;
  const captured = await capture(result);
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
