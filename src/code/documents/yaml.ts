/** YAML by key path. In a file of several documents, each is an item named by its index. */
import { isMap, isScalar, isSeq, type ParsedNode, parseAllDocuments } from "yaml";
import { type KeyEntry, KeyedText, leaveUnread, topEntries } from "./keys.ts";
import type { DocumentContents, DocumentOptions } from "./reader.ts";

/** The parser takes seconds over a file of this size, and cannot be interrupted. */
const MAX_CHARACTERS = 2 * 1024 ** 2;

function entryOf(name: KeyEntry["name"], start: number, value: ParsedNode): KeyEntry {
  return {
    name,
    start,
    valueStart: value.range[0],
    end: Math.max(endOf(value), start + 1),
    shape: isMap(value) ? "map" : isSeq(value) ? "list" : "scalar",
    children: () => childrenOf(value),
  };
}

/** The parser's range for a block takes in the comments after it, which belong to the next key. */
function endOf(node: ParsedNode): number {
  if (isSeq(node) && !node.flow) return endOf(node.items.at(-1) as ParsedNode);
  const last = isMap(node) && !node.flow ? node.items.at(-1) : undefined;
  return last ? endOf(last.value ?? last.key) : node.range[1];
}

function childrenOf(node: ParsedNode): KeyEntry[] {
  if (isSeq(node)) return node.items.map((item, index) => entryOf(index, item.range[0], item));
  if (!isMap(node)) return [];
  return node.items.map(({ key, value }) => entryOf(isScalar(key) ? key.source : "?", key.range[0], value ?? key));
}

export function readYaml(text: string, options: DocumentOptions): DocumentContents {
  if (text.length > MAX_CHARACTERS) return leaveUnread(text);
  const keyed = new KeyedText(text, "#", options);
  try {
    // Checking that keys are unique is quadratic, and the failsafe schema skips work on values that nothing here reads.
    const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, schema: "failsafe" });
    const roots = documents
      .flatMap(({ contents }) => (contents && !isScalar(contents) ? [contents] : []))
      .map((contents, index) => ({
        ...entryOf(index, contents.range[0], contents),
        label: `--- [${index}]`,
        isDocument: true,
      }));
    const errors = documents.flatMap((each) => each.errors).map(({ pos: [start, end] }) => ({ start, end }));
    return {
      definitions: keyed.define(roots.length > 1 ? roots : roots.flatMap(topEntries)),
      unread: keyed.unreadAt(errors.sort((a, b) => a.start - b.start)),
    };
  } catch {
    // Absurd nesting overflows the stack.
    return leaveUnread(text);
  }
}
