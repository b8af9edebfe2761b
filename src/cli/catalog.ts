/** `thresh tools` and `thresh proxy`. */
import path from "node:path";
import { type Command, Option } from "commander";
import { HOST_NAMES, replyLimitOfClient } from "../hosts/list.ts";
import { expandHome } from "../system/folders.ts";
import { parsePositive } from "./options.ts";

const parseFile = (value: string) => path.resolve(expandHome(value));

export function addCatalogCommands(program: Command): void {
  program
    .command("tools")
    .description("Measure what your other MCP servers' tool definitions cost on every turn")
    .option("--config <file>", "read this file, not the hosts' own configs", parseFile)
    .addOption(new Option("--host <host>", "read only this host's configs").choices(HOST_NAMES).conflicts("config"))
    .option("-y, --yes", "start servers named by the project's own config without asking")
    .option("--all", "show every tool, not only each server's costliest")
    .option("--timeout <seconds>", "how long a server may take to list its tools (default 30)", parsePositive)
    .option("--write <file>", "save the proxy config there, with its secrets, readable only by you", parseFile)
    .option("--json", "print the figures as JSON")
    .action(async (flags) => console.log(await (await import("../hosts/audit/audit.ts")).audit(flags)));
  program
    .command("proxy")
    .description("Serve other MCP servers' tools on demand, over stdio")
    .requiredOption("--config <file>", "an mcpServers map, or a host's own config", parseFile)
    .action(async ({ config }) => {
      const [{ createProxy }, { HostTransport }, { serveStdio }] = await Promise.all([
        import("../catalog/proxy/server.ts"),
        import("../catalog/proxy/host-transport.ts"),
        import("../mcp/lifetime.ts"),
      ]);
      const { server, stop } = await createProxy(config, replyLimitOfClient);
      await serveStdio(server, stop, new HostTransport());
    });
}
