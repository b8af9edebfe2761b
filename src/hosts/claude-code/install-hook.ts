/** The plain PostToolUse hook in a settings file, for a setup without the plugin. */
import { isDeepStrictEqual } from "node:util";
import { packagePath } from "../../system/package.ts";
import { quoteWords } from "../../system/shell.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import type { Draft } from "../install/draft.ts";
import { EACH_ITEM } from "../install/jsonc-edit.ts";
import { localLauncher } from "../install/launcher.ts";
import { RULE_PREFIXES } from "./rules.ts";
import { claudeSettingsFile } from "./settings.ts";

const GROUPS = ["hooks", "PostToolUse"];
const SCRIPT = "claude-hook.cjs";
const MATCHER = `Bash|PowerShell|Read|${RULE_PREFIXES.entry}__.*`;
const NOTE = "PostToolUse hook";

const wordsOf = (hook: unknown) => stringsIn([valueAt(hook, ["command"]), valueAt(hook, ["args"])].flat());
const hooksOf = (group: unknown) => [valueAt(group, ["hooks"]) ?? []].flat();

/** Recognises the hook of any earlier install, wherever that lived. */
function isOurs(hook: unknown): boolean {
  return /dist[\\/]claude-hook\.cjs|\bthresh hook claude-code/.test(wordsOf(hook).join(" "));
}

/** With `args`, Claude Code starts the hook without a shell, so no quoting has to suit both Bash and PowerShell. */
function hookGroup(site: Site) {
  const [command, ...args] = localLauncher(site.machine, SCRIPT);
  return { matcher: MATCHER, hooks: [{ type: "command", command, args }] };
}

function ourGroups(configs: ConfigReader, site: Site): unknown[] {
  return [configs.get(claudeSettingsFile(site), GROUPS) ?? []].flat().filter((group) => hooksOf(group).some(isOurs));
}

export function hasPlainHook(configs: ConfigReader, site: Site): boolean {
  return ourGroups(configs, site).length > 0;
}

/** The first release wrote the hook as one quoted command line, which still works. */
export function plainHookRunsThisCopy(configs: ConfigReader, site: Site): boolean {
  const script = packagePath("dist", SCRIPT);
  const namesScript = (word: string) => word === script || word.endsWith(` ${quoteWords([script], "linux")}`);
  return ourGroups(configs, site).flatMap(hooksOf).flatMap(wordsOf).some(namesScript);
}

export function removePlainHook(draft: Draft, site: Site): void {
  const file = claudeSettingsFile(site);
  const isAllOurs = (group: unknown) => hooksOf(group).length > 0 && hooksOf(group).every(isOurs);
  draft.remove(file, [...GROUPS, EACH_ITEM], NOTE, isAllOurs);
  draft.remove(file, [...GROUPS, EACH_ITEM, "hooks", EACH_ITEM], NOTE, isOurs);
}

export function addPlainHook(draft: Draft, site: Site): void {
  if (isDeepStrictEqual(ourGroups(draft, site), [hookGroup(site)])) return;
  removePlainHook(draft, site);
  draft.append(claudeSettingsFile(site), GROUPS, hookGroup(site), NOTE);
}
