/** Pi. Its shell rules exist only as extensions, which we cannot read. */
import type { Machine } from "../../system/folders.ts";
import { pathsOf, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { PI_LIMITS } from "./limits.ts";

function userFolder(machine: Machine): string {
  return machine.env.PI_CODING_AGENT_DIR || pathsOf(machine).join(machine.home, ".pi", "agent");
}

export const pi: Host = {
  name: "pi",
  title: "Pi",
  program: "pi",
  clientNames: ["pi"],
  limits: PI_LIMITS,
  // Pi 1.10 restarts its clock at each progress notification.
  maxCallSeconds: Infinity,
  userFolder,
  projectMarkers: [".pi"],
  configFiles: ({ machine, project }) => [
    ...usualFiles("user", pathsOf(machine).join(userFolder(machine), "mcp.json")),
    ...usualFiles("project", pathsOf(machine).join(project, ".pi", "mcp.json")),
  ],
  installer: async () => (await import("./install.ts")).piInstaller,
  transcripts: async () => (await import("./transcripts.ts")).piTranscripts(pi),
};
