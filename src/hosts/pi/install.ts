/** Sets up Pi. The extension registers `thresh serve` itself, so an entry is written only for flags or a local path. */
import path from "node:path";
import type { ConfigReader } from "../config-reader.ts";
import { configFileFor, SERVER_KEY, type Site } from "../configs.ts";
import { copyBuiltFile, isCurrentCopy } from "../install/copied-file.ts";
import type { Installer } from "../install/installer.ts";
import { launcherFor, PORTABLE_COMMAND } from "../install/launcher.ts";
import { serveWords } from "../install/serve-command.ts";
import { MCP_SERVERS } from "../install/server-map.ts";

const BUILT_EXTENSION = "pi/thresh.js";
const DEFAULT_WORDS = [PORTABLE_COMMAND, "serve"];
const OUR_FIELDS = ["command", "args", "exposure"];

const extensionFile = (site: Site) => path.join(path.dirname(configFileFor(site)), "extensions", "thresh.js");
const hasExtension = (configs: ConfigReader, site: Site) => configs.bytes(extensionFile(site)) !== undefined;

export const piInstaller: Installer = {
  findServer: (configs, site) =>
    MCP_SERVERS.find(configs, site) ??
    (hasExtension(configs, site) ? { file: extensionFile(site), words: DEFAULT_WORDS } : undefined),
  addHook(draft, site) {
    copyBuiltFile(
      draft,
      BUILT_EXTENSION,
      extensionFile(site),
      "the extension, which keeps results small and adds the tools",
    );
  },
  addServer(draft, site, choices) {
    const file = configFileFor(site);
    const words = serveWords(launcherFor(site), site, choices);
    const fields = Object.keys(draft.get(file, ["mcpServers", SERVER_KEY]) ?? {});
    const isDefault = words.join() === DEFAULT_WORDS.join() && fields.every((field) => OUR_FIELDS.includes(field));
    if (isDefault) MCP_SERVERS.removeFrom(draft, file);
    // Pi 1.10 otherwise offers MCP tools only to scripts that the model writes.
    else MCP_SERVERS.add(draft, file, words, { exposure: "direct" });
    const commands =
      "An extension that guards bash does not guard smart_exec and test_compress. If you rely on one, add --no-exec.";
    return [
      ...(site.isGlobal ? [] : ["Pi loads a project's extensions only once you trust the project."]),
      ...(choices.exec === false ? [] : [commands]),
    ];
  },
  remove(draft, site) {
    MCP_SERVERS.remove(draft, site);
    draft.replace(extensionFile(site), undefined, "the extension");
  },
  hook: {
    forms: [{ name: "pi", title: "the extension" }],
    isInstalled: hasExtension,
    findProblem: (configs, site) =>
      isCurrentCopy(configs, BUILT_EXTENSION, extensionFile(site))
        ? undefined
        : { problem: "the extension is from another version" },
  },
};
