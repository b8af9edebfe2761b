/** What each host's installer provides. `setup.ts` calls `addHook`, `restrictCommands` and `addServer` in that order. */
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import type { Draft } from "./draft.ts";
import type { ServeChoices } from "./serve-command.ts";

/** How a host starts our server. */
export interface InstalledServer {
  /** The config that says so. */
  file: string;
  /** The program and its arguments. */
  words: string[];
}

/** What keeps an installed hook from working. */
export interface HookProblem {
  problem: string;
  /** What to do, where running `init` again would not help. */
  remedy?: string;
}

/** What `doctor` needs to know of a host's hook. */
export interface HookCheck {
  /** Each form that the hook takes in this host, under the name that it records its beats with. */
  forms: { name: string; title: string; whenAtWork?: string }[];
  isInstalled(configs: ConfigReader, site: Site): boolean;
  findProblem(configs: ConfigReader, site: Site): HookProblem | undefined;
}

export interface Installer {
  /** The host has no project configuration. */
  isAlwaysGlobal?: boolean;
  findServer(configs: ConfigReader, site: Site): InstalledServer | undefined;
  /** What the user chose at an earlier `init`, where the server's arguments do not tell it all. */
  readChoices?(configs: ConfigReader, site: Site): ServeChoices;
  addHook?(draft: Draft, site: Site): void;
  /** Adds rules that hold the command tools to the user's shell rules. `doctor` runs this too, to see what is missing. */
  restrictCommands?(draft: Draft, site: Site): void;
  /** Gives what the user should know or do next. */
  addServer(draft: Draft, site: Site, choices: ServeChoices): string[];
  remove(draft: Draft, site: Site): void;
  /** What the user must still do after `remove`. */
  findLeftovers?(configs: ConfigReader, site: Site): string[];
  hook?: HookCheck;
}
