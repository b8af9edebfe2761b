/** Sets up Codex. Its servers run outside its sandbox and shell rules, so the command tools always ask, or are off. */
import { existsSync, readdirSync } from "node:fs";
import path from "node:path";
import { configFileFor, configFilesInForce } from "../../system/host-configs.ts";
import { parseToml } from "../../system/toml.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { Draft } from "../install/draft.ts";
import { COMMAND_TOOLS, type Installer, SERVER_KEY, type Site, serveCommand } from "../install/installer.ts";
import { removeTable, setKeys } from "./install-toml.ts";

const TABLE = ["mcp_servers", SERVER_KEY];

/** Older versions give a call up after 60 s. Ours has its own timeout. */
const TOOL_TIMEOUT_SECONDS = 3600;

/** Codex passes a server only the variables that its entry lists. These tell Thresh where its files are. */
const PASSED_VARIABLES = ["THRESH_STATE_DIR", "XDG_CONFIG_HOME", "XDG_STATE_HOME"];

const serverFile = (site: Site) => configFileFor("codex", site);
const read = (draft: Draft, file: string, ...keys: string[]) => valueAt(parseToml(draft.text(file), file), keys);

/** True when the user has forbidden commands or writes, which an approval prompt would not uphold. */
function forbidsCommands(draft: Draft, site: Site): boolean {
  return configFilesInForce("codex", site).some((file) => {
    const folder = path.join(path.dirname(file), "rules");
    const rules = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".rules")) : [];
    return (
      read(draft, file, "sandbox_mode") === "read-only" ||
      read(draft, file, "features", "shell_tool") === false ||
      rules.some((name) => /["']forbidden["']/.test(draft.text(path.join(folder, name))))
    );
  });
}

export const codexInstaller: Installer = {
  title: "Codex",
  serverFile,
  readServer(draft, site) {
    const field = (name: string) => read(draft, serverFile(site), ...TABLE, name);
    return field("command") === undefined ? undefined : [String(field("command")), ...stringsIn(field("args"))];
  },
  addServer(draft, site, choices) {
    const file = serverFile(site);
    const isOff = choices.exec === undefined && forbidsCommands(draft, site);
    const exec = choices.exec ?? !isOff;
    const [command, ...args] = serveCommand({ ...choices, exec });
    const defaults = Object.entries({ tool_timeout_sec: TOOL_TIMEOUT_SECONDS, env_vars: PASSED_VARIABLES });
    const unset = defaults.filter(([key]) => read(draft, file, ...TABLE, key) === undefined);
    draft.edit(file, "server entry", (text) =>
      setKeys(text, file, TABLE, { command, args, ...Object.fromEntries(unset) }),
    );
    for (const tool of exec ? COMMAND_TOOLS : []) {
      draft.edit(file, "command tools set to ask, since they run outside Codex's sandbox", (text) =>
        setKeys(text, file, [...TABLE, "tools", tool], { approval_mode: "prompt" }),
      );
    }
    return [
      ...(isOff
        ? ["Commands are off (--no-exec), since your Codex rules would not reach them. --exec turns them on."]
        : []),
      ...(site.isGlobal ? [] : ["Codex reads a project's config only once you trust the project."]),
    ];
  },
  remove(draft, site) {
    const file = serverFile(site);
    draft.edit(file, "server entry", (text) => removeTable(text, file, TABLE));
  },
};
