/** Fills in the references to variables and files that hosts allow in a server's entry. */
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { parseEnv } from "node:util";
import { expandHome } from "../../system/folders.ts";
import { decodeText } from "../../text/decode.ts";
import { UserError } from "../../text/user-error.ts";
import type { Endpoint } from "./entry.ts";
import { REFERENCE } from "./reference.ts";
import type { Secrets } from "./secrets.ts";

export function mapValues(map: Record<string, string>, change: (value: string, key: string) => string) {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value, key)]));
}

function builtInValue(name: string): string | undefined {
  if (name === "workspaceFolder") return process.cwd();
  if (name === "workspaceFolderBasename") return path.basename(process.cwd());
  if (name === "pathSeparator") return path.sep;
  return name === "userHome" ? homedir() : undefined;
}

/** Files are found from the config's folder. Every value that comes out is made known to `secrets`. */
export function expandEndpoint(endpoint: Endpoint, configFile: string, secrets: Secrets): Endpoint {
  const readBeside = (name: string) => {
    const file = path.resolve(path.dirname(configFile), expandHome(name));
    if (existsSync(file)) return decodeText(readFileSync(file));
    throw new UserError(`its entry refers to ${file}, which does not exist`);
  };
  const lookUp = (variable: string) => builtInValue(variable) || process.env[variable];
  const remember = (name: string, value: string | undefined) => {
    if (value) secrets.add(name, value);
    return value;
  };
  const expand = (text: string, mayBeUnset = false) =>
    text.replace(REFERENCE, (whole, name = "", fallback?: string, optionalName?: string, file?: string) => {
      if (file) return remember("secret", readBeside(file).trim()) ?? "";
      if (optionalName) return remember(optionalName, lookUp(optionalName)) ?? "";
      const value = remember(name, lookUp(name));
      const filled = value || (fallback ?? value);
      if (filled !== undefined || mayBeUnset) return filled ?? whole;
      throw new UserError(`its entry refers to the variable ${name}, which is not set`);
    });
  let expanded: Endpoint;
  if (endpoint.kind === "stdio") {
    const fromFile = endpoint.envFile ? parseEnv(readBeside(expand(endpoint.envFile))) : {};
    const env = { ...(fromFile as Record<string, string>), ...mapValues(endpoint.env, (value) => expand(value)) };
    expanded = {
      kind: "stdio",
      command: expandHome(expand(endpoint.command)),
      // The server may fill in an argument itself, from the entry's env, as mcp-remote and `sh -c` do.
      args: endpoint.args.map((word) => expand(word, true)),
      env,
      cwd: endpoint.cwd && path.resolve(expandHome(expand(endpoint.cwd))),
    };
  } else {
    expanded = { ...endpoint, url: expand(endpoint.url), headers: mapValues(endpoint.headers, (each) => expand(each)) };
  }
  secrets.addFrom(expanded);
  return expanded;
}
