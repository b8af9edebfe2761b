/** `thresh serve`. */
import { type Command, Option } from "commander";
import { HOST_NAMES, HOSTS } from "../hosts/list.ts";
import { resolveRoot } from "../hosts/roots.ts";
import { thisMachine } from "../system/folders.ts";
import { addProjectOptions, parsePositive } from "./options.ts";

/** An entry that is shared between clones names its roots from the top of the repository. */
function acceptRepositoryRoots(command: Command): void {
  const option = command.options.find(({ long }) => long === "--root");
  const collect = option?.parseArg;
  const checkout = () => ({ machine: thisMachine(), project: process.cwd() });
  option?.argParser((value, earlier) => collect?.(resolveRoot(value, checkout()), earlier));
}

export function addServeCommand(program: Command): void {
  const withPlugins = HOSTS.filter(({ pluginServer }) => pluginServer).map(({ name }) => name);
  const command = addProjectOptions(program.command("serve"))
    .description("Serve the tools over MCP on stdio")
    .option("--search", "add code_search", false)
    .option("--no-exec", "leave out the tools that run commands")
    .option("--timeout <seconds>", "default time limit of a command (default 120)", parsePositive)
    .addOption(
      new Option("--host <host>", "obey this host's shell rules and read denies as they are now").choices(HOST_NAMES),
    )
    .option("--force-exec", "with --host, run commands although its shell rules do not reach them")
    .addOption(
      new Option("--plugin <host>", "serve as this host's plugin, with the choices made at init")
        .choices(withPlugins)
        .conflicts("host"),
    )
    .action(async (flags) => (await import("../mcp/server.ts")).serve(flags));
  acceptRepositoryRoots(command);
}
