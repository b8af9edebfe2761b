/** Spells the user's choices as the arguments of `thresh serve`, and reads them back from an entry. */
import path from "node:path";
import { parseArgs } from "node:util";
import { isInside, toForwardSlashes } from "../../system/paths.ts";
import { stringsIn } from "../../system/values.ts";
import type { Site } from "../configs.ts";
import { REPOSITORY_PREFIX, repositoryTop, resolveRoot } from "../roots.ts";

/** Leaves time to answer with the output so far, before a host gives the call up at 60 s. */
export const SHORT_TIMEOUT_SECONDS = "55";

/** Cursor and VS Code replace this with the project's folder, and may start a server in any other. */
export const WORKSPACE_FOLDER = "$".concat("{workspaceFolder}");

export interface ServeChoices {
  search?: boolean;
  /** Absent: on, unless they would be a way round the user's shell rules. */
  exec?: boolean;
  /** On, although they are a way round those rules. */
  forceExec?: boolean;
  /** Absolute folders. */
  root?: string[];
  /** `init` has no flags for these two, but keeps what the user added to an entry. */
  deny?: string[];
  timeout?: string;
  /** The host whose rules the server reads for itself. */
  host?: string;
}

const OPTIONS = {
  search: { type: "boolean" },
  "no-exec": { type: "boolean" },
  "force-exec": { type: "boolean" },
  root: { type: "string", multiple: true },
  deny: { type: "string", multiple: true },
  timeout: { type: "string" },
  host: { type: "string" },
} as const;

export function parseServeWords(words: readonly string[], site: Site): ServeChoices {
  const { values } = parseArgs({ args: words.slice(words.indexOf("serve") + 1), options: OPTIONS, strict: false });
  const roots = stringsIn(values.root).map((root) => resolveRoot(root.replace(WORKSPACE_FOLDER, "."), site));
  const forceExec = values["force-exec"] === true;
  return {
    search: values.search === true,
    exec: values["no-exec"] ? false : forceExec || undefined,
    root: roots.length > 0 ? roots : undefined,
    deny: stringsIn(values.deny),
    timeout: stringsIn([values.timeout])[0],
    host: stringsIn([values.host])[0],
  };
}

/** A project's config names a root from the repository or the home folder where it can, so that it suits any clone. */
function spellRoot(root: string, site: Site, hasWorkspaceFolder: boolean): string {
  if (site.isGlobal) return root;
  const from = (folder: string) => toForwardSlashes(path.relative(folder, root));
  const top = repositoryTop(site);
  if (isInside(top, root))
    return hasWorkspaceFolder ? `${WORKSPACE_FOLDER}/${from(site.project)}` : REPOSITORY_PREFIX + from(top);
  return isInside(site.machine.home, root) ? `~/${from(site.machine.home)}` : REPOSITORY_PREFIX + from(top);
}

/** `launcher` and the arguments for these choices. */
export function serveWords(
  launcher: string[],
  site: Site,
  choices: ServeChoices,
  hasWorkspaceFolder = false,
): string[] {
  const { search, exec, forceExec, root = [], deny = [], timeout, host } = choices;
  const isLocal = path.isAbsolute(launcher[0] ?? "");
  return [
    ...launcher,
    "serve",
    ...(host ? ["--host", host] : []),
    ...root.flatMap((folder) => ["--root", isLocal ? folder : spellRoot(folder, site, hasWorkspaceFolder)]),
    ...deny.flatMap((pattern) => ["--deny", pattern]),
    ...(search ? ["--search"] : []),
    ...(exec === false ? ["--no-exec"] : []),
    ...(forceExec && host ? ["--force-exec"] : []),
    ...(timeout ? ["--timeout", timeout] : []),
  ];
}
