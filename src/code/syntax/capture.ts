/** Turns a query's matches into plain offsets, so that the tree can be freed. It knows the capture vocabulary. */
import type { Node, QueryMatch } from "web-tree-sitter";
import type { Definition } from "../model.ts";
import type { Manifest } from "./languages.ts";

/** UTF-16 offsets into the source; `end` is exclusive. */
export interface Extent {
  start: number;
  end: number;
}

export interface CapturedDefinition extends Extent {
  kind: Definition["kind"];
  name: string;
  owner?: string;
  /** A keyword that a group states once for its members, as Go's `const ( ... )` does. */
  lead?: string;
  body?: Extent;
  /** A value that is shown when short. */
  initial?: Extent;
  /**
   * `names` is a list of exports or fields, which is not cut. A `label`, such as `private:`, governs the siblings after
   * it. An `argument` is a member of an object passed to a call, and is listed only outside functions and classes.
   */
  role?: "names" | "label" | "argument";
}

export interface Captured {
  found: CapturedDefinition[];
  /** Anonymous functions, whose definitions are local. */
  scopes: Extent[];
  /** Scopes that hold a file's real definitions: a module's closure, a `describe` block. */
  opens: Extent[];
  /** Callbacks that only return an object, whose members are listed as if the object itself had been passed. */
  factories: Extent[];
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
  factory: "factories",
  comment: "comments",
  decorator: "decorators",
  doc: "docstrings",
  import: "imports",
} as const;

export function emptyCapture(): Captured {
  return {
    found: [],
    scopes: [],
    opens: [],
    factories: [],
    comments: [],
    decorators: [],
    docstrings: [],
    imports: [],
    errors: [],
  };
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
export function findErrors(root: Node): Node[] {
  const errors: Node[] = [];
  const pending = root.hasError ? [root] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.isError || node.isMissing) errors.push(node);
    else pending.push(...node.children.filter((child): child is Node => child?.hasError === true));
  }
  return errors;
}

/** One parse: its text starts at `offset` in `source`. */
interface Parse {
  manifest: Manifest;
  source: string;
  offset: number;
}

function extentOf(node: Node, { offset }: Parse): Extent {
  return { start: offset + node.startIndex, end: offset + node.endIndex };
}

function textOf(node: Node, { source, offset }: Parse): string {
  return source.slice(offset + node.startIndex, offset + node.endIndex);
}

const nodeIn = ({ captures }: QueryMatch, name: string) => captures.find((each) => each.name === name)?.node;

/** The definition that a match names, if it names one. `nameStart` tells apart the names of one declaration. */
function identify(match: QueryMatch, parse: Parse) {
  const kind = KINDS.find((each) => nodeIn(match, each));
  const node = kind && nodeIn(match, kind);
  if (!kind || !node) return undefined;
  const nameNode = nodeIn(match, "name") ?? node.childForFieldName("name");
  const { name: fixedName, "name-pattern": pattern } = match.setProperties ?? {};
  const name = pattern ? textOf(node, parse).match(pattern)?.[0] : (fixedName ?? (nameNode && textOf(nameNode, parse)));
  return name ? { kind, node, name, nameStart: (nameNode ?? node).startIndex } : undefined;
}

/** `chain` is the definition's node and its wrappers, and `end` is where the outermost ends. */
function bodyOf(match: QueryMatch, chain: readonly Node[], end: number, parse: Parse): Extent | undefined {
  const head = nodeIn(match, "head");
  if (head) return { start: extentOf(head, parse).end, end };
  const holders = nodeIn(match, "initial") ? [] : chain;
  const body = nodeIn(match, "body") ?? holders.map((each) => each.childForFieldName("body")).find(Boolean);
  return body ? extentOf(body, parse) : undefined;
}

function readParts(
  match: QueryMatch,
  node: Node,
  chain: readonly Node[],
  parse: Parse,
): Omit<CapturedDefinition, "kind" | "name"> {
  const properties = match.setProperties ?? {};
  const { start, end } = extentOf(chain.at(-1) ?? node, parse);
  const owner = nodeIn(match, "owner");
  const initial = nodeIn(match, "initial") ?? node.childForFieldName("value");
  const body = bodyOf(match, chain, end, parse);
  return {
    start: properties.start === "line" ? parse.source.lastIndexOf("\n", start) + 1 : start,
    end: Math.max(end, body?.end ?? 0),
    owner: owner && textOf(owner, parse),
    body,
    initial: initial ? extentOf(initial, parse) : undefined,
    role: properties.role as CapturedDefinition["role"],
    lead: chain.length === 1 ? (properties.lead ?? undefined) : undefined,
  };
}

export function readCaptures(root: Node, matches: QueryMatch[], parse: Parse): Captured {
  const captured = { ...emptyCapture(), errors: findErrors(root).map((node) => extentOf(node, parse)) };
  const byNameStart = new Map<number, CapturedDefinition>();
  const groups = new Set<string>();
  for (const match of matches.toSorted((a, b) => a.patternIndex - b.patternIndex)) {
    for (const { name, node } of match.captures) {
      if (name in LISTS) captured[LISTS[name as keyof typeof LISTS]].push(extentOf(node, parse));
    }
    const named = identify(match, parse);
    if (!named || byNameStart.has(named.nameStart)) continue;
    const chain = withWrappers(named.node, parse.manifest.wrappers ?? [], groups);
    byNameStart.set(named.nameStart, {
      kind: named.kind,
      name: named.name,
      ...readParts(match, named.node, chain, parse),
    });
  }
  return { ...captured, found: [...byNameStart].sort(([a], [b]) => a - b).map(([, found]) => found) };
}
