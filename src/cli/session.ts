/** The account that command-line calls are booked in. */
import { Session } from "../deliver/session.ts";

export const COMMAND_LINE_SESSION = "cli";

/** `THRESH_SESSION` says that calls share a context, as those of an agent with only a shell do. */
export function commandLineSession(): Session {
  const id = process.env.THRESH_SESSION;
  return new Session({ id: id || COMMAND_LINE_SESSION, hasNoZones: !id });
}
