/** Reads TOML, naming the place of a syntax error. */
import { type AST, getStaticTOMLValue, ParseError, parseTOML } from "toml-eslint-parser";
import { UserError } from "../text/user-error.ts";

export function parseTomlTree(text: string, file: string): AST.TOMLProgram {
  try {
    return parseTOML(text);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const place = `${file}:${error.lineNumber}:${error.column + 1}`;
    throw new UserError(`${place} is not valid TOML (${error.message}). Fix it and try again.`);
  }
}

export function parseToml(text: string, file: string): unknown {
  return getStaticTOMLValue(parseTomlTree(text, file));
}
