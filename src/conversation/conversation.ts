/**
 * The conversation engine: one context of one agent. It is told what happens, in order, and answers what the model
 * should see. It has no disk and no clock, so the same events always give the same text. A compaction starts a new one.
 */
import { estimateTokens } from "../text/tokens.ts";
import { isAskedAgain } from "./asked-again.ts";
import { bareToolName, requestKeyOf, writtenFilesOf, writtenTextOf } from "./calls.ts";
import { chooseCleared, isClearable } from "./clear.ts";
import type { ConversationEvent, ToolResult } from "./events.ts";
import { fileNameOf, normalisePath, subjectOf } from "./files.ts";
import { holdsPointer } from "./markers.ts";
import type { Prices } from "./prices.ts";
import type { Moment, ResultRecord } from "./record.ts";
import { type ShownResult, shortenResult } from "./shorten.ts";
import { Sources } from "./sources.ts";
import { THINNING_NOTE } from "./thin.ts";
import { type ClearingMode, Timing } from "./timing.ts";
import { formatTombstone } from "./tombstone.ts";

export interface ConversationOptions {
  thin: boolean;
  group: boolean;
  point: boolean;
  /** Must be `off` for an agent that has no `recall`. */
  clear: ClearingMode;
  prices: Prices;
  /** The size of the model's context window. */
  windowTokens: number;
  /** Stores a text for `recall`, and gives its handle. Undefined when the text could not be stored. */
  store(text: string): string | undefined;
}

export const DEFAULT_WINDOW_TOKENS = 200_000;

export interface Clearing {
  tombstones: { id: string; text: string; savedTokens: number }[];
  /** The thinking blocks that came after a cleared result. They are void now, and must be left out of requests. */
  voidedThinking: string[];
  /** How much of what follows was in the provider's cache, and has to be written to it again. */
  rewrittenTokens: number;
}

export class Conversation {
  readonly #options: ConversationOptions;
  readonly #timing: Timing;
  readonly #sources = new Sources();
  /** The results that are not cleared, oldest first. Those of edits and writes are not kept. */
  readonly #records: ResultRecord[] = [];
  readonly #recordsById = new Map<string, ResultRecord>();
  readonly #writes = new Map<string, Moment>();
  #lastWrite?: Moment;
  #thinning?: ResultRecord;
  #tokens = 0;

  constructor(options: ConversationOptions) {
    this.#options = options;
    this.#timing = new Timing(options);
  }

  /** The estimated size of the context, without the host's own prompt and tools. */
  get tokens(): number {
    return this.#tokens;
  }

  /** Takes any event but a result or a request, which have answers. */
  note(event: Exclude<ConversationEvent, { kind: "result" | "request" }>): void {
    this.#timing.note(event);
    if (event.kind !== "usage") this.#tokens += estimateTokens(event.text);
  }

  /** What the model is to see of a result that has just arrived. */
  addResult(result: ToolResult): ShownResult {
    const { thin, group, point } = this.#options;
    const record = this.#openRecord(result);
    // `recall` is the way back to any text, so it never points.
    const mayPoint = point && bareToolName(result.call.name) !== "recall";
    const shown = shortenResult({
      record,
      thin,
      group,
      needsThinningNote: this.#thinning?.isCleared ?? true,
      sources: mayPoint ? this.#sources.find(record) : [],
      isAskedAgain: (pointed) => isAskedAgain(pointed, this.#sources.versionsOf(record).at(-1), this.#lastWrite),
      describeHolder: (holder) => this.#sources.describe(holder, record),
    });
    record.holders = [...new Set(record.pointers.map(({ holder }) => holder))];
    this.#closeRecord(record);
    return shown;
  }

  /**
   * Takes a result that the model already has in this form, for a host that stores what it was given.
   * If `earlier` shortened it, later results can still point at its lines. Otherwise it can only be cleared.
   */
  adoptResult(result: ToolResult, earlier?: Conversation): void {
    const record = this.#openRecord(result);
    record.tokens = estimateTokens(result.text);
    const known = earlier === undefined ? undefined : earlier.#recordsById.get(result.call.id);
    if (known && result.text.includes(known.shownText.trim())) this.#carryOver(known, record);
    else if (holdsPointer(result.text)) record.holders = this.#sources.relativesOf(record);
    this.#closeRecord(record);
  }

  /** A request has gone to the model. */
  noteRequest(atSeconds?: number): void {
    this.#timing.noteRequest(atSeconds);
  }

  /** To be asked just before a request, where the host lets history change. Gives the results to replace from now on. */
  clearOldResults(): Clearing | undefined {
    const opportunity = this.#timing.opportunity(this.#tokens);
    if (!opportunity) return undefined;
    const { now } = this.#timing;
    const history = { records: this.#records, writes: this.#writes, lastWrite: this.#lastWrite };
    const chosen = chooseCleared({ ...opportunity, ...history, now, contextTokens: this.#tokens });
    const [first] = chosen;
    const handles = chosen.flatMap((record) => this.#options.store(record.result.text) ?? []);
    // A result that stayed could point at any of the others, so it is all or none.
    if (!first || handles.length < chosen.length) return undefined;

    const tombstones = chosen.map((record, index) => {
      const text = formatTombstone(record, handles[index] ?? "");
      return { id: record.result.call.id, text, savedTokens: record.tokens - estimateTokens(text) };
    });
    this.#forget(new Map(chosen.map((record, index) => [record, tombstones[index]?.savedTokens ?? 0])), first);
    return {
      tombstones,
      voidedThinking: this.#timing.noteClearing(first.arrival),
      rewrittenTokens: opportunity.isCacheLost ? 0 : this.#tokens - first.offsetTokens,
    };
  }

  #openRecord(result: ToolResult): ResultRecord {
    const { call, text } = result;
    const subject = subjectOf(call);
    this.#tokens += estimateTokens(writtenTextOf(call.args));
    return {
      result,
      subject,
      requestKey: requestKeyOf(call),
      arrival: this.#timing.noteResult(),
      offsetTokens: this.#tokens,
      shownText: text,
      tokens: 0,
      lines: [],
      firstLine: 1,
      pointers: [],
      holders: [],
      isClearable: isClearable(result, subject),
      isCleared: false,
    };
  }

  #closeRecord(record: ResultRecord): void {
    const { call, isError } = record.result;
    this.#tokens += record.tokens;
    if (call.kind === "read" && record.shownText.slice(0, 1000).includes(THINNING_NOTE)) this.#thinning = record;
    if (call.kind !== "edit" && call.kind !== "write") {
      this.#records.push(record);
      this.#recordsById.set(call.id, record);
      this.#sources.add(record);
    } else if (!isError) {
      this.#lastWrite = record.arrival;
      for (const file of writtenFilesOf(call)) this.#writes.set(fileNameOf(normalisePath(file)), record.arrival);
    }
  }

  /** Gives `record` what was known of the same result before, as far as the results that it points at are still here. */
  #carryOver(known: ResultRecord, record: ResultRecord): void {
    const here = (holder: ResultRecord) => this.#recordsById.get(holder.result.call.id) ?? [];
    const pointers = known.pointers.flatMap((pointer) =>
      [here(pointer.holder)].flat().flatMap((holder) => (holder.lines.length > 0 ? { ...pointer, holder } : [])),
    );
    const lines = pointers.length === known.pointers.length ? known.lines : [];
    const { result, shownText, firstLine } = known;
    Object.assign(record, { result, shownText, firstLine, lines, pointers, holders: known.holders.flatMap(here) });
  }

  /** Takes the cleared results out, and moves up those that follow them. */
  #forget(savedTokens: ReadonlyMap<ResultRecord, number>, first: ResultRecord): void {
    let removedTokens = 0;
    for (const record of this.#records.splice(this.#records.lastIndexOf(first))) {
      if (savedTokens.has(record)) {
        removedTokens += savedTokens.get(record) ?? 0;
        this.#recordsById.delete(record.result.call.id);
        Object.assign(record, { isCleared: true, lines: [], shownText: "", result: { ...record.result, text: "" } });
      } else {
        record.offsetTokens -= removedTokens;
        this.#records.push(record);
      }
    }
    this.#tokens -= removedTokens;
  }
}
