/** Reduces the result of a host's own shell tool. Hooks and `thresh replay` both come through here. */

import { type Capture, sizeOf } from "../store/capture.ts";
import type { Ending } from "../system/run-command.ts";
import { DEFAULT_REPLY_LIMIT, sizeLimit } from "../text/reply-limit.ts";
import { minSize, type Size, scaleSize, textFits } from "../text/size.ts";
import type { HostLimits, View } from "./baseline.ts";
import { type CommandReply, type DeliveryStorage, deliverCommand } from "./command.ts";
import { type ProjectLookups, type ReduceJob, reduceRaw } from "./reduce-raw.ts";

/** A shell result, without the words that the host put around the command's output. */
export interface HostCommandOutput {
  output: string;
  ending: Ending;
  /** The host's words that must follow the reply, such as its advice after a timeout. */
  trailer?: string;
  /** Additions to the status line. */
  notes?: string[];
  /** The host took lines out of `output`, and kept no copy. */
  hasLostLines?: boolean;
}

export interface HostCommand extends Omit<HostCommandOutput, "output" | "trailer"> {
  command: string;
  cwd: string;
  /** The caller closes it. */
  capture: Capture;
  /** The host had cut the output, and `capture` is from its file of the whole. */
  wasCutByHost: boolean;
  maxTokens: number;
  limits: HostLimits;
  storage?: DeliveryStorage;
  /** For a caller that reduces many outputs of a project that does not change. */
  lookups?: ProjectLookups;
}

/** A reply that takes this share of its limit was cut to fit. */
const FULL_SHARE = 0.8;

/** Output that the host shows whole gets a limit that it cannot reach, so that none of it is cut only for its size. */
function replyLimitFor({ wasCutByHost, limits, capture }: HostCommand): Size {
  return wasCutByHost ? limits.shell.limit : sizeLimit({ bytes: DEFAULT_REPLY_LIMIT.bytes + 2 * sizeOf(capture.raw) });
}

/** Data that is cut to fit costs many times the host's preview, and the agent must still go to a copy for the rest. */
function isPreviewBetter({ text, exitCode, run }: CommandReply, { limit, previewCharacters }: View): boolean {
  if (previewCharacters === undefined || exitCode !== 0 || run) return false;
  return !textFits(text, scaleSize(minSize(limit, DEFAULT_REPLY_LIMIT), FULL_SHARE));
}

/** The text to show instead, or undefined where the host's own is as good. */
export async function reduceHostCommand(job: HostCommand): Promise<string | undefined> {
  const { wasCutByHost, limits, storage, lookups, ...result } = job;
  const outputBytes = sizeOf(result.capture.raw);
  const reply = await deliverCommand(
    { ...result, isBudgetExplicit: false, expectsTests: false, keepsLongData: !wasCutByHost },
    { limits: { ...limits, reply: replyLimitFor(job) }, storage, reduce: (raw: ReduceJob) => reduceRaw(raw, lookups) },
  );
  // A cut that cannot be recalled is not made.
  if (reply.isCopyMissing) return undefined;
  if (wasCutByHost) return isPreviewBetter(reply, limits.shell) ? undefined : reply.text;
  // Our status line must not push a whole output over the host's limit.
  const isTooLong = Buffer.byteLength(reply.text) > outputBytes && !textFits(reply.text, limits.shell.limit);
  return reply.isUntouched || isTooLong ? undefined : reply.text;
}
