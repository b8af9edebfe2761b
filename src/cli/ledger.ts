/** `thresh ledger`. */
import type { Command } from "commander";
import { parseDays } from "./options.ts";

export function addLedgerCommand(program: Command): void {
  program
    .command("ledger")
    .description("Show tokens shown and saved, by day, session and tool")
    .option("--days <count>", "how far to look back", parseDays, 7)
    .option("--session <id>", "only the sessions whose id starts with this")
    .option("--json", "print the figures as JSON")
    .action(async (flags) => (await import("./print-ledger.ts")).printLedger(flags));
}
