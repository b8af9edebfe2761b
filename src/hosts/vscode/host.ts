/** VS Code's own agent. */
import type { Machine } from "../../system/folders.ts";
import { claudeCode } from "../claude-code/host.ts";
import { appDataFolder, pathsOf, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { VSCODE_LIMITS } from "./limits.ts";

const userFolder = (machine: Machine) => pathsOf(machine).join(appDataFolder(machine), "Code", "User");

export const vsCode: Host = {
  name: "vscode",
  title: "VS Code",
  program: "code",
  clientNames: ["Visual Studio Code", "Visual Studio Code - Insiders", "Code - OSS"],
  limits: VSCODE_LIMITS,
  userFolder,
  configFiles({ machine, project }) {
    const { join } = pathsOf(machine);
    return [
      ...usualFiles("user", join(userFolder(machine), "mcp.json")),
      { file: join(project, ".mcp.json"), scope: "project", isUsual: false, isBorrowed: true },
      ...usualFiles("project", join(project, ".vscode", "mcp.json")),
    ];
  },
  borrowsFrom: claudeCode,
  installer: async () => (await import("./install.ts")).vsCodeInstaller,
  dialect: async () => (await import("./dialect.ts")).vsCodeDialect,
};
