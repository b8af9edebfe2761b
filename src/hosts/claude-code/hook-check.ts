/** What `doctor` checks of the plugin and the plain hook. */
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import type { HookCheck, HookProblem } from "../install/installer.ts";
import { hasPlainHook, plainHookRunsThisCopy } from "./install-hook.ts";
import { hasPlugin, hasPluginCopy, isPluginCurrent, pluginIdsIn } from "./install-plugin.ts";
import { isSetIn, readClaudeSettings } from "./settings.ts";

function findPluginProblem(configs: ConfigReader, site: Site): HookProblem | undefined {
  const settings = readClaudeSettings(configs, site);
  const [disabled] = settings.flatMap((each) => pluginIdsIn(each, false));
  if (disabled && !settings.some((each) => pluginIdsIn(each, true).length > 0)) {
    return { problem: "the plugin is switched off", remedy: `Run: claude plugin enable ${disabled}` };
  }
  const isOutdated = hasPluginCopy(configs, site) && !isPluginCurrent(configs, site);
  return isOutdated ? { problem: "the plugin is from another version" } : undefined;
}

function findPlainHookProblem(configs: ConfigReader, site: Site): HookProblem | undefined {
  const sites = [true, false].map((isGlobal) => ({ ...site, isGlobal }));
  if (sites.some((each) => hasPlugin(configs, each))) return { problem: "a plain hook is installed beside the plugin" };
  return plainHookRunsThisCopy(configs, site) ? undefined : { problem: "the hook runs another copy of Thresh" };
}

export const claudeCodeHookCheck: HookCheck = {
  forms: [
    { name: "claude-code-mod", title: "the mod", whenAtWork: "the mod is at work" },
    {
      name: "claude-code",
      title: "the plain hook",
      whenAtWork: "the plain hook is at work, which cannot reduce failed commands or reads",
    },
  ],
  isInstalled: (configs, site) => hasPlugin(configs, site) || hasPlainHook(configs, site),
  findProblem(configs, site) {
    if (isSetIn(readClaudeSettings(configs, site), "disableAllHooks")) {
      return { problem: "disableAllHooks is set", remedy: "Remove that setting" };
    }
    return (hasPlainHook(configs, site) ? findPlainHookProblem : findPluginProblem)(configs, site);
  },
};
