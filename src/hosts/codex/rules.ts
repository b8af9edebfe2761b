/** Codex's rules. Its servers run outside its sandbox, so where the user forbids anything the command tools are off. */
import path from "node:path";
import { parseToml } from "../../system/toml.ts";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import { type ConfigReader, filesEndingIn } from "../config-reader.ts";
import { configsInForce, type Site } from "../configs.ts";
import { fromShellPattern, isAbsoluteGlob, withBracesExpanded } from "../deny-patterns.ts";
import { mergeValues } from "../merge.ts";
import { type HostRules, isBlanket } from "../rules.ts";

/** Both spellings of each are in use. */
const PROJECT_SCOPES = [":workspace_roots", ":project_roots"];
const NO_ACCESS = ["deny", "none"];

const WRITING_PROFILES = [":workspace", ":danger-full-access"];

/** A path or glob, which starts with `./` in the project, and what a profile lets commands do there. */
type PathAccess = [glob: string, access: unknown];

function readToml(configs: ConfigReader, file: string): unknown {
  return configs.bytes(file) ? parseToml(configs.text(file), file) : {};
}

/** All configs in force as one, with the keys of the config profile that they select on top. */
export function readCodexConfig(configs: ConfigReader, site: Site): unknown {
  const config = configsInForce(site)
    .map(({ file }) => readToml(configs, file))
    .reduce(mergeValues, {});
  return mergeValues(config, valueAt(config, ["profiles", String(valueAt(config, ["profile"]))]) ?? {});
}

/** What an administrator enforces, whatever the configs say. */
function readRequirements(configs: ConfigReader, site: Site): unknown {
  const system = configsInForce(site).find(({ scope }) => scope === "managed")?.file ?? "";
  return readToml(configs, path.join(path.dirname(system), "requirements.toml"));
}

function globUnder(scope: string, name = "."): string {
  const base = PROJECT_SCOPES.includes(scope) ? "." : scope.replace(/^:root$/, "/").replaceAll("\\", "/");
  return name === "." ? base : `${base.replace(/\/$/, "")}/${name.replace(/^\.\//, "")}`;
}

function accessIn(filesystem: unknown): PathAccess[] {
  return Object.entries(isRecord(filesystem) ? filesystem : {}).flatMap(([scope, value]): PathAccess[] =>
    isRecord(value)
      ? Object.entries(value).map(([name, access]) => [globUnder(scope, name), access])
      : [[globUnder(scope), value]],
  );
}

/** The permission profile in force, with what it extends. Undefined where a `sandbox_mode` overrides profiles. */
function readPermissionProfile(configs: ConfigReader, site: Site) {
  const config = mergeValues(readRequirements(configs, site), readCodexConfig(configs, site));
  const chain = new Set<string>();
  let name = valueAt(config, ["sandbox_mode"]) === undefined ? valueAt(config, ["default_permissions"]) : undefined;
  for (; typeof name === "string" && !chain.has(name); name = valueAt(config, ["permissions", name, "extends"])) {
    chain.add(name);
  }
  if (chain.size === 0) return undefined;
  const names = [...chain].reverse();
  const inherited: PathAccess[] = WRITING_PROFILES.includes(names[0] ?? "") ? [[".", "write"]] : [];
  const own = names.flatMap((each) => accessIn(valueAt(config, ["permissions", each, "filesystem"])));
  return [...new Map([...inherited, ...own])];
}

function readDenies(configs: ConfigReader, site: Site): string[] {
  const required = stringsIn(valueAt(readRequirements(configs, site), ["permissions", "filesystem", "deny_read"]));
  const denied = (readPermissionProfile(configs, site) ?? []).filter(([, access]) =>
    NO_ACCESS.includes(String(access)),
  );
  const isPath = (glob: string) => isAbsoluteGlob(glob) || /^(\.|~|\*\*)\//.test(glob);
  return [...required.map((each) => globUnder(each)), ...denied.map(([glob]) => glob)]
    .filter((glob) => isPath(glob) && !isBlanket(glob))
    .flatMap(withBracesExpanded)
    .map(fromShellPattern);
}

function isReadOnly(configs: ConfigReader, site: Site): boolean {
  const modes = stringsIn(valueAt(readRequirements(configs, site), ["allowed_sandbox_modes"]));
  const layers = [readCodexConfig(configs, site), ...configsInForce(site).map(({ file }) => readToml(configs, file))];
  const profile = readPermissionProfile(configs, site);
  return (
    layers.some((config) => valueAt(config, ["sandbox_mode"]) === "read-only") ||
    modes.join() === "read-only" ||
    (profile !== undefined && !profile.some(([glob, access]) => access === "write" && !glob.startsWith(":")))
  );
}

function forbidsCommands(configs: ConfigReader, site: Site): boolean {
  const files = configsInForce(site).flatMap(({ file }) =>
    filesEndingIn(path.join(path.dirname(file), "rules"), ".rules"),
  );
  const required = [valueAt(readRequirements(configs, site), ["rules", "prefix_rules"])].flat();
  return (
    valueAt(readCodexConfig(configs, site), ["features", "shell_tool"]) === false ||
    required.some((rule) => valueAt(rule, ["decision"]) === "forbidden") ||
    files.some((file) => /["']forbidden["']/.test(configs.text(file)))
  );
}

export const codexRules: HostRules = {
  commandRisk(configs, site) {
    if (forbidsCommands(configs, site)) return "your Codex rules would not reach them";
    const isConfined = isReadOnly(configs, site) || readDenies(configs, site).length > 0;
    return isConfined ? "they would run outside your Codex sandbox, which forbids writing or reading" : undefined;
  },
  readDenies,
};
