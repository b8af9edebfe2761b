/** Turns a query's matches into plain offsets, so that the tree can be freed. It knows the capture vocabulary. */
import type { Node, QueryMatch } from "web-tree-sitter";
import type { Definition } from "../model.ts";
import type { Manifest } from "./languages.ts";

/** UTF-16 offsets into the source; `end` is exclusive. */
export interface Extent {
  start: number;
  end: number;
}

export interface Found extends Extent {
  kind: Definition["kind"];
  name: string;
  owner?: string;
  /** A keyword that a group states once for its members, as Go's `const ( ... )` does. */
  lead?: string;
  body?: Extent;
  /** A value that is shown when short. */
  initial?: Extent;
  /** `names` is a list of exports or fields, which is not cut. A `label`, such as `private:`, governs the siblings after it. */
  role?: "names" | "label";
}

export interface Captured {
  found: Found[];
  /** Anonymous functions, whose definitions are local. */
  scopes: Extent[];
  /** Scopes that hold a file's real definitions: a module's closure, a `describe` block. */
  opens: Extent[];
  comments: Extent[];
  decorators: Extent[];
  docstrings: Extent[];
  imports: Extent[];
  errors: Extent[];
}

const KINDS = ["module", "class", "type", "function", "value", "test"] as const;
const LISTS = {
  scope: "scopes",
  open: "opens",
  comment: "comments",
  decorator: "decorators",
  doc: "docstrings",
  import: "imports",
} as const;

export function emptyCapture(): Captured {
  return { found: [], scopes: [], opens: [], comments: [], decorators: [], docstrings: [], imports: [], errors: [] };
}

export function joinCaptures(parts: readonly Captured[]): Captured {
  const keys = Object.keys(emptyCapture()) as (keyof Captured)[];
  const lists = keys.map((key) => [key, parts.flatMap((part): Extent[] => part[key])]);
  return Object.fromEntries(lists);
}

/**
 * The node, then each wrapper around it alone: `export`, `template <...>`, the `const` of one declarator.
 * `groups` remembers the wrappers that hold several, whose children would otherwise be listed once for each.
 */
function withWrappers(node: Node, wrappers: readonly string[], groups: Set<string>): Node[] {
  const chain = [node];
  for (let inner = node; wrappers.length > 0; ) {
    const outer = inner.parent;
    if (!outer || !wrappers.includes(outer.type)) break;
    const group = `${outer.id} ${inner.type}`;
    if (groups.has(group)) break;
    if (outer.namedChildCount > 1 && outer.namedChildren.filter((each) => each?.type === inner.type).length > 1) {
      groups.add(group);
      break;
    }
    if (outer.children.some((each) => each?.type === "(")) break;
    chain.push(outer);
    inner = outer;
  }
  return chain;
}

/** The innermost ERROR and MISSING nodes would hide how much was skipped, so this gives the outermost. */
function findErrors(root: Node): Node[] {
  const errors: Node[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) errors.push(node);
    else pending.push(...node.children.filter((child): child is Node => child?.hasError === true));
  }
  return errors;
}

/** `offset` is where the parsed text starts in `source`. */
export function capture(
  root: Node,
  matches: QueryMatch[],
  manifest: Manifest,
  source: string,
  offset: number,
): Captured {
  const extentOf = (node: Node): Extent => ({ start: offset + node.startIndex, end: offset + node.endIndex });
  const textOf = (node: Node) => source.slice(offset + node.startIndex, offset + node.endIndex);
  const captured = { ...emptyCapture(), errors: findErrors(root).map(extentOf) };
  const seen = new Set<string>();
  const groups = new Set<string>();

  for (const { captures, setProperties } of matches.toSorted((a, b) => a.patternIndex - b.patternIndex)) {
    const get = (name: string) => captures.find((each) => each.name === name)?.node;
    for (const { name, node } of captures) {
      if (name in LISTS) captured[LISTS[name as keyof typeof LISTS]].push(extentOf(node));
    }
    const kind = KINDS.find((each) => captures.some(({ name }) => name === each));
    const node = kind && get(kind);
    if (!kind || !node) continue;
    const nameNode = get("name") ?? node.childForFieldName("name");
    const pattern = setProperties?.["name-pattern"];
    const name = pattern ? textOf(node).match(pattern)?.[0] : (setProperties?.name ?? (nameNode && textOf(nameNode)));
    const key = `${(nameNode ?? node).startIndex}`;
    if (!name || seen.has(key)) continue;
    seen.add(key);

    const chain = withWrappers(node, manifest.wrappers ?? [], groups);
    const outer = chain.at(-1) ?? node;
    const [head, owner, initial] = [get("head"), get("owner"), get("initial") ?? node.childForFieldName("value")];
    const body =
      get("body") ?? (get("initial") ? [] : chain).map((each) => each.childForFieldName("body")).find(Boolean);
    const { start, end } = extentOf(outer);
    const found: Found = { kind, name, start, end, owner: owner && textOf(owner) };
    if (head) found.body = { start: extentOf(head).end, end };
    else if (body) found.body = extentOf(body);
    if (initial) found.initial = extentOf(initial);
    if (setProperties?.start === "line") found.start = source.lastIndexOf("\n", start) + 1;
    found.role = setProperties?.role as Found["role"];
    if (chain.length === 1) found.lead = setProperties?.lead ?? undefined;
    found.end = Math.max(end, found.body?.end ?? 0);
    captured.found.push(found);
  }
  return captured;
}
