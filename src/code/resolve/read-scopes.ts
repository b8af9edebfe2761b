/** Builds a file's scopes from the matches of `bindings.scm`. `declare.ts` puts the names into them. */
import type { Node, QueryMatch } from "web-tree-sitter";
import { declareAll } from "./declare.ts";
import { type Marked, markedAs, readMarks } from "./marks.ts";
import { addTo, closestScope, hasMembers, type Scope, type ScopedFile, scopeAround, textOf } from "./scopes.ts";

/** Where several open with one extent, the earlier here is the outer. */
const SCOPE_MARKS: [mark: string, kind: Scope["kind"]][] = [
  ["extension", "extension"],
  ["block", "block"],
  ["module", "module"],
  ["class", "class"],
  ["object", "object"],
  ["function", "function"],
  ["lambda", "function"],
];

function newScope(kind: Scope["kind"], { node, parts, properties }: Marked, file: ScopedFile): Scope {
  return {
    kind,
    node,
    start: node.startIndex,
    end: node.endIndex,
    file,
    children: [],
    properties,
    names: new Map(),
    members: new Map(),
    exports: new Map(),
    wildcards: [],
    parameters: [],
    generics: [],
    owner: kind === "function" ? undefined : parts.owner?.[0],
    resultType: parts.type?.[0],
    results: [],
    bases: [],
    embedded: [],
  };
}

function nestScopes(marks: ReadonlyMap<string, Marked[]>, file: ScopedFile): void {
  // The body of a named class or a namespace opens no scope of its own, though elsewhere such a node does.
  const bodies = new Set(
    [...markedAs(marks, "class"), ...markedAs(marks, "module")].flatMap(
      ({ parts }) => parts.body?.map(({ id }) => id) ?? [],
    ),
  );
  const scopes = SCOPE_MARKS.flatMap(([mark, kind]) =>
    markedAs(marks, mark)
      .filter(({ node }) => !bodies.has(node.id))
      .map((marked) => newScope(kind, marked, file)),
  );
  let outer = file.top;
  for (const scope of scopes.sort((a, b) => a.start - b.start || b.end - a.end)) {
    while (outer.parent && outer.end < scope.end) outer = outer.parent;
    scope.parent = outer;
    outer.children.push(scope);
    file.scopes.set(scope.node.id, scope);
    if (scope.kind === "extension") file.extensions.push(scope);
    outer = scope;
  }
}

function attachParts(marks: ReadonlyMap<string, Marked[]>, file: ScopedFile): void {
  const closest = (node: Node, test: (scope: Scope) => boolean) => closestScope(scopeAround(node, file), test);
  for (const { node } of markedAs(marks, "base")) closest(node, hasMembers)?.bases.push(node);
  for (const { node } of markedAs(marks, "embedded")) closest(node, hasMembers)?.embedded.push(node);
  for (const { node } of markedAs(marks, "result"))
    closest(node, ({ kind }) => kind === "function")?.results.push(node);
}

function collectRemarks(marks: ReadonlyMap<string, Marked[]>, file: ScopedFile): void {
  const tables = { assignment: file.assignments, narrowing: file.narrowings, bound: file.bounds };
  for (const [mark, table] of Object.entries(tables)) {
    for (const { node, parts } of markedAs(marks, mark)) {
      const subject = textOf(parts.name?.[0] ?? node, file);
      for (const said of parts.value ?? parts.type ?? [])
        addTo(table, subject, { offset: node.startIndex, node: said });
    }
  }
  for (const { node, parts, properties } of markedAs(marks, "label")) {
    file.labels.set(node.startIndex, { owner: parts.owner?.[0] ?? node, space: properties.space ?? undefined });
  }
  file.headers = markedAs(marks, "header").map(({ node }) => node);
  file.exportedRanges = markedAs(marks, "exported").map(({ node }) => [node.startIndex, node.endIndex]);
}

/** `nameImport` gives the name that an import binds when it states none. */
export function readScopes(
  parsed: Pick<ScopedFile, "source" | "manifest" | "grammar" | "rules" | "root">,
  matches: readonly QueryMatch[],
  nameImport: (specifier: string) => string,
): ScopedFile {
  const file = {
    ...parsed,
    scopes: new Map(),
    extensions: [],
    declarations: new Map(),
    bindingsByValue: new Map(),
    labels: new Map(),
    assignments: new Map(),
    narrowings: new Map(),
    bounds: new Map(),
    headers: [],
    exportedRanges: [],
  } as Omit<ScopedFile, "top"> as ScopedFile;
  const whole = { start: 0, end: Number.POSITIVE_INFINITY };
  file.top = { ...newScope("file", { node: parsed.root, parts: {}, properties: {} }, file), ...whole };
  const marks = readMarks(matches);
  nestScopes(marks, file);
  attachParts(marks, file);
  collectRemarks(marks, file);
  declareAll(marks, file, nameImport);
  return file;
}
