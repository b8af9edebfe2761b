/**
 * The plugin's mod, which runs inside Claude Code. It relays results to one `thresh` child process and puts the answers
 * in their place. It never changes, repeats or allows a call, and on any fault a result stays as it was.
 * Claude Code checks a mod's source, and lets `$` be passed only to functions at the top of the same file.
 */
import type { CompactEvent, CompactResult, ModHost, Register, Row } from "./mod-api.ts";
import type { ApiMessage, Block, ModExchanges } from "./mod-protocol.ts";

const CHILD_COMMAND = ["thresh", "hook", "claude-code", "--mod"];
const OUR_TOOL = /^mcp__(?:plugin_thresh_core|thresh)__/;

/** A child that ends this often without an answer is not started again. */
const MAX_STARTS = 3;

/** Enough for the largest output that is reduced. A child that takes longer is stuck, and is closed. */
const ANSWER_TIMEOUT_MS = 30_000;

interface Context {
  /** A mark of each result that the last request held. */
  sent: string[];
  /** The ids of the results relayed since. */
  relayed: Set<string>;
}

let child: unknown;
let starts = 0;
let queue: Promise<unknown> = Promise.resolve();
let deferTools: string[] = [];
let isInteractive = false;
let plannedTexts: Record<string, string> | undefined;

/** By agent. A context that is missing here is sent to the child whole. */
const contexts = new Map<string | undefined, Context>();
const offeredTools = new Map<string | undefined, Set<string>>();
const calls = new Map<string, { args: unknown; response: unknown }>();

async function exchange($: ModHost, question: object): Promise<object | undefined> {
  const token = child;
  const watchdog = $.clock.after(ANSWER_TIMEOUT_MS, () => void $.process.close({ token }).catch(() => {}));
  try {
    await $.process.send({ token, text: `${JSON.stringify(question)}\n` });
    let line = "";
    while (!line.endsWith("\n")) {
      const piece = await $.process.read({ token });
      if (piece.exit) throw new Error("the child ended");
      if (piece.stream === "stdout") line += piece.text;
    }
    return JSON.parse(line) ?? undefined;
  } finally {
    watchdog.cancel();
  }
}

async function askInTurn($: ModHost, question: object): Promise<object | undefined> {
  if (!child && starts >= MAX_STARTS) return undefined;
  try {
    if (!child) {
      const isRestart = starts++ > 0;
      child = (await $.process.open({ argv: CHILD_COMMAND })).token;
      const started = await exchange($, { kind: "start", project: await $.session.root() });
      deferTools = (started as ModExchanges["start"]["answer"] | undefined)?.deferTools ?? [];
      if (isRestart) await exchange($, { kind: "fault", step: "its child process" });
    }
    const answer = await exchange($, question);
    starts = 1;
    return answer;
  } catch {
    if (child) await $.process.close({ token: child }).catch(() => {});
    child = undefined;
    contexts.clear();
    return undefined;
  }
}

/** Questions go one at a time. Undefined on any fault. */
function ask<Kind extends keyof ModExchanges>($: ModHost, kind: Kind, question: ModExchanges[Kind]["question"]) {
  const answer = queue.then(() => askInTurn($, { kind, ...question }));
  queue = answer;
  return answer as Promise<ModExchanges[Kind]["answer"] | undefined>;
}

/** Pictures are large, and the child has no use for them. */
function withoutMedia(block: Block): Block {
  if (block.type === "image" || block.type === "document") return { type: block.type };
  return Array.isArray(block.content) ? { ...block, content: block.content.map(withoutMedia) } : block;
}

const slim = (history: ApiMessage[]) =>
  history.map(({ role, content }) => ({ role, content: content.map(withoutMedia) }));

/**
 * Tells the child of a request, with the whole history unless that has only grown by the results relayed.
 * This one check covers compaction, `/clear`, rewinds, resumes, forks and the host's own clearing.
 */
async function announceRequest($: ModHost, agent: string | undefined): Promise<void> {
  const session = await $.session.id();
  const found = await $.session.messages({ as: "api", agentId: agent });
  const history = Array.isArray(found) ? found : [];
  const results = history.flatMap(({ content }) => content.filter(({ type }) => type === "tool_result"));
  const sent = [session, ...results.map(({ tool_use_id, content }) => `${tool_use_id} ${content?.length}`)];
  const last = contexts.get(agent);
  const added = results.slice((last?.sent.length ?? 1) - 1);
  const hasOnlyGrown =
    last?.sent.every((mark, index) => mark === sent[index]) &&
    added.length === last.relayed.size &&
    added.every(({ tool_use_id = "" }) => last.relayed.has(tool_use_id));
  contexts.delete(agent);
  const isTold = await ask($, "request", { session, agent, history: hasOnlyGrown ? undefined : slim(history) });
  if (isTold) contexts.set(agent, { sent, relayed: new Set() });
}

async function shortenBlock($: ModHost, block: Block, tool: string, agent: string | undefined): Promise<Block[]> {
  const id = block.tool_use_id ?? "";
  const call = calls.get(id);
  calls.delete(id);
  if (block.type !== "tool_result" || !call || !contexts.has(agent)) return [block];
  const place = { session: await $.session.id(), agent, cwd: await $.session.cwd() };
  const offered = [...(offeredTools.get(agent) ?? [])];
  const answer = await ask($, "result", { ...place, ...call, block: withoutMedia(block), tool, offered });
  if (answer) contexts.get(agent)?.relayed.add(id);
  const { text, notes } = answer ?? {};
  return [text === undefined ? block : { ...block, content: text }, ...(notes ? [{ type: "text", text: notes }] : [])];
}

/** The rows with `texts` in place of their results. Thinking that follows a changed result is void, and goes. */
function replaceResults(rows: readonly Row[], texts: Record<string, string>): Row[] {
  let hasChanged = false;
  return rows.flatMap((row) => {
    const isThinking = row.role === "assistant" && row.text === "" && row.toolUses.length === 0;
    if (!row.toolResults?.some(({ tool_use_id }) => tool_use_id in texts)) return hasChanged && isThinking ? [] : [row];
    hasChanged = true;
    const toolResults = row.toolResults.map(({ tool_use_id, text, isError }) => ({
      tool_use_id,
      text: texts[tool_use_id] ?? text,
      isError,
    }));
    return [{ role: row.role, text: row.text, toolUses: [], toolResults }];
  });
}

/** A compaction keeps the last results, and may have taken what their pointers named. */
async function mendCompaction($: ModHost, event: CompactEvent, result: CompactResult): Promise<CompactResult> {
  if (!result.messages) return result;
  const results = result.messages.flatMap((row) => row.toolResults ?? []);
  const kept = Object.fromEntries(results.map(({ tool_use_id, text }) => [tool_use_id, text]));
  const answer = await ask($, "compacted", { session: await $.session.id(), agent: event.agentId, kept });
  return answer ? { ...result, messages: replaceResults(result.messages, answer.texts) } : result;
}

async function clearOldResults($: ModHost): Promise<void> {
  const session = await $.session.id();
  const history = await $.session.messages({ as: "api" });
  if (!Array.isArray(history)) return;
  const offered = [...(offeredTools.get(undefined) ?? [])];
  const windowTokens = (await $.session.usage()).context.window;
  const plan = await ask($, "plan", { session, history: slim(history), offered, windowTokens });
  contexts.delete(undefined);
  if (!plan || Object.keys(plan.texts).length === 0) return;
  plannedTexts = plan.texts;
  try {
    if ((await $.session.compact()).messages) await ask($, "cleared", { session });
  } finally {
    plannedTexts = undefined;
  }
}

async function start($: ModHost): Promise<void> {
  // The plain hook stands down when this names its own host. A bare flag would be inherited by a nested Claude Code.
  await $.env.set("THRESH_MOD", (await $.process.hookEnv()).CLAUDE_PID ?? "");
  await ask($, "start", { project: await $.session.root() });
  // The plugin's SessionStart hook has told the user if `thresh` is missing.
  if (!child) starts = MAX_STARTS;
}

export const register: Register = (on) => {
  on("session.start", async ($, event, next) => {
    isInteractive = event.isInteractive;
    await start($);
    return next(event);
  });

  on("tool.describe", async (_, event, next) => {
    const described = await next(event);
    await queue;
    return deferTools.includes(event.tool) ? { ...described, isDeferred: true } : described;
  });

  on("tool.offer", async (_, event, next) => {
    const answer = await next(event);
    if (OUR_TOOL.test(event.tool) && answer.isOffered) {
      offeredTools.set(event.agentId, (offeredTools.get(event.agentId) ?? new Set<string>()).add(event.tool));
    }
    return answer;
  });

  on("turn.step", async function* ($, event, next) {
    await announceRequest($, event.agentId).catch(() => {
      contexts.delete(event.agentId);
      return ask($, "fault", { step: "a request" });
    });
    const step = yield* next(event);
    if (step.usage) await ask($, "usage", { session: await $.session.id(), agent: event.agentId, usage: step.usage });
    return step;
  });

  on("tool.call", async (_, event, next) => {
    const outcome = await next(event);
    const { tool, tool_use_id, agentId: _agent, ...args } = event;
    calls.set(tool_use_id, { args, response: tool === "Bash" || tool === "PowerShell" ? outcome.result : undefined });
    return outcome;
  });

  on("session.append", { door: "tool-result" }, async ($, event, next) => {
    const content: Block[] = [];
    for (const block of event.message.content)
      content.push(...(await shortenBlock($, block, event.origin.tool, event.agentId)));
    return next({ ...event, message: { ...event.message, content } });
  });

  on("session.compact", async ($, event, next) => {
    const texts = event.trigger === "plugin" ? plannedTexts : undefined;
    return texts ? { messages: replaceResults(event.messages, texts) } : mendCompaction($, event, await next(event));
  });

  on("turn.complete", async ($, event, next) => {
    const completed = await next(event);
    // Claude Code 2.1 lets a plugin compact only between the turns of a terminal session.
    if (event.agentId !== undefined) contexts.delete(event.agentId);
    else if (isInteractive && !event.isAborted)
      await clearOldResults($).catch(() => ask($, "fault", { step: "clearing" }));
    return completed;
  });
};
