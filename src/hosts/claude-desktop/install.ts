/** Sets up Claude Desktop, which has no project, no shell of its own, and may give a call up at 60 s. */

import { configFileFor } from "../../system/host-configs.ts";
import { isTooWideForRoot } from "../../system/workspace.ts";
import { UsageError } from "../../text/user-error.ts";
import { type Installer, mcpServers, SHORT_TIMEOUT_FLAGS, type Site, serveCommand } from "../install/installer.ts";

const serverFile = (site: Site) => configFileFor("claude-desktop", site);

export const claudeDesktopInstaller: Installer = {
  title: "Claude Desktop",
  isAlwaysGlobal: true,
  serverFile,
  readServer: (draft, site) => mcpServers.read(draft, serverFile(site)),
  addServer(draft, site, { search, exec = false, root }) {
    if (!root && isTooWideForRoot(site.project)) {
      throw new UsageError("Claude Desktop needs a project to read. Run this in its folder, or add --root DIR.");
    }
    const roots = root ?? [site.project];
    mcpServers.add(draft, serverFile(site), serveCommand({ search, exec, root: roots }, ...SHORT_TIMEOUT_FLAGS));
    return [
      `Claude Desktop can read ${roots.join(", ")}.`,
      exec
        ? "It can run commands there."
        : "Commands are off (--no-exec). To turn them on, run this again with --exec.",
    ];
  },
  remove: (draft, site) => mcpServers.remove(draft, serverFile(site)),
};
