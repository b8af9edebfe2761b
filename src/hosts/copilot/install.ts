/**
 * Sets up Copilot CLI: the server and a postToolUse hook. In a project, version 1.0 reads `.github/mcp.json` only
 * where there is no `.mcp.json`, which is Claude Code's file too. An entry that is Claude Code's is shared, not changed.
 */
import path from "node:path";
import { quoteWords } from "../../system/shell.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, configFilesAt, type Site } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor } from "../install/launcher.ts";
import { parseServeWords, serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";

const HOOK_TIMEOUT_SECONDS = 30;

function hookFile({ host, machine, project, isGlobal }: Site): string {
  return path.join(isGlobal ? host.userFolder(machine) : path.join(project, ".github"), "hooks", "thresh.json");
}

function hookConfig(site: Site) {
  const words = [...launcherFor(site), "hook", site.host.name];
  const commands = { bash: quoteWords(words, "linux"), powershell: quoteWords(words, "win32") };
  return { version: 1, hooks: { postToolUse: [{ type: "command", ...commands, timeoutSec: HOOK_TIMEOUT_SECONDS }] } };
}

function holdsForeignEntry(configs: ConfigReader, site: Site, file: string): boolean {
  const hasEntry = path.basename(file) === ".mcp.json" && MCP_SERVERS.read(configs, file) !== undefined;
  return hasEntry && MCP_SERVERS.hostOfEntry(configs, site, file) !== site.host.name;
}

/** The files that our own entry may be in, weakest first. */
function ownFiles(configs: ConfigReader, site: Site): string[] {
  return configFilesAt(site).filter((file) => !holdsForeignEntry(configs, site, file));
}

export const copilotInstaller: Installer = {
  findServer(configs, site) {
    const isSharing = holdsForeignEntry(configs, site, configFileFor(site));
    return isSharing && !configs.bytes(hookFile(site)) ? undefined : MCP_SERVERS.find(configs, site);
  },
  readChoices(configs, site) {
    const entry = ownFiles(configs, site).flatMap((file) => MCP_SERVERS.read(configs, file) ?? []);
    return parseServeWords(entry.at(-1)?.words ?? [], site);
  },
  addHook: (draft, site) =>
    draft.set(hookFile(site), [], hookConfig(site), "postToolUse hook, which keeps results small"),
  addServer(draft, site, choices) {
    const files = ownFiles(draft, site);
    const target = files.findLast((file) => draft.bytes(file)) ?? files[0] ?? "";
    for (const file of files.filter((each) => each !== target)) MCP_SERVERS.removeFrom(draft, file);
    MCP_SERVERS.add(draft, target, serveWords(launcherFor(site), site, { ...choices, host: site.host.name }));
    const denials = "--deny-tool 'thresh(smart_exec)' --deny-tool 'thresh(test_compress)'";
    return [
      ...(files.length < configFilesAt(site).length
        ? ["Copilot CLI uses Claude Code's entry in .mcp.json, with that entry's flags, for as long as it is there."]
        : []),
      ...(site.isGlobal ? [] : ["Copilot CLI reads a project's servers and hooks only once you trust the folder."]),
      ...(choices.exec === false ? [] : [`Where you deny a shell command with --deny-tool, also give: ${denials}`]),
    ];
  },
  remove(draft, site) {
    for (const file of ownFiles(draft, site)) MCP_SERVERS.removeFrom(draft, file);
    if (draft.get(hookFile(site)) !== undefined) draft.replace(hookFile(site), undefined, "postToolUse hook");
  },
  hook: {
    forms: [{ name: "copilot", title: "the hook" }],
    isInstalled: (configs, site) => configs.bytes(hookFile(site)) !== undefined,
    findProblem: (configs, site) =>
      JSON.stringify(configs.get(hookFile(site))) === JSON.stringify(hookConfig(site))
        ? undefined
        : { problem: "the hook runs another copy of Thresh" },
  },
};
