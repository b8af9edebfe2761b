/** What the plugin's server reads for itself, since the plugin gives it no flags. `init` writes the same places. */
import path from "node:path";
import { foldersUpFrom } from "../../system/paths.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, SERVER_KEY, type Site } from "../configs.ts";
import type { PluginServer } from "../rules.ts";
import { findCommandRisk, RULE_PREFIXES } from "./rules.ts";
import { claudeSettingsFile, listedIn, projectRecords, readClaudeSettings } from "./settings.ts";

/** Where Claude Code's settings keep a plugin's options. */
export const PLUGIN_OPTIONS = ["pluginConfigs", "thresh@thresh", "options"];

/** Roots are only ever in the user's own settings: they are this machine's paths, and a project must not widen them. */
export function rootsOption(site: Site): { file: string; key: string } {
  const key = site.isGlobal ? "roots" : `roots in ${site.project}`;
  return { file: claudeSettingsFile({ ...site, isGlobal: true }), key };
}

/** The choices of the `init` that ran at this very site. */
export function readPluginOptions(configs: ConfigReader, site: Site) {
  const option = (file: string, key: string) => configs.get(file, [...PLUGIN_OPTIONS, key]);
  const roots = stringsIn(option(rootsOption(site).file, rootsOption(site).key));
  return {
    search: option(claudeSettingsFile(site), "search") === true,
    exec: option(claudeSettingsFile(site), "exec") === false ? false : undefined,
    root: roots.length > 0 ? roots : undefined,
  };
}

export const claudeCodePluginServer: PluginServer = {
  commandRisk: (configs, site) => findCommandRisk(configs, site, RULE_PREFIXES.plugin),
  readChoices(configs, site) {
    const [own, project] = [readPluginOptions(configs, { ...site, isGlobal: true }), readPluginOptions(configs, site)];
    return { search: own.search || project.search, exec: own.exec ?? project.exec, root: project.root ?? own.root };
  },
  findPlainEntry(configs, site) {
    // The user's file also holds Claude Code's history, and can take a second to parse.
    const mentionsUs = (file: string) => configs.bytes(file)?.includes(`"${SERVER_KEY}"`) ?? false;
    const userFile = configFileFor({ ...site, isGlobal: true });
    const records = mentionsUs(userFile) ? projectRecords(configs, site, userFile) : [];
    if (listedIn(records, "disabledMcpServers").includes(SERVER_KEY)) return undefined;
    if (records.some((record) => valueAt(record, ["mcpServers", SERVER_KEY]))) return userFile;
    const isDeclined = listedIn([...records, ...readClaudeSettings(configs, site)], "disabledMcpjsonServers").includes(
      SERVER_KEY,
    );
    // Claude Code looks for `.mcp.json` above the repository too.
    const shared = isDeclined ? [] : foldersUpFrom(site.project).map((folder) => path.join(folder, ".mcp.json"));
    return [...shared, userFile].find((file) => mentionsUs(file) && configs.get(file, ["mcpServers", SERVER_KEY]));
  },
};
