/** Plays one agent's recorded events through the reducers and the engine, as a hook would, and prices both versions. */
import { isThreshTool, writtenTextOf } from "../conversation/calls.ts";
import { Conversation, type ConversationOptions, DEFAULT_WINDOW_TOKENS } from "../conversation/conversation.ts";
import { type CallKind, type ConversationEvent, STEPS } from "../conversation/events.ts";
import { isShortened } from "../conversation/markers.ts";
import { DEFINITION_TOKENS } from "../deliver/account.ts";
import type { HostLimits } from "../deliver/baseline.ts";
import { handleFor } from "../store/outputs.ts";
import type { Settings } from "../system/settings.ts";
import { estimateTokens } from "../text/tokens.ts";
import { type BillLine, Meter } from "./bill.ts";
import { type HiddenText, MissWatch, type VisibleText } from "./misses.ts";
import type { RecordedShells } from "./shells.ts";
import type { RecordedResult, TranscriptEvent } from "./transcript.ts";

/** What a host's own prompt and tools are taken to cost. Transcripts do not hold them. */
const PREFIX_TOKENS = 15_000;

/** No model's context is larger, so a transcript that passes this has a compaction that it does not record. */
const MAX_CONTEXT_TOKENS = 1_200_000;

const SINK_OF: Partial<Record<CallKind, BillLine>> = { read: "read", shell: "shell", search: "search", list: "search" };

/** From `request` on, the model sees `text` in place of that event's output. */
export interface Change {
  event: number;
  request: number;
  text: string;
}

export interface PlaybackOptions {
  settings: Settings;
  shells: RecordedShells;
  limits?: HostLimits;
  onChange?(change: Change): void;
}

export interface PlaybackCounts {
  requests: number;
  calls: number;
  edits: number;
  missedCalls: number;
  missedEdits: number;
}

/** An event of the current context, as the model would see it. */
interface Played {
  event: ConversationEvent;
  eventNumber: number;
  lines: [BillLine, number][];
  visible?: VisibleText;
  whole?: HiddenText;
}

export class Playback {
  readonly meter: Meter;
  readonly counts: PlaybackCounts = { requests: 0, calls: 0, edits: 0, missedCalls: 0, missedEdits: 0 };
  /** The context's size at each request. */
  readonly sizes = { without: [] as number[], with: [] as number[] };
  wasShortened = false;
  hasThinking = false;
  /** When the latest request that has a time was made. */
  lastSeconds?: number;
  readonly #options: PlaybackOptions;
  readonly #engineOptions: ConversationOptions;
  #conversation: Conversation;
  #misses = new MissWatch();
  #played: Played[] = [];
  #eventCount = 0;
  #requestNumber = -1;
  /** A host may write kept rows again after a compaction. The model did not produce those a second time. */
  #isAnswering = false;

  constructor(options: PlaybackOptions) {
    const { guard, prices } = options.settings;
    this.#options = options;
    this.#engineOptions = {
      ...guard,
      clear: guard.tombstones,
      prices,
      windowTokens: DEFAULT_WINDOW_TOKENS,
      store: handleFor,
    };
    this.#conversation = new Conversation(this.#engineOptions);
    this.meter = new Meter(prices);
    this.meter.add("definitions", -DEFINITION_TOKENS);
    this.meter.add("prefix", PREFIX_TOKENS);
  }

  async play(event: TranscriptEvent): Promise<void> {
    if (event.kind === "compaction") this.#keepFirst(0);
    else if (event.kind === "rewind") this.#keepFirst(event.eventCount);
    else if (event.kind === "request") this.#request(event.atSeconds, event.requestNumber);
    else if (event.kind === "result") await this.#result(event);
    else this.#note(event);
  }

  #note(event: Exclude<ConversationEvent, { kind: "result" | "request" }>): void {
    const before = this.#conversation.tokens;
    this.#conversation.note(event);
    const played = this.#remember(event);
    if (event.kind === "usage") {
      this.meter.reportUsage(event.cachedTokens);
      return;
    }
    this.hasThinking ||= event.kind === "thinking";
    const isOutput = event.kind === "answer" || event.kind === "thinking";
    this.#book(played, isOutput ? "prose" : "user", this.#conversation.tokens - before, isOutput);
    played.visible = this.#misses.show(event.text);
  }

  #request(atSeconds: number | undefined, requestNumber = this.#requestNumber + 1): void {
    if (this.meter.tokensWithout > MAX_CONTEXT_TOKENS) this.#keepFirst(0);
    this.#clear();
    this.#conversation.noteRequest(atSeconds);
    this.meter.request(atSeconds);
    this.#remember({ kind: "request", atSeconds });
    this.sizes.without.push(this.meter.tokensWithout);
    this.sizes.with.push(this.meter.tokensWith);
    this.#requestNumber = requestNumber;
    this.lastSeconds = atSeconds || this.lastSeconds;
    this.#isAnswering = true;
    this.counts.requests++;
  }

  #clear(): void {
    const clearing = this.#conversation.clearOldResults();
    if (!clearing) return;
    const tombstones = new Map(clearing.tombstones.map((tombstone) => [tombstone.id, tombstone]));
    for (const played of this.#played) {
      const tombstone = played.event.kind === "result" ? tombstones.get(played.event.result.call.id) : undefined;
      if (!tombstone) continue;
      this.#change(played, tombstone.text);
      played.lines.push(["clear", tombstone.savedTokens]);
      if (played.whole) this.#misses.hide(played.whole);
    }
    const savedTokens = clearing.tombstones.reduce((sum, tombstone) => sum + tombstone.savedTokens, 0);
    this.meter.clear(savedTokens, clearing.rewrittenTokens);
  }

  async #result(recorded: RecordedResult): Promise<void> {
    const { call, text: raw } = recorded.result;
    if (this.#isAnswering) this.#checkMisses(recorded);
    const wasShortened = recorded.wasRewritten || isThreshTool(call.name) || isShortened(recorded.result);
    this.wasShortened ||= wasShortened;
    const reduced = wasShortened ? raw : await this.#options.shells.reduce(recorded, this.#options.limits);
    const before = this.#conversation.tokens;
    const shown = this.#conversation.addResult({ ...recorded.result, text: reduced });
    const arrivedTokens = Object.values(shown.savedTokens).reduce((sum, tokens) => sum + tokens, shown.tokens);
    const rawTokens = reduced === raw ? arrivedTokens : estimateTokens(raw);

    const played = this.#remember({ kind: "result", result: recorded.result }, recorded.eventNumber);
    this.#book(played, "calls", this.#conversation.tokens - before - shown.tokens, true);
    this.#book(played, SINK_OF[call.kind] ?? "other", rawTokens);
    const savedTokens = { ...shown.savedTokens, reduce: rawTokens - arrivedTokens };
    for (const step of STEPS) this.#book(played, step, savedTokens[step] ?? 0);
    this.#misses.show(writtenTextOf(call.args));
    played.visible = this.#misses.show(raw);
    played.whole = { text: raw, tokens: rawTokens };
    if (shown.text !== raw) this.#change(played, shown.text);
    if (!reduced.includes(raw)) this.#misses.hide(played.whole);
  }

  #checkMisses({ result: { call } }: RecordedResult): void {
    const { fetched, missesQuotedLine } = this.#misses.check(call);
    this.counts.calls++;
    if (call.kind === "edit") this.counts.edits++;
    if (missesQuotedLine) this.counts.missedEdits++;
    if (fetched.length === 0) return;
    this.counts.missedCalls++;
    this.meter.miss(fetched.reduce((sum, { tokens }) => sum + tokens, 0));
  }

  #remember(event: ConversationEvent, eventNumber = this.#eventCount): Played {
    if (event.kind !== "request" && event.kind !== "usage") this.#eventCount++;
    const played = { event, eventNumber, lines: [] };
    this.#played.push(played);
    return played;
  }

  #book(played: Played, line: BillLine, tokens: number, isOutput = false): void {
    if (tokens === 0) return;
    played.lines.push([line, tokens]);
    if (isOutput && this.#isAnswering) this.meter.addOutput(line, tokens);
    else this.meter.add(line, tokens);
  }

  #change(played: Played, text: string): void {
    if (played.visible) played.visible.text = text;
    this.#options.onChange?.({ event: played.eventNumber, request: this.#requestNumber + 1, text });
  }

  /** Starts the context anew from its first events, in the form in which the model last saw them. */
  #keepFirst(eventCount: number): void {
    const earlier = this.#conversation;
    this.#played = this.#played.slice(0, eventCount);
    this.#conversation = new Conversation(this.#engineOptions);
    this.#misses = new MissWatch();
    this.#isAnswering = false;
    this.meter.restart(this.#played.flatMap(({ lines }) => lines));
    for (const played of this.#played) {
      const { event, visible } = played;
      if (event.kind === "request") this.#conversation.noteRequest(event.atSeconds);
      else if (event.kind !== "result") this.#conversation.note(event);
      else this.#conversation.adoptResult({ ...event.result, text: visible?.text ?? "" }, earlier);
      played.visible = visible && this.#misses.show(visible.text);
    }
  }
}
