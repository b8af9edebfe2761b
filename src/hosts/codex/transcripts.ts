/** Codex's transcripts: a file of JSON lines for each session. Its model mostly calls tools from scripts that it writes. */
import path from "node:path";
import { describeCall } from "../../conversation/calls.ts";
import type { ToolCall } from "../../conversation/events.ts";
import type { HostCommandOutput } from "../../deliver/host-command.ts";
import { isInProject, transcriptFilesIn } from "../../replay/files.ts";
import { readFirstRecords } from "../../replay/json-lines.ts";
import type { RecordReader, TranscriptEvent, TranscriptSource } from "../../replay/transcript.ts";
import { isRecord, stringsIn, valueAt } from "../../system/values.ts";
import type { ConfigOwner } from "../configs.ts";

const BOOKKEEPING = /^(?:session_meta|turn_context|world_state|token_usage_record)$/;
const SHELL_TOOLS = /^(?:exec_command|shell|shell_command|local_shell)$/;

/** What Codex puts before a command's output. */
const HEADER = /^(?:.*\n){0,2}?(?:Process exited with code|Exit code:) (\d+)\n(?:.*\n){0,3}?Output:\n/;

/** What it puts before whatever a script printed. */
const SCRIPT_HEADER = /^Script \w+.*\n(?:.*\n){0,2}?Output:\n/;

/** The kinds of item that the model writes. */
const ANSWER_ITEM = /^(?:message|reasoning|\w+_call)$/;

type Payload = Record<string, unknown>;

function textOf(content: unknown): string {
  if (Array.isArray(content)) return content.map((block) => valueAt(block, ["text"]) ?? "").join("");
  return typeof content === "string" ? content : "";
}

function parseArguments(text: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return text;
  }
}

/** A command is recorded as its text, or as the words of the shell that ran it. */
const scriptOf = (command: unknown) => (typeof command === "string" ? command : stringsIn(command).at(-1));

function splitShellResult(text: string, exit?: number): HostCommandOutput | undefined {
  const [header = "", code = exit] = HEADER.exec(text.slice(0, 500)) ?? [];
  return code === undefined
    ? undefined
    : { output: text.slice(header.length), ending: { kind: "exit", code: Number(code) } };
}

/** Only a script that printed all of one command's output, bare or in JSON, has something that the reducers can read. */
function splitScriptResult(text: string, [only, ...others]: readonly Payload[]): HostCommandOutput | undefined {
  const output = textOf(only?.aggregated_output);
  if (others.length > 0 || output.trim() === "" || typeof only?.exit_code !== "number") return undefined;
  const printed = [output, output.trim(), JSON.stringify(output).slice(1, -1)].find((form) => text.includes(form));
  if (printed === undefined) return undefined;
  const rest = text.replace(SCRIPT_HEADER, "").replace(printed, " ").trim();
  return { output, ending: { kind: "exit", code: only.exit_code }, trailer: rest && `\n${rest}` };
}

class CodexReader {
  readonly #cwd?: string;
  readonly #calls = new Map<unknown, ToolCall>();
  /** The commands that have run since the last result. */
  #commands: Payload[] = [];
  /** The model's next words start a new answer, and so stand for a request. */
  #awaitsAnswer = true;

  constructor(cwd?: string) {
    this.#cwd = cwd;
  }

  read: RecordReader = (record) => {
    if (!isRecord(record)) return undefined;
    const payload = isRecord(record.payload) ? record.payload : {};
    if (record.type === "response_item") return this.#readItem(payload, Date.parse(String(record.timestamp)) / 1000);
    if (record.type === "event_msg") return this.#readEvent(payload);
    if (record.type !== "compacted") return BOOKKEEPING.test(String(record.type)) ? [] : undefined;
    this.#awaitsAnswer = true;
    return [{ kind: "compaction" }, { kind: "note", text: textOf(payload.message) }];
  };

  #readEvent({ type, item, info }: Payload): TranscriptEvent[] {
    if (isRecord(item) && type === "item_completed" && item.type === "CommandExecution") this.#commands.push(item);
    const count = (name: string) => Number(valueAt(info, ["last_token_usage", `${name}_tokens`])) || 0;
    const tokens = count("input") + count("output");
    return type === "token_count" && tokens > 0 ? [{ kind: "usage", tokens, cachedTokens: count("cached_input") }] : [];
  }

  #readItem(item: Payload, atSeconds: number): TranscriptEvent[] | undefined {
    const [type, text] = [String(item.type), textOf(item.content)];
    // The host's own instructions are part of the fixed prefix.
    if (item.role === "developer" || item.role === "system") return [];
    if (item.role === "user" || type.endsWith("_output")) {
      this.#awaitsAnswer = true;
      if (item.role !== "user") return [this.#resultOf(item)];
      return [/^(?:<\w+>|# AGENTS\.md)/.test(text) ? { kind: "note", text } : { kind: "user", text, atSeconds }];
    }
    return ANSWER_ITEM.test(type) ? this.#readAnswer(item, text, atSeconds) : undefined;
  }

  #readAnswer(item: Payload, text: string, atSeconds: number): TranscriptEvent[] {
    const request: TranscriptEvent[] = this.#awaitsAnswer ? [{ kind: "request", atSeconds }] : [];
    this.#awaitsAnswer = false;
    if (item.call_id === undefined) return text ? [...request, { kind: "answer", text }] : request;
    const ownName = item.name ?? (item.type === "custom_tool_call" ? "exec" : "local_shell");
    const name = item.namespace ? `${item.namespace}__${ownName}` : String(ownName);
    this.#calls.set(
      item.call_id,
      describeCall(String(item.call_id), name, item.input ?? item.action ?? parseArguments(item.arguments)),
    );
    return request;
  }

  #resultOf({ call_id, output }: Payload): TranscriptEvent {
    const called = this.#calls.get(call_id) ?? describeCall(String(call_id), "", {});
    const commands = this.#commands;
    const text = textOf(output);
    this.#calls.delete(call_id);
    this.#commands = [];
    const isDirect = SHELL_TOOLS.test(called.name);
    if (!isDirect && (called.name !== "exec" || commands.length === 0))
      return { kind: "result", result: { call: called, text } };

    const scripts = isDirect ? [called.args.cmd ?? called.args.command] : commands.map(({ command }) => command);
    const call: ToolCall = { ...called, kind: "shell", command: scripts.map(scriptOf).join("\n") };
    const split = isDirect ? splitShellResult(text) : splitScriptResult(text, commands);
    return { kind: "result", result: { call, text }, shell: split && { ...split, cwd: this.#cwd } };
  }
}

const cwdOf = (header: unknown) => valueAt(header, ["payload", "cwd"]);

export function codexTranscripts(host: ConfigOwner): TranscriptSource {
  return {
    title: host.title,
    dialect: { numbersReads: false, splitShellResult },
    caveat:
      "Codex lets no hook change its own tools' results, so there these savings cannot be had yet: it gets only Thresh's tools.",
    async findFiles({ machine, project }) {
      const files: string[] = [];
      for (const file of transcriptFilesIn(path.join(host.userFolder(machine), "sessions"))) {
        const [header] = await readFirstRecords(file, 1).catch(() => []);
        if (isInProject(cwdOf(header), project)) files.push(file);
      }
      return files;
    },
    readerFor(firstRecords) {
      const first = firstRecords.find((record) =>
        /^(?:session_meta|response_item)$/.test(`${valueAt(record, ["type"])}`),
      );
      return first ? new CodexReader(stringsIn([cwdOf(first)])[0]).read : undefined;
    },
  };
}
