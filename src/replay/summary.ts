/** Replays transcripts one after another, and adds up what `thresh replay` reports. */
import type { Prices } from "../conversation/prices.ts";
import type { Settings } from "../system/settings.ts";
import { addBill, type Bill, type BillLine, emptyBill, SAVINGS, SINKS } from "./bill.ts";
import { type Change, Playback, type PlaybackCounts } from "./playback.ts";
import { RecordedShells } from "./shells.ts";
import type { RecordReader, Transcript, TranscriptEvent } from "./transcript.ts";

export interface TranscriptFigures extends PlaybackCounts {
  name: string;
  format: string;
  /** The modelled bill without Thresh, in input tokens at the uncached price, and the share of it that is saved. */
  bill: number;
  savedShare: number;
  wasShortened: boolean;
  hasThinking: boolean;
}

const costOf = (bill: Bill, lines: readonly BillLine[]) => lines.reduce((sum, line) => sum + bill[line].cost, 0);
const peakOf = (sizes: readonly number[]) => sizes.reduce((peak, size) => Math.max(peak, size), 0);

function hasText(event: TranscriptEvent): boolean {
  const holder = event.kind === "result" ? event.result : event;
  return !("text" in holder) || typeof holder.text === "string";
}

/** A record of a known kind but in an unknown shape is passed over too, so that one line cannot cost the whole file. */
function eventsOf(record: unknown, read: RecordReader): TranscriptEvent[] | undefined {
  try {
    const events = read(record);
    return events?.every(hasText) ? events : undefined;
  } catch {
    return undefined;
  }
}

export class ReplaySummary {
  readonly prices: Prices;
  readonly lines = emptyBill();
  readonly transcripts: TranscriptFigures[] = [];
  /** Records that did not parse, and those of a kind that is not known. */
  readonly passedOver = { unreadable: 0, unknown: 0 };
  largest?: { name: string; without: number[]; with: number[] };
  readonly #settings: Settings;
  readonly #shells: RecordedShells;
  readonly #sinceMs: number;

  /** Conversations whose last request was before `sinceMs` are left out. */
  constructor(settings: Settings, sinceMs = 0) {
    this.#sinceMs = sinceMs;
    this.#settings = settings;
    this.#shells = new RecordedShells(settings);
    this.prices = settings.prices;
  }

  get bill(): number {
    return costOf(this.lines, SINKS);
  }

  get savedShare(): number {
    return costOf(this.lines, SAVINGS) / this.bill || 0;
  }

  get medianSavedShare(): number {
    const shares = this.transcripts.map(({ savedShare }) => savedShare).sort((a, b) => a - b);
    return shares[shares.length >> 1] ?? 0;
  }

  count(key: keyof PlaybackCounts): number {
    return this.transcripts.reduce((sum, figures) => sum + figures[key], 0);
  }

  async replay(
    { name, format, limits, hasRelativeTimes, records, read }: Transcript,
    onChange?: (change: Change) => void,
  ): Promise<void> {
    this.#shells.forgetRuns();
    const playback = new Playback({ settings: this.#settings, shells: this.#shells, limits, onChange });
    for await (const record of records) {
      const events = eventsOf(record, read);
      if (!events) this.passedOver[record === undefined ? "unreadable" : "unknown"]++;
      for (const event of events ?? []) await playback.play(event);
    }
    const { meter, counts, sizes, wasShortened, hasThinking, lastSeconds = Infinity } = playback;
    const isTooOld = !hasRelativeTimes && lastSeconds * 1000 < this.#sinceMs;
    if (counts.requests === 0 || isTooOld) return;
    const bill = costOf(meter.bill, SINKS);
    const savedShare = costOf(meter.bill, SAVINGS) / bill || 0;
    this.transcripts.push({ name, format, bill: Math.round(bill), savedShare, ...counts, wasShortened, hasThinking });
    addBill(this.lines, meter.bill);
    if (peakOf(sizes.without) > peakOf(this.largest?.without ?? [])) this.largest = { name, ...sizes };
  }
}
