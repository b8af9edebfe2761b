/** Gemini CLI's rules. A project cannot have policies, so shell rules turn the command tools off. */
import path from "node:path";
import { expandHome } from "../../system/folders.ts";
import { isFile } from "../../system/paths.ts";
import { parseToml } from "../../system/toml.ts";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import { type ConfigReader, filesEndingIn } from "../config-reader.ts";
import { configsInForce, type Site, systemFolder } from "../configs.ts";
import { readIgnoreFile } from "../deny-patterns.ts";
import type { HostRules } from "../rules.ts";

/** In settings, a tool's name may be followed by a command in parentheses. */
const SHELL_TOOL = /^(run_shell_command|ShellTool)(\(|$)/;

/** The setting's value in each file that has it. */
function valuesOf(configs: ConfigReader, site: Site, ...keys: string[]): unknown[] {
  return configsInForce(site)
    .map(({ file }) => configs.get(file, keys))
    .filter((value) => value !== undefined);
}

function policyFiles(configs: ConfigReader, site: Site): string[] {
  const named = ["policyPaths", "adminPolicyPaths"].flatMap((key) => valuesOf(configs, site, key).flatMap(stringsIn));
  const folders = [site.host.userFolder(site.machine), systemFolder(site.machine, "gemini-cli", "GeminiCli")];
  return [
    ...folders.map((folder) => path.join(folder, "policies")),
    ...named.map((each) => path.resolve(site.project, expandHome(each))),
  ].flatMap((each) => (isFile(each) ? [each] : filesEndingIn(each, ".toml")));
}

function restrictsShell(rule: unknown): boolean {
  if (!isRecord(rule) || rule.decision === "allow") return false;
  const namesShell = stringsIn([rule.toolName].flat()).some((name) => SHELL_TOOL.test(name));
  return namesShell || rule.commandPrefix !== undefined || rule.commandRegex !== undefined;
}

function settingsRestrictShell(configs: ConfigReader, site: Site): boolean {
  const lists = (key: string) => valuesOf(configs, site, "tools", key).map(stringsIn);
  const isWholeShell = (name: string) => SHELL_TOOL.test(name) && !name.includes("(");
  return (
    [...lists("exclude"), ...lists("confirmationRequired")].flat().some((name) => SHELL_TOOL.test(name)) ||
    lists("core").some((allowed) => !allowed.some(isWholeShell)) ||
    valuesOf(configs, site, "security", "toolSandboxing").includes(true)
  );
}

export const geminiRules: HostRules = {
  commandRisk(configs, site) {
    const rulesOf = (file: string) => [valueAt(parseToml(configs.text(file), file), ["rule"])].flat();
    const policy = policyFiles(configs, site).find((file) => rulesOf(file).some(restrictsShell));
    if (policy) return `the shell rules in ${policy} would not reach them`;
    return settingsRestrictShell(configs, site) ? "your settings for the shell tool would not reach them" : undefined;
  },
  readDenies(configs, site) {
    if (site.isGlobal) return [];
    const filtering = (key: string) => valuesOf(configs, site, "context", "fileFiltering", key).at(-1);
    const own = filtering("respectGeminiIgnore") === false ? [] : [".geminiignore"];
    return [...own, ...stringsIn(filtering("customIgnoreFilePaths"))].flatMap((name) =>
      readIgnoreFile(configs, path.resolve(site.project, name)),
    );
  },
};
