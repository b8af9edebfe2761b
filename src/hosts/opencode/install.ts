/** Sets up OpenCode 1 and 2: the server, the guard, and permissions for our tools. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { JSONPath } from "jsonc-parser";
import { parseDocument } from "yaml";
import { configFileFor, configFilesAt, configFilesInForce } from "../../system/host-configs.ts";
import { packagePath } from "../../system/package.ts";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import type { Draft } from "../install/draft.ts";
import { COMMAND_TOOLS, type Installer, SERVER_KEY, type Site, serveCommand } from "../install/installer.ts";
import {
  type Effect,
  effectMatchingShell,
  effectOn,
  hasReadAllowList,
  isStricter,
  type Rule,
  readDeniesIn,
  rulesIn,
} from "./install-rules.ts";

const GUARD_FILE = "thresh-guard.js";
const FILE_TOOLS = ["code_skeleton", "symbol_slice", "diff_compact", "code_search"];
const ENTRY_PATHS = { flat: ["mcp", SERVER_KEY], nested: ["mcp", "servers", SERVER_KEY] };

const serverFile = (site: Site) => configFileFor("opencode", site);
const actionOf = (tool: string) => `${SERVER_KEY}_${tool}`;
const builtGuard = () => readFileSync(packagePath("plugins", GUARD_FILE));

/** The folder of plugins and agents. */
function folderOf(site: Site): string {
  return site.isGlobal ? path.dirname(serverFile(site)) : path.join(site.project, ".opencode");
}

const guardFile = (site: Site) => path.join(folderOf(site), "plugins", GUARD_FILE);

/** Version 2 reads version 1's shapes too, so its own are written only where the file already uses them. */
function entryPath(draft: Draft, file: string): JSONPath {
  const servers = draft.get(file, ["mcp", "servers"]);
  return isRecord(servers) && typeof servers.type !== "string" ? ENTRY_PATHS.nested : ENTRY_PATHS.flat;
}

function rulesAt(draft: Draft, site: Site): Rule[] {
  return configFilesInForce("opencode", site).flatMap((file) => rulesIn(draft.get(file)));
}

/** Each agent's own rules, from the config files and from the front matter of agent files. */
function agentRulesAt(draft: Draft, site: Site): Map<string, Rule[]> {
  const agents = new Map<string, Rule[]>([["plan", []]]);
  const add = (name: string, config: unknown) => agents.set(name, [...(agents.get(name) ?? []), ...rulesIn(config)]);
  for (const file of configFilesInForce("opencode", site)) {
    const maps = [draft.get(file, ["agent"]), draft.get(file, ["agents"])].filter(isRecord);
    for (const [name, config] of maps.flatMap(Object.entries)) add(name, config);
  }
  const homes = new Set([folderOf({ ...site, isGlobal: true }), folderOf(site)]);
  const folders = [...homes].flatMap((home) => [path.join(home, "agent"), path.join(home, "agents")]);
  for (const folder of folders.filter((each) => existsSync(each))) {
    const names = readdirSync(folder, { recursive: true, encoding: "utf8" });
    for (const name of names.filter((each) => each.endsWith(".md"))) {
      const frontMatter = /^---\r?\n(.*?)^---/ms.exec(draft.text(path.join(folder, name)))?.[1] ?? "";
      add(name.slice(0, -".md".length).replaceAll("\\", "/"), parseDocument(frontMatter).toJS());
    }
  }
  return agents;
}

/** Adds a rule for a tool, at the top level or for one agent. */
function addRule(draft: Draft, file: string, agent: string | undefined, tool: string, effect: Effect, note: string) {
  const action = actionOf(tool);
  const isNative = ["permissions", "agents"].some((key) => draft.get(file, [key]) !== undefined);
  const scope = agent === undefined ? [] : [isNative ? "agents" : "agent", agent];
  if (isNative) return draft.append(file, [...scope, "permissions"], { action, resource: "*", effect }, note);

  const permission = [...scope, "permission"];
  const existing = draft.get(file, permission);
  if (typeof existing === "string") draft.set(file, permission, { "*": existing }, note);
  // An earlier rule of ours may stand before a wildcard that overrides it.
  draft.remove(file, [...permission, action], note);
  draft.set(file, [...permission, action], effect, note);
}

function restrictCommands(draft: Draft, site: Site): void {
  const tighten = (agent: string | undefined, tools: string[], effect: Effect, reason: string) => {
    const rules = [...rulesAt(draft, site), ...(agent ? (agentRulesAt(draft, site).get(agent) ?? []) : [])];
    const note = `${tools.join(", ")} set to ${effect}${agent ? ` for the ${agent} agent` : ""}${reason}`;
    for (const tool of tools.filter((each) => isStricter(effect, effectOn(actionOf(each), rules)))) {
      addRule(draft, serverFile(site), agent, tool, effect, note);
    }
  };
  const rules = rulesAt(draft, site);
  tighten(undefined, COMMAND_TOOLS, effectMatchingShell(rules), ", to match your shell rules");
  if (hasReadAllowList(rules)) tighten(undefined, FILE_TOOLS, "ask", ", since you allow reading only some paths");
  for (const [agent, own] of agentRulesAt(draft, site)) {
    if (agent === "plan") tighten(agent, COMMAND_TOOLS, "deny", "");
    else tighten(agent, COMMAND_TOOLS, effectMatchingShell([...rules, ...own]), ", to match its shell rules");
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
    draft.removeItems(file, [...scope, "permissions"], isOurs, note);
  }
}

export const openCodeInstaller: Installer = {
  title: "OpenCode",
  serverFile,
  readServer(draft, site) {
    const command = draft.get(serverFile(site), [...entryPath(draft, serverFile(site)), "command"]);
    return command === undefined ? undefined : stringsIn(command);
  },
  addServer(draft, site, choices) {
    const file = serverFile(site);
    // Without `codemode: false`, OpenCode 2.2 offers MCP tools only through JavaScript that the model writes.
    const entry = { type: "local", command: serveCommand(choices), codemode: false };
    draft.merge(file, entryPath(draft, file), entry, "server entry");
    draft.replace(guardFile(site), builtGuard(), "the guard, which reduces shell output and replaces stale results");
    return [];
  },
  restrictCommands,
  readDenies: (draft, site) =>
    [rulesAt(draft, site), ...agentRulesAt(draft, site).values()].flatMap((rules) => readDeniesIn(rules)),
  remove(draft, site) {
    for (const file of configFilesAt("opencode", site)) {
      removeRules(draft, file);
      for (const entry of Object.values(ENTRY_PATHS)) draft.remove(file, entry, "server entry");
    }
    draft.replace(guardFile(site), undefined, "the guard");
  },
  hook: {
    host: "opencode",
    findProblem(_draft, site) {
      if (!existsSync(guardFile(site))) return `${guardFile(site)} is missing`;
      return readFileSync(guardFile(site)).equals(builtGuard()) ? undefined : "the guard is from another version";
    },
  },
};
