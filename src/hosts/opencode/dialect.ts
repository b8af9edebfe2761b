/** OpenCode's servers and the rules that hide their tools, for `thresh tools`. */
import { rawEntriesOf } from "../../catalog/config/config-file.ts";
import { prefixedToolName } from "../../catalog/config/entry.ts";
import { parseJsonc } from "../../system/jsonc.ts";
import { isRecord } from "../../system/values.ts";
import { onOneLine, type ServerDialect, switchOffIn } from "../audit/dialect.ts";

const INLINE_CONFIG = "OPENCODE_CONFIG_CONTENT";

export const openCodeDialect: ServerDialect = {
  mergesEntries: true,
  recognises: (_, config) => config.mcp !== undefined && config.mcpServers === undefined,
  // Version 1 has `tools` and `permission`, and version 2 has `permissions`.
  rulesIn({ tools, permission, permissions }) {
    const pairs = (map: unknown) => (isRecord(map) ? Object.entries(map) : []);
    const listed = [permissions].flat().filter(isRecord);
    return [...pairs(tools), ...pairs(permission), ...listed.map(({ action, effect }) => [action, effect])].map(
      ([pattern, effect]) => [String(pattern), effect === false || effect === "deny"],
    );
  },
  readMore(layers, { machine }) {
    const config = parseJsonc(machine.env[INLINE_CONFIG] ?? "", INLINE_CONFIG);
    if (!isRecord(config)) return { layers };
    rawEntriesOf(config, INLINE_CONFIG);
    return { layers: [...layers, { file: INLINE_CONFIG, scope: "user", config }] };
  },
  trimSnippets({ name, file, isNested }) {
    const all = `${prefixedToolName(name, "")}*`;
    const rule = (effect: string) =>
      isNested ? { permissions: [{ action: all, resource: "*", effect }] } : { permission: { [all]: effect } };
    const off = isNested ? { servers: { [name]: { disabled: true } } } : { [name]: { enabled: false } };
    const agent = { [isNested ? "agents" : "agent"]: { NAME: rule("ask") } };
    return [
      { purpose: switchOffIn(file), text: onOneLine({ mcp: off }) },
      { purpose: "To give it to one agent only:", text: onOneLine({ ...rule("deny"), ...agent }) },
    ];
  },
  formatEntry({ name, isNested }, command) {
    const servers = { [name]: { type: "local", command, codemode: false } };
    return onOneLine({ mcp: isNested ? { servers } : servers });
  },
};
