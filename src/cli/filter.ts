/** `thresh filter`: reduces stdin exactly as the guard reduces shell output. */
import { type Command, InvalidArgumentError } from "commander";
import { parsePositive } from "./options.ts";

function parseExitCode(value: string): number {
  if (/^\d+$/.test(value)) return Number(value);
  throw new InvalidArgumentError("Give the command's exit code, such as 0 or 1.");
}

export function addFilterCommand(program: Command): void {
  program
    .command("filter")
    .description("Reduce command output from stdin")
    .option("--command <text>", "the command that printed it")
    .option("--exit <code>", "its exit code", parseExitCode, 0)
    .option("--max-tokens <integer>", "budget for the reply (default 2000)", parsePositive)
    .action(async (flags) => (await import("./run-filter.ts")).runFilter(flags));
}
