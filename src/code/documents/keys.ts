/** Turns the keys and items of JSON, YAML and TOML into definitions. Each format's parser supplies only offsets. */
import { countLines, type LineRange } from "../../text/lines.ts";
import { plural } from "../../text/words.ts";
import type { Definition } from "../model.ts";
import type { DocumentContents, DocumentOptions } from "./reader.ts";

/** A key with its value, or an item of a list. Offsets count UTF-16 units, and `end` is exclusive. */
export interface KeyEntry {
  /** The key, or the item's index. */
  name: string | number;
  /** How the outline introduces it, where the name is not enough: a table's header. */
  label?: string;
  /** A whole document, which key paths need not name. */
  isDocument?: boolean;
  start: number;
  valueStart: number;
  end: number;
  shape: "map" | "list" | "scalar";
  /** Children are built on demand, because a summary skips most of them. */
  children(): KeyEntry[];
}

const MAX_VALUE_CHARACTERS = 80;
/** Lists up to this length are shown whole, as they may be steps that all differ. Longer ones are data, and are sampled. */
const MAX_LISTED_ITEMS = 30;
const SAMPLE_ITEMS = 2;
const MAX_DEPTH = 64;
/** The keys that tell one item of a list from the next. */
const TITLE_KEYS = new Set<KeyEntry["name"]>(["name", "id", "title", "kind", "uses", "key", "path", "type"]);

/** The outline of a text that is too large or too deeply nested to parse: all of it is marked unread. */
export function leaveUnread(text: string): DocumentContents {
  return { definitions: [], unread: [{ startLine: 1, endLine: countLines(text) }] };
}

/** Turns the keys that a parser found in a JSON, YAML or TOML text into definitions, with the comment lines above them. */
export class KeyedText {
  readonly #text: string;
  readonly #commentMark: string;
  readonly #everyItem: boolean;
  readonly #lineStarts = [0];

  constructor(text: string, commentMark: string, { everyItem = false }: DocumentOptions) {
    this.#text = text;
    this.#commentMark = commentMark;
    this.#everyItem = everyItem;
    for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) this.#lineStarts.push(at + 1);
  }

  define(entries: readonly KeyEntry[], depth = 1, lineAbove = 0): Definition[] {
    let previousLine = lineAbove;
    return entries.map((entry) => {
      const range = this.#rangeOf(entry.start, entry.end);
      const children = depth < MAX_DEPTH ? entry.children() : [];
      const value = this.#valueOf(entry);
      const isShownWhole = range.startLine === range.endLine && value.length <= MAX_VALUE_CHARACTERS;
      const summary = isShownWhole || entry.shape === "scalar" ? shorten(value) : this.#summarise(entry, children);
      const listed = this.#chooseListed(entry, children, isShownWhole);
      const definition: Definition = {
        name: String(entry.name),
        kind: entry.isDocument ? "module" : "key",
        ...range,
        signature: `${labelOf(entry)} ${summary}`.trimEnd(),
        hasBody: false,
        docStartLine: this.#commentStart(range.startLine, previousLine),
        isPublic: true,
        children: this.define(listed, depth + 1, range.startLine),
      };
      previousLine = range.endLine;
      return definition;
    });
  }

  /** The lines that hold a parser's errors, which come in order, with neighbours joined. */
  unreadAt(errors: readonly { start: number; end: number }[]): LineRange[] {
    const ranges: LineRange[] = [];
    for (const { start, end } of errors) {
      const range = this.#rangeOf(Math.min(start, this.#text.length - 1), Math.min(end, this.#text.length));
      const last = ranges.at(-1);
      if (last && range.startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, range.endLine);
      else ranges.push(range);
    }
    return ranges;
  }

  #chooseListed(entry: KeyEntry, children: KeyEntry[], isShownWhole: boolean): KeyEntry[] {
    if (this.#everyItem) return children;
    return isShownWhole ? [] : sample(entry, children);
  }

  #summarise(entry: KeyEntry, children: readonly KeyEntry[]): string {
    if (entry.shape === "list") {
      const isPlain = children.length > 0 && children.every((child) => child.shape === "scalar");
      const first = isPlain ? children.slice(0, MAX_LISTED_ITEMS).map((child) => this.#valueOf(child)) : [];
      return `[${plural(children.length, "item")}${isPlain ? `: ${shorten(first.join(", "))}` : ""}]`;
    }
    const title = children.find((child) => child.shape === "scalar" && TITLE_KEYS.has(child.name));
    return `{${plural(children.length, "key")}${title ? `, ${title.name}: ${shorten(this.#valueOf(title))}` : ""}}`;
  }

  /** Enough of the value to fill a signature, on one line. */
  #valueOf({ valueStart, end }: KeyEntry): string {
    const head = this.#text.slice(valueStart, Math.min(end, valueStart + 8 * MAX_VALUE_CHARACTERS));
    return head.replace(/\s+/g, " ").trim();
  }

  #commentStart(startLine: number, previousLine: number): number | undefined {
    const isComment = (line: number) =>
      this.#text
        .slice(this.#lineStarts[line - 1], this.#lineStarts[line])
        .trimStart()
        .startsWith(this.#commentMark);
    let line = startLine;
    while (line - 1 > previousLine && isComment(line - 1)) line--;
    return line < startLine ? line : undefined;
  }

  #rangeOf(start: number, end: number): LineRange {
    let last = end - 1;
    while (last > start && this.#text.charCodeAt(last) <= 32) last--;
    return { startLine: this.#lineAt(start), endLine: this.#lineAt(Math.max(start, last)) };
  }

  #lineAt(offset: number): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

function labelOf({ label, name }: KeyEntry): string {
  return label ?? (typeof name === "number" ? `[${name}]` : `${shorten(name)}:`);
}

function sample(entry: KeyEntry, children: KeyEntry[]): KeyEntry[] {
  if (entry.shape !== "list") return children;
  if (children.every((child) => child.shape === "scalar")) return [];
  return children.length > MAX_LISTED_ITEMS ? children.slice(0, SAMPLE_ITEMS) : children;
}

function shorten(value: string): string {
  const line = value.replace(/[\r\n]/g, " ");
  if (line.length <= MAX_VALUE_CHARACTERS) return line;
  return `${line.slice(0, MAX_VALUE_CHARACTERS).replace(/[\ud800-\udbff]$/, "")}…`;
}

/** The top entries of a document. A list at the top is shown as one, so that its length is known. */
export function topEntries(root: KeyEntry): KeyEntry[] {
  return root.shape === "list" ? [{ ...root, name: "$", label: "$", isDocument: true }] : root.children();
}
