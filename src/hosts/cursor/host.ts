/** Cursor. The size of reply that it passes is not known. */
import { COMMON_LIMITS } from "../../deliver/baseline.ts";
import type { Machine } from "../../system/folders.ts";
import { pathsOf, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";

const userFolder = (machine: Machine) => pathsOf(machine).join(machine.home, ".cursor");

export const cursor: Host = {
  name: "cursor",
  title: "Cursor",
  program: "cursor",
  clientNames: ["cursor-vscode", "Cursor"],
  limits: COMMON_LIMITS,
  userFolder,
  projectMarkers: [".cursor"],
  configFiles: ({ machine, project }) => [
    ...usualFiles("user", pathsOf(machine).join(userFolder(machine), "mcp.json")),
    ...usualFiles("project", pathsOf(machine).join(project, ".cursor", "mcp.json")),
  ],
  rules: async () => (await import("./rules.ts")).cursorRules,
  installer: async () => (await import("./install.ts")).cursorInstaller,
};
