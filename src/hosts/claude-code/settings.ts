/** Finds Claude Code's settings: an administrator's, the user's, and the project's shared and local ones. */
import path from "node:path";
import { stringsIn, valueAt } from "../../system/values.ts";
import { type ConfigReader, filesEndingIn } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import { readManagedPlists, readRegistryPolicies } from "../managed-policy.ts";
import { repositoryTop } from "../roots.ts";

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  linux: "/etc/claude-code",
  win32: "C:\\Program Files\\ClaudeCode",
};

/** Asking the registry starts two processes, which is too slow for every call of a server. */
const registryPolicies = new WeakMap<NodeJS.ProcessEnv, unknown[]>();

/** `~/.claude`, or the project's `.claude`. */
export function claudeFolder({ host, machine, project, isGlobal }: Site): string {
  return isGlobal ? host.userFolder(machine) : path.join(project, ".claude");
}

/** The settings that `init` writes to. */
export const claudeSettingsFile = (site: Site) => path.join(claudeFolder(site), "settings.json");

/** The checkout that a linked worktree belongs to, or else `top` itself. */
function mainCheckoutOf(configs: ConfigReader, top: string): string {
  const main = /^gitdir: (.*)[\\/]\.git[\\/]worktrees[\\/]/.exec(configs.text(path.join(top, ".git")))?.[1];
  return main ? path.resolve(top, main) : top;
}

/** The folders under which Claude Code keeps what is the user's own about a project: where it starts, and the repository. */
function projectKeys(configs: ConfigReader, site: Site): string[] {
  const top = repositoryTop(site);
  return [...new Set([site.project, top, mainCheckoutOf(configs, top)])];
}

/** What Claude Code notes about this project in the user's `.claude.json`. */
export function projectRecords(configs: ConfigReader, site: Site, userFile: string): unknown[] {
  return projectKeys(configs, site).map((folder) => configs.get(userFile, ["projects", folder.replaceAll("\\", "/")]));
}

export function readManagedSettings(configs: ConfigReader, { host, machine }: Site): unknown[] {
  const folders = stringsIn([
    MANAGED_FOLDERS[machine.platform],
    machine.env.CLAUDE_CODE_MANAGED_SETTINGS_PATH || undefined,
  ]);
  const files = folders.flatMap((folder) => [
    path.join(folder, "managed-settings.json"),
    ...filesEndingIn(path.join(folder, "managed-settings.d"), ".json").filter(
      (file) => !path.basename(file).startsWith("."),
    ),
  ]);
  const registry = registryPolicies.get(machine.env) ?? readRegistryPolicies(machine, "ClaudeCode");
  registryPolicies.set(machine.env, registry);
  return [
    ...[...files, path.join(host.userFolder(machine), "remote-settings.json")].map((file) => configs.get(file)),
    ...readManagedPlists(configs, machine, "com.anthropic.claudecode"),
    ...registry,
  ];
}

/** All settings that hold at a site, weakest first. */
export function readClaudeSettings(configs: ConfigReader, site: Site): unknown[] {
  const local = projectKeys(configs, site).map((folder) => path.join(folder, ".claude", "settings.local.json"));
  const files = [
    claudeSettingsFile({ ...site, isGlobal: true }),
    ...(site.isGlobal ? [] : [claudeSettingsFile(site), ...local]),
  ];
  return [...files.map((file) => configs.get(file)), ...readManagedSettings(configs, site)];
}

/** The strings that any of `settings` lists at this place. */
export function listedIn(settings: unknown[], ...keys: string[]): string[] {
  return settings.flatMap((each) => stringsIn(valueAt(each, keys)));
}

export function isSetIn(settings: unknown[], ...keys: string[]): boolean {
  return settings.some((each) => valueAt(each, keys) === true);
}
