/** OpenCode 1 and 2. */
import type { Machine } from "../../system/folders.ts";
import { furtherFiles, parentFolders, pathsOf, systemFolder, usualFiles } from "../configs.ts";
import type { Host } from "../host.ts";
import { OPENCODE_LIMITS } from "./limits.ts";

/** OpenCode follows XDG on every platform. */
function userFolder(machine: Machine): string {
  const { join } = pathsOf(machine);
  return join(machine.env.XDG_CONFIG_HOME || join(machine.home, ".config"), "opencode");
}

export const openCode: Host = {
  name: "opencode",
  title: "OpenCode",
  program: "opencode",
  clientNames: ["opencode"],
  limits: OPENCODE_LIMITS,
  // Version 1 restarts its clock at each progress notification, and version 2 waits 12 hours.
  maxCallSeconds: Infinity,
  userFolder,
  projectMarkers: [".opencode"],
  configFiles({ machine, project }, exists) {
    const { home, env } = machine;
    const { join, resolve } = pathsOf(machine);
    const inFolder = (...folder: string[]) => ["opencode.json", "opencode.jsonc"].map((name) => join(...folder, name));
    const parents = parentFolders({ machine, project }, exists);
    return [
      ...furtherFiles("user", join(userFolder(machine), "config.json")),
      ...usualFiles("user", ...inFolder(userFolder(machine))),
      ...(env.OPENCODE_CONFIG ? furtherFiles("user", resolve(project, env.OPENCODE_CONFIG)) : []),
      ...furtherFiles("project", ...parents.flatMap((folder) => inFolder(folder))),
      ...usualFiles("project", ...inFolder(project)),
      ...furtherFiles("project", ...parents.flatMap((folder) => inFolder(folder, ".opencode"))),
      ...usualFiles("project", ...inFolder(project, ".opencode")),
      ...furtherFiles("user", ...inFolder(home, ".opencode")),
      ...(env.OPENCODE_CONFIG_DIR ? furtherFiles("user", ...inFolder(resolve(project, env.OPENCODE_CONFIG_DIR))) : []),
      ...furtherFiles(
        "managed",
        ...inFolder(env.OPENCODE_TEST_MANAGED_CONFIG_DIR || systemFolder(machine, "opencode")),
      ),
    ];
  },
  // Version 2 sends the session's id with each call. Version 1 does not, so the guard leaves it for us.
  sessionKey: "ai.opencode/sessionID",
  findSession: (takeLeftId) => takeLeftId(),
  rules: async () => (await import("./rules.ts")).openCodeRules,
  installer: async () => (await import("./install.ts")).openCodeInstaller,
  dialect: async () => (await import("./dialect.ts")).openCodeDialect,
  transcripts: async () => (await import("./transcripts.ts")).openCodeTranscripts,
};
