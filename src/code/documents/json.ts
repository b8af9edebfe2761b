/** JSON by key path, with comments and trailing commas allowed. */
import { type Node, type ParseError, parseTree } from "jsonc-parser";
import { type KeyEntry, KeyedText, leaveUnread, topEntries } from "./keys.ts";
import type { DocumentContents, DocumentOptions } from "./reader.ts";

const SHAPES: Partial<Record<Node["type"], KeyEntry["shape"]>> = { object: "map", array: "list" };

function entryOf(node: Node, index: number): KeyEntry {
  const [key, value = key] = node.type === "property" ? (node.children ?? []) : [undefined, node];
  return {
    name: key ? String(key.value) : index,
    start: node.offset,
    valueStart: (value ?? node).offset,
    end: node.offset + node.length,
    shape: SHAPES[(value ?? node).type] ?? "scalar",
    children: () => value?.children?.map(entryOf) ?? [],
  };
}

export function readJson(text: string, options: DocumentOptions): DocumentContents {
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    // The parser recurses, so absurd nesting overflows the stack.
    return leaveUnread(text);
  }
  const keyed = new KeyedText(text, "//", options);
  // The parser stops where it takes the top value to end, so an error past that leaves the rest unread.
  const rootEnd = root ? root.offset + root.length : 0;
  const spans = errors.map(({ offset, length }) => ({
    start: offset,
    end: offset >= rootEnd ? text.length : offset + length,
  }));
  return { definitions: root ? keyed.define(topEntries(entryOf(root, 0))) : [], unread: keyed.unreadAt(spans) };
}
