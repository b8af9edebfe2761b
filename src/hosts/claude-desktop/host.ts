/** Claude Desktop. The size of reply that it passes is not known. */
import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { Machine } from "../../system/folders.ts";
import { appDataFolder, pathsOf, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";

/** Claude Desktop from the Microsoft Store sees this private copy of %APPDATA% in place of the real one. */
const STORE_FOLDER = ["Packages", "Claude_pzs8sxrjxfjjc", "LocalCache", "Roaming", "Claude"];

const userFolder = (machine: Machine) => pathsOf(machine).join(appDataFolder(machine), "Claude");

export const claudeDesktop: Host = {
  name: "claude-desktop",
  title: "Claude Desktop",
  clientNames: ["claude-ai"],
  limits: COMMON_LIMITS,
  userFolder,
  configFiles({ machine }) {
    const { platform, home, env } = machine;
    const { join } = pathsOf(machine);
    const store =
      platform === "win32" ? [join(env.LOCALAPPDATA || join(home, "AppData", "Local"), ...STORE_FOLDER)] : [];
    const folders = [userFolder(machine), ...store];
    return usualFiles("user", ...folders.map((folder) => join(folder, "claude_desktop_config.json")));
  },
  installer: async () => (await import("./install.ts")).claudeDesktopInstaller,
  dialect: async () => (await import("./dialect.ts")).claudeDesktopDialect,
};
