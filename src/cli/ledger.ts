import type { Command } from "commander";
import type { Session } from "../deliver/session.ts";

/** The account that command-line calls are booked in. */
export async function commandLineSession(): Promise<Session> {
  const { Session } = await import("../deliver/session.ts");
  return new Session({ id: "cli" });
}

export function addLedgerCommand(_program: Command): void {}
