/** Nests what a query found by containment, and decides which definitions are local to a function. */
import type { Captured, CapturedDefinition, Extent } from "./capture.ts";
import { tooComplex } from "./grammar.ts";

const MAX_DEPTH = 100;

/** A function that fills this share of a file, and is this long, wraps the whole module, so the functions inside it are listed. */
const CLOSURE = { share: 0.6, minCharacters: 2000 };

export interface DefinitionNode {
  found: CapturedDefinition;
  children: DefinitionNode[];
}

/** What is listed directly inside an extent: everything, all but variables, or nothing. */
type Visibility = "all" | "code" | "none";

/** An anonymous function, or a definition. */
type Item = Extent | CapturedDefinition;

/** An item that is still open, as the items inside it see it. */
interface Frame extends Extent {
  visibility: Visibility;
  children: DefinitionNode[];
  isTest: boolean;
  /** True outside every class, function and decorator. */
  isTopLevel: boolean;
}

interface Rules {
  /** Where the functions end that hold a file's real definitions. */
  openEnds: ReadonlySet<number>;
  factoryEnds: ReadonlySet<number>;
  sourceLength: number;
  locals: boolean;
}

const isDefinition = (item: Item): item is CapturedDefinition => "kind" in item;

export function countNested(nests: readonly DefinitionNode[]): number {
  return nests.reduce((sum, { children }) => sum + 1 + countNested(children), 0);
}

/** Names that share one declaration have one extent, and are siblings. */
function holds({ start, end }: Extent, item: Item): boolean {
  return end >= item.end && !(isDefinition(item) && start === item.start && end === item.end);
}

function insideFunction(item: Item, outer: Frame, rules: Rules): Partial<Frame> {
  const bodyEnd = (isDefinition(item) && item.body?.end) || item.end;
  if (outer.isTopLevel && rules.factoryEnds.has(bodyEnd)) return {};
  if (rules.openEnds.has(item.end)) return { visibility: outer.isTest ? "code" : "all" };
  const length = item.end - item.start;
  const isClosure = length > CLOSURE.minCharacters && length > rules.sourceLength * CLOSURE.share;
  return { visibility: rules.locals || isClosure ? "code" : "none", isTopLevel: false };
}

function frameFor(item: Item, outer: Frame, rules: Rules): Frame {
  const frame = { ...outer, start: item.start, end: item.end };
  if (!isDefinition(item) || item.kind === "function") return { ...frame, ...insideFunction(item, outer, rules) };
  const visibility = outer.visibility === "code" && item.kind === "class" ? "all" : outer.visibility;
  return { ...frame, visibility, isTopLevel: outer.isTopLevel && (item.kind === "value" || item.kind === "module") };
}

function isListed(found: CapturedDefinition, outer: Frame, source: string): boolean {
  if (found.role !== "argument") return outer.visibility === "all" || found.kind !== "value";
  // The options of a bare statement, as in `app.use(cors({ origin }))`, define nothing unless they take lines of their own.
  // Nor does a lone name among them, which only passes on what is defined elsewhere.
  const isInDefinition = Number.isFinite(outer.end);
  const startsLine = /\n[ \t]*$/.test(source.slice(Math.max(0, found.start - 40), found.start));
  const isLoneName = /^[\w$]+$/.test(source.slice(found.start, found.end));
  return outer.isTopLevel && (isInDefinition || (startsLine && !isLoneName));
}

function withoutDecoratorArguments(
  found: readonly CapturedDefinition[],
  decorators: readonly Extent[],
): CapturedDefinition[] {
  return found.filter(
    ({ role, start }) => role !== "argument" || !decorators.some((each) => each.start <= start && start < each.end),
  );
}

/** With `locals`, functions and classes inside function bodies are listed too. */
export function nestDefinitions(
  { found, scopes, opens, factories, decorators }: Captured,
  source: string,
  locals = false,
): DefinitionNode[] {
  const endsOf = (extents: readonly Extent[]) => new Set(extents.map(({ end }) => end));
  const rules = { openEnds: endsOf(opens), factoryEnds: endsOf(factories), sourceLength: source.length, locals };
  const items: Item[] = [...withoutDecoratorArguments(found, decorators), ...scopes];
  items.sort((a, b) => a.start - b.start || b.end - a.end);
  const whole = { start: 0, end: Number.POSITIVE_INFINITY };
  const root: Frame = { ...whole, visibility: "all", children: [], isTest: false, isTopLevel: true };
  const stack: Frame[] = [];

  for (const item of items) {
    while (!holds(stack.at(-1) ?? root, item)) stack.pop();
    const outer = stack.at(-1) ?? root;
    if (outer.visibility === "none" || (isDefinition(item) && !isListed(item, outer, source))) continue;
    if (stack.length > MAX_DEPTH) throw tooComplex();
    const frame = frameFor(item, outer, rules);
    if (isDefinition(item)) {
      frame.children = [];
      frame.isTest = item.kind === "test";
      outer.children.push({ found: item, children: frame.children });
    }
    stack.push(frame);
  }
  return root.children;
}
