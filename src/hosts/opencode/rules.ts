/** OpenCode's rules in force, and the rules that our tools need to match them. */
import path from "node:path";
import { parseJsonc } from "../../system/jsonc.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { type ConfigReader, filesEndingIn } from "../config-reader.ts";
import { configsInForce, parentFolders, SERVER_KEY, type Site } from "../configs.ts";
import { readManagedPlists } from "../managed-policy.ts";
import { COMMAND_TOOLS, type Effect, type HostRules, isStricter } from "../rules.ts";
import { parseAgentFile } from "./agent-file.ts";
import {
  effectMatchingShell,
  effectOn,
  hasReadAllowList,
  type PermissionRule,
  readDeniesIn,
  rulesIn,
} from "./permissions.ts";

export const FILE_TOOLS = ["code_skeleton", "symbol_slice", "diff_compact", "code_search"];

export const actionOf = (tool: string) => `${SERVER_KEY}_${tool}`;

/** Rules that our tools lack, at the top level or for one agent. */
export interface MissingRules {
  agent?: string;
  tools: string[];
  effect: Effect;
  reason: string;
}

/** Every config in force, weakest first. Variables and an administrator's files override what `init` can write. */
function readConfigs(configs: ConfigReader, site: Site): unknown[] {
  const files = (isManaged: boolean) =>
    configsInForce(site).flatMap(({ file, scope }) => ((scope === "managed") === isManaged ? [configs.get(file)] : []));
  const variable = (name: string) => parseJsonc(site.machine.env[name] ?? "", name);
  return [
    ...files(false),
    variable("OPENCODE_CONFIG_CONTENT"),
    ...files(true),
    ...readManagedPlists(configs, site.machine, "ai.opencode.managed"),
    { permission: variable("OPENCODE_PERMISSION") },
  ];
}

/** Each agent's own rules, from the configs and from the front matter of agent files. */
function readAgentRules(configs: ConfigReader, site: Site): Map<string, PermissionRule[]> {
  const maps = readConfigs(configs, site).flatMap((config) => [
    valueAt(config, ["agent"]),
    valueAt(config, ["agents"]),
  ]);
  const projects = site.isGlobal ? [] : [...parentFolders(site), site.project];
  const fromFiles = [site.host.userFolder(site.machine), ...projects.map((folder) => path.join(folder, ".opencode"))]
    .flatMap((home) => [path.join(home, "agent"), path.join(home, "agents")])
    .flatMap((folder) =>
      filesEndingIn(folder, ".md", { recursive: true }).map((file): [string, unknown] => [
        path.relative(folder, file).slice(0, -".md".length).replaceAll("\\", "/"),
        parseAgentFile(configs.text(file)),
      ]),
    );
  const agents = new Map<string, PermissionRule[]>([["plan", []]]);
  for (const [name, config] of [...maps.filter(isRecord).flatMap(Object.entries), ...fromFiles]) {
    agents.set(name, [...(agents.get(name) ?? []), ...rulesIn(config)]);
  }
  return agents;
}

const readRules = (configs: ConfigReader, site: Site) => readConfigs(configs, site).flatMap(rulesIn);

function lacking(rules: PermissionRule[], wanted: MissingRules): MissingRules[] {
  const tools = wanted.tools.filter((tool) => isStricter(wanted.effect, effectOn(actionOf(tool), rules)));
  return tools.length > 0 ? [{ ...wanted, tools }] : [];
}

export function missingTopRules(configs: ConfigReader, site: Site): MissingRules[] {
  const rules = readRules(configs, site);
  const reading = hasReadAllowList(rules) ? "ask" : "allow";
  return [
    ...lacking(rules, {
      tools: COMMAND_TOOLS,
      effect: effectMatchingShell(rules),
      reason: "to match your shell rules",
    }),
    ...lacking(rules, { tools: FILE_TOOLS, effect: reading, reason: "since you allow reading only some paths" }),
  ];
}

export function missingAgentRules(configs: ConfigReader, site: Site): MissingRules[] {
  const shared = readRules(configs, site);
  return [...readAgentRules(configs, site)].flatMap(([agent, own]) => {
    const rules = [...shared, ...own];
    const wanted: Pick<MissingRules, "effect" | "reason"> =
      agent === "plan"
        ? { effect: "deny", reason: "since that agent only reads" }
        : { effect: effectMatchingShell(rules), reason: "to match its shell rules" };
    return lacking(rules, { agent, tools: COMMAND_TOOLS, ...wanted });
  });
}

export const openCodeRules: HostRules = {
  commandRisk(configs, site) {
    const missing = [...missingTopRules(configs, site), ...missingAgentRules(configs, site)];
    const isLoose = missing.some(({ tools }) => tools.some((tool) => COMMAND_TOOLS.includes(tool)));
    return isLoose ? "OpenCode's permissions do not hold them to your shell rules" : undefined;
  },
  readDenies: (configs, site) =>
    [readRules(configs, site), ...readAgentRules(configs, site).values()].flatMap(readDeniesIn),
};
