/**
 * One conversation's account: books each reply in the ledger and announces a change of zone once.
 * The server and a host's hook each hold one for the same id, and learn of each other's records through the ledger.
 */
import { appendRecord, type LedgerRecord, readRecords, recentDays } from "../store/ledger.ts";
import { keyOf } from "../store/state.ts";
import type { Settings } from "../system/settings.ts";
import { sampleTokens } from "../text/tokens.ts";
import { formatCount } from "../text/words.ts";
import { Account, zoneOf } from "./account.ts";
import { COMMON_LIMITS, type HostLimits, viewText } from "./baseline.ts";
import type { ExactCounter } from "./exact-counts.ts";
import type { Reply } from "./reply.ts";
import { holdReplyLimit } from "./text.ts";

/** A session that is resumed after longer than this starts a new account. */
const RESUMED_DAYS = 7;

export interface SessionOptions {
  id: string;
  limits?: HostLimits;
  /** Absent in a short-lived process, whose records stay estimates. */
  counter?: ExactCounter;
  /** For calls that need not share a context, such as a day's commands in a terminal. */
  hasNoZones?: boolean;
}

type Zones = Settings["zones"];

export class Session {
  readonly limits: HostLimits;
  readonly #options: SessionOptions;
  readonly #account = new Account();
  /** How far each day's file has been read. */
  readonly #readBytes = new Map<string, number>();

  constructor(options: SessionOptions) {
    this.#options = options;
    this.limits = options.limits ?? COMMON_LIMITS;
  }

  /** Up to date with what any process has booked. */
  get account(): Account {
    const isFirstRead = this.#readBytes.size === 0;
    for (const day of recentDays(this.#options.hasNoZones ? 1 : isFirstRead ? RESUMED_DAYS : 2)) {
      const { records, next } = readRecords(day, this.#options.id, this.#readBytes.get(day));
      this.#readBytes.set(day, next);
      for (const record of records) this.#account.add(record);
    }
    return this.#account;
  }

  record(record: LedgerRecord): void {
    const dated = { at: new Date().toISOString(), ...record };
    if (!appendRecord(this.#options.id, dated)) this.#account.add(dated);
  }

  /** True the first time in a context that it is asked about these `parts`. */
  isFirst(...parts: string[]): boolean {
    const key = keyOf(...parts);
    if (this.account.marks.has(key)) return false;
    this.record({ kind: "mark", key });
    return true;
  }

  /** The last step of every call. Gives the text to send. */
  deliver(tool: string, reply: Reply, zones: Zones): string {
    const body = holdReplyLimit(reply.text, this.limits.reply);
    const note = this.announceZone(body, zones);
    const text = note ? `${body}${body.endsWith("\n") ? "" : "\n"}${note}` : body;
    this.book(tool, text, this.#baselineOf(reply), reply.sparedReads && true);
    return text;
  }

  /** A note, when showing `text` moves the context into another zone than the one last announced. */
  announceZone(text: string, zones: Zones): string | undefined {
    if (this.#options.hasNoZones) return undefined;
    const { contextTokens, announcedZone, isLowerBound } = this.account;
    // No text has more tokens than characters, so a short one need not be counted.
    if (zoneOf(contextTokens, zones) === announcedZone && zoneOf(contextTokens + text.length, zones) === announcedZone)
      return undefined;
    const tokens = contextTokens + sampleTokens(text);
    const zone = zoneOf(tokens, zones);
    // The provider's figure lags one result behind ours, so a small dip is no change.
    if (zone === announcedZone || zoneOf(tokens * 1.15, zones) === announcedZone) return undefined;
    this.record({ kind: "zone", zone });
    return `[thresh: context is now ${zone}, ${isLowerBound ? "at least" : "about"} ${formatCount(tokens)} tokens]`;
  }

  book(tool: string, shownText: string, baselineText: string, isUpperBound?: boolean): void {
    const shown = sampleTokens(shownText);
    // Two samples of nearly the same text differ by chance, which must not read as a saving.
    const isInside = baselineText !== "" && shownText.includes(baselineText);
    const baseline = isInside ? shown - sampleTokens(shownText.replace(baselineText, "")) : sampleTokens(baselineText);
    this.record({ kind: "reply", tool, shown, baseline, isUpperBound });
    this.#options.counter?.add([shownText, baselineText], ([exactShown = 0, exactBaseline = 0]) =>
      this.record({ kind: "exact", tool, shown: exactShown - shown, baseline: exactBaseline - baseline, isUpperBound }),
    );
  }

  #baselineOf({ text, baseline, sparedReads }: Reply): string {
    if (!sparedReads) return baseline ?? text;
    return sparedReads
      .filter(
        (read) =>
          this.isFirst("spared", read.file, read.text) && !this.account.marks.has(keyOf("read", read.file, read.text)),
      )
      .map((read) => viewText(read.text, this.limits.read, "head"))
      .join("");
  }

  /** Books a read by the host's own tool. One that an outline or slice had claimed to spare takes that saving back. */
  bookRead(source: { file: string; text: string; isWhole: boolean }, hostText: string, notes: string): void {
    const wasSpared = this.account.marks.has(keyOf("spared", source.file, source.text));
    const wasRead = this.account.marks.has(keyOf("read", source.file, source.text));
    if (source.isWhole) this.isFirst("read", source.file, source.text);
    if (wasSpared && !wasRead) this.book("read", hostText + notes, "", true);
    else this.book("read", hostText + notes, hostText);
  }
}
