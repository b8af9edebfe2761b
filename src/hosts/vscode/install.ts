/**
 * Sets up VS Code, which gets the tools only. It also reads `.mcp.json`, but so do Claude Code and Copilot CLI, where
 * an entry would displace our plugin and `.github/mcp.json`. So the entry goes into VS Code's own file.
 */
import { configFileFor } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor } from "../install/launcher.ts";
import { serveWords } from "../install/serve-command.ts";
import { serverMap } from "../install/server-map.ts";

const SERVERS = serverMap("servers");

export const vsCodeInstaller: Installer = {
  findServer: SERVERS.find,
  addServer(draft, site, choices) {
    const words = serveWords(launcherFor(site), site, { ...choices, host: site.host.name }, true);
    SERVERS.add(draft, configFileFor(site), words, { type: "stdio" });
    if (choices.exec === false) return [];
    return ["VS Code's terminal rules do not reach smart_exec and test_compress: do not approve them for good."];
  },
  remove: SERVERS.remove,
};
