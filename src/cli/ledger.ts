/** `thresh ledger`. */
import { type Command, InvalidArgumentError } from "commander";

const MAX_DAYS = 3660;

function parseDays(value: string): number {
  if (/^\d+$/.test(value) && Number(value) >= 1 && Number(value) <= MAX_DAYS) return Number(value);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${MAX_DAYS}.`);
}

export function addLedgerCommand(program: Command): void {
  program
    .command("ledger")
    .description("Show tokens shown and saved, by day, session and tool")
    .option("--days <count>", "how far to look back", parseDays, 7)
    .option("--session <id>", "only the sessions whose id starts with this")
    .option("--json", "print the figures as JSON")
    .action(async (flags) => (await import("./print-ledger.ts")).printLedger(flags));
}
