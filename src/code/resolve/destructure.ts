/** Takes a pattern such as `{ a, b: [c] }` or `Some(x)` apart into the names that it declares. */
import type { Node } from "web-tree-sitter";
import { type PatternStep, type ScopedFile, textOf } from "./scopes.ts";
import { partsOf, type Shape, syntaxOf } from "./shapes.ts";

export interface PatternName {
  node: Node;
  steps: PatternStep[];
  /** The type that a pattern around the name states, as `Point { x }` does. The steps then start there. */
  type?: Node;
}

type Path = Omit<PatternName, "node">;

const extend = (path: Path, step: PatternStep): Path => ({ ...path, steps: [...path.steps, step] });

/** By the commas before it, since a place may be left empty: `[, second]`. */
function positionOf(part: Node, tuple: Node): number {
  return tuple.children.filter((child) => child?.type === "," && child.startIndex < part.startIndex).length;
}

/** A part with no name of its own, as in `Pair(a, b)`, is the member that its position names. */
function namesInRecord(shape: Shape, outer: Path, file: ScopedFile): PatternName[] {
  const path = shape.type ? { type: shape.type, steps: [] } : outer;
  const parts = partsOf(shape).filter(({ id }) => id !== shape.type?.id);
  return parts.flatMap((part, index) => {
    const inner = syntaxOf(part, file);
    const isNamed = inner?.kind === "part" || (inner?.kind === "same" && !shape.type);
    return namesInPattern(part, file, isNamed ? path : extend(path, { kind: "member", name: `${index}` }));
  });
}

export function namesInPattern(node: Node, file: ScopedFile, path: Path = { steps: [] }): PatternName[] {
  const shape = syntaxOf(node, file);
  const inParts = (pathFor: (part: Node) => Path) =>
    (shape ? partsOf(shape) : []).flatMap((part) => namesInPattern(part, file, pathFor(part)));
  switch (shape?.kind) {
    case "name":
    case "self":
      return [{ node, ...path }];
    case "same":
      return inParts(() => path);
    case "tuple":
      return inParts((part) => extend(path, { kind: "position", index: positionOf(part, node) }));
    case "element":
    case "list":
      return inParts(() => extend(path, { kind: shape.kind === "list" ? "list" : "element" }));
    case "record":
      return namesInRecord(shape, path, file);
    case "part": {
      const name = shape.name ?? node;
      const member = extend(path, { kind: "member", name: textOf(name, file) });
      return shape.inner[0] ? namesInPattern(shape.inner[0], file, member) : [{ node: name, ...member }];
    }
    default:
      return [];
  }
}
