/** GitHub Copilot CLI. Its shell rules are command-line flags, which we cannot read. */
import type { Machine } from "../../system/folders.ts";
import { claudeCode } from "../claude-code/host.ts";
import { pathsOf, projectFiles, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { COPILOT_LIMITS } from "./limits.ts";

const userFolder = (machine: Machine) => machine.env.COPILOT_HOME || pathsOf(machine).join(machine.home, ".copilot");

export const copilot: Host = {
  name: "copilot",
  title: "Copilot CLI",
  program: "copilot",
  clientNames: ["copilot-cli"],
  limits: COPILOT_LIMITS,
  // Copilot CLI 1.0 restarts its clock at each progress notification.
  maxCallSeconds: Infinity,
  userFolder,
  projectMarkers: [".github/hooks"],
  configFiles: (checkout, exists) => [
    ...usualFiles("user", pathsOf(checkout.machine).join(userFolder(checkout.machine), "mcp-config.json")),
    ...projectFiles(checkout, exists, ".github", "mcp.json"),
    ...projectFiles(checkout, exists, ".mcp.json").map((config) => ({ ...config, isBorrowed: true })),
  ],
  borrowsFrom: claudeCode,
  installer: async () => (await import("./install.ts")).copilotInstaller,
  runHook: async () => (await import("./hook.ts")).runCopilotHook(),
};
