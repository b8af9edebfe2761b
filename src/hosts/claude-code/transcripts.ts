/** Claude Code's transcripts: a file of JSON lines for each session, and one for each of its subagents. */
import { readdirSync } from "node:fs";
import path from "node:path";
import { Branches } from "../../replay/branches.ts";
import { isInProject, transcriptFilesIn } from "../../replay/files.ts";
import { readFirstRecords } from "../../replay/json-lines.ts";
import type { RecordReader, TranscriptEvent, TranscriptSource } from "../../replay/transcript.ts";
import { isFolder } from "../../system/paths.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import type { ConfigOwner } from "../configs.ts";
import { CLAUDE_CODE_LIMITS } from "./limits.ts";
import { BlockReader, claudeUsageOf, splitBashResult } from "./messages.ts";
import type { Block } from "./mod-protocol.ts";

/** Records that are known, and that hold nothing of the conversation or only what no step could change. */
const BOOKKEEPING =
  /^(?:system|attachment|summary|progress|queue-operation|last-prompt|file-history-\w+|(?:custom|ai)-title|tag|mode|permission-mode|agent-\w+|pr-link|cost-state|api-request[\w-]*|call-started|tools-used|[\w-]+-latch)$/;

/** Claude Code shortens a longer folder name, and adds a hash. */
const MAX_FOLDER_NAME = 200;

type Row = Record<string, unknown>;

function blocksOf({ message }: Row): Block[] {
  const content = valueAt(message, ["content"]);
  if (typeof content === "string") return [{ type: "text", text: content }];
  return Array.isArray(content) ? content.filter(isRecord).map((block) => block as unknown as Block) : [];
}

/** A preview names a file that a hook would have read, and that is long gone. */
const splitUnlessPreview: typeof splitBashResult = (text, facts) =>
  text.startsWith("<persisted-output>") ? undefined : splitBashResult(text, facts);

class ClaudeReader {
  readonly #blocks = new BlockReader();
  readonly #branches = new Branches();
  readonly #answered = new Set<unknown>();

  read: RecordReader = (row) => {
    if (!isRecord(row)) return undefined;
    const events = this.#eventsOf(row);
    // The results of one batch also branch off their calls, so only a prompt can be a rewind.
    const isPrompt = events?.some(({ kind }) => kind === "user") ?? false;
    const followed = this.#branches.follow(row.uuid, row.parentUuid, events ?? [], isPrompt);
    return events && followed;
  };

  #eventsOf(row: Row): TranscriptEvent[] | undefined {
    if (row.type === "assistant") return [...this.#requestOf(row), ...this.#blocks.eventsOfAnswer(blocksOf(row))];
    if (row.type === "user") return this.#eventsOfUser(row);
    if (row.subtype === "compact_boundary") return [{ kind: "compaction" }];
    return BOOKKEEPING.test(String(row.type)) ? [] : undefined;
  }

  /** An answer takes a row for each block, and rows that a compaction kept are written again. */
  #requestOf({ message, timestamp }: Row): TranscriptEvent[] {
    const id = valueAt(message, ["id"]);
    if (this.#answered.has(id) || valueAt(message, ["model"]) === "<synthetic>") return [];
    if (id !== undefined) this.#answered.add(id);
    const usage = claudeUsageOf(valueAt(message, ["usage"]));
    return [{ kind: "request", atSeconds: Date.parse(String(timestamp)) / 1000 }, ...(usage.tokens > 0 ? [usage] : [])];
  }

  #eventsOfUser(row: Row): TranscriptEvent[] {
    const blocks = blocksOf(row);
    const results = blocks.filter(({ type }) => type === "tool_result").map((block) => this.#resultOf(block, row));
    const text = blocks.map((block) => block.text ?? "").join("");
    const isPrompt = results.length === 0 && !row.isMeta && !row.isCompactSummary;
    // A prompt gets no time: the plugin clears when a turn completes, before it can know how long the pause will be.
    return [...results, ...(isPrompt || text ? [{ kind: isPrompt ? "user" : "note", text } as const] : [])];
  }

  #resultOf(block: Block, { toolUseResult: response, toolResultRewritten, cwd }: Row): TranscriptEvent {
    const result = this.#blocks.resultOf(block);
    const isShell = !result.isError && /^(?:Bash|PowerShell)$/.test(result.call.name);
    const split = isShell ? splitUnlessPreview(result.text, { response }) : undefined;
    const shell = split && { ...split, cwd: typeof cwd === "string" ? cwd : undefined };
    return { kind: "result", result, shell, wasRewritten: Boolean(toolResultRewritten) };
  }
}

/** Folder names have `-` for all punctuation, so `app-old` and `app/old` share one. The records tell them apart. */
async function filesOfProject(projects: string, project: string): Promise<string[]> {
  const own = project.replace(/[^a-zA-Z0-9]/g, "-").slice(0, MAX_FOLDER_NAME);
  const folders = isFolder(projects)
    ? readdirSync(projects).filter((name) => name === own || name.startsWith(`${own}-`))
    : [];
  const files: string[] = [];
  for (const file of folders.flatMap((name) => transcriptFilesIn(path.join(projects, name)))) {
    const first = await readFirstRecords(file).catch(() => []);
    const cwd = first.map((row) => valueAt(row, ["cwd"])).find(Boolean);
    if (cwd === undefined ? file.startsWith(path.join(projects, own, path.sep)) : isInProject(cwd, project))
      files.push(file);
  }
  return files;
}

export function claudeCodeTranscripts(host: ConfigOwner): TranscriptSource {
  return {
    title: host.title,
    dialect: {
      numbersReads: true,
      limits: CLAUDE_CODE_LIMITS,
      splitShellResult: (text, exit) =>
        exit === undefined && !/^Exit code \d/.test(text) ? undefined : splitUnlessPreview(text, { exit }),
    },
    caveat:
      "In Claude Code these steps need the plugin, and clearing needs a terminal session. The tools that the plugin defers are not counted.",
    findFiles: ({ machine, project }) => filesOfProject(path.join(host.userFolder(machine), "projects"), project),
    companionsOf: (file) => transcriptFilesIn(path.join(file.replace(/\.jsonl$/i, ""), "subagents")),
    readerFor(firstRecords) {
      const isOurs = (row: unknown) =>
        isRecord(row) &&
        typeof row.type === "string" &&
        ("sessionId" in row || "parentUuid" in row || (/^(?:user|assistant)$/.test(row.type) && "message" in row));
      return firstRecords.some(isOurs) ? new ClaudeReader().read : undefined;
    },
  };
}
