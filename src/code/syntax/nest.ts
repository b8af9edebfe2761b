/** Nests what a query found by containment, and decides which definitions are local to a function. */
import type { Captured, Extent, Found } from "./capture.ts";
import { tooComplex } from "./grammar.ts";

const MAX_DEPTH = 100;

/** A function that fills this much of a file this long is the file's real top level. */
const CLOSURE = { share: 0.6, minCharacters: 2000 };

export interface Nest {
  found: Found;
  children: Nest[];
}

/** What is listed directly inside an extent: everything, all but variables, or nothing. */
type Visibility = "all" | "code" | "none";

interface Frame extends Extent {
  visibility: Visibility;
  children: Nest[];
  isTest: boolean;
}

export function countNested(nests: readonly Nest[]): number {
  return nests.reduce((sum, { children }) => sum + 1 + countNested(children), 0);
}

/** With `locals`, functions and classes inside function bodies are listed too. */
export function nest({ found, scopes, opens }: Captured, sourceLength: number, locals = false): Nest[] {
  const openEnds = new Set(opens.map(({ end }) => end));
  const items: (Found | Extent)[] = [...found, ...scopes];
  items.sort((a, b) => a.start - b.start || b.end - a.end);
  const root: Frame = { start: 0, end: Number.POSITIVE_INFINITY, visibility: "all", children: [], isTest: false };
  const stack: Frame[] = [];

  const visibilityIn = (item: Found | Extent, outer: Frame): Visibility => {
    const isFunction = !("kind" in item) || item.kind === "function";
    if (!isFunction) return outer.visibility === "code" && item.kind === "class" ? "all" : outer.visibility;
    if (outer.visibility === "none") return "none";
    if (openEnds.has(item.end)) return outer.isTest ? "code" : "all";
    const length = item.end - item.start;
    return locals || (length > CLOSURE.minCharacters && length > sourceLength * CLOSURE.share) ? "code" : "none";
  };

  for (const item of items) {
    // Names that share one declaration are siblings.
    const holds = ({ start, end }: Extent) =>
      end >= item.end && !("kind" in item && start === item.start && end === item.end);
    while (!holds(stack.at(-1) ?? root)) stack.pop();
    const outer = stack.at(-1) ?? root;
    if (outer.visibility === "none") continue;
    if (stack.length > MAX_DEPTH) throw tooComplex();
    const frame = { ...outer, start: item.start, end: item.end, visibility: visibilityIn(item, outer) };
    if ("kind" in item) {
      if (outer.visibility === "code" && item.kind === "value") continue;
      frame.children = [];
      frame.isTest = item.kind === "test";
      outer.children.push({ found: item, children: frame.children });
    }
    stack.push(frame);
  }
  return root.children;
}
