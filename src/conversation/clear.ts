/**
 * Decides which old results to clear. Clearing makes every later request cheaper, but the provider has to cache anew
 * all that follows the first cleared result, and an agent that still needed one pays a request to get it back.
 * docs/benchmarks/replay.md says how the constants were chosen.
 */
import type { ToolResult } from "./events.ts";
import { fileNameOf, holdsInstructions, type Subject } from "./files.ts";
import { hasAttachedText } from "./passage.ts";
import type { Prices } from "./prices.ts";
import type { Moment, ResultRecord } from "./record.ts";

/** How many more requests a context is expected to serve. The median at a turn's opening is about this. */
const EXPECTED_REQUESTS = 25;

/** The agent is at work on the files that it wrote in its last this many requests of writing. */
const WORK_REQUESTS = 3;

/** Of such a file, this many of the latest reads stay, with all that they point at. Older ones are mostly stale. */
const WORK_READS = 2;

/** A file that was read and not yet edited is mostly read for what comes next. This much of such reading stays. */
const PREPARATION_TOKENS = 40_000;

const TOMBSTONE_TOKENS = 30;
const MIN_RESULT_TOKENS = 3 * TOMBSTONE_TOKENS;
const MIN_BATCH_TOKENS = 1000;

export interface ClearingSituation {
  /** The results that are not cleared, oldest first. */
  records: readonly ResultRecord[];
  now: Moment;
  contextTokens: number;
  /** When each file was last written, by its name. */
  writes: ReadonlyMap<string, Moment>;
  /** When any file last was. */
  lastWrite?: Moment;
  prices: Prices;
  /** Changing history loses no cache, or the user does not mind. */
  isRewritingFree: boolean;
  /** The results that have been sent fewer times than this stay. */
  keptRequests: number;
}

/** Of other tools' results, only pages from the web go. The rest may be skills, memory or the user's own answers. */
export function isClearable({ call, text, isError, hasAttachments }: ToolResult, subject: Subject): boolean {
  const canBeHadAgain = call.kind !== "other" || /^web_?(?:fetch|search)$/i.test(call.name);
  return canBeHadAgain && !isError && !hasAttachments && !hasAttachedText(text) && !holdsInstructions(subject);
}

function lastWriteOf({ subject }: ResultRecord, { writes }: ClearingSituation): Moment | undefined {
  return subject.files.flatMap((file) => writes.get(fileNameOf(file)) ?? []).sort((a, b) => b.request - a.request)[0];
}

/** `laterReads` counts the later results that show the same file. */
function isWorkedOn(record: ResultRecord, laterReads: number, situation: ClearingSituation): boolean {
  const { now, lastWrite = now, isRewritingFree } = situation;
  const write = lastWriteOf(record, situation);
  if (!write || now.turn - write.turn > 1) return false;
  // What stays need not be cached anew on account of the others, so every read of the last turn's files can.
  return isRewritingFree || (lastWrite.request - write.request < WORK_REQUESTS && laterReads < WORK_READS);
}

function isPreparation(record: ResultRecord, situation: ClearingSituation): boolean {
  const { now, lastWrite, isRewritingFree } = situation;
  const isRecentRead = record.subject.files.length > 0 && now.request - record.arrival.request < EXPECTED_REQUESTS;
  if (isRewritingFree || !isRecentRead) return false;
  return !lastWriteOf(record, situation) || record.arrival.request > (lastWrite?.request ?? 0);
}

/** The results that the agent is not expected to need, newest first. */
function* findCandidates(situation: ClearingSituation): Generator<ResultRecord> {
  const { records, now, keptRequests } = situation;
  const pointedAt = new Set<ResultRecord>();
  const reads = new Map<string, number>();
  let preparationTokens = 0;
  for (const record of records.toReversed()) {
    const file = fileNameOf(record.subject.files[0] ?? "");
    const laterReads = reads.get(file) ?? 0;
    reads.set(file, laterReads + 1);
    const prepares = isPreparation(record, situation);
    if (prepares) preparationTokens += record.tokens;
    const stays =
      !record.isClearable ||
      pointedAt.has(record) ||
      now.request - record.arrival.request < keptRequests ||
      // A small result that points at a large one has to go for that one to go.
      (record.tokens < MIN_RESULT_TOKENS && record.holders.length === 0) ||
      (prepares && preparationTokens <= PREPARATION_TOKENS) ||
      isWorkedOn(record, laterReads, situation);
    if (stays) for (const holder of record.holders) pointedAt.add(holder);
    else yield record;
  }
}

/** The results to clear now, oldest first: the latest candidates, as far back as gains most. */
export function chooseCleared(situation: ClearingSituation): ResultRecord[] {
  const { prices, contextTokens, isRewritingFree } = situation;
  const rewritePrice = isRewritingFree ? 0 : prices.cacheWrite - prices.cacheRead;
  const candidates = [...findCandidates(situation)];
  let savedTokens = 0;
  let best = { count: 0, gain: 0 };
  candidates.forEach((record, index) => {
    savedTokens += record.tokens - TOMBSTONE_TOKENS;
    const rewrittenTokens = contextTokens - record.offsetTokens - savedTokens;
    const gain = savedTokens * prices.cacheRead * EXPECTED_REQUESTS - rewrittenTokens * rewritePrice;
    if (savedTokens >= MIN_BATCH_TOKENS && gain > best.gain) best = { count: index + 1, gain };
  });
  return candidates.slice(0, best.count).reverse();
}
