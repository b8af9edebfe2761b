/** TOML by key path. Tables stay flat, as in the file: `[tool.ruff]` is one entry named `tool.ruff`. */
import { type AST, ParseError, parseTOML } from "toml-eslint-parser";
import { countLines } from "../../text/lines.ts";
import { type KeyEntry, KeyedText, leaveUnread } from "./keys.ts";
import type { DocumentContents, DocumentOptions } from "./reader.ts";

/** The parser takes a second over a file of this size, and cannot be interrupted. */
const MAX_CHARACTERS = 1024 ** 2;
/** An error inside a value of several lines takes a second try to get before that value. */
const MAX_TRIES = 4;

function valueEntry(name: KeyEntry["name"], start: number, value: AST.TOMLContentNode): KeyEntry {
  const [valueStart, end] = value.range;
  const entry = { name, start, valueStart, end };
  if (value.type === "TOMLValue") return { ...entry, shape: "scalar", children: () => [] };
  if (value.type === "TOMLInlineTable") return { ...entry, shape: "map", children: () => value.body.map(pairEntry) };
  const children = () => value.elements.map((item, index) => valueEntry(index, item.range[0], item));
  return { ...entry, shape: "list", children };
}

function pairEntry({ key, value, range }: AST.TOMLKeyValue): KeyEntry {
  return valueEntry(
    key.keys.map((part) => (part.type === "TOMLBare" ? part.name : part.value)).join("."),
    range[0],
    value,
  );
}

function tableEntry(text: string, { key, kind, resolvedKey, body, range: [start, end] }: AST.TOMLTable): KeyEntry {
  const header = text.slice(...key.range);
  return {
    name: resolvedKey.join("."),
    label: kind === "array" ? `[[${header}]] [${resolvedKey.at(-1)}]` : `[${header}]`,
    start,
    valueStart: end,
    end,
    shape: "map",
    children: () => body.map(pairEntry),
  };
}

/** The parser gives up at the first error, so a broken file is read up to the table that holds it. */
export function readToml(text: string, options: DocumentOptions): DocumentContents {
  let head = text;
  for (let tries = 0; tries < MAX_TRIES && text.length <= MAX_CHARACTERS; tries++) {
    try {
      const [{ body }] = parseTOML(head, { tomlVersion: "latest" }).body;
      const entries = body.map((node) => (node.type === "TOMLTable" ? tableEntry(head, node) : pairEntry(node)));
      const unread = head === text ? [] : [{ startLine: countLines(head) + 1, endLine: countLines(text) }];
      return { definitions: new KeyedText(text, "#", options).define(entries), unread };
    } catch (error) {
      if (!(error instanceof ParseError)) break;
      const boundary = tries === 0 ? "\n" : "\n[";
      head = head.slice(0, head.lastIndexOf(boundary, Math.min(error.index, head.length - 1) - 1) + 1);
    }
  }
  return leaveUnread(text);
}
