/**
 * The part of an in-process plugin that no host's API shapes: its sessions, its `recall`, and the engine's run over
 * each request. OpenCode's guard and Pi's extension translate for it.
 */
import type { ConversationEvent } from "../../conversation/events.ts";
import { HistoryFollower, type Rewrites } from "../../conversation/follower.ts";
import { type Zone, zoneOf } from "../../deliver/account.ts";
import type { HostLimits } from "../../deliver/baseline.ts";
import { recallPage } from "../../deliver/recall.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat } from "../../store/heartbeat.ts";
import { loadSettings } from "../../system/settings.ts";
import { valueAt } from "../../system/values.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { describeError } from "../../text/user-error.ts";
import { formatCount } from "../../text/words.ts";
import { bookClearing, bookDefinitions, bookSteps } from "./booking.ts";
import { type AgentTools, engineOptionsOf, type HookContext, recordingFaults } from "./context.ts";

/** Each holds its context's text. One that is let go is rebuilt from its next request. */
const MAX_OPEN_SESSIONS = 16;
const BEAT_MS = 60_000;

/** Offered when the server, which has its own, is absent. */
export const RECALL = {
  name: "recall",
  description: "Read output that was cut, by the handle after `recall` in a result's first line.",
  properties: {
    handle: { type: "string" },
    lines: { type: "string", description: "120-180, or empty" },
    find: { type: "string", description: "literal text, or empty" },
  },
};

interface OpenSession {
  session: Session;
  follower: HistoryFollower;
  announcedZone: Zone;
}

export class Guard {
  readonly folder: string;
  readonly #hook: string;
  readonly #limits: HostLimits;
  readonly #sessions = new Map<string, OpenSession>();
  #beatMs = 0;

  /** `hook` is the name by which `doctor` knows this plugin. */
  constructor(hook: string, folder: string, limits: HostLimits) {
    this.#hook = hook;
    this.folder = folder;
    this.#limits = limits;
    recordBeat(hook, "loaded", folder);
  }

  /** Wraps a hook so that a fault leaves the host's result as it was. Hooks must assign only as their last step. */
  harmless<Args extends unknown[], Result>(hook: (...args: Args) => Result | Promise<Result>) {
    return (...args: Args) => recordingFaults(this.#hook, this.folder, () => hook(...args));
  }

  async open(id: string, tools: AgentTools): Promise<HookContext> {
    const { session } = this.#hold(id);
    const settings = await loadSettings(this.folder);
    if (Date.now() - this.#beatMs > BEAT_MS) {
      this.#beatMs = Date.now();
      recordBeat(this.#hook, "fired", this.folder);
    }
    bookDefinitions(session, tools.toolPrefix === undefined ? estimateTokens(JSON.stringify(RECALL)) : undefined);
    return { session, settings, ...tools };
  }

  /** What to change in a request that holds `history`. */
  async rewrite(id: string, history: ConversationEvent[], tools: AgentTools, windowTokens?: number): Promise<Rewrites> {
    const context = await this.open(id, tools);
    const { session, follower } = this.#hold(id);
    const rewrites = follower.follow(history, engineOptionsOf(context, windowTokens));
    // After a restart the engine goes through the whole history again, which must not be booked twice.
    for (const { id, savedTokens } of rewrites.progress.results) {
      if (Object.keys(savedTokens).length === 0 || !session.isFirst("steps", id)) continue;
      const calls = history.flatMap((event) => (event.kind === "result" ? event.result.call : []));
      bookSteps(session, savedTokens, calls.findLast((call) => call.id === id)?.kind);
    }
    for (const clearing of rewrites.progress.clearings) {
      if (session.isFirst("cleared", clearing.tombstones[0]?.id ?? "")) bookClearing(session, clearing);
    }
    return rewrites;
  }

  async recall(id: string, input: unknown): Promise<string> {
    const field = (name: string) => String(valueAt(input, [name]) ?? "") || undefined;
    try {
      const { session, settings } = await this.open(id, { hasRecall: true });
      const request = { handle: field("handle") ?? "", lines: field("lines"), find: field("find") };
      const text = await recallPage(request, session.limits.reply);
      return session.deliver("recall", { text, baseline: "" }, settings.zones);
    } catch (error) {
      return describeError(error);
    }
  }

  /** Books one request's usage. Gives a message for the user when the zone changed. */
  async usage(
    id: string,
    usage: { tokens: number; cachedTokens: number },
  ): Promise<{ zone: Zone; message: string } | undefined> {
    if (usage.tokens === 0) return undefined;
    const open = this.#hold(id);
    open.session.record({ kind: "usage", tokens: usage.tokens, cached: usage.cachedTokens });
    const zone = zoneOf(usage.tokens, (await loadSettings(this.folder)).zones);
    if (zone === open.announcedZone) return undefined;
    open.announcedZone = zone;
    return { zone, message: `Context is now ${zone}: ${formatCount(usage.tokens)} tokens` };
  }

  compacted(id: string): void {
    this.#hold(id).session.record({ kind: "compaction" });
  }

  /** The map is kept in order of use, so that the first entry is the one to let go. */
  #hold(id: string): OpenSession {
    const open = this.#sessions.get(id) ?? {
      session: new Session({ id, limits: this.#limits }),
      follower: new HistoryFollower(),
      announcedZone: "GREEN",
    };
    this.#sessions.delete(id);
    this.#sessions.set(id, open);
    const [oldest = id] = this.#sessions.keys();
    if (this.#sessions.size > MAX_OPEN_SESSIONS) this.#sessions.delete(oldest);
    return open;
  }
}
