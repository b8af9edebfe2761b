/** One server's entry, in the spelling of any host, checked and brought into one shape. Variables stay unexpanded. */
import { distance } from "fastest-levenshtein";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import { UserError } from "../../text/user-error.ts";

export type Endpoint =
  | { kind: "stdio"; command: string; args: string[]; env: Record<string, string>; cwd?: string; envFile?: string }
  /** `remote` is Streamable HTTP, or SSE if the server turns that down. */
  | { kind: "http" | "sse" | "remote"; url: string; headers: Record<string, string> };

export interface ServerEntry {
  name: string;
  endpoint: Endpoint;
  isEnabled: boolean;
  /** These three hold tool names, where `*` matches any text. */
  allow?: string[];
  deny: string[];
  alwaysLoad: string[];
  /** The variables that `env_vars` tells the host to pass on. A host that reads this key passes few others. */
  passedVariables: string[];
  timeoutMs?: number;
  startTimeoutMs?: number;
}

const KINDS = new Map<unknown, Endpoint["kind"]>([
  ["stdio", "stdio"],
  ["local", "stdio"],
  ["http", "http"],
  ["streamable-http", "http"],
  ["streamableHttp", "http"],
  ["sse", "sse"],
  ["remote", "remote"],
]);

const ENTRY_KEYS = (
  "type command args env environment cwd envFile url headers enabled disabled " +
  "allow deny alwaysLoad timeout startTimeout enabled_tools disabled_tools"
).split(" ");

/** Timeouts below this are refused, because they were surely meant as seconds. */
const MIN_TIMEOUT_MS = 100;
/** Node fires a longer timer at once. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/** Reads the fields of one object. An error names the field and never quotes its value, which may be a secret. */
export function fieldsOf(object: Record<string, unknown>, place: string) {
  const fail = (key: string, problem: string): never => {
    throw new UserError(`${place}${key} ${problem}. Fix it and try again; docs/proxy.md has the format.`);
  };
  const isScalar = (value: unknown) => ["string", "number", "boolean"].includes(typeof value);
  const read =
    <Value>(wanted: string, convert: (value: unknown) => Value | undefined) =>
    (key: string): Value | undefined => {
      const value = valueAt(object, key.split("."));
      return value == null ? undefined : (convert(value) ?? fail(key, `must be ${wanted}`));
    };
  return {
    fail,
    text: read("a string, and not an empty one", (value) =>
      typeof value === "string" && value.trim() !== "" ? value : undefined,
    ),
    flag: read("true or false", (value) => (typeof value === "boolean" ? value : undefined)),
    list: read("a list of strings", (value) =>
      Array.isArray(value) && value.every(isScalar) ? value.map(String) : undefined,
    ),
    map: read("an object of strings", (value) =>
      isRecord(value) && Object.values(value).every(isScalar)
        ? Object.fromEntries(Object.entries(value).map(([key, each]) => [key, String(each)]))
        : undefined,
    ),
    milliseconds: read(`a number of milliseconds, from ${MIN_TIMEOUT_MS}`, (value) =>
      typeof value === "number" && value >= MIN_TIMEOUT_MS ? Math.min(value, MAX_TIMEOUT_MS) : undefined,
    ),
    seconds: read("a number of seconds, above 0", (value) =>
      typeof value === "number" && value > 0 ? Math.min(value * 1000, MAX_TIMEOUT_MS) : undefined,
    ),
    /** Hosts have keys of their own, which are ignored. A misspelt `deny` must not be. */
    refuseMisspelt(known: readonly string[]): void {
      const plain = (key: string) => key.toLowerCase().replace(/[-_]/g, "");
      for (const key of Object.keys(object).filter((each) => !known.includes(each))) {
        const meant = known.find((each) => distance(plain(key), plain(each)) <= (each.length > 6 ? 2 : 1));
        if (meant) fail(key, `is not a setting (did you mean ${meant}?)`);
      }
    },
  };
}

type Fields = ReturnType<typeof fieldsOf>;

/** An entry gives its headers as values, or as the names of variables that hold them. */
function headersOf(fields: Fields): Record<string, string> {
  const bearer = fields.text("bearer_token_env_var");
  const named = Object.entries(fields.map("env_http_headers") ?? {});
  return {
    ...fields.map("headers"),
    ...fields.map("http_headers"),
    ...Object.fromEntries(named.map(([header, variable]) => [header, `\${${variable}:-}`])),
    ...(bearer && { Authorization: `Bearer \${${bearer}}` }),
  };
}

function impliedKind({ command, url, httpUrl }: Record<string, unknown>): Endpoint["kind"] {
  if (command !== undefined) return "stdio";
  if (httpUrl !== undefined) return "http";
  return url === undefined ? "stdio" : "remote";
}

/** `tools` is an allow list where it is a list of names. Elsewhere it is a table of settings by tool. */
function allowedToolsOf({ tools }: Record<string, unknown>, fields: Fields): string[] | undefined {
  const isNames = Array.isArray(tools) && tools.every((each) => typeof each === "string");
  const listed = isNames && !tools.includes("*") ? tools : undefined;
  return fields.list("allow") ?? fields.list("enabled_tools") ?? fields.list("includeTools") ?? listed;
}

function endpointOf(raw: Record<string, unknown>, fields: Fields): Endpoint {
  const kind =
    KINDS.get(raw.type ?? impliedKind(raw)) ?? fields.fail("type", "must be stdio, local, http, sse or remote");
  if (kind !== "stdio") {
    const url = fields.text("httpUrl") ?? fields.text("url") ?? fields.fail("url", "is missing");
    if (!/^https?:\/\/|^\$?\{/i.test(url)) fields.fail("url", "must start with http:// or https://");
    return { kind, url, headers: headersOf(fields) };
  }
  const [command, ...args] = Array.isArray(raw.command) ? (fields.list("command") ?? []) : [fields.text("command")];
  return {
    kind,
    command: command || fields.fail("command", "is missing (or url, for a remote server)"),
    args: [...args.map(String), ...(fields.list("args") ?? [])],
    env: { ...fields.map("env"), ...fields.map("environment") },
    cwd: fields.text("cwd"),
    envFile: fields.text("envFile"),
  };
}

export function isSwitchedOff(raw: unknown): boolean {
  return valueAt(raw, ["enabled"]) === false || valueAt(raw, ["disabled"]) === true;
}

/** `file` is for error messages. */
export function readEntry(name: string, raw: unknown, file: string): ServerEntry {
  if (!isRecord(raw)) return fieldsOf({}, `${file}: server `).fail(name, "must be an object with a command or a url");
  const fields = fieldsOf(raw, `${file}: server ${name}: `);
  const { disabledTools: _, ...rest } = raw;
  fieldsOf(rest, `${file}: server ${name}: `).refuseMisspelt(ENTRY_KEYS);
  // `timeout` is either one number or an object of timeouts.
  const timeouts = isRecord(raw.timeout) ? ["timeout.execution", "timeout.startup"] : ["timeout", "startTimeout"];
  const [timeoutMs, startTimeoutMs] = timeouts.map(fields.milliseconds);
  return {
    name,
    endpoint: endpointOf(raw, fields),
    isEnabled: fields.flag("enabled") !== false && fields.flag("disabled") !== true,
    allow: allowedToolsOf(raw, fields),
    deny: ["deny", "disabled_tools", "disabledTools", "excludeTools"].flatMap((key) => fields.list(key) ?? []),
    alwaysLoad: raw.alwaysLoad === true ? ["*"] : raw.alwaysLoad === false ? [] : (fields.list("alwaysLoad") ?? []),
    passedVariables: stringsIn(raw.env_vars),
    timeoutMs: timeoutMs ?? fields.seconds("tool_timeout_sec"),
    startTimeoutMs: startTimeoutMs ?? fields.seconds("startup_timeout_sec"),
  };
}

export function matchesAny(patterns: readonly string[], name: string): boolean {
  const literal = (text: string) => text.replace(/[^\w]/g, "\\$&");
  return patterns.some((pattern) => new RegExp(`^${pattern.split(/\*+/).map(literal).join(".*")}$`).test(name));
}

/** Hosts and model providers allow only these characters in a tool's name. */
export function prefixedToolName(server: string, tool: string): string {
  return `${server}_${tool}`.replace(/[^\w-]/g, "_");
}

/** A pattern may name a tool with or without its server. */
export function namesTool(patterns: readonly string[], server: string, tool: string): boolean {
  return matchesAny(patterns, tool) || matchesAny(patterns, prefixedToolName(server, tool));
}

export function isAllowed({ name, allow, deny }: ServerEntry, tool: string): boolean {
  return (allow === undefined || namesTool(allow, name, tool)) && !namesTool(deny, name, tool);
}
