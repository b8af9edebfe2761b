/** Walks a file's definitions: their qualified names, and which of them encloses a line. */
import type { LineRange } from "../text/lines.ts";
import type { Definition } from "./model.ts";

/** A definition with those around it, outermost first. */
export interface NestedDefinition {
  definition: Definition;
  ancestors: readonly Definition[];
}

/** Every definition at any depth, each before its children. */
export function walkDefinitions(definitions: readonly Definition[]): NestedDefinition[] {
  const walked: NestedDefinition[] = [];
  const visit = (siblings: readonly Definition[], ancestors: readonly Definition[]) => {
    for (const definition of siblings) {
      walked.push({ definition, ancestors });
      if (definition.children.length > 0) visit(definition.children, [...ancestors, definition]);
    }
  };
  visit(definitions, []);
  return walked;
}

/** The names that lead to a definition, with the owners that they name themselves. */
export function namePath({ definition, ancestors }: NestedDefinition): string[] {
  return [...ancestors, definition].flatMap(({ owner, name }) => (owner ? [owner, name] : [name]));
}

/** A name that `symbol_slice` accepts: `Money.split`, `scripts.build`, or for titles `Install > Linux`. */
export function qualifiedName(nested: NestedDefinition): string {
  const { kind } = nested.definition;
  const names = namePath(nested);
  const isTitle = kind === "heading" || (kind === "test" && names.some((name) => /\s/.test(name)));
  return names.join(isTitle ? " > " : ".");
}

/** The lines that a slice shows: the definition with its doc comment. */
export function documentedRange({ docStartLine, startLine, endLine }: Definition): LineRange {
  return { startLine: Math.min(docStartLine ?? startLine, startLine), endLine };
}

/** The innermost definition around `line`. A function's variables are part of it, not places of their own. */
export function enclosingDefinition(definitions: readonly Definition[], line: number): NestedDefinition | undefined {
  const holdsLine = (each: Definition) => documentedRange(each).startLine <= line && line <= each.endLine;
  const chain: Definition[] = [];
  for (let found = definitions.find(holdsLine); found; found = found.children.find(holdsLine)) chain.push(found);
  const isInFunction = chain.some(({ kind }) => kind === "function" || kind === "test");
  while (isInFunction && chain.at(-1)?.kind === "value") chain.pop();
  const definition = chain.pop();
  return definition && { definition, ancestors: chain };
}

/** The innermost definitions of that name that hold one of `lines`, or else the one around the first, under another name. */
export function definitionsAt(
  definitions: readonly Definition[],
  name: string,
  lines: readonly number[],
): NestedDefinition[] {
  const holdsLine = ({ startLine, endLine }: Definition) => lines.some((line) => startLine <= line && line <= endLine);
  const named = walkDefinitions(definitions).filter(
    ({ definition }) => definition.name === name && holdsLine(definition),
  );
  const innermost = named.filter(({ definition }) => !named.some(({ ancestors }) => ancestors.includes(definition)));
  const around = enclosingDefinition(definitions, lines[0] ?? 0);
  return innermost.length > 0 || !around ? innermost : [around];
}

/** Always both ends, unlike `formatRange`: as a symbol, a lone number means the definition around that line. */
export function formatPlace(name: string, { startLine, endLine }: LineRange): string {
  return `${name}:${startLine}-${endLine}`;
}
