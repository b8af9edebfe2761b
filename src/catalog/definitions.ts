/** Tool definitions: what a host sends of one, and the shorter forms that the proxy serves. */
import type { Tool } from "@modelcontextprotocol/sdk/types.js";
import { isRecord } from "../system/values.ts";
import { stringifyExactly, withDoubles } from "./exact-numbers.ts";

export type ToolDefinition = Tool;
type Schema = Tool["inputSchema"];

/** What a server says about itself once started. */
export interface ToolListing {
  tools: ToolDefinition[];
  instructions?: string;
}

/** Lenient, so that one sloppy definition does not cost a server all its tools. */
export function toDefinitions(items: unknown): ToolDefinition[] {
  const named = (Array.isArray(items) ? items : []).filter((item) => isRecord(item) && typeof item.name === "string");
  const tools = named.map((item) => ({
    ...item,
    description: typeof item.description === "string" ? item.description : undefined,
    inputSchema: { ...(isRecord(item.inputSchema) ? item.inputSchema : {}), type: "object" },
  }));
  return [...new Map(tools.map((tool) => [tool.name, tool])).values()];
}

/** The part of some definitions that the model is sent on every turn. */
export function sentText(tools: readonly ToolDefinition[]): string {
  const sent = tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema }));
  return JSON.stringify(withDoubles(sent));
}

export function isReadOnly(tool: ToolDefinition): boolean {
  return tool.annotations?.readOnlyHint === true;
}

const DEFINITION_KEYS = ["$defs", "definitions"];

function referencesIn(value: unknown): string[] {
  if (typeof value !== "object" || value === null) return [];
  return Object.entries(value).flatMap(([key, each]) =>
    /^\$(ref|dynamicRef)$/.test(key) && typeof each === "string" ? [each] : referencesIn(each),
  );
}

/** Drops the `$defs` that nothing leads to. Some servers repeat their whole API's in every tool. */
export function withoutUnusedDefinitions(schema: Schema): Schema {
  const rest = Object.entries(schema).filter(([key]) => !DEFINITION_KEYS.includes(key));
  const references = new Set(referencesIn(rest.map(([, value]) => value)));
  const used = new Set<string>();
  for (const reference of references) {
    // A reference by anchor or id could mean any definition.
    if (!/^#(\/|$)/.test(reference)) return schema;
    const pointer = new URLSearchParams(`v=${reference.replace(/[+&]/g, encodeURIComponent)}`).get("v") ?? "";
    const [, key = "", name = ""] = pointer.split("/").map((part) => part.replaceAll("~1", "/").replaceAll("~0", "~"));
    const map = schema[key];
    if (!DEFINITION_KEYS.includes(key) || !isRecord(map)) continue;
    used.add(`${key}/${name}`);
    for (const further of referencesIn(map[name])) references.add(further);
  }
  const fields = Object.entries(schema).flatMap(([key, value]) => {
    if (!DEFINITION_KEYS.includes(key) || !isRecord(value)) return [[key, value]];
    const kept = Object.entries(value).filter(([name]) => used.has(`${key}/${name}`));
    return kept.length > 0 ? [[key, Object.fromEntries(kept)]] : [];
  });
  return Object.fromEntries(fields);
}

/** A schema as the model needs it to write a call. */
export function schemaText({ inputSchema }: ToolDefinition): string {
  return stringifyExactly({ ...withoutUnusedDefinitions(inputSchema), $schema: undefined });
}

/** A sentence ends at a full stop, or at a line break, unless the next line goes on in lower case. */
const SENTENCE_END = /(?<=(?<!\b(?:e\.g|i\.e|vs|etc))[.!?])\s|(?<=[。！？])|\r?\n(?![ \t]*\p{Ll})/u;

export function firstSentence(text: string): string {
  return (text.trim().split(SENTENCE_END, 1)[0] ?? "").replace(/\s+/g, " ").trim();
}
