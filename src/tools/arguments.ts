/** Checks a call's arguments against its tool's parameters. Hosts pass on whatever the model wrote. */

import type { Workspace } from "../system/workspace.ts";
import { UsageError } from "../text/user-error.ts";
import { resolveCwd, resolveTargets } from "./path-arguments.ts";
import type { Arguments, Parameter, Parameters, Tool } from "./tool.ts";

/** Other tools' spellings, which models and older prompts use. */
const ALIASES = new Map([
  ["filepath", "path"],
  ["filePath", "path"],
  ["file_path", "path"],
]);

/** Far above any real path, name or command line, and low enough that nothing downstream needs its own limit. */
const MAX_TEXT_CHARACTERS = 200_000;

function toText(name: string, value: unknown): string {
  if (typeof value !== "string" && typeof value !== "number") throw new UsageError(`${name} must be a string.`);
  const text = String(value);
  if (text.length > MAX_TEXT_CHARACTERS) throw new UsageError(`${name} is over ${MAX_TEXT_CHARACTERS} characters.`);
  if (text.includes("\0")) throw new UsageError(`${name} must not hold a NUL character.`);
  return text;
}

function toNumber(name: string, value: unknown, { kind, minimum }: Parameter): number {
  const number = typeof value === "number" || typeof value === "string" ? Number(value) : Number.NaN;
  const isWellFormed = kind === "integer" ? Number.isInteger(number) : Number.isFinite(number);
  if (isWellFormed && (minimum === undefined ? number > 0 : number >= minimum)) return number;
  const range = minimum === undefined ? "above 0" : `from ${minimum}`;
  throw new UsageError(`${name} must be ${kind === "integer" ? "an integer" : "a number"} ${range}.`);
}

function toValue(name: string, value: unknown, parameter: Parameter, workspace: Workspace) {
  const toTexts = () => [value].flat().map((item) => toText(name, item));
  switch (parameter.kind) {
    case "text": {
      const text = toText(name, value);
      if (!parameter.choices || parameter.choices.includes(text)) return text;
      throw new UsageError(`${name} must be one of ${parameter.choices.join(", ")}.`);
    }
    case "texts":
      return toTexts();
    case "integer":
    case "number":
      return toNumber(name, value, parameter);
    case "boolean":
      if (/^(true|false)$/i.test(String(value))) return /^true$/i.test(String(value));
      throw new UsageError(`${name} must be true or false.`);
    case "path":
      return workspace.resolve(toText(name, value), parameter);
    case "paths":
      return toTexts().flatMap((text) => resolveTargets(text, workspace, parameter));
    case "cwd":
      return resolveCwd(toText(name, value), workspace);
  }
}

/** Models fill optional arguments with null or "" as often as they leave them out. */
function isAbsent(value: unknown): boolean {
  return [value].flat().every((item) => item == null || (typeof item === "string" && item.trim() === ""));
}

export async function readArguments(
  tool: Tool,
  input: Record<string, unknown>,
  workspace: Workspace,
): Promise<Arguments<Parameters>> {
  const known = Object.entries(tool.parameters).flatMap(([name, { hidden }]) => (hidden ? [] : [name]));
  const usage = `${tool.name} takes ${known.length > 0 ? known.join(", ") : "no arguments"}.`;
  const given = new Map<string, unknown>();
  for (const [key, value] of Object.entries(input)) {
    const name = ALIASES.get(key) ?? key;
    if (!Object.hasOwn(tool.parameters, name)) throw new UsageError(`Unknown argument ${key.slice(0, 80)}. ${usage}`);
    if (!isAbsent(value)) given.set(name, value);
  }
  const args: Arguments<Parameters> = {};
  for (const [name, parameter] of Object.entries(tool.parameters)) {
    if (given.has(name)) args[name] = toValue(name, given.get(name), parameter, workspace);
    else if (parameter.required) throw new UsageError(`${name} is required. ${usage}`);
  }
  return args;
}
