/** Claude Code's permission rules: what they ask of the command tools, and which paths they keep from reading. */
import type { ConfigReader } from "../config-reader.ts";
import { SERVER_KEY, type Site } from "../configs.ts";
import { fromIgnorePattern, fromShellPattern } from "../deny-patterns.ts";
import { COMMAND_TOOLS, EFFECTS, type Effect, type HostRules, isBlanket, isStricter, patternsFor } from "../rules.ts";
import { isSetIn, listedIn, readClaudeSettings, readManagedSettings } from "./settings.ts";

/** How rules name our server: as an entry in a config, and as the plugin's `core`. */
export const RULE_PREFIXES = { entry: `mcp__${SERVER_KEY}`, plugin: "mcp__plugin_thresh_core" };

/** `smart_exec` is PowerShell on Windows, and a committed rule must suit every platform. */
const SHELL_TOOLS = ["Bash", "PowerShell"];

export const commandToolNames = (prefix: string) => COMMAND_TOOLS.map((tool) => `${prefix}__${tool}`);

/** With this managed setting, Claude Code ignores every rule but an administrator's. */
export function obeysOnlyManagedRules(configs: ConfigReader, site: Site): boolean {
  return isSetIn(readManagedSettings(configs, site), "allowManagedPermissionRulesOnly");
}

/** A rule cannot see an MCP tool's arguments, so rules for some commands mean asking about every one. */
export function effectOfShellRules(settings: unknown[]): Effect {
  const patterns = (list: Effect) =>
    SHELL_TOOLS.flatMap((tool) => patternsFor(tool, listedIn(settings, "permissions", list)));
  if (patterns("deny").some(isBlanket)) return "deny";
  const isSelective = [...patterns("deny"), ...patterns("ask")].length > 0 || !patterns("allow").every(isBlanket);
  return isSelective || isSetIn(settings, "sandbox", "enabled") ? "ask" : "allow";
}

/** The strictest list that names this tool. */
export function effectOfRuleFor(settings: unknown[], toolName: string): Effect | undefined {
  return EFFECTS.findLast((list) => listedIn(settings, "permissions", list).includes(toolName));
}

/** Why the command tools of the server that rules call `prefix` are not held to the shell rules. */
export function findCommandRisk(configs: ConfigReader, site: Site, prefix: string): string | undefined {
  const isManagedOnly = obeysOnlyManagedRules(configs, site);
  const settings = (isManagedOnly ? readManagedSettings : readClaudeSettings)(configs, site);
  const effects = commandToolNames(prefix).map((name) => effectOfRuleFor(settings, name));
  if (effects.includes(undefined)) {
    if (isManagedOnly) return "your administrator allows only managed rules, and none names these tools";
    if (prefix === RULE_PREFIXES.plugin) return "init has set no rules for them";
  }
  const needed = effectOfShellRules(settings);
  const isLoose = effects.some((effect) => isStricter(needed, effect ?? "allow"));
  return isLoose ? "Claude Code's permissions do not hold them to your shell rules" : undefined;
}

/**
 * Claude Code's patterns are those of .gitignore, with `//` before an absolute path and `//c/` for a drive. The host
 * takes `./private/**` for the bare name `private`, so the glob made of it here matches at any depth too.
 */
export function fromReadPattern(pattern: string, platform: NodeJS.Platform): string {
  if (pattern.startsWith("~/")) return fromShellPattern(pattern);
  if (pattern.startsWith("//**/")) return fromShellPattern(pattern.slice(2));
  if (pattern.startsWith("//")) {
    const absolute = fromShellPattern(pattern.slice(1));
    return platform === "win32" ? absolute.replace(/^\/([a-z])(?=\/|$)/i, "$1:") : absolute;
  }
  const relative = pattern.replace(/^\.\//, "");
  return fromIgnorePattern(/^[^/]+\/\*\*$/.test(relative) ? `**/${relative}` : relative);
}

/** Claude Code 2.1 ignores spaces at a pattern's end, unless they are escaped, and a doubled slash inside it. */
function tidyPattern(pattern: string): string {
  return pattern.replace(/(?<!\\) +$/, "").replace(/(?<=[^/])\/{2,}/g, "/");
}

export const claudeCodeRules: HostRules = {
  commandRisk: (configs, site) => findCommandRisk(configs, site, RULE_PREFIXES.entry),
  readDenies(configs, site) {
    const settings = readClaudeSettings(configs, site);
    return patternsFor("Read", [
      ...listedIn(settings, "permissions", "deny"),
      ...listedIn(settings, "permissions", "ask"),
    ])
      .map(tidyPattern)
      .filter((pattern) => pattern !== "" && !isBlanket(pattern) && !pattern.startsWith("!"))
      .map((pattern) => fromReadPattern(pattern, site.machine.platform));
  },
  restrictsCommands(configs, site) {
    const settings = readClaudeSettings(configs, site);
    const own = commandToolNames(RULE_PREFIXES.entry).map((name) => effectOfRuleFor(settings, name) ?? "allow");
    return [effectOfShellRules(settings), ...own].some((effect) => effect !== "allow");
  },
};
