/** Recognises a runner that died before it printed anything of its own, as when a test file does not compile. */
import { newReport, type Runner } from "./report.ts";

/** Other programs print `error` too, so it counts only when the command matches `call`. */
export function startFailure(runner: string, error: RegExp, call: RegExp): Runner {
  return {
    signature: error,
    read: ({ at, command }) =>
      call.test(command)
        ? { ...newReport(runner, at, at + 1), sawFailure: true, stoppedEarly: true, isSignOnly: true }
        : undefined,
  };
}
