/** The `code_skeleton` reply for one file: its outline within a budget, or the file itself when an outline gains nothing. */
import { countLines, type LineRange } from "../text/lines.ts";
import { minus, type Size } from "../text/size.ts";
import { estimateTokens } from "../text/tokens.ts";
import { plural } from "../text/words.ts";
import { fits, sizeOfText, takeFitting } from "./budget.ts";
import { walkDefinitions } from "./definitions.ts";
import type { Definition, FileOutline } from "./model.ts";
import { languageOf } from "./outline.ts";
import { type OutlineDetail, renderSkeleton } from "./skeleton.ts";
import { isDocument, outlineSource, REPLACED_BYTES_NOTE, type Source } from "./source.ts";

type Named = Omit<Source, "file">;

/** A slice after the outline costs a second call, which is about this many tokens. */
const CALL_TOKENS = 100;
/** A file of an unknown language is refused above this size, and shown below it. */
const MAX_UNKNOWN_TOKENS = 300;
/** An outline of every key is as long as the data, so it goes only as deep as about a third of its tokens allows. */
const DATA_TOKENS_PER_CHARACTER = 0.1;
const MIN_DATA_TOKENS = 600;
/** Doc lines add about a quarter to an outline, so they are all kept only in a short one, or one that is a small share of its file. */
const DOCS = { alwaysTokens: 300, maxShare: 0.2 };

export interface SkeletonOptions {
  room: Size;
  depth?: number;
  /** Outline only the definitions in these lines. They are paged rather than thinned. */
  range?: LineRange;
}

export function headerOf({ name, text }: Named): string {
  return `${name} (${plural(countLines(text), "line")})`;
}

export function renderAt(source: Named, outline: FileOutline, detail: OutlineDetail): string {
  return renderSkeleton(headerOf(source), outline, detail);
}

/** The whole outline. Where definitions alone are a large share of a file, only its classes keep their doc lines. */
export function renderInFull(source: Named, outline: FileOutline, depth?: number): string {
  const text = renderAt(source, outline, { depth });
  const tokens = estimateTokens(text);
  const affordsDocs = tokens <= DOCS.alwaysTokens || tokens <= estimateTokens(source.text) * DOCS.maxShare;
  return affordsDocs ? text : renderAt(source, outline, { depth, docs: "brief" });
}

function within(definitions: readonly Definition[], range: LineRange): Definition[] {
  return definitions
    .filter(({ startLine, endLine }) => startLine <= range.endLine && endLine >= range.startLine)
    .map((definition) => ({ ...definition, children: within(definition.children, range) }));
}

/** As many entries as fit, and the call that gives the next ones. */
function firstPage(text: string, name: string, room: Size, endLine = Number.POSITIVE_INFINITY): string {
  if (fits(text, room)) return text;
  const noteFrom = (line: string) =>
    `[left out to fit. Next: code_skeleton with path "${name}:${line}-${Number.isFinite(endLine) ? endLine : ""}"]`;
  const [header = "", ...entries] = text.split("\n");
  const shown = takeFitting(entries, minus(room, sizeOfText(`${header}\n${noteFrom("100000")}`)));
  const next = entries
    .slice(shown.length)
    .map((entry) => /^ *(\d+)/.exec(entry)?.[1])
    .find(Boolean);
  return [header, ...shown, next ? noteFrom(next) : "[the rest was left out to fit]"].join("\n");
}

/** Gives up doc lines, then one level of nesting at a time, and only then the last definitions. */
function thin(source: Named, outline: FileOutline, room: Size, depth: number): string {
  const noteFor = (what: string) =>
    `[${what} left out to fit. symbol_slice takes any name; path "${source.name}:1-" pages the full outline]`;
  for (let shownDepth = depth; shownDepth >= 1; shownDepth--) {
    const note = noteFor(shownDepth === depth ? "doc lines" : `levels below depth ${shownDepth}`);
    const text = `${renderAt(source, outline, { depth: shownDepth, docs: false })}\n${note}`;
    // When dropping a level leaves only a class or a namespace, the first page of its members is more useful.
    const isEmptied = shownDepth < depth && countLines(text) < 8 && !isDocument(source.name);
    if (isEmptied)
      return firstPage(renderAt(source, outline, { depth: shownDepth + 1, docs: false }), source.name, room);
    if (fits(text, room)) return text;
  }
  return firstPage(renderAt(source, outline, { depth: 1, docs: false }), source.name, room);
}

function wholeFile(source: Named, reason: string): string {
  const notes = source.text.includes("\ufffd") ? `; ${REPLACED_BYTES_NOTE}` : "";
  return source.text === ""
    ? `${headerOf(source)} is empty`
    : `${headerOf(source)} whole, ${reason}${notes}:\n${source.text}`;
}

function depthOf({ definitions }: FileOutline): number {
  return walkDefinitions(definitions).reduce((most, { ancestors }) => Math.max(most, ancestors.length + 1), 1);
}

/** The budget for the outline of JSON, YAML or TOML. It always covers the top-level keys, however much of the file they are. */
function roomForData(source: Named, outline: FileOutline, room: Size): Size {
  const topTokens = estimateTokens(renderAt(source, outline, { depth: 1 })) + CALL_TOKENS;
  const tokens = Math.max(MIN_DATA_TOKENS, topTokens, source.text.length * DATA_TOKENS_PER_CHARACTER);
  return { ...room, tokens: Math.min(room.tokens, tokens) };
}

/** `name` is the path as the reply spells it. Throws a `UserError` for a file that has no outline and is not small. */
export async function skeletonOf(source: Named, { room, depth, range }: SkeletonOptions): Promise<string> {
  const isKnown = languageOf(source.name, source.text) !== undefined;
  const whole = wholeFile(
    source,
    isKnown ? "as an outline would save little" : "as its language is unknown (symbol_slice takes line ranges)",
  );
  const wholeTokens = !range && fits(whole, room) ? estimateTokens(source.text) : Number.POSITIVE_INFINITY;
  if (!isKnown && wholeTokens <= MAX_UNKNOWN_TOKENS) return whole;

  const outline = await outlineSource(source);
  if (range) {
    const part = { ...outline, imports: [], definitions: within(outline.definitions, range) };
    return firstPage(renderAt(source, part, { depth }), source.name, room, range.endLine);
  }
  const full = renderInFull(source, outline, depth);
  const isData = isDocument(source.name) && outline.language !== "markdown";
  const limit = isData && depth === undefined ? roomForData(source, outline, room) : room;
  const text = fits(full, limit)
    ? full
    : thin(source, outline, limit, Math.min(depthOf(outline), depth ?? Number.POSITIVE_INFINITY));
  // Whoever asks for a depth wants an outline, and gets the file only if that is shorter.
  const leastSaving = depth === undefined ? Math.min(CALL_TOKENS, Math.max(CALL_TOKENS / 2, wholeTokens / 4)) : 0;
  if (wholeTokens - estimateTokens(text) < leastSaving) return whole;
  return outline.definitions.length > 0 ? text : `${text}\n[no definitions found. Use symbol_slice with a line range]`;
}
