/** Sets up Gemini CLI, which gets the tools only: its hooks can replace a result only with an error. */
import { configFileFor } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor } from "../install/launcher.ts";
import { serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";

export const geminiInstaller: Installer = {
  findServer: MCP_SERVERS.find,
  addServer(draft, site, choices) {
    MCP_SERVERS.add(
      draft,
      configFileFor(site),
      serveWords(launcherFor(site), site, { ...choices, host: site.host.name }),
    );
    return site.isGlobal ? [] : ["Gemini CLI reads a project's settings only once you trust the folder."];
  },
  remove: MCP_SERVERS.remove,
};
