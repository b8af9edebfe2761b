/** The proxy's own tool list. It holds nothing that changes between runs, so providers' prompt caches keep working. */
import type { Mode } from "../config/config-file.ts";
import { prefixedToolName } from "../config/entry.ts";
import { firstSentence, type ToolDefinition, withoutUnusedDefinitions } from "../definitions.ts";
import type { CatalogTool, ToolSource } from "./catalog.ts";

export const DEFAULT_LIMIT = 5;

/** Without this mark, a host that has a tool search of its own hides the tool behind it. */
const ALWAYS_LOAD = { "anthropic/alwaysLoad": true };

const CALL_SCHEMA = {
  type: "object" as const,
  properties: {
    name: { type: "string", description: "<server>_<tool>" },
    // Some providers send only `{}` for an object that names no properties, unless it says that others are allowed.
    arguments: { type: "object", additionalProperties: true },
  },
  required: ["name"],
};

function nameLines(sources: readonly ToolSource[], tools: readonly CatalogTool[]): string[] {
  return sources.flatMap(({ entry, listing }) => {
    const prefix = prefixedToolName(entry.name, "");
    const names = tools.filter(({ server }) => server === entry.name).map(({ name }) => name.slice(prefix.length));
    if (listing && names.length === 0) return [];
    return [`${prefix.slice(0, -1)}: ${listing ? names.join(" ") : "(not listed yet; search to see)"}`];
  });
}

function ownTools(lines: string[]): ToolDefinition[] {
  const purpose =
    "Get the description and schema of the tools below, then run one with tool_read or tool_call. Tools by server:";
  return [
    {
      name: "tool_search",
      description: [purpose, ...lines].join("\n"),
      inputSchema: {
        type: "object",
        properties: {
          query: { type: "string", description: "What you want to do" },
          pattern: { type: "string", description: "A tool's name, or a regular expression over names" },
          limit: { type: "integer", description: `Default ${DEFAULT_LIMIT}` },
        },
      },
      annotations: { title: "Find a tool", readOnlyHint: true, openWorldHint: false },
      _meta: ALWAYS_LOAD,
    },
    {
      name: "tool_call",
      description: "Run any tool found with tool_search.",
      inputSchema: CALL_SCHEMA,
      annotations: { title: "Run a tool", readOnlyHint: false, destructiveHint: true, openWorldHint: true },
      _meta: ALWAYS_LOAD,
    },
    {
      name: "tool_read",
      description: "Run a tool that tool_search marks read-only. Prefer it to tool_call for those.",
      inputSchema: CALL_SCHEMA,
      annotations: { title: "Run a read-only tool", readOnlyHint: true, openWorldHint: true },
      _meta: ALWAYS_LOAD,
    },
  ];
}

function unchanged({ name, definition }: CatalogTool): ToolDefinition {
  return { ...definition, name, _meta: { ...definition._meta, ...ALWAYS_LOAD } };
}

function shortened({ name, definition }: CatalogTool): ToolDefinition {
  const description = definition.description && firstSentence(definition.description);
  return { ...definition, name, description, inputSchema: withoutUnusedDefinitions(definition.inputSchema) };
}

export function listingFor(
  mode: Mode,
  sources: readonly ToolSource[],
  tools: readonly CatalogTool[],
): ToolDefinition[] {
  if (mode === "search") {
    const onDemand = tools.filter((tool) => !tool.isAlwaysLoaded);
    return [...ownTools(nameLines(sources, onDemand)), ...tools.filter((tool) => tool.isAlwaysLoaded).map(unchanged)];
  }
  // The list is frozen, so a server that was late could not be reached at all without the three tools.
  const late = nameLines(sources, []);
  const listed = tools.map((tool) => (tool.isAlwaysLoaded ? unchanged(tool) : shortened(tool)));
  return late.length > 0 ? [...listed, ...ownTools(late)] : listed;
}
