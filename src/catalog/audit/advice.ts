/** What to paste: a host's own way to switch off or narrow a server, a proxy config, and the host's entry for the proxy. */
import path from "node:path";
import { packagePath } from "../../system/package.ts";
import { qualifiedName, type ServerEntry } from "../config/entry.ts";
import { isPlainSetting, type Secrets } from "../config/secrets.ts";
import { mapValues, REFERENCE } from "../config/variables.ts";
import type { FoundServer } from "./discover.ts";

const PROXY_KEY = "proxy";

export interface Snippet {
  /** A sentence that ends where the text is to be pasted. */
  purpose: string;
  text?: string;
}

const json = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n\s*/g, " ");
const tomlTable = (name: string) => `[mcp_servers.${/^[\w-]+$/.test(name) ? name : JSON.stringify(name)}]`;

/** `tool` is the server's costliest, as the example of one to drop. */
export function trimSnippets({ host, name, file, isNested }: FoundServer, tool: string): Snippet[] {
  const off = `To switch it off, merge this into ${file}:`;
  switch (host) {
    case "opencode": {
      const all = qualifiedName(name, "").concat("*");
      const rule = (effect: string) =>
        isNested ? { permissions: [{ action: all, resource: "*", effect }] } : { permission: { [all]: effect } };
      const agent = { [isNested ? "agents" : "agent"]: { NAME: rule("ask") } };
      return [
        {
          purpose: off,
          text: json({ mcp: isNested ? { servers: { [name]: { disabled: true } } } : { [name]: { enabled: false } } }),
        },
        { purpose: "To give it to one agent only:", text: json({ ...rule("deny"), ...agent }) },
      ];
    }
    case "codex":
      return [
        { purpose: off, text: `${tomlTable(name)}\nenabled = false` },
        { purpose: "To drop single tools:", text: `${tomlTable(name)}\ndisabled_tools = ${JSON.stringify([tool])}` },
      ];
    case "claude-code": {
      const prefix = `mcp__${qualifiedName(name, "").slice(0, -1)}`;
      const isShared = path.basename(file) === ".mcp.json";
      return [
        {
          purpose: "To switch it off in this project, merge this into .claude/settings.local.json:",
          text: json(isShared ? { disabledMcpjsonServers: [name] } : { permissions: { deny: [prefix] } }),
        },
        { purpose: "To drop single tools:", text: json({ permissions: { deny: [`${prefix}__${tool}`] } }) },
      ];
    }
    default: {
      const settings = host ? "switch it or single tools off in the app's settings, or " : "";
      return [{ purpose: `To disable it, ${settings}remove ${JSON.stringify(name)} from mcpServers in ${file}.` }];
    }
  }
}

/** `variables` are those that the servers need from the user's environment. */
export function proxyEntrySnippet({ host, isNested }: FoundServer, configFile: string, variables: string[]): string {
  const [command, ...args] = [process.execPath, packagePath("dist", "cli.js"), "proxy", "--config", configFile];
  if (host === "codex") {
    const fields = Object.entries({ command, args, ...(variables.length > 0 && { env_vars: variables }) });
    return [tomlTable(PROXY_KEY), ...fields.map(([key, value]) => `${key} = ${json(value)}`)].join("\n");
  }
  if (host !== "opencode") return json({ mcpServers: { [PROXY_KEY]: { command, args } } });
  const servers = { [PROXY_KEY]: { type: "local", command: [command, ...args], codemode: false } };
  return json({ mcp: isNested ? { servers } : servers });
}

export interface Moved {
  entry: ServerEntry;
  /** The config that it comes from. */
  file: string;
  /** Tools that the host's rules hide. Behind the proxy, those rules no longer would. */
  hidden: string[];
}

export function variablesNeededBy(servers: Moved[], config: object): string[] {
  const referred = [...JSON.stringify(config).matchAll(REFERENCE)].flatMap(([, name, , other]) => name ?? other ?? []);
  return [...new Set([...servers.flatMap(({ entry }) => entry.passedVariables), ...referred])];
}

/** With `secrets`, each one becomes a reference to a variable, and `variables` lists those. */
export function proxyConfigFor(servers: Moved[], secrets?: Secrets): { config: object; variables: string[] } {
  const variables = new Map<string, string>();
  const entries = servers.map(({ entry, file, hidden }) => {
    const referTo = (label: string, value: string) => {
      const wanted = (/^[A-Z_][A-Z\d_]*$/.test(label) ? label : `${entry.name}_${label}`).toUpperCase();
      let name = wanted.replace(/\W/g, "_").replace(/^\d/, "_$&");
      while ((variables.get(name) ?? value) !== value) name += "_2";
      variables.set(name, value);
      return `\${${name}}`;
    };
    // The new config may be saved in any folder.
    const anchor = (name: string) => (/^[~$]/.test(name) ? name : path.resolve(path.dirname(file), name));
    const carry = (text: string) => {
      const rewritten = text.replace(REFERENCE, (whole, variable, fallback, _, name) => {
        if (name) return `{file:${anchor(name)}}`;
        return fallback && secrets && secrets.hideInText(fallback) !== fallback ? `\${${variable}}` : whole;
      });
      return secrets?.hideInText(rewritten, referTo) ?? rewritten;
    };
    // People paste this report, so a value that only might be a secret is left out too.
    const carryVariable = (value: string, name: string) =>
      secrets && !isPlainSetting(name, value) ? referTo(name, value) : carry(value);
    const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);
    const { endpoint, allow, deny, timeoutMs, startTimeoutMs } = entry;
    const where =
      endpoint.kind === "stdio"
        ? {
            command: carry(endpoint.command),
            args: unlessEmpty(endpoint.args.map(carry)),
            env: unlessEmpty(mapValues(endpoint.env, carryVariable)),
            cwd: endpoint.cwd,
            envFile: endpoint.envFile && anchor(endpoint.envFile),
          }
        : { type: endpoint.kind, url: carry(endpoint.url), headers: unlessEmpty(mapValues(endpoint.headers, carry)) };
    const limits = { allow, deny: unlessEmpty([...deny, ...hidden]), timeout: timeoutMs, startTimeout: startTimeoutMs };
    return [entry.name, { ...where, ...limits }];
  });
  return { config: { mcpServers: Object.fromEntries(entries) }, variables: [...variables.keys()] };
}
