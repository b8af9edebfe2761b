/** VS Code's servers, for `thresh tools`. Its own files keep them under `servers`. */
import path from "node:path";
import { onOneLine, type ServerDialect } from "../audit/dialect.ts";

export const vsCodeDialect: ServerDialect = {
  recognises: (_, config) => config.servers !== undefined && config.mcpServers === undefined,
  trimSnippets: ({ name, file }) => [
    {
      purpose: `To disable it, switch it or single tools off in Configure Tools, or remove ${JSON.stringify(name)} from ${file}.`,
    },
  ],
  formatEntry: ({ name, file }, [command, ...args]) =>
    onOneLine({
      [path.basename(file) === ".mcp.json" ? "mcpServers" : "servers"]: { [name]: { type: "stdio", command, args } },
    }),
};
