/**
 * Sets up Claude Desktop, which has no project and no shell of its own, and may give a call up at 60 s.
 * It starts servers with a minimal PATH, so its entry is always local.
 */
import { isTooWideForRoot } from "../../system/workspace.ts";
import { UsageError } from "../../text/user-error.ts";
import { configFileFor } from "../configs.ts";
import type { Installer } from "../install/installer.ts";
import { localLauncher } from "../install/launcher.ts";
import { parseServeWords, SHORT_TIMEOUT_SECONDS, serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";

export const claudeDesktopInstaller: Installer = {
  isAlwaysGlobal: true,
  findServer: MCP_SERVERS.find,
  // Running `init` in another project is how the user moves Claude Desktop there.
  readChoices(configs, site) {
    const earlier = parseServeWords(MCP_SERVERS.find(configs, site)?.words ?? [], site);
    const isSameProject = isTooWideForRoot(site.project) || earlier.root?.includes(site.project);
    return { ...earlier, exec: undefined, root: isSameProject ? earlier.root : undefined };
  },
  addServer(draft, site, choices) {
    if (!choices.root && isTooWideForRoot(site.project)) {
      throw new UsageError("Claude Desktop needs a project to read. Run this in its folder, or add --root DIR.");
    }
    const { exec = false, root = [site.project], timeout = SHORT_TIMEOUT_SECONDS } = choices;
    const words = serveWords(localLauncher(site.machine), site, { ...choices, exec, root, timeout });
    MCP_SERVERS.add(draft, configFileFor(site), words);
    return [
      `Claude Desktop can read ${root.join(", ")}.`,
      exec
        ? "It can run commands there."
        : "Commands are off (--no-exec). To turn them on, run this again with --exec.",
    ];
  },
  remove: MCP_SERVERS.remove,
};
