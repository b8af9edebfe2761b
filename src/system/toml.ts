/** Reads TOML, naming the place of a syntax error. */
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UserError } from "../text/user-error.ts";

export function parseTomlTree(text: string, file: string): AST.TOMLProgram {
  try {
    return parseTOML(text);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    // A missing value or bracket is noticed only at the next token, which may be lines later.
    const before = text.slice(0, error.index);
    const isMissing = /=\s*$/.test(before) || error.message.startsWith("Unterminated");
    const lines = (isMissing ? before.trimEnd() : before).split("\n");
    const place = `${file}:${lines.length}:${(lines.at(-1)?.length ?? 0) + 1}`;
    throw new UserError(`${place} is not valid TOML (${error.message}). Fix it and try again.`);
  }
}

export function parseToml(text: string, file: string): unknown {
  return getStaticTOMLValue(parseTomlTree(text, file));
}
