/** Edits one table of a TOML text by its place in the syntax tree, leaving all other bytes alone. */
import { isDeepStrictEqual } from "node:util";
import { type AST, getStaticTOMLValue, parseTOML } from "toml-eslint-parser";
import { parseToml, parseTomlTree } from "../../system/toml.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import { UserError } from "../../text/user-error.ts";

/** The `[table]` sections at and under `name`. */
function sectionsUnder(text: string, file: string, name: string[]): AST.TOMLTable[] {
  return parseTomlTree(text, file)
    .body[0].body.filter((node) => node.type === "TOMLTable")
    .filter((table) => name.every((key, index) => table.resolvedKey[index] === key));
}

/** Strings, numbers, and lists and tables of them. Everything outside ASCII is escaped, so the file's encoding does not matter. */
function toToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(toToml).join(", ")}]`;
  if (isRecord(value)) {
    const pairs = Object.entries(value).map(([key, each]) => `${toToml(key)} = ${toToml(each)}`);
    return `{ ${pairs.join(", ")} }`;
  }
  const escapeCharacter = (character: string) => `\\U${character.codePointAt(0)?.toString(16).padStart(8, "0")}`;
  return JSON.stringify(value).replace(/[^ -~]/gu, escapeCharacter);
}

function inlineError(file: string, name: string[]): UserError {
  return new UserError(
    `${file} sets ${name.join(".")} or its parent inline. Rewrite that as [sections] and try again.`,
  );
}

function lineEndAfter(text: string, offset: number): number {
  return offset + text.slice(offset).search(/\r?\n|$/);
}

function setKey(text: string, file: string, name: string[], key: string, value: unknown): string {
  if (isDeepStrictEqual(valueAt(parseToml(text, file), [...name, key]), value)) return text;
  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const line = `${newline}${key} = ${toToml(value)}`;
  const table = sectionsUnder(text, file, name).find((each) => each.resolvedKey.length === name.length);
  if (!table) {
    const added = `${text}${text && newline}[${name.join(".")}]${line}${newline}`;
    try {
      parseTOML(added);
    } catch {
      throw inlineError(file, name);
    }
    return added;
  }
  const pair = table.body.find((each) => isDeepStrictEqual(getStaticTOMLValue(each.key), [key]));
  if (pair) return text.slice(0, pair.value.range[0]) + toToml(value) + text.slice(pair.value.range[1]);
  const end = lineEndAfter(text, table.range[1]);
  return text.slice(0, end) + line + text.slice(end);
}

export function setKeys(text: string, file: string, name: string[], fields: Record<string, unknown>): string {
  return Object.entries(fields).reduce((soFar, [key, value]) => setKey(soFar, file, name, key, value), text);
}

export function removeTable(text: string, file: string, name: string[]): string {
  const rest = sectionsUnder(text, file, name).reduceRight((soFar, { range: [start, end] }) => {
    const after = soFar.slice(lineEndAfter(soFar, end)).replace(/^\r?\n/, "");
    const before = soFar.slice(0, start);
    // The line break that was added before the section goes with it, unless something still needs it.
    return (after === "" || /\n\r?\n$/.test(before) ? before.replace(/\r?\n$/, "") : before) + after;
  }, text);
  if (valueAt(parseToml(rest, file), name) !== undefined) throw inlineError(file, name);
  return rest;
}
