/** Sets up Cursor. It has no rule that makes it ask about one MCP tool, so shell rules turn the command tools off. */
import path from "node:path";
import { configFileFor } from "../../system/host-configs.ts";
import { stringsIn } from "../../system/values.ts";
import { splitLines } from "../../text/lines.ts";
import type { Draft } from "../install/draft.ts";
import { type Installer, mcpServers, SHORT_TIMEOUT_FLAGS, type Site, serveCommand } from "../install/installer.ts";
import { isBlanket, patternsFor } from "../install/rules.ts";

const serverFile = (site: Site) => configFileFor("cursor", site);

function readRules(draft: Draft, site: Site, list: "allow" | "deny"): string[] {
  const beside = (isGlobal: boolean, name: string) => path.join(path.dirname(serverFile({ ...site, isGlobal })), name);
  const files = [beside(true, "cli-config.json"), ...(site.isGlobal ? [] : [beside(false, "cli.json")])];
  return files.flatMap((file) => stringsIn(draft.get(file, ["permissions", list])));
}

export const cursorInstaller: Installer = {
  title: "Cursor",
  serverFile,
  readServer: (draft, site) => mcpServers.read(draft, serverFile(site)),
  addServer(draft, site, choices) {
    const isOff = choices.exec === undefined && patternsFor("Shell", readRules(draft, site, "deny")).length > 0;
    const command = serveCommand({ ...choices, exec: choices.exec ?? !isOff }, ...SHORT_TIMEOUT_FLAGS);
    mcpServers.add(draft, serverFile(site), command);
    if (isOff)
      return ["Commands are off (--no-exec), since your Shell rules would not reach them. --exec turns them on."];
    return choices.exec === false
      ? []
      : ["Cursor's terminal rules do not reach smart_exec and test_compress: keep them off its MCP allowlist."];
  },
  readDenies(draft, site) {
    const ignored = site.isGlobal ? [] : splitLines(draft.text(path.join(site.project, ".cursorignore")));
    const patterns = [...patternsFor("Read", readRules(draft, site, "deny")), ...ignored.map((line) => line.trim())];
    return patterns.filter((pattern) => /^[^#!]/.test(pattern) && !isBlanket(pattern));
  },
  remove: (draft, site) => mcpServers.remove(draft, serverFile(site)),
};
