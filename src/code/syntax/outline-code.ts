/** Outlines source code with tree-sitter. The engine is the same for every language; `grammars/` holds the rest. */
import type { Node } from "web-tree-sitter";
import type { LineRange } from "../../text/lines.ts";
import type { FileOutline, OutlineOptions, Reference } from "../model.ts";
import { overruns } from "./blocks.ts";
import type { Captured } from "./capture.ts";
import { describeDefinitions } from "./describe.ts";
import { deadlineFor, type Grammar, loadGrammar } from "./grammar.ts";
import type { Manifest } from "./languages.ts";
import { isMinified } from "./minified.ts";
import { countNested, nestDefinitions } from "./nest.ts";
import { captureDefinitions } from "./recover.ts";
import { SourceText } from "./source-text.ts";

export interface OutlineJob {
  text: string;
  manifest: Manifest;
  options: OutlineOptions;
}

/** A function can swallow the definitions after an error, which may be noticed far below it. So it counts as unread. */
function unreadRanges({ errors, found }: Captured, source: SourceText): LineRange[] {
  const functions = errors.length > 0 ? found.filter(({ kind }) => kind === "function") : [];
  const swallowing = functions.filter(({ start, body }) => body && overruns(source.text, start, body));
  const ranges = errors
    .slice(0, 500)
    .map((error) => functions.find(({ start, end }) => start <= error.start && error.end <= end) ?? error)
    .concat(errors.slice(500), swallowing)
    .map((extent) => source.rangeOf(extent))
    .sort((a, b) => a.startLine - b.startLine);
  const merged: LineRange[] = [];
  for (const range of ranges) {
    const last = merged.at(-1);
    if (last && range.startLine <= last.endLine + 1) last.endLine = Math.max(last.endLine, range.endLine);
    else merged.push(range);
  }
  return merged;
}

const moduleName = (text: string) =>
  text
    .replace(/^["'`<]|["'`>]$/g, "")
    .replace(/\s+/g, " ")
    .replace(/^import /, "")
    .replace(/(?:::|\.|\\)\{.*/, "");

function findReferences(grammar: Grammar, root: Node, text: string, deadlineMs: number): Reference[] {
  const textOf = (node: Node) => text.slice(node.startIndex, node.endIndex);
  return grammar.matches("references", root, deadlineMs).flatMap(({ captures }) => {
    const member = captures.find(({ name }) => name === "member");
    return captures
      .filter((each) => each !== member)
      .map(({ name, node }) => ({
        kind: name as Reference["kind"],
        name: textOf(node),
        line: node.startPosition.row + 1,
        member: member && textOf(member.node),
      }));
  });
}

export async function outlineCode({ text, manifest, options }: OutlineJob): Promise<FileOutline> {
  if (isMinified(text)) throw new Error("it is minified");
  const grammar = await loadGrammar(manifest);
  // A query takes up to half a second to compile, which must not count as the time of this file's parse.
  grammar.query("definitions");
  if (options.references) grammar.query("references");
  const deadlineMs = deadlineFor(text);
  let references: Reference[] = [];
  const readReferences = (root: Node) => {
    if (options.references) references = findReferences(grammar, root, text, deadlineMs);
  };
  const countShown = (reading: Captured) => countNested(nestDefinitions(reading, text));
  const captured = captureDefinitions(grammar, text, deadlineMs, countShown, readReferences);
  // In C and C++ the first parse has macros blanked, and their arguments with them, so references need a parse of the real text.
  if (options.references && manifest.preprocessor === "macros") grammar.withTree(text, deadlineMs, readReferences);
  const source = new SourceText(text, captured);
  const imports = captured.imports
    .toSorted((a, b) => a.start - b.start)
    .map(
      ({ start, end }): Reference => ({
        kind: "import",
        name: moduleName(text.slice(start, end)),
        line: source.lineAt(start),
      }),
    );
  return {
    language: manifest.name,
    definitions: describeDefinitions(nestDefinitions(captured, text, options.locals), source, manifest),
    imports: [...new Set(imports.map(({ name }) => name))],
    unread: unreadRanges(captured, source),
    references: options.references ? [...imports, ...references] : undefined,
  };
}
