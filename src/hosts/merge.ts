import { isRecord } from "../system/values.ts";

/** Combines two layers of a config as hosts do: objects key by key, and otherwise the stronger value. */
export function mergeValues(weaker: unknown, stronger: unknown): unknown {
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger;
  const fields = Object.entries(stronger).map(([key, value]) => [key, mergeValues(weaker[key], value)]);
  return { ...weaker, ...Object.fromEntries(fields) };
}
