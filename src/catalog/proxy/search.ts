/** `tool_search`: picks tools by intent or by name, and words the reply. */
import { sizeLimit } from "../../text/reply-limit.ts";
import {
  asciiSize,
  countFitting,
  minSize,
  minus,
  type Size,
  scaleSize,
  sizeOfRow,
  takeEnd,
  textFits,
} from "../../text/size.ts";
import { messageOf, UsageError } from "../../text/user-error.ts";
import { nearNames, plural } from "../../text/words.ts";
import { matchesAny } from "../config/entry.ts";
import { isReadOnly, schemaText } from "../definitions.ts";
import type { CatalogTool, ToolSource } from "./catalog.ts";
import { DEFAULT_LIMIT } from "./listing.ts";
import { withinTime } from "./time-limit.ts";

const MAX_CHARACTERS = { query: 2000, pattern: 500 };
const PATTERN_MS = 200;
const MAX_NAMES_LEFT = 60;
const MAX_INSTRUCTIONS = sizeLimit({ characters: 8000 });
/** The shares of a reply for a server's instructions, and for the names of the tools that are not shown. */
const REPLY_SHARES = { instructions: 0.4, names: 0.09 };
const CUT_NOTE = "  [cut: too long for one reply. The user can list it whole with alwaysLoad.]";

export interface ToolSearchRequest {
  query?: string;
  pattern?: string;
  limit?: number;
}

export function readSearchRequest({ query, pattern, limit, ...rest }: Record<string, unknown>): ToolSearchRequest {
  const [unknown] = Object.keys(rest);
  if (unknown)
    throw new UsageError(`Unknown argument ${unknown.slice(0, 80)}. tool_search takes query, pattern, limit.`);
  const text = (name: "query" | "pattern", value: unknown) => {
    if (value != null && typeof value !== "string") throw new UsageError(`${name} must be a string.`);
    if (!value || value.length <= MAX_CHARACTERS[name]) return value?.trim() || undefined;
    throw new UsageError(`${name} is over ${MAX_CHARACTERS[name]} characters. Shorten it.`);
  };
  const count = limit == null || limit === "" ? undefined : Number(limit);
  if (count !== undefined && !(Number.isInteger(count) && count > 0)) {
    throw new UsageError("limit must be an integer above 0.");
  }
  return { query: text("query", query), pattern: text("pattern", pattern), limit: count };
}

/** The tools with exactly this name, full or bare. Models also write `server.tool`, or swap `-` and `_`. */
export function toolsNamed(tools: readonly CatalogTool[], name: string): CatalogTool[] {
  const exact = tools.filter((tool) => tool.name === name);
  if (exact.length > 0) return exact;
  const plain = (text: string) => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "_");
  const wanted = /^[\p{L}\p{N}_.:/-]+$/u.test(name) && plain(name);
  return tools.filter((tool) => plain(tool.name) === wanted || plain(tool.definition.name) === wanted);
}

export function nearTools(tools: readonly CatalogTool[], name: string): string[] {
  const bareNames = tools.map((tool) => tool.definition.name);
  const byBareName = nearNames(name, bareNames).flatMap((bare) =>
    tools.filter((tool) => tool.definition.name === bare),
  );
  const names = tools.map((tool) => tool.name);
  const isQualified = tools.some(({ server }) => name.startsWith(server));
  const lists = [nearNames(name, names), byBareName.map((tool) => tool.name)];
  return [...new Set((isQualified ? lists : lists.reverse()).flat())].slice(0, 5);
}

function matchExpression(tools: readonly CatalogTool[], pattern: string): CatalogTool[] {
  let expression: RegExp;
  try {
    expression = new RegExp(pattern.replace(/^\(\?i\)/, ""), "i");
  } catch (error) {
    const cause = messageOf(error).split(": ").at(-1);
    throw new UsageError(`pattern is an invalid regular expression (${cause}). Fix it, or use query for plain words.`);
  }
  const isGlob = /^[\w-]+(\*[\w-]+)+\*?$/.test(pattern);
  const matches = (name: string) => expression.test(name) || (isGlob && matchesAny([pattern], name));
  const found = withinTime(PATTERN_MS, () =>
    tools.filter(({ name, definition }) => matches(name) || matches(definition.name)),
  );
  if (found) return found;
  throw new UsageError(`pattern took too long (over ${PATTERN_MS} ms). Simplify it: avoid a repeat inside a repeat.`);
}

/** Names, by commas or spaces, give just those tools. Anything else is a regular expression. */
export function matchPattern(
  tools: readonly CatalogTool[],
  pattern: string,
): { tools: CatalogTool[]; isList: boolean } {
  const names = pattern.split(/[\s,]+/).filter(Boolean);
  const named = names.map((name) => toolsNamed(tools, name));
  if (names.length > 1 && named.every((each) => each.length > 0)) {
    return { tools: [...new Set(named.flat())], isList: true };
  }
  const exact = tools.find(({ name }) => name === pattern);
  if (exact) return { tools: [exact], isList: true };
  return { tools: [...new Set([...toolsNamed(tools, pattern), ...matchExpression(tools, pattern)])], isList: false };
}

const indented = (text: string) =>
  text
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "")
    .map((line) => `  ${line.trimEnd()}`);

/** The first of `lines` that fit in `room`, and the start of the next. */
function takeLines(lines: readonly string[], room: Size): string {
  return takeEnd(lines.slice(0, Math.max(1, room.lines)).join("\n"), room, "head");
}

export function describeTool({ name, definition }: CatalogTool, room: Size): string {
  const lines = [
    isReadOnly(definition) ? `${name} (read-only)` : name,
    ...indented(definition.description ?? ""),
    `  ${schemaText(definition)}`,
  ];
  const text = lines.join("\n");
  if (textFits(text, room)) return text;
  // A call cannot be written without the schema, so that goes first.
  const reordered = [...lines.slice(0, 1), ...lines.slice(-1), ...lines.slice(1, -1)];
  return `${takeLines(reordered, minus(room, sizeOfRow(CUT_NOTE)))}\n${CUT_NOTE}`;
}

/** What a server would have put in the system prompt: in full when it is asked for by name, and else only pointed to. */
function instructionNotes(
  sources: readonly ToolSource[],
  shown: readonly CatalogTool[],
  room: Size,
  pattern?: string,
): string[] {
  return sources.flatMap(({ entry: { name }, listing }) => {
    const text = listing?.instructions?.trim();
    if (!text || !shown.some(({ server }) => server === name)) return [];
    if (pattern !== name) return [`(Server ${name} has usage notes: search with pattern "${name}".)`];
    const lines = indented(text);
    const start = takeLines(lines, minSize(MAX_INSTRUCTIONS, scaleSize(room, REPLY_SHARES.instructions)));
    return [`(Usage notes of server ${name}:)`, start, ...(start === lines.join("\n") ? [] : ["  [cut]"])];
  });
}

function joinNames(names: readonly string[], room: Size, maxCount = Infinity): string {
  const measure = (name: string) => ({ ...sizeOfRow(name), lines: 0 });
  const count = Math.min(maxCount, countFitting(names, { ...room, lines: 0 }, measure));
  return [...names.slice(0, count), ...(count < names.length ? ["..."] : [])].join(" ");
}

export interface ToolMatches {
  /** Best first. */
  tools: CatalogTool[];
  /** Every one of them was asked for by name. */
  isList: boolean;
}

export function describeHits(
  { tools: found, isList }: ToolMatches,
  { query, pattern, limit }: ToolSearchRequest,
  sources: readonly ToolSource[],
  room: Size,
): string[] {
  const wanted = found.slice(0, limit ?? (isList ? found.length : DEFAULT_LIMIT));
  const notes = instructionNotes(sources, wanted, room, pattern);
  const hitsRoom = minus(scaleSize(room, 1 - REPLY_SHARES.names), sizeOfRow(notes.join("\n")));
  const described = wanted.map((tool) => describeTool(tool, hitsRoom));
  const hits = described.slice(
    0,
    Math.max(
      1,
      countFitting(described, hitsRoom, (text) => sizeOfRow(text)),
    ),
  );
  // A query matches most tools a little, so only a pattern's further matches are worth naming.
  const left = (query && !pattern ? wanted : found).slice(hits.length).map(({ name }) => name);
  const names = joinNames(left, scaleSize(room, REPLY_SHARES.names), MAX_NAMES_LEFT);
  const more = left.length > 0 ? [`(${plural(left.length, "more tool")}; pass names as pattern: ${names})`] : [];
  return [...hits, ...more, ...notes];
}

/** The reply to a search with no arguments: what there is now, which the frozen tool list may no longer say. */
export function describeServers(sources: readonly ToolSource[], tools: readonly CatalogTool[], room: Size): string[] {
  const share = minus(scaleSize(room, 1 / sources.length), asciiSize(100));
  const lines = sources.flatMap(({ entry }) => {
    const names = tools.filter(({ server }) => server === entry.name).map(({ definition }) => definition.name);
    const shown = joinNames(names, share);
    return names.length > 0 ? [`  ${entry.name} (${plural(names.length, "tool")}): ${shown}`] : [];
  });
  return ["Pass query or pattern for descriptions and schemas. Tools by server:", ...lines];
}
