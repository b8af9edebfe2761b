/** Codex's servers, for `thresh tools`. */
import { onOneLine, type ServerDialect, switchOffIn } from "../audit/dialect.ts";

const tableOf = (name: string) => `[mcp_servers.${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)}]`;

export const codexDialect: ServerDialect = {
  mergesEntries: true,
  recognises: (_, config) => config.mcp_servers !== undefined,
  trimSnippets: ({ name, file }, tool) => [
    { purpose: switchOffIn(file), text: `${tableOf(name)}\nenabled = false` },
    { purpose: "To drop single tools:", text: `${tableOf(name)}\ndisabled_tools = ${JSON.stringify([tool])}` },
  ],
  formatEntry({ name }, [command, ...args], variables) {
    const fields = Object.entries({ command, args, ...(variables.length > 0 && { env_vars: variables }) });
    return [tableOf(name), ...fields.map(([key, value]) => `${key} = ${onOneLine(value)}`)].join("\n");
  },
};
