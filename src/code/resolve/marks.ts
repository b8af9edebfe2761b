/** Sorts the matches of `bindings.scm` by what they mark. Patterns that mark one node in one way add up. */
import type { Node, QueryMatch } from "web-tree-sitter";
import { addTo, type QueryProperties } from "./scopes.ts";

/** The captures that are parts of what a pattern marks. */
const PARTS = ["name", "type", "value", "owner", "source", "member", "body"] as const;
const IS_PART: ReadonlySet<string> = new Set(PARTS);

export interface Marked {
  node: Node;
  parts: Partial<Record<(typeof PARTS)[number], Node[]>>;
  properties: QueryProperties;
}

function addMatch(marked: Marked, { captures, setProperties }: QueryMatch): void {
  if (setProperties) marked.properties = { ...marked.properties, ...setProperties };
  for (const { name, node } of captures) {
    if (!IS_PART.has(name)) continue;
    const part = name as keyof Marked["parts"];
    const nodes = marked.parts[part] ?? [];
    if (!nodes.some(({ id }) => id === node.id)) marked.parts[part] = [...nodes, node];
  }
}

/** By the name of the capture. A node that declares several names is marked once for each. */
export function readMarks(matches: readonly QueryMatch[]): Map<string, Marked[]> {
  const marks = new Map<string, Marked[]>();
  const byKey = new Map<string, Marked>();
  for (const match of matches) {
    const nameId = match.captures.find(({ name }) => name === "name")?.node.id;
    for (const { name: mark, node } of match.captures) {
      if (IS_PART.has(mark) || mark.startsWith("_")) continue;
      const key = `${mark} ${node.id} ${nameId}`;
      const known = byKey.get(key);
      const marked = known ?? { node, parts: {}, properties: {} };
      addMatch(marked, match);
      if (known) continue;
      byKey.set(key, marked);
      addTo(marks, mark, marked);
    }
  }
  return marks;
}

export function markedAs(marks: ReadonlyMap<string, Marked[]>, mark: string): readonly Marked[] {
  return marks.get(mark) ?? [];
}
