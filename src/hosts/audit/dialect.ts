/** How a host's configs of MCP servers differ from a plain `mcpServers` map, for `thresh tools`. */
import type { ConfigFile, Site } from "../configs.ts";

/** One config that was read. */
export interface ConfigLayer extends Pick<ConfigFile, "file" | "scope"> {
  config: Record<string, unknown>;
}

/** A pattern of `server_tool` names, and whether the host keeps those tools from the model. The last match counts. */
export type HidingRule = [pattern: string, hides: boolean];

export interface ServerSources {
  /** Weakest first. */
  layers: ConfigLayer[];
  rules?: HidingRule[];
  /** Servers that are switched off outside their entries. */
  switchedOff?: string[];
}

/** Something to paste into a config. */
export interface Snippet {
  /** A sentence that ends where the text is to be pasted. */
  purpose: string;
  text?: string;
}

/** Where a server's entry is. */
export interface EntrySource {
  name: string;
  /** The strongest file that names it. */
  file: string;
  /** That file keeps its servers under `mcp.servers`. */
  isNested: boolean;
}

export interface ServerDialect {
  /** The host merges an entry field by field across its files. In other hosts the strongest entry stands alone. */
  mergesEntries?: boolean;
  /** True for a file that only this host could have, wherever it lies. */
  recognises?(file: string, config: Record<string, unknown>): boolean;
  /** The part of a config that names servers, where another part could be mistaken for it. */
  serverPart?(config: Record<string, unknown>): Record<string, unknown>;
  /** The rules that one config holds. */
  rulesIn?(config: Record<string, unknown>): HidingRule[];
  /** Adds what the host reads besides its configs of servers. It throws for something that cannot be read. */
  readMore?(layers: ConfigLayer[], site: Site): ServerSources;
  /** The host's own ways to switch a server off or narrow it. `tool` is its costliest, as the example of one to drop. */
  trimSnippets?(server: EntrySource, tool: string): Snippet[];
  /** An entry that runs `words`, to stand beside `server`. `variables` are those that it needs from the user's shell. */
  formatEntry?(server: EntrySource, words: string[], variables: string[]): string;
  /** Said under the host's figures. */
  remark?: string;
}

export const onOneLine = (value: unknown) => JSON.stringify(value, null, 1).replace(/\n\s*/g, " ");

export const switchOffIn = (file: string) => `To switch it off, merge this into ${file}:`;
