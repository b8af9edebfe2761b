/** Cuts a file into chunks along its outline. Each line belongs to one chunk: the innermost around it. */
import { documentedRange, type NestedDefinition, qualifiedName, walkDefinitions } from "../../code/definitions.ts";
import type { Definition, Reference } from "../../code/model.ts";
import type { LineRange } from "../../text/lines.ts";

export const CHUNK_KINDS = ["lines", "module", "class", "type", "function", "value", "test", "heading", "key"] as const;
export type ChunkKind = (typeof CHUNK_KINDS)[number];

export interface Chunk extends LineRange {
  /** `lines` is a run of lines outside every definition. */
  kind: ChunkKind;
  /** Where its doc comment starts, else `startLine`. */
  firstLine: number;
  /** Its own name, and the name that `symbol_slice` takes. Empty for `lines`. */
  name: string;
  qualifiedName: string;
  signature: string;
  /** What it refers to, each once. */
  references: [kind: Reference["kind"], name: string][];
}

/** A function or key of up to this many lines is one chunk, whatever is defined inside it. */
const MAX_WHOLE_LINES = { function: 80, key: 30 };
const WINDOW_LINES = 40;
const MAX_SIGNATURE_CHARACTERS = 240;

const lineCountOf = ({ startLine, endLine }: LineRange) => endLine - startLine + 1;

function isKeptWhole(definition: Definition): boolean {
  if (definition.kind === "key") return lineCountOf(definition) <= MAX_WHOLE_LINES.key;
  return definition.kind === "function" && lineCountOf(definition) <= MAX_WHOLE_LINES.function;
}

/** A field of a class is part of the class. */
function isChunk({ definition, ancestors }: NestedDefinition): boolean {
  const isField = definition.kind === "value" && ancestors.some(({ kind }) => kind !== "module");
  return !(isField && lineCountOf(definition) < 6) && !ancestors.some(isKeptWhole);
}

/** Cuts a signature to length. Long decorators are dropped first, so that the name stays in it. */
function shorten(signature: string, name: string): string {
  const nameAt = signature.indexOf(` ${name}(`);
  const start = nameAt > MAX_SIGNATURE_CHARACTERS / 3 ? signature.lastIndexOf(") ", nameAt) + 1 : 0;
  return (start > 0 ? "…" : "") + signature.slice(start, start + MAX_SIGNATURE_CHARACTERS);
}

function chunkOf(nested: NestedDefinition): Chunk {
  const { kind, name, signature, startLine, children } = nested.definition;
  // A hit on a section means its own text, not that of the sections under it.
  const firstChild = kind === "heading" ? children.find((child) => child.kind === "heading") : undefined;
  return {
    kind,
    name,
    qualifiedName: qualifiedName(nested),
    signature: shorten(signature, name),
    firstLine: documentedRange(nested.definition).startLine,
    startLine,
    endLine: firstChild ? firstChild.startLine - 1 : nested.definition.endLine,
    references: [],
  };
}

/** For each line, from 0, the position of its chunk, or -1. Inner chunks come after outer ones. */
export function ownersOf(chunks: readonly Chunk[], lineCount: number): Int32Array {
  const owners = new Int32Array(lineCount).fill(-1);
  for (const [position, { firstLine, endLine }] of chunks.entries()) owners.fill(position, firstLine - 1, endLine);
  return owners;
}

/** Runs of the lines that no chunk has, ended at a blank line where there is one near the window's end. */
function windowsOf(lines: readonly string[], owners: Int32Array): Chunk[] {
  const windows: Chunk[] = [];
  let open: Chunk | undefined;
  for (const [index, text] of lines.entries()) {
    const line = index + 1;
    const isBlank = text.trim() === "";
    if (open && (owners[index] !== -1 || line - open.startLine >= WINDOW_LINES * (isBlank ? 0.6 : 1))) open = undefined;
    if (owners[index] !== -1 || isBlank) continue;
    if (!open) {
      const place = { firstLine: line, startLine: line, endLine: line };
      open = { kind: "lines", name: "", qualifiedName: "", signature: "", ...place, references: [] };
      windows.push(open);
    }
    open.endLine = line;
  }
  return windows;
}

export function cutChunks(lines: readonly string[], definitions: readonly Definition[]): Chunk[] {
  const defined = walkDefinitions(definitions).filter(isChunk).map(chunkOf);
  for (const chunk of defined) {
    while (chunk.endLine > chunk.startLine && lines[chunk.endLine - 1]?.trim() === "") chunk.endLine--;
  }
  // Where definitions share a line, as in one-line JSON, the first one stands for all.
  const distinct = defined.filter(
    (chunk, index) => chunk.endLine > chunk.startLine || defined[index - 1]?.startLine !== chunk.startLine,
  );
  return [...distinct, ...windowsOf(lines, ownersOf(distinct, lines.length))];
}
