/** Writes the proxy's config for servers that move behind it. */
import path from "node:path";
import type { ServerEntry } from "../../catalog/config/entry.ts";
import { REFERENCE } from "../../catalog/config/reference.ts";
import { isPlainSetting, type Secrets } from "../../catalog/config/secrets.ts";
import { mapValues } from "../../catalog/config/variables.ts";

interface Moved {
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
