// Built from src/hosts/claude-code/mod.ts, which has the comments. Edit that file, and run `npm run build`.
"use strict";
const CHILD_COMMAND = ["thresh", "hook", "claude-code", "--mod"];
const OUR_TOOL = /^mcp__(?:plugin_thresh_core|thresh)__/;
const MAX_STARTS = 3;
const ANSWER_TIMEOUT_MS = 3e4;
let child;
let starts = 0;
let queue = Promise.resolve();
let deferTools = [];
let isInteractive = false;
let plannedTexts;
const contexts = /* @__PURE__ */ new Map();
const offeredTools = /* @__PURE__ */ new Map();
const calls = /* @__PURE__ */ new Map();
async function exchange($, question) {
  const token = child;
  const watchdog = $.clock.after(ANSWER_TIMEOUT_MS, () => void $.process.close({ token }).catch(() => {
  }));
  try {
    await $.process.send({ token, text: `${JSON.stringify(question)}
` });
    let line = "";
    while (!line.endsWith("\n")) {
      const piece = await $.process.read({ token });
      if (piece.exit) throw new Error("the child ended");
      if (piece.stream === "stdout") line += piece.text;
    }
    return JSON.parse(line) ?? void 0;
  } finally {
    watchdog.cancel();
  }
}
async function askInTurn($, question) {
  if (!child && starts >= MAX_STARTS) return void 0;
  try {
    if (!child) {
      const isRestart = starts++ > 0;
      child = (await $.process.open({ argv: CHILD_COMMAND })).token;
      const started = await exchange($, { kind: "start", project: await $.session.root() });
      deferTools = started?.deferTools ?? [];
      if (isRestart) await exchange($, { kind: "fault", step: "its child process" });
    }
    const answer = await exchange($, question);
    starts = 1;
    return answer;
  } catch {
    if (child) await $.process.close({ token: child }).catch(() => {
    });
    child = void 0;
    contexts.clear();
    return void 0;
  }
}
function ask($, kind, question) {
  const answer = queue.then(() => askInTurn($, { kind, ...question }));
  queue = answer;
  return answer;
}
function withoutMedia(block) {
  if (block.type === "image" || block.type === "document") return { type: block.type };
  return Array.isArray(block.content) ? { ...block, content: block.content.map(withoutMedia) } : block;
}
const slim = (history) => history.map(({ role, content }) => ({ role, content: content.map(withoutMedia) }));
async function announceRequest($, agent) {
  const session = await $.session.id();
  const found = await $.session.messages({ as: "api", agentId: agent });
  const history = Array.isArray(found) ? found : [];
  const results = history.flatMap(({ content }) => content.filter(({ type }) => type === "tool_result"));
  const sent = [session, ...results.map(({ tool_use_id, content }) => `${tool_use_id} ${content?.length}`)];
  const last = contexts.get(agent);
  const added = results.slice((last?.sent.length ?? 1) - 1);
  const hasOnlyGrown = last?.sent.every((mark, index) => mark === sent[index]) && added.length === last.relayed.size && added.every(({ tool_use_id = "" }) => last.relayed.has(tool_use_id));
  contexts.delete(agent);
  const isTold = await ask($, "request", { session, agent, history: hasOnlyGrown ? void 0 : slim(history) });
  if (isTold) contexts.set(agent, { sent, relayed: /* @__PURE__ */ new Set() });
}
async function shortenBlock($, block, tool, agent) {
  const id = block.tool_use_id ?? "";
  const call = calls.get(id);
  calls.delete(id);
  if (block.type !== "tool_result" || !call || !contexts.has(agent)) return [block];
  const place = { session: await $.session.id(), agent, cwd: await $.session.cwd() };
  const offered = [...offeredTools.get(agent) ?? []];
  const answer = await ask($, "result", { ...place, ...call, block: withoutMedia(block), tool, offered });
  if (answer) contexts.get(agent)?.relayed.add(id);
  const { text, notes } = answer ?? {};
  return [text === void 0 ? block : { ...block, content: text }, ...notes ? [{ type: "text", text: notes }] : []];
}
function replaceResults(rows, texts) {
  let hasChanged = false;
  return rows.flatMap((row) => {
    const isThinking = row.role === "assistant" && row.text === "" && row.toolUses.length === 0;
    if (!row.toolResults?.some(({ tool_use_id }) => tool_use_id in texts)) return hasChanged && isThinking ? [] : [row];
    hasChanged = true;
    const toolResults = row.toolResults.map(({ tool_use_id, text, isError }) => ({
      tool_use_id,
      text: texts[tool_use_id] ?? text,
      isError
    }));
    return [{ role: row.role, text: row.text, toolUses: [], toolResults }];
  });
}
async function mendCompaction($, event, result) {
  if (!result.messages) return result;
  const results = result.messages.flatMap((row) => row.toolResults ?? []);
  const kept = Object.fromEntries(results.map(({ tool_use_id, text }) => [tool_use_id, text]));
  const answer = await ask($, "compacted", { session: await $.session.id(), agent: event.agentId, kept });
  return answer ? { ...result, messages: replaceResults(result.messages, answer.texts) } : result;
}
async function clearOldResults($) {
  const session = await $.session.id();
  const history = await $.session.messages({ as: "api" });
  if (!Array.isArray(history)) return;
  const offered = [...offeredTools.get(void 0) ?? []];
  const windowTokens = (await $.session.usage()).context.window;
  const plan = await ask($, "plan", { session, history: slim(history), offered, windowTokens });
  contexts.delete(void 0);
  if (!plan || Object.keys(plan.texts).length === 0) return;
  plannedTexts = plan.texts;
  try {
    if ((await $.session.compact()).messages) await ask($, "cleared", { session });
  } finally {
    plannedTexts = void 0;
  }
}
async function start($) {
  await $.env.set("THRESH_MOD", (await $.process.hookEnv()).CLAUDE_PID ?? "");
  await ask($, "start", { project: await $.session.root() });
  if (!child) starts = MAX_STARTS;
}
export const register = (on) => {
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
      offeredTools.set(event.agentId, (offeredTools.get(event.agentId) ?? /* @__PURE__ */ new Set()).add(event.tool));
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
    calls.set(tool_use_id, { args, response: tool === "Bash" || tool === "PowerShell" ? outcome.result : void 0 });
    return outcome;
  });
  on("session.append", { door: "tool-result" }, async ($, event, next) => {
    const content = [];
    for (const block of event.message.content)
      content.push(...await shortenBlock($, block, event.origin.tool, event.agentId));
    return next({ ...event, message: { ...event.message, content } });
  });
  on("session.compact", async ($, event, next) => {
    const texts = event.trigger === "plugin" ? plannedTexts : void 0;
    return texts ? { messages: replaceResults(event.messages, texts) } : mendCompaction($, event, await next(event));
  });
  on("turn.complete", async ($, event, next) => {
    const completed = await next(event);
    if (event.agentId !== void 0) contexts.delete(event.agentId);
    else if (isInteractive && !event.isAborted)
      await clearOldResults($).catch(() => ask($, "fault", { step: "clearing" }));
    return completed;
  });
};
