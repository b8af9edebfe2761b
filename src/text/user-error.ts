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

const MAX_ERROR_CHARACTERS = 4000;

/** What the caller is told about a call that could not be carried out. */
export function describeError(error: unknown): string {
  const isExpected = error instanceof UserError || codeOf(error) !== undefined;
  const text = isExpected ? messageOf(error) : `Thresh failed: ${messageOf(error)}. Use the host's own tool for this.`;
  // Errors quote the caller's input, which can be of any size. The advice is at the end.
  const half = MAX_ERROR_CHARACTERS / 2;
  return text.length > MAX_ERROR_CHARACTERS ? `${text.slice(0, half)} … ${text.slice(-half)}` : text;
}
