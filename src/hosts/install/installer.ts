/** What each host's installer provides, and the pieces that all of them share. */
import type { Site } from "../../system/host-configs.ts";
import { packagePath } from "../../system/package.ts";
import { stringsIn } from "../../system/values.ts";
import type { Draft } from "./draft.ts";

export const SERVER_KEY = "thresh";
export const COMMAND_TOOLS = ["smart_exec", "test_compress"];

/** Leaves time to answer with the output so far, before a host gives the call up at 60 s. */
export const SHORT_TIMEOUT_FLAGS = ["--timeout", "55"];

export type { Site };

export interface Choices {
  search?: boolean;
  /** Absent: on, unless the host cannot hold the command tools to the user's shell rules. */
  exec?: boolean;
  root?: string[];
}

export interface Installer {
  title: string;
  /** For a host that has no project configuration. */
  isAlwaysGlobal?: boolean;
  /** The file that holds the server's entry. */
  serverFile(site: Site): string;
  /** The entry's program and arguments, when there is an entry. */
  readServer(draft: Draft, site: Site): string[] | undefined;
  /** Adds the server and any hook. Gives what the user should know or do next. */
  addServer(draft: Draft, site: Site, choices: Choices): string[];
  /** Holds the command tools to the user's shell rules. `doctor` runs this too, to see whether they have changed. */
  restrictCommands?(draft: Draft, site: Site): void;
  /** The host's path-specific read denies, as our deny patterns. */
  readDenies?(draft: Draft, site: Site): string[];
  remove(draft: Draft, site: Site): void;
  hook?: { host: string; findProblem(draft: Draft, site: Site): string | undefined };
}

/** Absolute paths, because hosts start servers with their own PATH and from any folder. */
export function serveCommand({ search, exec = true, root = [] }: Choices, ...flags: string[]): [string, ...string[]] {
  return [
    process.execPath,
    packagePath("dist", "cli.js"),
    "serve",
    ...root.flatMap((folder) => ["--root", folder]),
    ...(search ? ["--search"] : []),
    ...(exec ? [] : ["--no-exec"]),
    ...flags,
  ];
}

/** The `mcpServers` map that Claude Code, Claude Desktop and Cursor share. */
export const mcpServers = {
  read(draft: Draft, file: string): string[] | undefined {
    const field = (name: string) => draft.get(file, ["mcpServers", SERVER_KEY, name]);
    return field("command") === undefined ? undefined : [String(field("command")), ...stringsIn(field("args"))];
  },
  add(draft: Draft, file: string, [command, ...args]: string[]): void {
    draft.merge(file, ["mcpServers", SERVER_KEY], { command, args }, "server entry");
  },
  remove(draft: Draft, file: string): void {
    draft.remove(file, ["mcpServers", SERVER_KEY], "server entry");
  },
};
