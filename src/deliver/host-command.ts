/** Reduces the result of a host's own shell tool. Hooks and `thresh replay` both come through here. */
import type { Capture } from "../store/capture.ts";
import type { Ending } from "../system/run-command.ts";
import type { HostLimits } from "./baseline.ts";
import { type DeliveryStorage, deliverCommand } from "./command.ts";
import { type ProjectLookups, type ReduceJob, reduceRaw } from "./reduce-raw.ts";

/** A shell result, without the words that the host put around the command's output. */
export interface HostCommandOutput {
  output: string;
  ending: Ending;
  /** The host's words that must follow the reply, such as its advice after a timeout. */
  trailer?: string;
  /** Additions to the status line. */
  notes?: string[];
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

/** The text to show instead, or undefined where the host's own is as good. */
export async function reduceHostCommand(job: HostCommand): Promise<string | undefined> {
  const { wasCutByHost, limits, storage, lookups, ...result } = job;
  const aids = { limits, storage, reduce: (raw: ReduceJob) => reduceRaw(raw, lookups) };
  const reply = await deliverCommand({ ...result, isBudgetExplicit: false, expectsTests: false }, aids);
  // Data that the host had cut is shown whole if the host will pass it. A cut that cannot be recalled is not made.
  const isTooLong = reply.text.length > limits.shell.maxCharacters;
  return (reply.isUntouched && !wasCutByHost) || isTooLong || reply.isCopyMissing ? undefined : reply.text;
}
