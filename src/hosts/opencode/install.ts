/** Sets up OpenCode 1 and 2: the server, the guard, and permissions for our tools. */
import path from "node:path";
import type { JSONPath } from "jsonc-parser";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, configFilesAt, SERVER_KEY, type Site } from "../configs.ts";
import { copyBuiltFile, isCurrentCopy } from "../install/copied-file.ts";
import type { Draft } from "../install/draft.ts";
import type { Installer } from "../install/installer.ts";
import { EACH_ITEM } from "../install/jsonc-edit.ts";
import { launcherFor } from "../install/launcher.ts";
import { serveWords } from "../install/serve-command.ts";
import { SERVER_NOTE } from "../install/server-map.ts";
import { COMMAND_TOOLS } from "../rules.ts";
import { actionOf, FILE_TOOLS, type MissingRules, missingAgentRules, missingTopRules } from "./rules.ts";

const GUARD_FILE = "thresh-guard.js";
const ENTRY_PATHS = { flat: ["mcp", SERVER_KEY], nested: ["mcp", "servers", SERVER_KEY] };

function guardFile({ host, machine, project, isGlobal }: Site): string {
  return path.join(isGlobal ? host.userFolder(machine) : path.join(project, ".opencode"), "plugins", GUARD_FILE);
}

/** Version 2 reads version 1's shapes too, so its own are written only where the file already uses them. */
function entryPath(configs: ConfigReader, file: string): JSONPath {
  const servers = configs.get(file, ["mcp", "servers"]);
  return isRecord(servers) && typeof servers.type !== "string" ? ENTRY_PATHS.nested : ENTRY_PATHS.flat;
}

function addRules(draft: Draft, file: string, { agent, tools, effect, reason }: MissingRules): void {
  const note = `${tools.join(", ")} set to ${effect}${agent ? ` for the ${agent} agent` : ""}, ${reason}`;
  const isVersion2 = ["permissions", "agents"].some((key) => draft.get(file, [key]) !== undefined);
  const scope = agent === undefined ? [] : [isVersion2 ? "agents" : "agent", agent];
  const permission = [...scope, "permission"];
  for (const action of tools.map(actionOf)) {
    // The last matching rule wins, so an earlier rule of ours, which something overrides, moves to the end.
    if (isVersion2) {
      const rules = [...scope, "permissions"];
      draft.remove(file, [...rules, EACH_ITEM], note, (rule) => valueAt(rule, ["action"]) === action);
      draft.append(file, rules, { action, resource: "*", effect }, note);
      continue;
    }
    const forAllTools = draft.get(file, permission);
    if (typeof forAllTools === "string") draft.set(file, permission, { "*": forAllTools }, note);
    draft.remove(file, [...permission, action], note);
    draft.set(file, [...permission, action], effect, note);
  }
}

function removeRules(draft: Draft, file: string): void {
  const actions = [...COMMAND_TOOLS, ...FILE_TOOLS].map(actionOf);
  const isOurs = (rule: unknown) => actions.includes(String(valueAt(rule, ["action"])));
  const note = "permissions for Thresh's tools";
  const agents = ["agent", "agents"].flatMap((key) =>
    Object.keys(draft.get(file, [key]) ?? {}).map((name) => [key, name]),
  );
  for (const scope of [[], ...agents]) {
    for (const action of actions) draft.remove(file, [...scope, "permission", action], note);
    draft.remove(file, [...scope, "permissions", EACH_ITEM], note, isOurs);
  }
}

/** OpenCode loads the user's guard and the project's, and that of the first release does not stand down for another. */
function adviseOnOtherGuard(configs: ConfigReader, site: Site): string[] {
  const file = guardFile({ ...site, isGlobal: !site.isGlobal });
  if (configs.bytes(file) === undefined || isCurrentCopy(configs, GUARD_FILE, file)) return [];
  const command = `thresh init ${site.host.name}${site.isGlobal ? "" : " --global"}`;
  return [`${file} is a guard from another version, and loads too. To upgrade that one: ${command}`];
}

export const openCodeInstaller: Installer = {
  findServer: (configs, site) =>
    configFilesAt(site)
      .map((file) => ({ file, words: stringsIn(configs.get(file, [...entryPath(configs, file), "command"])) }))
      .findLast(({ words }) => words.length > 0),
  addHook(draft, site) {
    copyBuiltFile(draft, GUARD_FILE, guardFile(site), "the guard, which keeps results small");
  },
  restrictCommands(draft, site) {
    // An agent inherits the top-level rules, so its own are worked out once those are in place.
    for (const findMissing of [missingTopRules, missingAgentRules]) {
      for (const missing of findMissing(draft, site)) addRules(draft, configFileFor(site), missing);
    }
  },
  addServer(draft, site, choices) {
    const file = configFileFor(site);
    // A weaker config may hold the entry of an earlier `init`, with its paths.
    for (const weaker of configFilesAt(site).filter((each) => each !== file)) {
      const isAsWeWroteIt = (entry: unknown) =>
        Object.keys(entry ?? {})
          .sort()
          .join() === "codemode,command,type";
      draft.remove(weaker, entryPath(draft, weaker), SERVER_NOTE, isAsWeWroteIt);
    }
    const command = serveWords(launcherFor(site), site, { ...choices, host: site.host.name });
    // Without `codemode: false`, OpenCode 2.2 offers MCP tools only through JavaScript that the model writes.
    draft.merge(file, entryPath(draft, file), { type: "local", command, codemode: false }, SERVER_NOTE);
    return adviseOnOtherGuard(draft, site);
  },
  remove(draft, site) {
    for (const file of configFilesAt(site)) {
      removeRules(draft, file);
      for (const entry of Object.values(ENTRY_PATHS)) draft.remove(file, entry, SERVER_NOTE);
    }
    draft.replace(guardFile(site), undefined, "the guard");
  },
  hook: {
    forms: [{ name: "opencode", title: "the guard" }],
    isInstalled: (configs, site) => configs.bytes(guardFile(site)) !== undefined,
    findProblem: (configs, site) =>
      isCurrentCopy(configs, GUARD_FILE, guardFile(site))
        ? undefined
        : { problem: "the guard is from another version" },
  },
};
