/** Small pieces of wording that replies share. */
import { distance } from "fastest-levenshtein";

/** `12,345`. Not `toLocaleString`, whose first call loads 20 ms of locale data. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `1 file`, `3 files`. */
export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatBytes(bytes: number): string {
  if (bytes < 1024) return plural(bytes, "byte");
  return bytes < 1024 ** 2 ? `${Math.round(bytes / 1024)} KB` : `${Number((bytes / 1024 ** 2).toFixed(1))} MB`;
}

/** The names that a mistyped or partial `wanted` most likely meant, best first. */
export function nearNames(wanted: string, names: Iterable<string>, limit = 5): string[] {
  const target = wanted.slice(0, 200).toLowerCase();
  const tolerance = Math.max(2, target.length / 3);
  const near: { name: string; cost: number }[] = [];
  for (const name of new Set(names)) {
    const lower = name.toLowerCase();
    const cost = distance(target, lower);
    const overlaps = Math.min(target.length, lower.length) > 2 && (lower.includes(target) || target.includes(lower));
    if (cost <= tolerance || overlaps) near.push({ name, cost });
  }
  return near
    .sort((a, b) => a.cost - b.cost)
    .slice(0, limit)
    .map(({ name }) => name);
}
