/** Checks a call's arguments against its tool's schema. What cannot be checked here is left to the server. */
import { Ajv, type ErrorObject, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { nearNames } from "../../text/words.ts";
import type { ToolDefinition } from "../definitions.ts";
import { stringifyExactly, withDoubles } from "../exact-numbers.ts";
import { withinTime } from "./time-limit.ts";

const MAX_PROBLEMS = 8;
const CHECK_MS = 500;

/** Formats are left alone: servers accept more than their schemas say, such as a `uuid` without dashes. */
const OPTIONS = { strict: false, allErrors: true, validateFormats: false, validateSchema: false, meta: false } as const;

/** Rules that two different numbers can break once they are rounded to the same double. */
const PRECISE_KEYWORDS = new Set(["exclusiveMinimum", "exclusiveMaximum", "multipleOf", "uniqueItems", "not", "oneOf"]);

type Check = (args: unknown) => ErrorObject[];

const checks = new WeakMap<ToolDefinition, Check>();

function compile({ inputSchema }: ToolDefinition): ValidateFunction | undefined {
  const { $schema, $async, ...schema } = withDoubles(inputSchema);
  for (const Validator of /draft-0/.test(String($schema)) ? [Ajv] : [Ajv2020, Ajv]) {
    try {
      return new Validator({ ...OPTIONS, logger: false }).compile(schema);
    } catch {
      // A schema that names no dialect may be in the older one, and some are in none.
    }
  }
  return undefined;
}

function checkFor(tool: ToolDefinition): Check {
  const validate = compile(tool);
  const check: Check = (args) => (!validate || validate(args) ? [] : (validate.errors ?? []));
  const canRunAway = /"pattern(Properties)?":|"uniqueItems":true/.test(JSON.stringify(tool.inputSchema));
  return canRunAway ? (args) => withinTime(CHECK_MS, () => check(args)) ?? [] : check;
}

/** Rounded numbers would mislead, so for those the reader is sent to the schema that follows the problems. */
function describeChoices(choices: unknown[]): string {
  const isRounded = choices.some((each) => typeof each === "number" && Math.abs(each) > Number.MAX_SAFE_INTEGER);
  return isRounded ? "the values in the schema" : JSON.stringify(choices);
}

function describe({ instancePath, keyword, params, message }: ErrorObject, given: string[]): string {
  const at = (...last: string[]) => [...instancePath.split("/").slice(1), ...last].join(".") || "arguments";
  if (keyword === "additionalProperties") return `${at(params.additionalProperty)} is not a known argument`;
  if (keyword === "enum") return `${at()} must be one of ${describeChoices(params.allowedValues)}`;
  if (keyword !== "required") return `${at()} ${message}`;
  const [near] = instancePath ? [] : nearNames(params.missingProperty, given);
  return `${at(params.missingProperty)} is required${near ? ` (you sent ${near})` : ""}`;
}

export function problemsWith(tool: ToolDefinition, args: Record<string, unknown>): string[] {
  const check = checks.get(tool) ?? checkFor(tool);
  checks.set(tool, check);
  const unknown = Object.keys(args).filter((key) => !Object.hasOwn(tool.inputSchema.properties ?? {}, key));
  const rounded = withDoubles(args);
  const errors = check(rounded).slice(0, 100);
  const isInDoubt = errors.some(({ keyword }) => PRECISE_KEYWORDS.has(keyword));
  if (isInDoubt && JSON.stringify(rounded) !== stringifyExactly(args)) return [];
  const problems = [...new Set(errors.map((error) => describe(error, unknown).slice(0, 300)))];
  return problems.length > MAX_PROBLEMS ? [...problems.slice(0, MAX_PROBLEMS), "and more"] : problems;
}

/** Ajv's first schema takes several times as long as the later ones. */
export function warmUp(): void {
  const inputSchema = { type: "object" as const, properties: { a: { type: "string" } }, required: ["a"] };
  problemsWith({ name: "warm-up", inputSchema }, {});
}
