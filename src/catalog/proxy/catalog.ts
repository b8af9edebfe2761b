/** The tools of all servers under their full names, less those that the config denies. */
import { isAllowed, namesTool, prefixedToolName, type ServerEntry } from "../config/entry.ts";
import type { ToolDefinition, ToolListing } from "../definitions.ts";

export interface ToolSource {
  entry: ServerEntry;
  listing?: ToolListing;
}

export interface CatalogTool {
  /** `<server>_<tool>`. */
  name: string;
  server: string;
  definition: ToolDefinition;
  isAlwaysLoaded: boolean;
}

export const OWN_TOOLS = ["tool_search", "tool_call", "tool_read"];

/**
 * Server `a` with `b_c` and server `a_b` with `c` would share a name, so the later gets a number.
 * `given` holds the names handed out so far: a name never passes to another tool when lists change.
 */
export function catalogOf(sources: readonly ToolSource[], given = new Map<string, string>()): CatalogTool[] {
  const taken = new Set([...OWN_TOOLS, ...given.values()]);
  const nameFor = (server: string, tool: string) => {
    const key = JSON.stringify([server, tool]);
    const known = given.get(key);
    if (known) return known;
    let name = prefixedToolName(server, tool);
    for (let number = 2; taken.has(name); number++) name = `${prefixedToolName(server, tool)}_${number}`;
    taken.add(name);
    given.set(key, name);
    return name;
  };
  return sources.flatMap(({ entry, listing }) =>
    (listing?.tools ?? [])
      .filter((definition) => isAllowed(entry, definition.name))
      .map((definition) => ({
        name: nameFor(entry.name, definition.name),
        server: entry.name,
        definition,
        isAlwaysLoaded: namesTool(entry.alwaysLoad, entry.name, definition.name),
      })),
  );
}
