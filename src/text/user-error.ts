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
