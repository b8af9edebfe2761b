/**
 * Decides which tool results of a request to replace. It looks only at the messages being sent, so it never refers
 * to text that the model lacks, and a result that it has replaced stays replaced while the reason holds.
 */
import path from "node:path";
import { valueAt } from "../../system/values.ts";

/** One piece of a request, in order. Text that is no tool result only counts with its size. */
export interface Item {
  characters: number;
  result?: ToolResult;
}

export interface ToolResult {
  id: string;
  /** Without a server's prefix. */
  tool: string;
  input: unknown;
  text: string;
}

export interface Policy {
  /** The folder that relative paths start from. */
  folder: string;
  /** False when replacing costs nothing, or the user does not mind. */
  mindsCache: boolean;
  /** Whether an earlier batch replaced this result. */
  isReplaced(id: string): boolean;
}

const CHARACTERS_PER_TOKEN = 4;
/** A shorter result is hardly longer than its tombstone. */
const MIN_CHARACTERS = 400;
const MIN_BATCH_TOKENS = 1000;
/** Providers bill a cached token at about a tenth, and one that must be cached anew at up to five quarters. */
const PRICE = { cached: 0.1, rewritten: 1.25 };
const PAYBACK_TURNS = 20;

const TEST_STATUS = /^exit \d+ \S+ (?:PASSED|FAILED)\b.*/;
/** Instructions that OpenCode loads with a read, and does not load twice. */
const LOADED_RULES = /\n*<system-reminder>[\s\S]*$/;
/** Starts the note on a read that was answered with an outline. */
export const OUTLINE_NOTE = "\n[thresh: this is the outline.";
const OUR_NOTES = /\n+\[thresh: .*\]/g;

const textAt = (input: unknown, ...names: string[]) =>
  names.map((name) => valueAt(input, [name])).find((value) => typeof value === "string");

function filesWritten({ tool, input }: ToolResult): string[] {
  if (/^(?:edit|multiedit|write)$/.test(tool)) return [textAt(input, "filePath", "path") ?? ""];
  const patch = /patch$/.test(tool) ? (textAt(input, "patchText", "patch", "input") ?? "") : "";
  return [...patch.matchAll(/^\*\*\* (?:Update|Delete|Add) File: (.+)$/gm)].map(([, file = ""]) => file.trim());
}

function filesShown({ tool, input, text }: ToolResult): string[] {
  if (tool === "read" && text.includes(OUTLINE_NOTE)) return [];
  if (tool === "read") return [textAt(input, "filePath", "path") ?? ""];
  return tool === "symbol_slice"
    ? [...text.matchAll(/^(\S.{0,300}?):\d+-\d+(?: .*)?$/gm)].map(([, file = ""]) => file)
    : [];
}

/** Equal for two calls that ask for the same thing. */
function requestOf({ tool, input }: ToolResult): string {
  const command = textAt(input, "command");
  return JSON.stringify(command === undefined ? [tool, input] : [command, textAt(input, "cwd", "workdir")]);
}

const contentOf = ({ text }: ToolResult) => text.replace(OUR_NOTES, "").replace(LOADED_RULES, "");

/** The tombstone of each result that a later one has made stale. */
function findSuperseded(results: readonly ToolResult[], folder: string): Map<ToolResult, string> {
  const superseded = new Map<ToolResult, string>();
  const written = new Set<string>();
  const following = new Map<string, { content: string; isOutdated: boolean }>();
  for (const result of results.toReversed()) {
    const files = [...new Set(filesShown(result))];
    const status = TEST_STATUS.exec(result.text)?.[0];
    const later = following.get(requestOf(result));
    const isOutdated = later !== undefined && (later.isOutdated || later.content !== contentOf(result));
    if (status && isOutdated) {
      superseded.set(result, `${status}\n[thresh: details removed, since these tests ran again below]`);
    } else if (files.length > 0 && (isOutdated || files.every((file) => written.has(path.resolve(folder, file))))) {
      const rules = LOADED_RULES.exec(result.text.slice(result.text.lastIndexOf("</content>") + 1))?.[0] ?? "";
      const kept = result.tool === "read" && result.text.includes("</content>") ? rules : "";
      superseded.set(
        result,
        `[thresh: removed, since ${files.join(", ")} changed after this. Read it again if needed]${kept}`,
      );
    }
    if (status || files.length > 0) following.set(requestOf(result), { content: contentOf(result), isOutdated });
    for (const file of filesWritten(result)) written.add(path.resolve(folder, file));
  }
  return superseded;
}

/** A repeat refers to its earlier copy. Whoever asks yet again evidently wants the text, and gets it. */
function referToCopies(results: readonly ToolResult[], replaced: Map<ToolResult, string>): void {
  const whole = new Map<string, ToolResult>();
  for (const result of results) {
    if (replaced.has(result) || result.text.length < MIN_CHARACTERS) continue;
    const request = requestOf(result);
    const earlier = whole.get(request);
    if (earlier && contentOf(earlier) === contentOf(result) && !LOADED_RULES.test(result.text)) {
      const status = /^exit \d+\b.*\n/.exec(result.text)?.[0] ?? "";
      const notes = result.text.match(OUR_NOTES)?.join("") ?? "";
      replaced.set(
        result,
        `${status}[thresh: unchanged, the same as this call's last result above. Call again to have it whole]${notes}`,
      );
      whole.delete(request);
    } else {
      whole.set(request, result);
    }
  }
}

/** The stale results to replace now: the latest ones, as far back as the saving outweighs the cache that is lost. */
function chooseBatch(
  items: readonly Item[],
  pending: Map<ToolResult, string>,
  sent: Map<ToolResult, string>,
  policy: Policy,
) {
  const batch: ToolResult[] = [];
  let [saved, after, best, bestGain] = [0, 0, 0, 0];
  for (const [index, { characters, result }] of items.toReversed().entries()) {
    const tombstone = result && pending.get(result);
    if (result && tombstone) {
      batch.push(result);
      saved += characters - tombstone.length;
      const lost = policy.mindsCache ? after * (PRICE.rewritten - PRICE.cached) : 0;
      const gain = saved * PRICE.cached * PAYBACK_TURNS - lost;
      if (saved >= MIN_BATCH_TOKENS * CHARACTERS_PER_TOKEN && gain > bestGain) [best, bestGain] = [batch.length, gain];
    }
    // The newest item has not been cached yet.
    if (index > 0) after += (tombstone ?? (result && sent.get(result)))?.length ?? characters;
  }
  return batch.slice(0, best);
}

/** The text to send in place of each replaced result, and those among them that are stale rather than repeats. */
export function planTombstones(
  items: readonly Item[],
  policy: Policy,
): { texts: Map<ToolResult, string>; stale: ToolResult[] } {
  const results = items.flatMap((item) => item.result ?? []);
  const superseded = [...findSuperseded(results, policy.folder)].filter(([{ text }]) => text.length >= MIN_CHARACTERS);
  const stale = new Map(superseded.filter(([{ id }]) => policy.isReplaced(id)));
  const sent = new Map(stale);
  referToCopies(results, sent);
  // A reference saves nothing more by turning into a tombstone, but must not outlive the copy that it refers to.
  const pending = new Map(superseded.filter(([result]) => !sent.has(result)));
  const batch = chooseBatch(items, pending, sent, policy);
  const firstChanged = Math.min(...batch.map((result) => results.indexOf(result)));
  for (const [result, text] of superseded) if (results.indexOf(result) >= firstChanged) stale.set(result, text);
  const texts = new Map(stale);
  referToCopies(results, texts);
  return { texts, stale: [...stale.keys()] };
}
