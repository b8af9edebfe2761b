/** Our entry in a JSON map of servers by name, `{ command, args }`, which most hosts share. */
import { stringsIn } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, configFilesAt, SERVER_KEY, type Site } from "../configs.ts";
import type { Draft } from "./draft.ts";
import type { InstalledServer } from "./installer.ts";
import { parseServeWords } from "./serve-command.ts";

export const SERVER_NOTE = "server entry";

export function serverMap(key = "mcpServers") {
  const entry = [key, SERVER_KEY];

  function read(configs: ConfigReader, file: string): InstalledServer | undefined {
    const field = (name: string) => configs.get(file, [...entry, name]);
    if (field("command") === undefined) return undefined;
    return { file, words: [String(field("command")), ...stringsIn(field("args"))] };
  }

  /** Several hosts read `.mcp.json`. The host that an entry there was written for is in its `--host`, if not the file's own. */
  function hostOfEntry(configs: ConfigReader, site: Site, file: string): string | undefined {
    return parseServeWords(read(configs, file)?.words ?? [], site).host;
  }

  return {
    read,
    hostOfEntry,
    find: (configs: ConfigReader, site: Site) => read(configs, configFileFor(site)),
    /** Fields that the user added to the entry stay. */
    add(draft: Draft, file: string, [command, ...args]: string[], fields: Record<string, unknown> = {}): void {
      draft.merge(file, entry, { command, args, ...fields }, SERVER_NOTE);
    },
    removeFrom: (draft: Draft, file: string) => draft.remove(file, entry, SERVER_NOTE),
    remove(draft: Draft, site: Site): void {
      for (const file of configFilesAt(site)) draft.remove(file, entry, SERVER_NOTE);
    },
  };
}

export const MCP_SERVERS = serverMap();
