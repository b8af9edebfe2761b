/** Reads JSON with comments, naming the place of a syntax error. */
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { UserError } from "../text/user-error.ts";

/** An empty text gives undefined. `file` is for the error message. */
export function parseJsonc(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [first] = errors;
  if (!first) return value;
  const before = text.slice(0, first.offset).split("\n");
  const place = `${file}:${before.length}:${(before.at(-1)?.length ?? 0) + 1}`;
  throw new UserError(`${place} is not valid JSON (${printParseErrorCode(first.error)}). Fix it and try again.`);
}
