/** What `thresh replay` needs of a host: where its transcripts are, and what happened in them. */
import type { ConversationEvent, ToolResult } from "../conversation/events.ts";
import type { HostLimits } from "../deliver/baseline.ts";
import type { HostCommandOutput } from "../deliver/host-command.ts";
import type { Machine } from "../system/folders.ts";

/** A result as the host recorded it, before any reduction. */
export interface RecordedResult {
  kind: "result";
  result: ToolResult;
  /** Set for a command that ran in the host's own shell tool. */
  shell?: HostCommandOutput & { cwd?: string };
  /** The host recorded that a plugin had replaced the text. */
  wasRewritten?: boolean;
  /** The number by which `--changes` names it, where the format numbers its events. */
  eventNumber?: number;
}

export type TranscriptEvent =
  | Exclude<ConversationEvent, { kind: "result" | "request" }>
  | RecordedResult
  | { kind: "request"; atSeconds?: number; requestNumber?: number }
  /** The context starts anew. */
  | { kind: "compaction" }
  /** The context goes back to its first `eventCount` events, counted from the last compaction. */
  | { kind: "rewind"; eventCount: number };

/** Turns one agent's records into events, in order. Undefined, or a throw, for a record that it does not know. */
export type RecordReader = (record: unknown) => TranscriptEvent[] | undefined;

/** One agent's conversation. A subagent's is a transcript of its own. */
export interface Transcript {
  name: string;
  /** The format's title. */
  format: string;
  limits?: HostLimits;
  /** Its times count from its own start, so they do not tell how old it is. */
  hasRelativeTimes?: boolean;
  /** For progress: the part of its file that it stands for, where a file holds many. */
  shareOfFile?: number;
  /** Undefined stands for a record that could not be parsed. */
  records: AsyncIterable<unknown> | Iterable<unknown>;
  read: RecordReader;
}

/** How a host words its results. The neutral format keeps those words, and names the host. */
export interface ResultDialect {
  numbersReads: boolean;
  limits?: HostLimits;
  /** Undefined where the command did not run to an end. `exit` is its code, where that is recorded beside the text. */
  splitShellResult(text: string, exit: number | undefined): HostCommandOutput | undefined;
}

export interface TranscriptQuery {
  machine: Machine;
  /** Only conversations in this folder or below it. */
  project?: string;
  /** Only conversations that went on after this time. */
  sinceMs: number;
}

export interface TranscriptSource {
  title: string;
  dialect: ResultDialect;
  /** What a user of this host should know about the figures. */
  caveat?: string;
  /** The files that may hold conversations of the project. */
  findFiles(query: TranscriptQuery & { project: string }): string[] | Promise<string[]>;
  /** For a format of JSON lines: a reader, if these first records of a file are of this format. */
  readerFor?(firstRecords: readonly unknown[]): RecordReader | undefined;
  /** The transcripts that belong to `file` but lie beside it, such as those of its subagents. */
  companionsOf?(file: string): string[];
  /** For a format in SQLite. */
  openDatabase?(file: string, query: TranscriptQuery): AsyncIterable<Transcript>;
}
