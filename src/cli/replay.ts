/** `thresh replay`. */
import { type Command, Option } from "commander";
import { parseDays } from "./options.ts";

export function addReplayCommand(program: Command): void {
  program
    .command("replay")
    .summary("Show what Thresh would have saved on recorded conversations")
    .description("Show what Thresh would have saved on recorded conversations. It runs no command and changes nothing.")
    .argument("[paths...]", "transcripts, or folders of them (default: those of this project)")
    .option("--days <count>", "only conversations of the last days", parseDays)
    .option("--no-clear", "apply only the steps that lose nothing")
    .option("--json", "print the figures as JSON")
    .addOption(new Option("--changes", "for one file, print each changed result as a JSON line").conflicts("json"))
    .action(async (paths, flags) => (await import("./run-replay.ts")).runReplay(paths, flags));
}
