import type { Command } from "commander";
import { addProjectOptions, parsePositive } from "./options.ts";

export function addServeCommand(program: Command): void {
  addProjectOptions(program.command("serve"))
    .description("Serve the tools over MCP on stdio")
    .option("--search", "add code_search", false)
    .option("--no-exec", "leave out the tools that run commands")
    .option("--timeout <seconds>", "default time limit of a command (default 120)", parsePositive)
    .action(async (flags) => (await import("../mcp/server.ts")).serve(flags));
}
