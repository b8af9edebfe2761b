/**
 * Runs the engine for a host that stores its results as they came, and lets a hook rewrite each request.
 * What the model sees is then a function of the request's own messages. So no pointer can outlive its text, and a
 * resume, a fork or a restart sends the same earlier bytes without anything having been stored.
 */
import { type Clearing, Conversation, type ConversationOptions } from "./conversation.ts";
import type { ConversationEvent } from "./events.ts";
import type { ShownResult } from "./shorten.ts";

/** What the engine has done since the last request, for the ledger. After a restart, that is all that it ever did. */
export interface EngineProgress {
  results: { id: string; savedTokens: ShownResult["savedTokens"] }[];
  clearings: Clearing[];
}

export interface Rewrites {
  /** The text to send in place of a result, by its call's id. */
  texts: ReadonlyMap<string, string>;
  voidedThinking: ReadonlySet<string>;
  progress: EngineProgress;
}

/** Hosts add and drop reminders in what the user said, so only results are compared in full. */
function isSameEvent(first: ConversationEvent, second: ConversationEvent | undefined): boolean {
  if (first.kind !== "result" || second?.kind !== "result") return first.kind === second?.kind;
  return first.result.call.id === second.result.call.id && first.result.text === second.result.text;
}

/** The engine's state after some of a history's events. */
class Run {
  readonly options: ConversationOptions;
  readonly texts = new Map<string, string>();
  readonly voidedThinking = new Set<string>();
  events: readonly ConversationEvent[] = [];
  readonly #conversation: Conversation;

  constructor(options: ConversationOptions) {
    this.options = options;
    this.#conversation = new Conversation(options);
  }

  /** `events` must start with those that it has already taken. */
  advance(events: readonly ConversationEvent[]): EngineProgress {
    const progress: EngineProgress = { results: [], clearings: [] };
    for (const [index, event] of events.entries()) {
      if (index < this.events.length) continue;
      // A request's time is known only once the history holds its answer.
      const previous = events[index - 1];
      if (previous?.kind === "request") this.#conversation.noteRequest(previous.atSeconds);
      this.#take(event, progress);
    }
    this.events = events;
    return progress;
  }

  #take(event: ConversationEvent, progress: EngineProgress): void {
    if (event.kind === "result") {
      const { id } = event.result.call;
      const { text, savedTokens } = this.#conversation.addResult(event.result);
      if (text !== event.result.text) this.texts.set(id, text);
      progress.results.push({ id, savedTokens });
    } else if (event.kind === "request") {
      const clearing = this.#conversation.clearOldResults();
      for (const { id, text } of clearing?.tombstones ?? []) this.texts.set(id, text);
      for (const id of clearing?.voidedThinking ?? []) this.voidedThinking.add(id);
      if (clearing) progress.clearings.push(clearing);
    } else {
      this.#conversation.note(event);
    }
  }
}

export class HistoryFollower {
  #run?: Run;

  /** `history` is all that the next request holds. New options take effect where a user's turn opens. */
  follow(history: readonly ConversationEvent[], options: ConversationOptions): Rewrites {
    const events: ConversationEvent[] = [...history, { kind: "request" }];
    const last = this.#run;
    const continues = last?.events.every((event, index) => isSameEvent(event, events[index]));
    const opensTurn = history.findLast(({ kind }) => kind === "user" || kind === "request")?.kind === "user";
    const hasNewOptions = JSON.stringify(options) !== JSON.stringify(last?.options);
    const run = last && continues && !(opensTurn && hasNewOptions) ? last : new Run(options);
    // A fault half way leaves a run that cannot be continued.
    this.#run = undefined;
    const progress = run.advance(events);
    this.#run = run;
    return { texts: run.texts, voidedThinking: run.voidedThinking, progress };
  }
}
