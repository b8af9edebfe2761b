/** The user's rules in a host, as far as our tools could be a way round them, and the syntax that hosts share. */
import type { ConfigReader } from "./config-reader.ts";
import type { Site } from "./configs.ts";

export const COMMAND_TOOLS = ["smart_exec", "test_compress"];

/** `init`, `doctor` and the server all ask these, so they agree. Neither changes a file. */
export interface HostRules {
  /** Why the command tools would be a way round the user's shell rules. Undefined when they would not. */
  commandRisk(configs: ConfigReader, site: Site): string | undefined;
  /** The host's read denies, as our deny patterns. One that starts with `./` starts at the project. */
  readDenies(configs: ConfigReader, site: Site): string[];
  /** True when the host has rules for the command tools, which a host that borrows its entry would not apply. */
  restrictsCommands?(configs: ConfigReader, site: Site): boolean;
}

/** The server of a plugin has fixed arguments and can be installed without `init`, so it reads its setup itself. */
export interface PluginServer extends Pick<HostRules, "commandRisk"> {
  /** What the user chose at `init`. */
  readChoices(configs: ConfigReader, site: Site): { search?: boolean; exec?: boolean; root?: string[] };
  /** The config with an entry that serves in the plugin's place, if there is one. */
  findPlainEntry(configs: ConfigReader, site: Site): string | undefined;
}

/** From the most lenient to the strictest. */
export const EFFECTS = ["allow", "ask", "deny"] as const;

export type Effect = (typeof EFFECTS)[number];

export const isStricter = (effect: Effect, than: Effect) => EFFECTS.indexOf(effect) > EFFECTS.indexOf(than);

/** The pattern in each rule of the form `Tool(pattern)`. A rule with none, such as `Bash`, gives `*`. */
export function patternsFor(tool: string, rules: readonly string[]): string[] {
  return rules.flatMap((rule) => {
    const [, name, pattern] = /^([^(]+)(?:\((.*)\))?$/s.exec(rule.trim()) ?? [];
    return name === tool || name === "*" ? [pattern || "*"] : [];
  });
}

/** Some users deny every read to steer agents to Thresh's tools. That names no secret, so it is not copied. */
export function isBlanket(pattern: string): boolean {
  return /^(\.?\/+)?[*/]+$/.test(pattern);
}
