/** Claude Code's servers and the rules that hide their tools, for `thresh tools`. */
import path from "node:path";
import { prefixedToolName } from "../../catalog/config/entry.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { type HidingRule, onOneLine, type ServerDialect } from "../audit/dialect.ts";
import { ConfigReader } from "../config-reader.ts";
import { listedIn, readClaudeSettings } from "./settings.ts";

export const claudeCodeDialect: ServerDialect = {
  recognises: (file) => /[\\/]\.(mcp|claude)\.json$/.test(file),
  // Claude Code keeps a project's private servers in the user's own file, and its rules in settings files.
  readMore(layers, site) {
    const own = layers.find(({ scope }) => scope === "user");
    const record = valueAt(own?.config, ["projects", site.project]);
    const settings = [record, ...readClaudeSettings(new ConfigReader(), site)];
    return {
      layers: own && isRecord(record) ? [...layers, { ...own, config: record }] : layers,
      switchedOff: [...listedIn(settings, "disabledMcpServers"), ...listedIn(settings, "disabledMcpjsonServers")],
      rules: listedIn(settings, "permissions", "deny").flatMap((rule): HidingRule[] => {
        const [, server, tool = "*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(rule) ?? [];
        return server ? [[`${server}_${tool}`, true]] : [];
      }),
    };
  },
  trimSnippets({ name, file }, tool) {
    const prefix = `mcp__${prefixedToolName(name, "").slice(0, -1)}`;
    const isShared = path.basename(file) === ".mcp.json";
    return [
      {
        purpose: "To switch it off in this project, merge this into .claude/settings.local.json:",
        text: onOneLine(isShared ? { disabledMcpjsonServers: [name] } : { permissions: { deny: [prefix] } }),
      },
      { purpose: "To drop single tools:", text: onOneLine({ permissions: { deny: [`${prefix}__${tool}`] } }) },
    ];
  },
  remark: "Claude Code's own tool search defers these schemas, unless it is off or the entry has alwaysLoad.",
};
