/** Finds the configs that name a host's MCP servers. `init` writes to them, and `thresh tools` reads them. */
import { existsSync } from "node:fs";
import path from "node:path";
import type { Machine } from "../system/folders.ts";

/** The name of our server in a host's config. */
export const SERVER_KEY = "thresh";

export interface ConfigFile {
  file: string;
  /** A project's file may come from a stranger. An administrator's is managed. */
  scope: "user" | "project" | "managed";
  /** `init` may write here: the file is the host's usual one, not a parent folder's or one that a variable adds. */
  isUsual: boolean;
  /** The file is another host's, so it is no sign that this host is in use. */
  isBorrowed?: boolean;
}

/** Whether a file exists. A caller can pass its own, to ask about planned files or another platform. */
export type FileTest = (file: string) => boolean;

/** A project's folder on a machine. */
export interface Checkout {
  machine: Machine;
  project: string;
}

/** The part of a host's descriptor that says where its files are. */
export interface ConfigOwner {
  /** As the command line and `hostDeny` spell it. */
  name: string;
  title: string;
  /** The folder of the user's own configuration. */
  userFolder(machine: Machine): string;
  /** Files and folders of a project that show that the host is used there, besides its configs. */
  projectMarkers?: readonly string[];
  /** Every config that the host may read, present or not, weakest first. */
  configFiles(checkout: Checkout, exists: FileTest): ConfigFile[];
}

/** Where one host's setup lives: in a project, or in the user's own configuration. */
export interface Site extends Checkout {
  host: ConfigOwner;
  isGlobal: boolean;
}

export const pathsOf = ({ platform }: Machine) => (platform === "win32" ? path.win32 : path.posix);

export function usualFiles(scope: ConfigFile["scope"], ...files: string[]): ConfigFile[] {
  return files.map((file) => ({ file, scope, isUsual: true }));
}

export function furtherFiles(scope: ConfigFile["scope"], ...files: string[]): ConfigFile[] {
  return files.map((file) => ({ file, scope, isUsual: false }));
}

/** The project's parents, from the top of its repository down, or from the top of the disk outside a repository. */
export function parentFolders({ machine, project }: Checkout, exists: FileTest = existsSync): string[] {
  const { dirname, join } = pathsOf(machine);
  const parent = dirname(project);
  if (parent === project || exists(join(project, ".git"))) return [];
  return [...parentFolders({ machine, project: parent }, exists), parent];
}

/** A config that the host looks for in the project and in its parents. */
export function projectFiles(checkout: Checkout, exists: FileTest, ...name: string[]): ConfigFile[] {
  const { join } = pathsOf(checkout.machine);
  return [
    ...furtherFiles("project", ...parentFolders(checkout, exists).map((folder) => join(folder, ...name))),
    ...usualFiles("project", join(checkout.project, ...name)),
  ];
}

/** Where desktop applications keep their settings. */
export function appDataFolder(machine: Machine): string {
  const { platform, home, env } = machine;
  const { join } = pathsOf(machine);
  if (platform === "darwin") return join(home, "Library", "Application Support");
  if (platform === "win32") return env.APPDATA || join(home, "AppData", "Roaming");
  return env.XDG_CONFIG_HOME || join(home, ".config");
}

/** Where administrators keep a program's settings. */
export function systemFolder(machine: Machine, name: string, nameOnMac = name): string {
  if (machine.platform === "win32") return path.win32.join(machine.env.ProgramData || "C:\\ProgramData", name);
  return machine.platform === "darwin" ? `/Library/Application Support/${nameOnMac}` : `/etc/${name}`;
}

/** The files whose rules hold at a site, present or not, weakest first. */
export function configsInForce(site: Site, exists: FileTest = existsSync): ConfigFile[] {
  const files = site.host.configFiles(site, exists);
  // The walk up from a project can pass the home folder, whose files are the user's own.
  const own = new Set(files.filter(({ scope }) => scope === "user").map(({ file }) => file));
  return files.filter(({ file, scope }) => scope !== "project" || !(site.isGlobal || own.has(file)));
}

/** The files that `init` may have written to at a site, weakest first. */
export function configFilesAt(site: Site, exists: FileTest = existsSync): string[] {
  return site.host
    .configFiles(site, exists)
    .filter(({ scope, isUsual }) => isUsual && scope === (site.isGlobal ? "user" : "project"))
    .map(({ file }) => file);
}

/** The file that `init` writes to: the strongest that exists, so that its rules win, or else a new one. */
export function configFileFor(site: Site, exists: FileTest = existsSync): string {
  const files = configFilesAt(site, exists);
  return files.findLast((file) => exists(file)) ?? files.find((file) => file.endsWith(".jsonc")) ?? files[0] ?? "";
}
