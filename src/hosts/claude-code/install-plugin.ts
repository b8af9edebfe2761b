/**
 * Copies the plugin into `.claude/skills/thresh`. Claude Code loads a plugin from there with no marketplace and no
 * record in the home folder, so a committed copy works in every clone. It loads only one plugin of a name.
 */
import { lstatSync } from "node:fs";
import path from "node:path";
import { packagePath } from "../../system/package.ts";
import { childrenOf } from "../../system/paths.ts";
import { valueAt } from "../../system/values.ts";
import { UserError } from "../../text/user-error.ts";
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import { copyBuiltFile, isCurrentCopy } from "../install/copied-file.ts";
import type { Draft } from "../install/draft.ts";
import type { ServeChoices } from "../install/serve-command.ts";
import { PLUGIN_OPTIONS, rootsOption } from "./plugin-server.ts";
import { claudeFolder, claudeSettingsFile } from "./settings.ts";

const SOURCE = "claude-code";
const NOTE = "the plugin, which keeps results small and adds the tools";

/** Claude Code writes these into a plugin that it runs from a folder. */
const GENERATED = /^(tsconfig\.json$|\.claude-plugin\/types\/)/;

export const pluginFolder = (site: Site) => path.join(claudeFolder(site), "skills", "thresh");

/** The files under a folder. No link is followed, since `init` and `uninstall` delete what this lists. */
function namesUnder(folder: string): string[] {
  return childrenOf(folder).flatMap((child) => {
    const names = child.isDirectory() ? namesUnder(path.join(folder, child.name)) : [];
    return child.isFile() ? [child.name] : names.map((name) => `${child.name}/${name}`);
  });
}

/** A user who links the folder to a clone of Thresh keeps it up to date that way, and the files are not ours. */
export function isPluginLinked(site: Site): boolean {
  return lstatSync(pluginFolder(site), { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
}

const pluginFiles = () => namesUnder(packagePath("plugins", SOURCE)).filter((name) => !GENERATED.test(name));

export function hasPluginCopy(configs: ConfigReader, site: Site): boolean {
  return configs.bytes(path.join(pluginFolder(site), ".claude-plugin", "plugin.json")) !== undefined;
}

/** Our plugin's ids, from any marketplace, that these settings switch on or off. */
export function pluginIdsIn(settings: unknown, isEnabled: boolean): string[] {
  return Object.entries(valueAt(settings, ["enabledPlugins"]) ?? {})
    .filter(([id, value]) => id.startsWith("thresh@") && value === isEnabled)
    .map(([id]) => id);
}

/** True when this site has the plugin: as our copy, or installed from a marketplace. */
export function hasPlugin(configs: ConfigReader, site: Site): boolean {
  return hasPluginCopy(configs, site) || pluginIdsIn(configs.get(claudeSettingsFile(site)), true).length > 0;
}

export function isPluginCurrent(configs: ConfigReader, site: Site): boolean {
  return pluginFiles().every((name) =>
    isCurrentCopy(configs, `${SOURCE}/${name}`, path.join(pluginFolder(site), name)),
  );
}

export function copyPlugin(draft: Draft, site: Site): void {
  const [folder, wanted] = [pluginFolder(site), pluginFiles()];
  if (wanted.length === 0) throw new UserError(`${packagePath("plugins", SOURCE)} is missing. Install Thresh again.`);
  const present = namesUnder(folder);
  if (present.length > 0 && !hasPluginCopy(draft, site)) {
    throw new UserError(`${folder} holds something other than Thresh's plugin. Rename it and try again.`);
  }
  if (isPluginLinked(site)) return;
  for (const name of wanted) copyBuiltFile(draft, `${SOURCE}/${name}`, path.join(folder, name), NOTE);
  for (const name of present.filter((each) => !wanted.includes(each) && !GENERATED.test(each))) {
    draft.replace(path.join(folder, name), undefined, NOTE);
  }
}

export function removePlugin(draft: Draft, site: Site): void {
  const names = hasPluginCopy(draft, site) && !isPluginLinked(site) ? namesUnder(pluginFolder(site)) : [];
  for (const name of names) draft.replace(path.join(pluginFolder(site), name), undefined, "the plugin");
}

/** Stores the choices that differ from the defaults. */
export function setPluginOptions(draft: Draft, site: Site, { search, exec, root }: ServeChoices): void {
  const options = [
    { file: claudeSettingsFile(site), key: "search", value: search || undefined },
    { file: claudeSettingsFile(site), key: "exec", value: exec === false ? false : undefined },
    { ...rootsOption(site), value: root },
  ];
  for (const { file, key, value } of options) {
    if (value === undefined) draft.remove(file, [...PLUGIN_OPTIONS, key], "the plugin's options");
    else draft.set(file, [...PLUGIN_OPTIONS, key], value, "the plugin's options");
  }
}
