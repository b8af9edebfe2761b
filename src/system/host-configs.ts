/** Where each host keeps the configs that name its MCP servers. The installer writes to them; `thresh tools` reads them. */
import { existsSync } from "node:fs";
import path from "node:path";
import type { Machine } from "./folders.ts";
import type { HostName } from "./host-names.ts";

/** Where a setup lives: in one project, or in the user's own configuration. */
export interface Site {
  machine: Machine;
  project: string;
  isGlobal: boolean;
}

export interface ConfigFile {
  file: string;
  /** A project's file may come from a stranger. */
  scope: "user" | "project";
  /** `init` may write here: the file is the host's usual one, not a parent folder's or one that a variable adds. */
  isUsual: boolean;
}

type Exists = (file: string) => boolean;

/** Claude Desktop from the Microsoft Store sees this private copy of %APPDATA% in place of the real one. */
const STORE_APP_DATA = ["Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming"];

const pathsOf = ({ platform }: Machine) => (platform === "win32" ? path.win32 : path.posix);
const usual = (scope: ConfigFile["scope"], ...files: string[]) => files.map((file) => ({ file, scope, isUsual: true }));
const further = (scope: ConfigFile["scope"], ...files: string[]) =>
  files.map((file) => ({ file, scope, isUsual: false }));

/** From the top of the repository, or of the disk outside one, down to `folder`. */
function foldersDownTo(folder: string, machine: Machine, exists: Exists): string[] {
  const { dirname, join } = pathsOf(machine);
  const isTop = dirname(folder) === folder || exists(join(folder, ".git"));
  return isTop ? [folder] : [...foldersDownTo(dirname(folder), machine, exists), folder];
}

/** OpenCode follows XDG on every platform. */
function openCodeFiles(machine: Machine, project: string, exists: Exists): ConfigFile[] {
  const { home, env } = machine;
  const { join, resolve } = pathsOf(machine);
  const inFolder = (...folder: string[]) => ["opencode.json", "opencode.jsonc"].map((name) => join(...folder, name));
  const global = join(env.XDG_CONFIG_HOME || join(home, ".config"), "opencode");
  const parents = foldersDownTo(project, machine, exists).slice(0, -1);
  return [
    ...further("user", join(global, "config.json")),
    ...usual("user", ...inFolder(global)),
    ...(env.OPENCODE_CONFIG ? further("user", resolve(project, env.OPENCODE_CONFIG)) : []),
    ...further("project", ...parents.flatMap((folder) => inFolder(folder))),
    ...usual("project", ...inFolder(project)),
    ...further("project", ...parents.flatMap((folder) => inFolder(folder, ".opencode"))),
    ...usual("project", ...inFolder(project, ".opencode")),
    ...further("user", ...inFolder(home, ".opencode")),
    ...(env.OPENCODE_CONFIG_DIR ? further("user", ...inFolder(resolve(project, env.OPENCODE_CONFIG_DIR))) : []),
  ];
}

function claudeDesktopFolders(machine: Machine): string[] {
  const { platform, home, env } = machine;
  const { join } = pathsOf(machine);
  if (platform === "darwin") return [join(home, "Library", "Application Support")];
  if (platform !== "win32") return [env.XDG_CONFIG_HOME || join(home, ".config")];
  return [
    env.APPDATA || join(home, "AppData", "Roaming"),
    join(env.LOCALAPPDATA || join(home, "AppData", "Local"), ...STORE_APP_DATA),
  ];
}

function candidates(host: HostName, machine: Machine, project: string, exists: Exists): ConfigFile[] {
  const { home, env } = machine;
  const { join } = pathsOf(machine);
  const inProject = (...name: string[]) => {
    const parents = foldersDownTo(project, machine, exists).slice(0, -1);
    return [
      ...further("project", ...parents.map((folder) => join(folder, ...name))),
      ...usual("project", join(project, ...name)),
    ];
  };
  switch (host) {
    case "opencode":
      return openCodeFiles(machine, project, exists);
    case "claude-code":
      return [...usual("user", join(env.CLAUDE_CONFIG_DIR || home, ".claude.json")), ...inProject(".mcp.json")];
    case "claude-desktop":
      return claudeDesktopFolders(machine).flatMap((folder) =>
        usual("user", join(folder, "Claude", "claude_desktop_config.json")),
      );
    case "cursor":
      return [
        ...usual("user", join(home, ".cursor", "mcp.json")),
        ...usual("project", join(project, ".cursor", "mcp.json")),
      ];
    case "codex":
      return [
        ...usual("user", join(env.CODEX_HOME || join(home, ".codex"), "config.toml")),
        ...inProject(".codex", "config.toml"),
      ];
  }
}

/** Every file that the host would read in `project`, present or not, weakest first. */
export function hostConfigFiles(
  host: HostName,
  { machine, project }: Omit<Site, "isGlobal">,
  exists: Exists = existsSync,
): ConfigFile[] {
  const files = candidates(host, machine, project, exists);
  // The walk up from a project can pass the home folder, whose files are the user's own.
  const own = new Set(files.filter(({ scope }) => scope === "user").map(({ file }) => file));
  return files.filter(({ file, scope }) => scope === "user" || !own.has(file));
}

/** The files whose rules hold at a site, weakest first. */
export function configFilesInForce(host: HostName, site: Site, exists: Exists = existsSync): string[] {
  return hostConfigFiles(host, site, exists)
    .filter(({ scope }) => scope === "user" || !site.isGlobal)
    .map(({ file }) => file);
}

/** The files that `init` may have written to at a site, weakest first. */
export function configFilesAt(host: HostName, site: Site, exists: Exists = existsSync): string[] {
  return candidates(host, site.machine, site.project, exists)
    .filter(({ scope, isUsual }) => isUsual && scope === (site.isGlobal ? "user" : "project"))
    .map(({ file }) => file);
}

/** The file that `init` writes to: the strongest that exists, so that its rules win, or else a new one. */
export function configFileFor(host: HostName, site: Site, exists: Exists = existsSync): string {
  const files = configFilesAt(host, site, exists);
  return files.findLast((file) => exists(file)) ?? files.find((file) => file.endsWith(".jsonc")) ?? files[0] ?? "";
}
