/** The child process that the plugin's mod holds open. It runs the engine, and ends when its input does. */
import { createInterface } from "node:readline";
import { bareToolName, describeCall } from "../../conversation/calls.ts";
import type { Clearing } from "../../conversation/conversation.ts";
import type { ToolResult } from "../../conversation/events.ts";
import { Session } from "../../deliver/session.ts";
import { recordBeat, recordHookFault } from "../../store/heartbeat.ts";
import { loadSettings } from "../../system/settings.ts";
import { valueAt } from "../../system/values.ts";
import { countLines } from "../../text/lines.ts";
import { UserError } from "../../text/user-error.ts";
import { bookClearing, bookDefinitions, bookSteps } from "../hooks/booking.ts";
import { engineOptionsOf, type HookContext, recordingFaults } from "../hooks/context.ts";
import { noteRead } from "../hooks/read.ts";
import { reduceShell } from "../hooks/shell.ts";
import { CLAUDE_CODE_LIMITS } from "./limits.ts";
import { claudeUsageOf, resultOfBlock, splitBashResult } from "./messages.ts";
import { ModContext, withoutPointers } from "./mod-context.ts";
import type { AgentAddress, ModExchanges, ModQuestion, ResultQuestion } from "./mod-protocol.ts";

const HOOK = "claude-code-mod";

/** Built-in tools with long definitions that no recorded conversation called. ToolSearch still loads them. */
const DEFERRED_TOOLS = ["Workflow", "ScheduleWakeup", "ReportFindings", "ListAgents"];

/** Finished subagents are let go first. The mod sends a context whole when this side does not know it. */
const MAX_CONTEXTS = 24;

const SHELL_TOOLS = ["Bash", "PowerShell"];

const offeredName = (offered: readonly string[], tool: string) => offered.find((name) => bareToolName(name) === tool);

type Question<Kind extends keyof ModExchanges> = ModExchanges[Kind]["question"];

class ModChild {
  project = process.cwd();
  readonly #contexts = new Map<string, ModContext>();
  #session?: { id: string; account: Session };
  #planned?: Clearing;

  /** Undefined tells the mod to leave things as they are, and to send the context whole next time. */
  async answer(question: ModQuestion): Promise<object | undefined> {
    switch (question.kind) {
      case "start":
        this.project = question.project;
        recordBeat(HOOK, "loaded", this.project);
        return { deferTools: (await loadSettings(this.project)).guard.deferTools ?? DEFERRED_TOOLS };
      case "request":
        return this.#request(question);
      case "usage":
        return this.#usage(question);
      case "result":
        return this.#result(question);
      case "plan":
        return this.#plan(question);
      case "cleared":
        if (this.#planned) bookClearing(this.#accountOf(question), this.#planned);
        return {};
      case "compacted":
        return this.#compacted(question);
      case "fault":
        recordHookFault(HOOK, new UserError(`the mod failed at ${question.step}`), this.project);
        return {};
    }
  }

  async #request(question: Question<"request">) {
    const context = question.history ? await this.#adopt(question, question.history) : this.#contextOf(question);
    context?.noteRequest();
    return context && {};
  }

  #usage(question: Question<"usage">) {
    const usage = claudeUsageOf(question.usage);
    if (usage.tokens === 0) return {};
    this.#contextOf(question)?.noteUsage(usage);
    // Zones are those of the main context.
    if (!question.agent)
      this.#accountOf(question).record({ kind: "usage", tokens: usage.tokens, cached: usage.cachedTokens });
    return {};
  }

  async #result(question: ResultQuestion) {
    const context = this.#contextOf(question);
    if (!context) return undefined;
    const hook = await this.#open(question, question.offered);
    const arrived = resultOfBlock(
      question.block,
      describeCall(question.block.tool_use_id ?? "", question.tool, question.args),
    );
    const shown = context.addResult({
      ...arrived,
      text: (await this.#reduce(arrived, question, hook)) ?? arrived.text,
    });
    const notes = this.#notesOn(arrived, hook);
    bookSteps(hook.session, shown.savedTokens, arrived.call.kind);
    recordBeat(HOOK, "fired", this.project);
    return { text: shown.text === arrived.text ? undefined : shown.text, notes };
  }

  async #reduce({ call, text, isError }: ToolResult, { response, cwd, offered }: ResultQuestion, hook: HookContext) {
    if (isError || !SHELL_TOOLS.includes(call.name)) return undefined;
    const split = splitBashResult(text, { response, testTool: offeredName(offered, "test_compress") });
    const saved = valueAt(response, ["persistedOutputPath"]);
    const savedFile = typeof saved === "string" ? saved : undefined;
    return split && reduceShell({ ...split, command: call.command ?? "", cwd, savedFile, hostText: text }, hook);
  }

  #notesOn({ call, text, isError }: ToolResult, hook: HookContext): string | undefined {
    if (call.kind !== "read" || call.path === undefined || isError)
      return hook.session.announceZone("", hook.settings.zones);
    const isWhole = call.offset === undefined && call.limit === undefined;
    return noteRead({ file: call.path, text, lineCount: countLines(text), isWhole }, hook);
  }

  async #plan(question: Question<"plan">) {
    this.#planned = (await this.#adopt(question, question.history, question)).planClearing();
    return { texts: Object.fromEntries(this.#planned?.tombstones.map(({ id, text }) => [id, text]) ?? []) };
  }

  #compacted(question: Question<"compacted">) {
    if (!question.agent) this.#accountOf(question).record({ kind: "compaction" });
    const texts = Object.entries(question.kept).map(([id, text]) => [id, withoutPointers(id, text)]);
    return { texts: Object.fromEntries(texts) };
  }

  async #adopt(
    address: AgentAddress,
    history: Question<"plan">["history"],
    plan?: Question<"plan">,
  ): Promise<ModContext> {
    const options = engineOptionsOf(await this.#open(address, plan?.offered ?? []), plan?.windowTokens);
    const context = this.#contextOf(address) ?? new ModContext(options);
    context.adopt(history, options);
    this.#contexts.set(address.agent ?? "", context);
    const [oldest] = this.#contexts.keys();
    if (this.#contexts.size > MAX_CONTEXTS) this.#contexts.delete(oldest ?? "");
    return context;
  }

  /** The map is kept in order of use. */
  #contextOf({ agent = "" }: AgentAddress): ModContext | undefined {
    const context = this.#contexts.get(agent);
    if (context && this.#contexts.delete(agent)) this.#contexts.set(agent, context);
    return context;
  }

  #accountOf({ session: id }: AgentAddress): Session {
    if (this.#session?.id !== id) this.#session = { id, account: new Session({ id, limits: CLAUDE_CODE_LIMITS }) };
    return this.#session.account;
  }

  async #open(address: AgentAddress, offered: readonly string[]): Promise<HookContext> {
    const session = this.#accountOf(address);
    bookDefinitions(session);
    const slice = offeredName(offered, "code_skeleton") && offeredName(offered, "symbol_slice");
    const tools = {
      hasRecall: offeredName(offered, "recall") !== undefined,
      toolPrefix: slice?.replace(/symbol_slice$/, ""),
    };
    return { session, settings: await loadSettings(this.project), agent: address.agent, ...tools };
  }
}

export async function serveMod(): Promise<void> {
  const child = new ModChild();
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Number.POSITIVE_INFINITY })) {
    const answer = await recordingFaults(HOOK, child.project, () => child.answer(JSON.parse(line)));
    process.stdout.write(`${JSON.stringify(answer ?? null)}\n`);
  }
}
