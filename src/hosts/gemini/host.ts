/** Gemini CLI. */
import type { Machine } from "../../system/folders.ts";
import { furtherFiles, pathsOf, systemFolder, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { GEMINI_LIMITS } from "./limits.ts";

const userFolder = (machine: Machine) => pathsOf(machine).join(machine.env.GEMINI_CLI_HOME || machine.home, ".gemini");

export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  program: "gemini",
  clientNames: ["gemini-cli-mcp-client"],
  limits: GEMINI_LIMITS,
  // Gemini CLI 0.72 gives a call up after ten minutes, whatever progress it reports.
  maxCallSeconds: 600,
  userFolder,
  projectMarkers: [".gemini", "GEMINI.md"],
  configFiles({ machine, project }) {
    const { join } = pathsOf(machine);
    const system = systemFolder(machine, "gemini-cli", "GeminiCli");
    return [
      ...furtherFiles("managed", machine.env.GEMINI_CLI_SYSTEM_DEFAULTS_PATH || join(system, "system-defaults.json")),
      ...usualFiles("user", join(userFolder(machine), "settings.json")),
      ...usualFiles("project", join(project, ".gemini", "settings.json")),
      ...furtherFiles("managed", machine.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(system, "settings.json")),
    ];
  },
  rules: async () => (await import("./rules.ts")).geminiRules,
  installer: async () => (await import("./install.ts")).geminiInstaller,
  dialect: async () => (await import("./dialect.ts")).geminiDialect,
};
