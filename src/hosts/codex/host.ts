/** Codex. */
import type { Machine } from "../../system/folders.ts";
import { furtherFiles, pathsOf, projectFiles, systemFolder, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { CODEX_LIMITS } from "./limits.ts";

const userFolder = (machine: Machine) => machine.env.CODEX_HOME || pathsOf(machine).join(machine.home, ".codex");

export const codex: Host = {
  name: "codex",
  title: "Codex",
  program: "codex",
  clientNames: ["codex-mcp-client"],
  limits: CODEX_LIMITS,
  // This is the `tool_timeout_sec` that `init` writes.
  maxCallSeconds: 3600,
  userFolder,
  projectMarkers: [".codex"],
  configFiles({ machine, project }, exists) {
    const { join } = pathsOf(machine);
    const system = machine.platform === "win32" ? systemFolder(machine, "OpenAI\\Codex") : "/etc/codex";
    return [
      ...furtherFiles("managed", join(system, "config.toml")),
      ...usualFiles("user", join(userFolder(machine), "config.toml")),
      ...projectFiles({ machine, project }, exists, ".codex", "config.toml"),
      ...furtherFiles("managed", join(system, "managed_config.toml")),
    ];
  },
  sessionKey: "sessionId",
  rules: async () => (await import("./rules.ts")).codexRules,
  installer: async () => (await import("./install.ts")).codexInstaller,
  dialect: async () => (await import("./dialect.ts")).codexDialect,
  transcripts: async () => (await import("./transcripts.ts")).codexTranscripts(codex),
};
