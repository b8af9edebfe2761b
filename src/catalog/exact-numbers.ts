/**
 * Carries JSON numbers through the proxy as they were written. `JSON.parse` turns 9007199254740993 into …992 and 1.0
 * into 1, and on Node 20 it has no hook to prevent that. The SDK's HTTP transports also parse for themselves. So in
 * incoming text such a number is disguised as a string with a random prefix, and in outgoing text it is put back.
 */
import { randomUUID } from "node:crypto";
import { isRecord } from "../system/values.ts";

const PREFIX = `number-${randomUUID()}:`;
const DISGUISED = new RegExp(`"${PREFIX}([-+.\\deE]+)"`, "g");

const NUMBER = String.raw`-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][-+]?\d+)?(?=\s*(?:[,\]}]|$))`;
/** The lines of a server-sent event other than its data, which are no JSON. */
const EVENT_FIELD = "^(?:id|event|retry|):[^\\r\\n]*";
const TOKEN = `${EVENT_FIELD}|["[\\]{}]|(?<![-+.\\w])${NUMBER}`;

/** The index after the string that opens at `start`. A regular expression would overflow its stack on a long one. */
function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return json.length;
}

interface NumberToken {
  text: string;
  index: number;
  /** How many objects and arrays are open around it. */
  depth: number;
  /** The key of the top object that it stands under, in its quotes. */
  topKey: string;
}

function* findNumbers(json: string): Generator<NumberToken> {
  const pattern = new RegExp(TOKEN, "gm");
  let [depth, topKey] = [0, ""];
  for (let match = pattern.exec(json); match; match = pattern.exec(json)) {
    const { 0: text, index } = match;
    if (text === '"') {
      pattern.lastIndex = endOfString(json, index);
      if (depth === 1) topKey = json.slice(index, pattern.lastIndex);
    } else if (text === "{" || text === "[") depth++;
    else if (text === "}" || text === "]") depth--;
    else if (!text.includes(":")) yield { text, index, depth, topKey };
  }
}

function disguise(json: string, isData: (token: NumberToken) => boolean): string {
  let [done, from] = ["", 0];
  for (const token of findNumbers(json)) {
    if (String(Number(token.text)) === token.text || !isData(token)) continue;
    done += `${json.slice(from, token.index)}"${PREFIX}${token.text}"`;
    from = token.index + token.text.length;
  }
  return done + json.slice(from);
}

/** For one JSON-RPC message, bare or as a server-sent event. The SDK reads ids, error codes and progress, so those stay numbers. */
export function disguiseNumbersInMessage(json: string): string {
  return disguise(json, ({ depth, topKey }) => depth > 2 || (depth === 2 && topKey === '"result"'));
}

export function restoreNumbers(json: string): string {
  return json.replace(DISGUISED, "$1");
}

export function parseExactly(json: string): unknown {
  return JSON.parse(disguise(json, () => true));
}

export function stringifyExactly(value: unknown): string {
  return restoreNumbers(JSON.stringify(value));
}

export function isDisguisedNumber(value: unknown): boolean {
  return typeof value === "string" && value.startsWith(PREFIX);
}

/** A copy with each disguised number as the nearest double, for code that computes with it. */
export function withDoubles<Value>(value: Value): Value {
  if (isDisguisedNumber(value)) return Number(String(value).slice(PREFIX.length)) as Value;
  if (Array.isArray(value)) return value.map(withDoubles) as Value;
  if (!isRecord(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, withDoubles(each)])) as Value;
}
