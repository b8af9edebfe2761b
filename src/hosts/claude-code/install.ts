/** Sets up Claude Code: the server, the PostToolUse hook, and rules for the command tools. It never allows a tool. */
import { existsSync } from "node:fs";
import path from "node:path";
import { configFileFor } from "../../system/host-configs.ts";
import { packagePath } from "../../system/package.ts";
import { quoteWords } from "../../system/shell.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { Draft } from "../install/draft.ts";
import {
  COMMAND_TOOLS,
  type Installer,
  mcpServers,
  SERVER_KEY,
  type Site,
  serveCommand,
} from "../install/installer.ts";
import { isBlanket, patternsFor } from "../install/rules.ts";

const HOOKS = ["hooks", "PostToolUse"];
const HOOK_FILE = "claude-hook.cjs";
const MATCHER = `Bash|Read|mcp__${SERVER_KEY}__.*`;
const TOOL_NAMES = COMMAND_TOOLS.map((tool) => `mcp__${SERVER_KEY}__${tool}`);

const MANAGED_FOLDERS: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  linux: "/etc/claude-code",
  win32: "C:\\Program Files\\ClaudeCode",
};

const serverFile = (site: Site) => configFileFor("claude-code", site);

function settingsFile({ machine, project, isGlobal }: Site): string {
  const userFolder = machine.env.CLAUDE_CONFIG_DIR || path.join(machine.home, ".claude");
  return path.join(isGlobal ? userFolder : path.join(project, ".claude"), "settings.json");
}

/** Every settings file whose rules hold at this site. */
function ruleFiles(site: Site): string[] {
  const managed = MANAGED_FOLDERS[site.machine.platform];
  return [
    ...(managed ? [path.join(managed, "managed-settings.json")] : []),
    settingsFile({ ...site, isGlobal: true }),
    ...(site.isGlobal ? [] : [settingsFile(site), path.join(site.project, ".claude", "settings.local.json")]),
  ];
}

function readPatterns(draft: Draft, site: Site, tool: string, ...lists: string[]): string[] {
  const rules = ruleFiles(site).flatMap((file) =>
    lists.flatMap((list) => stringsIn(draft.get(file, ["permissions", list]))),
  );
  return patternsFor(tool, rules);
}

/** Hooks run in a POSIX shell on every platform. */
const hookCommand = () => quoteWords([process.execPath, packagePath("dist", HOOK_FILE)], "linux");

/** The path to each of our hooks, last first, wherever an earlier install lived. */
function findHooks(draft: Draft, file: string): (string | number)[][] {
  const entriesOf = (value: unknown) => (Array.isArray(value) ? [...value.entries()] : []);
  return entriesOf(draft.get(file, HOOKS))
    .flatMap(([group, { hooks }]) =>
      entriesOf(hooks)
        .filter(([, hook]) => new RegExp(`dist[\\\\/]${HOOK_FILE}`).test(String(valueAt(hook, ["command"]))))
        .map(([index]) => [...HOOKS, group, "hooks", index]),
    )
    .reverse();
}

export const claudeCodeInstaller: Installer = {
  title: "Claude Code",
  serverFile,
  readServer: (draft, site) => mcpServers.read(draft, serverFile(site)),

  addServer(draft, site, choices) {
    mcpServers.add(draft, serverFile(site), serveCommand(choices));
    const file = settingsFile(site);
    const note = "PostToolUse hook, which reduces Bash output";
    const [existing] = findHooks(draft, file);
    if (existing) draft.set(file, [...existing, "command"], hookCommand(), note);
    else draft.append(file, HOOKS, { matcher: MATCHER, hooks: [{ type: "command", command: hookCommand() }] }, note);
    return site.isGlobal ? [] : ["Claude Code will ask once whether to use this project's server."];
  },

  restrictCommands(draft, site) {
    const isDenied = readPatterns(draft, site, "Bash", "deny").some(isBlanket);
    const hasRules =
      readPatterns(draft, site, "Bash", "deny", "ask").length > 0 ||
      readPatterns(draft, site, "Bash", "allow").some((pattern) => !isBlanket(pattern)) ||
      ruleFiles(site).some((file) => draft.get(file, ["sandbox", "enabled"]) === true);
    if (!hasRules) return;
    const list = isDenied ? "deny" : "ask";
    for (const name of TOOL_NAMES) {
      draft.append(
        settingsFile(site),
        ["permissions", list],
        name,
        `command tools set to ${list}, to match your Bash rules`,
      );
    }
  },

  // Claude Code writes an absolute path as `//path`. `/path` starts at the project, as it does for us.
  readDenies: (draft, site) =>
    readPatterns(draft, site, "Read", "deny", "ask")
      .filter((pattern) => !isBlanket(pattern))
      .map((pattern) => pattern.replace(/^\/\//, "/").replace(/^\.\/(?=[^/]+$)/, "")),

  remove(draft, site) {
    mcpServers.remove(draft, serverFile(site));
    const file = settingsFile(site);
    for (const hook of findHooks(draft, file)) {
      const isAlone = draft.get(file, [...hook.slice(0, -1), 1]) === undefined;
      draft.remove(file, isAlone ? hook.slice(0, -2) : hook, "PostToolUse hook");
    }
    for (const list of ["ask", "deny"]) {
      const isOurs = (rule: unknown) => TOOL_NAMES.includes(String(rule));
      draft.removeItems(file, ["permissions", list], isOurs, "rules for the command tools");
    }
  },

  hook: {
    host: "claude-code",
    findProblem(draft, site) {
      const file = settingsFile(site);
      const [hook] = findHooks(draft, file);
      if (!hook) return `${file} has no hook`;
      if (ruleFiles(site).some((each) => draft.get(each, ["disableAllHooks"]) === true))
        return "disableAllHooks is set";
      const isCurrent = draft.get(file, [...hook, "command"]) === hookCommand();
      return isCurrent && existsSync(packagePath("dist", HOOK_FILE))
        ? undefined
        : "the hook runs another copy of Thresh";
    },
  },
};
