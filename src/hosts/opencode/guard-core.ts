/** What the guard does, whichever version of OpenCode calls it. `version-1.ts` and `version-2.ts` translate. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { type Zone, zoneOf } from "../../deliver/account.ts";
import { recall } from "../../deliver/recall.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat } from "../../store/heartbeat.ts";
import { keyOf } from "../../store/state.ts";
import { loadSettings } from "../../system/settings.ts";
import { stringsIn, valueAt } from "../../system/values.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { describeError } from "../../text/user-error.ts";
import { formatCount } from "../../text/words.ts";
import { type HostShellResult, reduceShell } from "../native-shell.ts";
import { bookDefinitions, type HookContext, type HostRead, hasOutline, noteRead } from "../native-tools.ts";
import { type Item, OUTLINE_NOTE, planTombstones, type ToolResult } from "./tombstones.ts";

const MAX_OPEN_SESSIONS = 50;
const OUTLINE_TIMEOUT_MS = 10_000;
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

export interface Server {
  /** Its key in the user's config, which starts its tools' names. */
  key: string;
  /** What starts the command line. */
  command: string[];
}

/** Our entry among the user's servers: by its usual key, or by its command. */
export function findServer(entries: Iterable<readonly [string, unknown]>): Server | undefined {
  for (const [key, entry] of entries) {
    const words = stringsIn(valueAt(entry, ["command"]));
    const isOurs = key === "thresh" || (/thresh/i.test(words.join(" ")) && words.includes("serve"));
    const isOff = valueAt(entry, ["enabled"]) === false || valueAt(entry, ["disabled"]) === true;
    if (isOurs && !isOff)
      return { key, command: words.includes("serve") ? words.slice(0, words.indexOf("serve")) : words };
  }
  return undefined;
}

/** Whatever goes wrong in a hook, the host's result stays as it was. Hooks assign only as their last step. */
export function harmless<Args extends unknown[]>(hook: (...args: Args) => unknown): (...args: Args) => Promise<void> {
  return async (...args) => {
    try {
      await hook(...args);
    } catch {
      // See above.
    }
  };
}

export class Guard {
  readonly folder: string;
  /** Set while the model has the server's tools. */
  server?: Server;
  readonly #sessions = new Map<string, { session: Session; toastedZone: Zone }>();
  #beatMs = 0;

  constructor(folder: string) {
    this.folder = folder;
    recordBeat("opencode", "loaded", folder);
  }

  /** A tool's name without our server's prefix. */
  bareName(tool: string): string {
    const prefix = `${this.server?.key ?? "thresh"}_`;
    return tool.startsWith(prefix) ? tool.slice(prefix.length) : tool;
  }

  async shell(id: string, result: HostShellResult): Promise<string | undefined> {
    return reduceShell(result, await this.#open(id));
  }

  /** The outline to show instead, or the notes to put after the read. */
  async read(id: string, read: HostRead): Promise<{ outline?: string; notes?: string }> {
    const context = await this.#open(id);
    const outline = await this.#outline(id, read, context).catch(() => undefined);
    return outline ? { outline } : { notes: noteRead(read, context) };
  }

  async recall(id: string, input: unknown): Promise<string> {
    const field = (name: string) => String(valueAt(input, [name]) ?? "") || undefined;
    try {
      const { session, settings } = await this.#open(id);
      const text = await recall({ handle: field("handle") ?? "", lines: field("lines"), find: field("find") });
      return session.deliver("recall", { text, baseline: "" }, settings.zones);
    } catch (error) {
      return describeError(error);
    }
  }

  /** The text to send in place of each result that is replaced in this request. */
  async tombstones(id: string, items: readonly Item[]): Promise<Map<ToolResult, string>> {
    const { session, settings } = await this.#open(id);
    const mode = settings.guard.tombstones;
    if (mode === "off") return new Map();
    const { usage, marks } = session.account;
    // Some providers report no caching for a first request, so it takes two to tell.
    const mindsCache = mode === "auto" && (usage.hasCached || usage.reports < 2);
    const isReplaced = (call: string) => marks.has(keyOf("stale", call));
    const { texts, stale } = planTombstones(items, { folder: this.folder, mindsCache, isReplaced });
    for (const result of stale) if (!isReplaced(result.id)) session.isFirst("stale", result.id);
    for (const [result, text] of texts) {
      if (marks.has(keyOf("tombstone", result.id)) || !session.isFirst("tombstone", result.id)) continue;
      session.record({ kind: "tombstone", tokens: estimateTokens(result.text) - estimateTokens(text) });
    }
    return texts;
  }

  /** Books one step's `tokens`, as both versions report them. Gives a message for the user when the zone changed. */
  async usage(id: string, tokens: unknown): Promise<{ zone: Zone; message: string } | undefined> {
    const count = (...path: string[]) => Number(valueAt(tokens, path)) || 0;
    const cached = count("cache", "read") + count("cache", "write");
    const total = count("input") + cached + count("output");
    if (total === 0) return undefined;
    const held = this.#hold(id);
    held.session.record({ kind: "usage", tokens: total, cached });
    const zone = zoneOf(total, (await loadSettings(this.folder)).zones);
    if (zone === held.toastedZone) return undefined;
    held.toastedZone = zone;
    return { zone, message: `Context is now ${zone}: ${formatCount(total)} tokens` };
  }

  compacted(id: string): void {
    this.#hold(id).session.record({ kind: "compaction" });
  }

  #hold(id: string) {
    if (this.#sessions.size >= MAX_OPEN_SESSIONS && !this.#sessions.has(id)) this.#sessions.clear();
    const held = this.#sessions.get(id) ?? { session: new Session({ id }), toastedZone: "GREEN" };
    this.#sessions.set(id, held);
    return held;
  }

  async #open(id: string): Promise<HookContext> {
    const { session } = this.#hold(id);
    const settings = await loadSettings(this.folder);
    if (Date.now() - this.#beatMs > BEAT_MS) {
      this.#beatMs = Date.now();
      recordBeat("opencode", "fired", this.folder);
    }
    bookDefinitions(session, this.server ? undefined : estimateTokens(JSON.stringify(RECALL)));
    return { session, settings, toolPrefix: this.server && `${this.server.key}_` };
  }

  /** The guard has no parser, so the server's own command makes the outline, and books it. */
  async #outline(id: string, read: HostRead, { session, settings, toolPrefix }: HookContext) {
    const [program, ...words] = this.server?.command ?? [];
    const isLarge = read.lineCount > (settings.guard.readReminderLines || 250);
    if (!program || !settings.guard.outlineFirstRead || !read.isWhole || !isLarge || !hasOutline(read.file))
      return undefined;
    if (!session.isFirst("outlined", read.file)) return undefined;
    const options = { cwd: this.folder, timeout: OUTLINE_TIMEOUT_MS, env: { ...process.env, THRESH_SESSION: id } };
    const { stdout } = await promisify(execFile)(program, [...words, "skeleton", "--", read.file], options);
    const note = `${OUTLINE_NOTE} Get definitions with ${toolPrefix}symbol_slice, or read again for the whole file]`;
    return stdout.length < read.text.length ? stdout.trimEnd() + note : undefined;
  }
}
