/**
 * Sets up Claude Code. With `thresh` on the PATH that is the plugin; without it, a local entry and the plain hook.
 * Either way it adds rules for the command tools, and it never allows a tool.
 */
import { packagePath } from "../../system/package.ts";
import { quoteWords } from "../../system/shell.ts";
import { isRecord } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, SERVER_KEY, type Site } from "../configs.ts";
import type { Draft } from "../install/draft.ts";
import type { InstalledServer, Installer } from "../install/installer.ts";
import { EACH_ITEM } from "../install/jsonc-edit.ts";
import { findThresh, launcherFor, PORTABLE_COMMAND } from "../install/launcher.ts";
import { parseServeWords, type ServeChoices, serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";
import { type Effect, isStricter } from "../rules.ts";
import { claudeCodeHookCheck } from "./hook-check.ts";
import { addPlainHook, hasPlainHook, removePlainHook } from "./install-hook.ts";
import {
  copyPlugin,
  hasPlugin,
  hasPluginCopy,
  isPluginLinked,
  pluginFolder,
  pluginIdsIn,
  removePlugin,
  setPluginOptions,
} from "./install-plugin.ts";
import { claudeCodePluginServer, readPluginOptions } from "./plugin-server.ts";
import {
  commandToolNames,
  effectOfRuleFor,
  effectOfShellRules,
  obeysOnlyManagedRules,
  RULE_PREFIXES,
} from "./rules.ts";
import { claudeSettingsFile, isSetIn, listedIn, projectRecords, readClaudeSettings } from "./settings.ts";

const RESTRICTING_LISTS = ["ask", "deny"] as const;

/** True for a rule about the server as a whole, or about any of its tools. */
const namesServer = (rule: string, prefix: string) => `${rule}__`.startsWith(`${prefix}__`);

const globalSite = (site: Site) => ({ ...site, isGlobal: true });

/** `init copilot` may have put its own entry into `.mcp.json`. That one serves Claude Code too, and is left as it is. */
function isEntryForeign(configs: ConfigReader, site: Site): boolean {
  return (MCP_SERVERS.hostOfEntry(configs, site, configFileFor(site)) ?? site.host.name) !== site.host.name;
}

function findOwnEntry(configs: ConfigReader, site: Site): InstalledServer | undefined {
  return isEntryForeign(configs, site) ? undefined : MCP_SERVERS.find(configs, site);
}

/** True for an entry with something that the plugin's server cannot take over, such as `env` or `--deny`. */
function isEntryCustomised(configs: ConfigReader, site: Site, { deny = [], timeout }: ServeChoices): boolean {
  const fields = Object.entries(configs.get(configFileFor(site), ["mcpServers", SERVER_KEY]) ?? {});
  const isAdded = ([key, value]: [string, unknown]) =>
    !["type", "command", "args", "alwaysLoad"].includes(key) && !(isRecord(value) && Object.keys(value).length === 0);
  return deny.length > 0 || timeout !== undefined || fields.some(isAdded);
}

/** Adds the rule to the site's own settings, even where the user's have it too: those do not reach a teammate. */
function addRule(draft: Draft, site: Site, name: string, effect: Effect, reason: string): void {
  const file = claudeSettingsFile(site);
  if (!isStricter(effect, effectOfRuleFor([draft.get(file)], name) ?? "allow")) return;
  draft.append(file, ["permissions", effect], name, `command tools set to ${effect}, ${reason}`);
}

/** The plugin's tools have other names, so the user's own restrictions on our tools are repeated for those. */
function repeatRulesForPlugin(draft: Draft, site: Site): void {
  const settings = readClaudeSettings(draft, site);
  for (const list of RESTRICTING_LISTS) {
    const rules = listedIn(settings, "permissions", list);
    const renamed = rules
      .filter((rule) => namesServer(rule, RULE_PREFIXES.entry))
      .map((rule) => rule.replace(RULE_PREFIXES.entry, RULE_PREFIXES.plugin));
    for (const rule of renamed.filter((each) => !rules.includes(each))) {
      draft.append(claudeSettingsFile(site), ["permissions", list], rule, "the same rules under the plugin's names");
    }
  }
}

function restrictCommands(draft: Draft, site: Site): void {
  if (obeysOnlyManagedRules(draft, site)) return;
  const effect = effectOfShellRules(readClaudeSettings(draft, site));
  const usesPlugin = hasPlugin(draft, site) || hasPlugin(draft, globalSite(site));
  const prefixes = usesPlugin ? Object.values(RULE_PREFIXES) : [RULE_PREFIXES.entry];
  for (const name of effect === "allow" ? [] : prefixes.flatMap(commandToolNames)) {
    addRule(draft, site, name, effect, "to match your shell rules");
  }
  if (!usesPlugin) return;
  repeatRulesForPlugin(draft, site);
  // The plugin's server offers a command tool only once some rule names it.
  for (const name of commandToolNames(RULE_PREFIXES.plugin)) {
    if (!effectOfRuleFor(readClaudeSettings(draft, site), name))
      addRule(draft, site, name, "ask", "as the plugin needs");
  }
}

/** A hook in the user's own settings runs in every project, beside the project's. */
function adviseOnSecondHook(configs: ConfigReader, site: Site): string[] {
  if (site.isGlobal || !hasPlainHook(configs, globalSite(site))) return [];
  return ["Your own settings have a plain hook of Thresh too. To upgrade that one: thresh init claude-code --global"];
}

function adviseOnServer(configs: ConfigReader, site: Site): string[] {
  const entry = claudeCodePluginServer.findPlainEntry(configs, site);
  if (entry) return [`The entry in ${entry} serves the tools, so the plugin's own server offers none.`];
  const allowed = listedIn(readClaudeSettings(configs, site), "permissions", "allow");
  const isAllowed = (prefix: string) => allowed.some((rule) => namesServer(rule, prefix));
  if (!isAllowed(RULE_PREFIXES.entry) || isAllowed(RULE_PREFIXES.plugin)) return [];
  return [
    `Your allow rules for ${RULE_PREFIXES.entry} do not cover the plugin's tools. Those are ${RULE_PREFIXES.plugin}.`,
  ];
}

function adviseOnLoading(configs: ConfigReader, site: Site): string[] {
  if (site.isGlobal || hasPlugin(configs, globalSite(site))) return [];
  if (isSetIn(projectRecords(configs, site, configFileFor(globalSite(site))), "hasTrustDialogAccepted")) return [];
  return [
    "Claude Code loads the plugin once you trust this folder. Where it cannot ask, as under -p, install it with:",
    `  ${quoteWords(["claude", "plugin", "install", "thresh", "--marketplace", packagePath()])}`,
  ];
}

function addServer(draft: Draft, site: Site, choices: ServeChoices): string[] {
  const file = configFileFor(site);
  const usesPlugin = findThresh(site) !== undefined;
  const needsEntry = !usesPlugin || isEntryCustomised(draft, site, choices);
  if (!isEntryForeign(draft, site)) {
    if (needsEntry) MCP_SERVERS.add(draft, file, serveWords(launcherFor(site), site, choices));
    else MCP_SERVERS.removeFrom(draft, file);
  }
  if (!usesPlugin) {
    const consent = site.isGlobal ? [] : ["Claude Code will ask once whether to use this project's server."];
    return [
      "The plugin needs thresh on the PATH, so this is the plain hook, which saves less.",
      ...adviseOnSecondHook(draft, site),
      ...consent,
    ];
  }
  setPluginOptions(draft, site, choices);
  return [adviseOnServer, adviseOnSecondHook, adviseOnLoading].flatMap((advise) => advise(draft, site));
}

export const claudeCodeInstaller: Installer = {
  findServer(configs, site) {
    const file = hasPluginCopy(configs, site) ? pluginFolder(site) : claudeSettingsFile(site);
    const plugin = { file, words: [PORTABLE_COMMAND, "serve", "--plugin", site.host.name] };
    return findOwnEntry(configs, site) ?? (hasPlugin(configs, site) ? plugin : undefined);
  },
  readChoices(configs, site) {
    const entry = findOwnEntry(configs, site);
    return entry ? parseServeWords(entry.words, site) : readPluginOptions(configs, site);
  },
  addHook(draft, site) {
    if (!findThresh(site)) return addPlainHook(draft, site);
    copyPlugin(draft, site);
    removePlainHook(draft, site);
  },
  restrictCommands,
  addServer,
  remove(draft, site) {
    if (!isEntryForeign(draft, site)) MCP_SERVERS.remove(draft, site);
    removePlainHook(draft, site);
    removePlugin(draft, site);
    setPluginOptions(draft, site, {});
    const isOurs = (rule: unknown) =>
      commandToolNames(RULE_PREFIXES.entry).includes(String(rule)) || namesServer(String(rule), RULE_PREFIXES.plugin);
    for (const list of RESTRICTING_LISTS) {
      draft.remove(claudeSettingsFile(site), ["permissions", list, EACH_ITEM], "rules for Thresh's tools", isOurs);
    }
  },
  findLeftovers(configs, site) {
    const ids = new Set(readClaudeSettings(configs, site).flatMap((settings) => pluginIdsIn(settings, true)));
    return [
      ...(isPluginLinked(site) ? [`${pluginFolder(site)} is a link that init did not make. Delete it yourself.`] : []),
      ...[...ids].map(
        (id) => `The plugin is also installed from a marketplace. To remove that too: claude plugin uninstall ${id}`,
      ),
    ];
  },
  hook: claudeCodeHookCheck,
};
