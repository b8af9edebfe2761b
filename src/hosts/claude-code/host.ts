/** Claude Code. */
import { pathsOf, projectFiles, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { CLAUDE_CODE_LIMITS } from "./limits.ts";

export const claudeCode: Host = {
  name: "claude-code",
  title: "Claude Code",
  program: "claude",
  clientNames: ["claude-code"],
  limits: CLAUDE_CODE_LIMITS,
  // Claude Code 2.1 waits about 28 hours.
  maxCallSeconds: 100_000,
  userFolder: (machine) => machine.env.CLAUDE_CONFIG_DIR || pathsOf(machine).join(machine.home, ".claude"),
  projectMarkers: [".claude", "CLAUDE.md"],
  configFiles: ({ machine, project }, exists) => [
    ...usualFiles("user", pathsOf(machine).join(machine.env.CLAUDE_CONFIG_DIR || machine.home, ".claude.json")),
    ...projectFiles({ machine, project }, exists, ".mcp.json"),
  ],
  findSession: () => process.env.CLAUDE_CODE_SESSION_ID,
  rules: async () => (await import("./rules.ts")).claudeCodeRules,
  installer: async () => (await import("./install.ts")).claudeCodeInstaller,
  pluginServer: async () => (await import("./plugin-server.ts")).claudeCodePluginServer,
  dialect: async () => (await import("./dialect.ts")).claudeCodeDialect,
  runHook: async ({ mod }) =>
    mod ? (await import("./mod-child.ts")).serveMod() : (await import("./load-hook.ts")).loadHook(),
  transcripts: async () => (await import("./transcripts.ts")).claudeCodeTranscripts(claudeCode),
};
