/**
 * Edits JSON with comments so that removing a member undoes adding it, to the byte. jsonc-parser's own `modify`
 * reformats the neighbouring lines and deletes the comment beside a neighbour, so only its tree is used.
 */
import { createScanner, getNodeValue, type JSONPath, type Node, parseTree } from "jsonc-parser";

function treeOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
}

/** Stands in a path for every item of a list. */
export const EACH_ITEM = -1;

/** An object can have several values under one key. */
function childrenAt(node: Node, key: string | number): Node[] {
  const children = node.children ?? [];
  if (typeof key === "number")
    return node.type === "array" ? children.filter((_, at) => [at, EACH_ITEM].includes(key)) : [];
  const properties = node.type === "object" ? children.filter((each) => each.children?.[0]?.value === key) : [];
  return properties.flatMap((property) => property.children?.[1] ?? []);
}

/** The value that a host reads: of duplicate keys, the last. */
function nodeInForce(text: string, path: JSONPath): Node | undefined {
  return path.reduce<Node | undefined>((node, key) => node && childrenAt(node, key).at(-1), treeOf(text));
}

/** Every value at `path`, those under a duplicate key too. */
function allNodesAt(text: string, path: JSONPath): Node[] {
  const root = treeOf(text);
  return path.reduce<Node[]>((nodes, key) => nodes.flatMap((node) => childrenAt(node, key)), root ? [root] : []);
}

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, start: number, end: number, insert = "") =>
  text.slice(0, start) + insert + text.slice(end);
const newlineOf = (text: string) => (text.includes("\r\n") ? "\r\n" : "\n");

/** The indentation of the line that holds `offset`. */
function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset + 1))?.[0] ?? "";
}

/** Where the white space that ends at `offset` begins. */
function spaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).replace(/(?<![ \t\r\n])[ \t\r\n]+$/, "").length;
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

/** JSON in ASCII, which is right in any encoding that the file may have. */
function toAsciiJson(value: unknown, indent?: string): string {
  const escapeUnit = (unit: string) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return JSON.stringify(value, null, indent).replace(/[^\n\t -~]/g, escapeUnit);
}

const indentUnitOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

function format(text: string, value: unknown, indent: string): string {
  return toAsciiJson(value, indentUnitOf(text)).replaceAll("\n", newlineOf(text) + indent);
}

/** Adds a last member, since the last matching rule wins in OpenCode's permissions. */
function append(text: string, container: Node, key: string | number, value: unknown): string {
  const label = container.type === "object" ? `${toAsciiJson(key)}: ` : "";
  const close = endOf(container) - 1;
  const last = container.children?.at(-1);
  const isOneLine = !text.slice(container.offset, close).includes("\n");
  if (last && isOneLine) return splice(text, endOf(last), endOf(last), `, ${label}${toAsciiJson(value)}`);

  const outer = indentAt(text, container.offset);
  const indent = last ? indentAt(text, last.offset) : outer + indentUnitOf(text);
  const member = newlineOf(text) + indent + label + format(text, value, indent);
  const at = spaceBefore(text, close);
  if (!last) return splice(text, at, at, isOneLine ? member + newlineOf(text) + outer : member);
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

/** Sets the value at `path`, making the containers on the way. An index past an array's end appends. */
export function setValue(text: string, path: JSONPath, value: unknown): string {
  const key = path.at(-1);
  const node = nodeInForce(text, path);
  if (node) return splice(text, node.offset, endOf(node), format(text, value, indentAt(text, node.offset)));
  if (key === undefined) {
    const gap = text === "" || text.endsWith("\n") ? "" : newlineOf(text);
    return text + gap + format(text, value, "") + newlineOf(text);
  }
  const parent = nodeInForce(text, path.slice(0, -1));
  if (parent) return append(text, parent, key, value);
  return setValue(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
}

/** Takes a member out of its container, with the comma and the white space that came with it. */
function cutMember(text: string, member: Node, container: Node): string {
  const comma = commaAfter(text, member);
  const previous = container.children?.[container.children.indexOf(member) - 1];
  const start = spaceBefore(text, member.offset);
  // After a line comment, the member's newline also ends that comment for whatever follows on the member's line.
  const keepsNewline = /\/\/[^\n]*$/.test(text.slice(previous ? endOf(previous) : container.offset, start));
  const isLineShared = /^[ \t]*,?[ \t]*[^\s,]/.test(text.slice(endOf(member)));
  const cut = (from: string) => splice(from, keepsNewline && isLineShared ? member.offset : start, endOf(member));
  if (comma !== undefined) return cut(splice(text, comma, comma + 1));
  const commaBefore = previous && commaAfter(text, previous);
  return commaBefore === undefined ? cut(text) : splice(cut(text), commaBefore, commaBefore + 1);
}

/** True for the value of a key that its object also has earlier. Removing it would bring the earlier one into force. */
function hidesEarlierKey({ parent: property }: Node): boolean {
  if (property?.type !== "property" || !property.parent) return false;
  return childrenAt(property.parent, property.children?.[0]?.value)[0]?.parent !== property;
}

/** Removes a value, or its container in its place when that holds nothing else, not even a comment. */
function removeNode(text: string, node: Node): string {
  const member = node.parent?.type === "property" ? node.parent : node;
  const container = member.parent;
  if (!container) return text;
  const rest = cutMember(text, member, container);
  const close = endOf(container) - 1 - (text.length - rest.length);
  if (rest.slice(container.offset + 1, close).trim() !== "") return rest;
  if (container.parent && !hidesEarlierKey(container)) return removeNode(text, container);
  return splice(rest, container.offset + 1, close);
}

/** Removes every value at `path` that `isWanted` accepts, and each container that this leaves empty. */
export function removeValue(text: string, path: JSONPath, isWanted: (value: unknown) => boolean = () => true): string {
  const findIn = (soFar: string) => allNodesAt(soFar, path).find((node) => node.parent && isWanted(getNodeValue(node)));
  const node = findIn(text);
  if (!node) return text;
  const rest = removeNode(text, node);
  // Once an item is gone, its index is the next item's.
  return path.some((key) => typeof key === "number" && key !== EACH_ITEM) ? rest : removeValue(rest, path, isWanted);
}
