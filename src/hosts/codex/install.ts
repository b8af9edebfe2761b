/** Sets up Codex, which gets the tools only. Its servers run outside its sandbox, so the command tools always ask. */
import { parseToml } from "../../system/toml.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, SERVER_KEY, type Site } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor } from "../install/launcher.ts";
import { serveWords } from "../install/serve-command.ts";
import { SERVER_NOTE } from "../install/server-map.ts";
import { COMMAND_TOOLS } from "../rules.ts";
import { readCodexConfig } from "./rules.ts";
import { removeTable, setKeys } from "./toml-edit.ts";
import { variablesToPass } from "./variables.ts";

const TABLE = ["mcp_servers", SERVER_KEY];

/** Keys that are set unless the user has. */
const DEFAULTS = {
  // Older versions give a call up after 60 s. Ours has its own timeout.
  tool_timeout_sec: 3600,
  // Otherwise Codex 0.177 shows the model no tool's definition, and only the start of our instructions.
  omit_tools_from: ["deferred", "code_mode"],
};

function readKey(configs: ConfigReader, site: Site, key: string): unknown {
  const file = configFileFor(site);
  return valueAt(parseToml(configs.text(file), file), [...TABLE, key]);
}

export const codexInstaller: Installer = {
  findServer(configs, site) {
    const command = readKey(configs, site, "command");
    if (command === undefined) return undefined;
    return { file: configFileFor(site), words: [String(command), ...stringsIn(readKey(configs, site, "args"))] };
  },
  addServer(draft, site, choices) {
    const file = configFileFor(site);
    const runsCommands = choices.exec !== false;
    const [command, ...args] = serveWords(launcherFor(site), site, { ...choices, host: site.host.name });
    const unset = Object.entries(DEFAULTS).filter(([key]) => readKey(draft, site, key) === undefined);
    const listed = [readKey(draft, site, "env_vars") ?? []].flat();
    const variables = [...new Set([...listed, ...variablesToPass(readCodexConfig(draft, site), runsCommands)])];
    const keys = { command, args, ...Object.fromEntries(unset), env_vars: variables };
    draft.edit(file, SERVER_NOTE, (text) => setKeys(text, file, TABLE, keys));
    for (const tool of runsCommands ? COMMAND_TOOLS : []) {
      draft.edit(file, "command tools set to ask, since they run outside Codex's sandbox", (text) =>
        setKeys(text, file, [...TABLE, "tools", tool], { approval_mode: "prompt" }),
      );
    }
    return [
      ...(runsCommands
        ? ["Commands get only the variables in the entry's env_vars. Add any that your tests need."]
        : []),
      ...(site.isGlobal ? [] : ["Codex reads a project's config only once you trust the project."]),
    ];
  },
  remove(draft, site) {
    const file = configFileFor(site);
    draft.edit(file, SERVER_NOTE, (text) => removeTable(text, file, TABLE));
  },
};
