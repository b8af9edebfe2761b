/** What every host's hook does with a result of the host's own shell tool. */

import { setTimeout as sleep } from "node:timers/promises";
import type { DeliveryStorage } from "../../deliver/command.ts";
import { type HostCommandOutput, reduceHostCommand } from "../../deliver/host-command.ts";
import { Capture, type RawOutput, rawOutputOf, readChunks, readEnd } from "../../store/capture.ts";
import { readFailing, writeFailing } from "../../store/runs.ts";
import { MAX_OUTPUT_BYTES } from "../../system/output-limit.ts";
import { ZONE_NOTE_SIZE } from "../../text/reply-limit.ts";
import { minus, textFits } from "../../text/size.ts";
import { UserError } from "../../text/user-error.ts";
import type { HookContext } from "./context.ts";

const SAVE_ATTEMPTS = 40;
const SAVE_PAUSE_MS = 25;

export interface HostShellResult extends HostCommandOutput {
  command: string;
  cwd: string;
  /** The host's file of the whole output, where it had to cut. */
  savedFile?: string;
  /** The end of the output, where the host kept that. A saved file that lacks it is not used. */
  tail?: string;
  /** What the model would get without Thresh. */
  hostText: string;
}

/** For an agent with no `recall`. A copy that is refused rules the cut out. */
const WITHOUT_COPIES: DeliveryStorage = {
  saveOutput() {
    throw new Error("the agent cannot recall a copy");
  },
  readFailing,
  writeFailing,
};

/** The saved file, once it ends as the output does. A host may still be writing it. */
async function awaitSaved(file: string, tail = ""): Promise<RawOutput> {
  const ending = tail.trimEnd().slice(-200);
  for (let attempt = 0; attempt < SAVE_ATTEMPTS; attempt++) {
    const raw = rawOutputOf(file);
    if (raw.fileBytes > MAX_OUTPUT_BYTES) break;
    if (raw.fileBytes > 0 && readEnd(raw, 4096).toString().trimEnd().endsWith(ending)) return raw;
    await sleep(SAVE_PAUSE_MS);
  }
  throw new UserError("the host's copy of a long output was missing, too large, or not whole");
}

async function captureWhole({ output, savedFile, tail }: HostShellResult): Promise<Capture> {
  if (savedFile === undefined) return Capture.of(output);
  const raw = await awaitSaved(savedFile, tail);
  const capture = new Capture();
  for (const chunk of readChunks(raw)) capture.write(chunk);
  return capture;
}

/** Books the result, and gives the text to show instead, or undefined to leave it as it is. */
export async function reduceShell(result: HostShellResult, context: HookContext): Promise<string | undefined> {
  const { session, settings, hasRecall } = context;
  if (!settings.guard.shell) return undefined;
  const { command, cwd, ending, notes, hasLostLines, trailer = "", hostText } = result;
  const capture = await captureWhole(result);
  try {
    const reduced = await reduceHostCommand({
      command,
      cwd,
      ending,
      notes,
      hasLostLines,
      capture,
      wasCutByHost: result.savedFile !== undefined,
      maxTokens: settings.maxTokens,
      limits: session.limits,
      storage: hasRecall ? undefined : WITHOUT_COPIES,
    });
    const text = reduced === undefined ? undefined : reduced + trailer;
    session.book("shell", text ?? hostText, hostText);
    return text;
  } finally {
    capture.close();
  }
}

/** The same, for a hook that also announces the context's zone, which it does at the end of a result. */
export async function reduceShellWithZone(result: HostShellResult, context: HookContext): Promise<string | undefined> {
  const reduced = await reduceShell(result, context);
  // A host that has saved the output shows a preview of it, and would do the same to a text put in its place.
  const mayAnnounce = context.settings.guard.shell && (reduced !== undefined || result.savedFile === undefined);
  const hasRoom = textFits(reduced ?? result.hostText, minus(context.session.limits.shell.limit, ZONE_NOTE_SIZE));
  const note = mayAnnounce && hasRoom ? context.session.announceZone("", context.settings.zones) : undefined;
  return note ? `${(reduced ?? result.hostText).replace(/\n$/, "")}\n${note}` : reduced;
}
