/** Cursor's rules. None of them makes it ask about one MCP tool, so a shell deny turns the command tools off. */
import path from "node:path";
import { stringsIn } from "../../system/values.ts";
import type { ConfigReader } from "../config-reader.ts";
import type { Site } from "../configs.ts";
import {
  fromIgnorePattern,
  fromShellPattern,
  isAbsoluteGlob,
  readIgnoreFile,
  withBracesExpanded,
} from "../deny-patterns.ts";
import { type HostRules, isBlanket, patternsFor } from "../rules.ts";

function deniedPatterns(configs: ConfigReader, { host, machine, project, isGlobal }: Site, tool: string): string[] {
  const own = path.join(host.userFolder(machine), "cli-config.json");
  const files = isGlobal ? [own] : [own, path.join(project, ".cursor", "cli.json")];
  return patternsFor(
    tool,
    files.flatMap((file) => stringsIn(configs.get(file, ["permissions", "deny"]))),
  );
}

export const cursorRules: HostRules = {
  commandRisk: (configs, site) =>
    deniedPatterns(configs, site, "Shell").length > 0 ? "your Shell rules would not reach them" : undefined,
  readDenies: (configs, site) => [
    ...deniedPatterns(configs, site, "Read")
      .filter((pattern) => !isBlanket(pattern))
      .flatMap(withBracesExpanded)
      .map((pattern) =>
        (isAbsoluteGlob(pattern) || pattern.startsWith("~/") ? fromShellPattern : fromIgnorePattern)(pattern),
      ),
    ...(site.isGlobal ? [] : readIgnoreFile(configs, path.join(site.project, ".cursorignore"))),
  ],
};
