/** Sets up Cursor, which gets the tools only, and may give a call up at 60 s. */
import { configFileFor } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor } from "../install/launcher.ts";
import { SHORT_TIMEOUT_SECONDS, serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";

export const cursorInstaller: Installer = {
  findServer: MCP_SERVERS.find,
  addServer(draft, site, { timeout = SHORT_TIMEOUT_SECONDS, ...choices }) {
    const words = serveWords(launcherFor(site), site, { ...choices, timeout, host: site.host.name }, true);
    MCP_SERVERS.add(draft, configFileFor(site), words);
    if (choices.exec === false) return [];
    return ["Cursor's terminal rules do not reach smart_exec and test_compress: keep them off its MCP allowlist."];
  },
  remove: MCP_SERVERS.remove,
};
