/** Where each platform keeps a program's files. */
import { homedir } from "node:os";
import path from "node:path";

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

export function thisMachine(): Machine {
  return { platform: process.platform, home: homedir(), env: process.env };
}

export function platformFolders({ platform, home, env }: Machine = thisMachine()): { config: string; state: string } {
  if (platform === "win32") {
    const { join } = path.win32;
    return {
      config: join(env.APPDATA || join(home, "AppData", "Roaming"), "thresh"),
      state: join(env.LOCALAPPDATA || join(home, "AppData", "Local"), "thresh"),
    };
  }
  const { join } = path.posix;
  const state = platform === "darwin" ? join(home, "Library", "Application Support") : join(home, ".local", "state");
  return {
    config: join(env.XDG_CONFIG_HOME || join(home, ".config"), "thresh"),
    state: join(env.XDG_STATE_HOME || state, "thresh"),
  };
}

export function expandHome(file: string): string {
  return file.replace(/^~(?=$|[/\\])/, homedir);
}
