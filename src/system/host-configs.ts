/** Which of a host's config files `init` writes to, and which ones hold rules at a site. */
import { existsSync } from "node:fs";
import path from "node:path";
import type { HostName } from "./host-names.ts";
import type { Site } from "./installer.ts";

function candidates(host: HostName, { machine: { home, env, platform }, project, isGlobal }: Site): string[] {
  const config = env.XDG_CONFIG_HOME || path.join(home, ".config");
  const inFolder = (folder: string) => ["opencode.json", "opencode.jsonc"].map((name) => path.join(folder, name));
  switch (host) {
    case "opencode":
      return inFolder(isGlobal ? path.join(config, "opencode") : project);
    case "claude-code":
      return [isGlobal ? path.join(env.CLAUDE_CONFIG_DIR || home, ".claude.json") : path.join(project, ".mcp.json")];
    case "claude-desktop":
      return [path.join(platform === "linux" ? config : home, "Claude", "claude_desktop_config.json")];
    case "cursor":
      return [path.join(isGlobal ? home : project, ".cursor", "mcp.json")];
    case "codex":
      return [path.join((isGlobal && env.CODEX_HOME) || path.join(isGlobal ? home : project, ".codex"), "config.toml")];
  }
}

export function configFileFor(host: HostName, site: Site): string {
  const files = candidates(host, site);
  return files.findLast((file) => existsSync(file)) ?? files.at(-1) ?? "";
}

/** Weakest first. */
export function configFilesInForce(host: HostName, site: Site): string[] {
  return [...candidates(host, { ...site, isGlobal: true }), ...(site.isGlobal ? [] : candidates(host, site))];
}
