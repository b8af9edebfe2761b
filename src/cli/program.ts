/** Parses the command line and runs it. Each command loads its own code only when it runs. */
import { Command, CommanderError } from "commander";
import { VERSION } from "../system/package.ts";
import { describeError, UsageError } from "../text/user-error.ts";
import { addCatalogCommands } from "./catalog.ts";
import { addFilterCommand } from "./filter.ts";
import { addHookCommand } from "./hook.ts";
import { addInstallCommands } from "./install.ts";
import { addLedgerCommand } from "./ledger.ts";
import { addReplayCommand } from "./replay.ts";
import { addSearchCommands } from "./search.ts";
import { addServeCommand } from "./serve.ts";
import { addToolCommands } from "./tool-commands.ts";

const EXIT_CODES = `
Exit codes: 0 done; 1 could not be carried out; 2 bad usage.
exec and test exit with the command's own code, or 124 after a timeout.`;

const COMMAND_GROUPS = [
  addServeCommand,
  addToolCommands,
  addSearchCommands,
  addFilterCommand,
  addLedgerCommand,
  addReplayCommand,
  addInstallCommands,
  addHookCommand,
  addCatalogCommands,
];

function createProgram(): Command {
  const program = new Command("thresh")
    .description("Keeps a coding agent's context small without losing the facts it needs.")
    .version(VERSION)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help for usage.")
    .addHelpText("after", EXIT_CODES)
    .exitOverride();
  for (const addCommands of COMMAND_GROUPS) addCommands(program);
  return program;
}

/** Runs `thresh ...words`, and leaves its exit code in `process.exitCode`. */
export async function runCommandLine(words: readonly string[]): Promise<void> {
  try {
    await createProgram().parseAsync(words.length > 0 ? words : ["--help"], { from: "user" });
  } catch (error) {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? 0 : 2;
    } else {
      console.error(`thresh: ${describeError(error)}`);
      process.exitCode = error instanceof UsageError ? 2 : 1;
    }
  }
}
