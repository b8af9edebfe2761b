/**
 * Edits JSON with comments so that removing a member undoes adding it, to the byte. jsonc-parser's own `modify`
 * reformats the neighbouring lines and deletes the comment beside a neighbour, so only its tree is used.
 */
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";

function treeOf(text: string): Node | undefined {
  return parseTree(text, [], { allowTrailingComma: true, allowEmptyContent: true });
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
  const root = treeOf(text);
  const key = path.at(-1);
  const node = root && findNodeAtLocation(root, path);
  if (node) return splice(text, node.offset, endOf(node), format(text, value, indentAt(text, node.offset)));
  if (key === undefined) {
    const gap = text === "" || text.endsWith("\n") ? "" : newlineOf(text);
    return text + gap + format(text, value, "") + newlineOf(text);
  }
  const parent = root && findNodeAtLocation(root, path.slice(0, -1));
  if (parent) return append(text, parent, key, value);
  return setValue(text, path.slice(0, -1), typeof key === "number" ? [value] : { [key]: value });
}

/** Removes the value at `path`, then each container that this leaves with nothing in it, not even a comment. */
export function removeValue(text: string, path: JSONPath): string {
  const root = treeOf(text);
  const node = root && findNodeAtLocation(root, path);
  const member = node?.parent?.type === "property" ? node.parent : node;
  const container = member?.parent;
  if (!member || !container?.children) return text;

  const comma = commaAfter(text, member);
  const previous = container.children[container.children.indexOf(member) - 1];
  const start = spaceBefore(text, member.offset);
  // After a line comment, the member's newline also ends that comment for whatever follows on the member's line.
  const keepsNewline = /\/\/[^\n]*$/.test(text.slice(previous ? endOf(previous) : container.offset, start));
  const isLineShared = /^[ \t]*,?[ \t]*[^\s,]/.test(text.slice(endOf(member)));
  let rest = comma === undefined ? text : splice(text, comma, comma + 1);
  rest = splice(rest, keepsNewline && isLineShared ? member.offset : start, endOf(member));
  const commaBefore = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  if (commaBefore !== undefined) rest = splice(rest, commaBefore, commaBefore + 1);

  const close = endOf(container) - 1 - (text.length - rest.length);
  if (rest.slice(container.offset + 1, close).trim() !== "") return rest;
  return path.length > 1 ? removeValue(rest, path.slice(0, -1)) : splice(rest, container.offset + 1, close);
}
