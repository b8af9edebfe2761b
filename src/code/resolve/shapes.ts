/** Says what one expression, type or pattern is, in the vocabulary of `expressions.scm`, which all languages share. */
import type { Node, QueryMatch } from "web-tree-sitter";
import type { QueryProperties, ScopedFile } from "./scopes.ts";

/** The captures that mark a whole node. The others mark its parts. `name` does either, so it comes last. */
const KINDS = [
  "self",
  "super",
  "nothing",
  "literal",
  "quoted",
  "member",
  "call",
  "new",
  "cast",
  "same",
  "index",
  "element",
  "await",
  "zip",
  "list",
  "tuple",
  "generic",
  "typeof",
  "require",
  "implied",
  "record",
  "part",
  "name",
] as const;

export interface Shape {
  kind: (typeof KINDS)[number];
  node: Node;
  properties: QueryProperties;
  name?: Node;
  object?: Node;
  callee?: Node;
  type?: Node;
  source?: Node;
  arguments?: Node;
  /** What the pattern captures as `@inner`, if it captures any. */
  inner: Node[];
}

const known = new WeakMap<ScopedFile, Map<number, Shape | undefined>>();

export function namedChildrenOf(node: Node | null | undefined): Node[] {
  return (node?.namedChildren ?? []).filter((child): child is Node => child !== null && !child.isExtra);
}

/** The captured inner nodes, or else all of the node's named children. */
export function partsOf({ inner, node }: Shape): Node[] {
  return inner.length > 0 ? inner : namedChildrenOf(node);
}

function readShape(node: Node, file: ScopedFile): Shape | undefined {
  const kindOf = ({ captures }: QueryMatch) =>
    KINDS.find((kind) => captures.some((each) => each.name === kind && each.node.id === node.id));
  const matches = file.grammar.matchesAt("expressions", node).filter(kindOf);
  const [first] = matches.toSorted((a, b) => a.patternIndex - b.patternIndex);
  const kind = first && kindOf(first);
  if (!first || !kind) return undefined;
  const captures = matches.filter((each) => each.patternIndex === first.patternIndex).flatMap((each) => each.captures);
  const part = (name: string) => captures.find((each) => each.name === name)?.node;
  return {
    kind,
    node,
    properties: first.setProperties ?? {},
    name: part("name"),
    object: part("object"),
    callee: part("callee"),
    type: part("type"),
    source: part("source"),
    arguments: part("arguments"),
    inner: captures.filter(({ name }) => name === "inner").map((each) => each.node),
  };
}

/** The first pattern that matches at `node` decides. Undefined for a node that none describes. */
export function syntaxOf(node: Node, file: ScopedFile): Shape | undefined {
  const shapes = known.get(file) ?? new Map<number, Shape | undefined>();
  known.set(file, shapes);
  if (!shapes.has(node.id)) shapes.set(node.id, readShape(node, file));
  return shapes.get(node.id);
}
