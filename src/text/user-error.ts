import { asciiSize, takeEnd } from "./size.ts";

/** A call that cannot be carried out. The message is for the caller: it names the cause and what to do next. */
export class UserError extends Error {}

/** A `UserError` about the arguments themselves, which the command line reports as bad usage. */
export class UsageError extends UserError {}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

/** Half of the smallest reply limit that any host has. */
const MAX_ERROR_BYTES = 4000;

/** What the caller is told about a call that could not be carried out. */
export function describeError(error: unknown): string {
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const text = isExpected ? messageOf(error) : `Thresh failed: ${messageOf(error)}. Use the host's own tool for this.`;
  // Errors quote the caller's input, which can be of any size. The advice is at the end.
  const half = asciiSize(MAX_ERROR_BYTES / 2);
  const isTooLong = Buffer.byteLength(text) > MAX_ERROR_BYTES;
  return isTooLong ? `${takeEnd(text, half, "head")} … ${takeEnd(text, half, "tail")}` : text;
}
