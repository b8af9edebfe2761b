/** Stands in for the C preprocessor, whose work no grammar can see. It expands nothing, and moves no offset. */
import { blankExtents } from "../blank.ts";
import { type Captured, emptyCapture } from "../capture.ts";
import { simplifyDeclarations } from "./declarations.ts";
import { MaskedCode } from "./phrases.ts";
import { type SourceToken, tokenize } from "./tokens.ts";

export interface Preprocessed {
  /** What the parser is to read. */
  text: string;
  /** What was taken out of it. */
  captured: Captured;
}

function captureDirective({ start, end, text }: SourceToken, captured: Captured): void {
  const [include, file] = /^#\s*(?:include\w*|import)\s*(\S+)/.exec(text) ?? [];
  if (include && file)
    captured.imports.push({ start: start + include.length - file.length, end: start + include.length });
  const [head, name, parameters] = /^#\s*define\s+([\w$]+)(\([^)]*\))?/.exec(text) ?? [];
  if (!head || !name) return;
  const rest = { start: start + head.length, end };
  captured.found.push(
    parameters
      ? { kind: "function", name, start, end, body: rest }
      : { kind: "value", name, start, end, initial: rest },
  );
}

/** For a language with conditionals but no macros. */
export function resolveConditionals(source: string): string {
  const { directives, dropped } = tokenize(source);
  return blankExtents(source, [...directives, ...dropped]);
}

export function preprocess(source: string): Preprocessed {
  const { code: tokens, comments, directives } = tokenize(source);
  const captured = { ...emptyCapture(), comments };
  for (const directive of directives) captureDirective(directive, captured);
  const code = new MaskedCode(source, tokens);
  simplifyDeclarations(code, captured);
  return { text: code.toString(), captured };
}
