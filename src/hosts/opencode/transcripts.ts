/** OpenCode's transcripts: the sessions in its SQLite file, which it may be writing to. Both versions share the file. */
import { existsSync } from "node:fs";
import path from "node:path";
import { describeCall } from "../../conversation/calls.ts";
import type { ConversationEvent } from "../../conversation/events.ts";
import { isInProject } from "../../replay/files.ts";
import type {
  RecordReader,
  Transcript,
  TranscriptEvent,
  TranscriptQuery,
  TranscriptSource,
} from "../../replay/transcript.ts";
import { type Database, openDatabase } from "../../system/sqlite.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import {
  eventsOfPart,
  isSigned,
  type MessageV1,
  secondsOf,
  splitShellResult,
  usageEventsOf,
  userEventOf,
} from "./messages.ts";

const TITLE = "OpenCode";

type Row = Record<string, unknown>;

/** A row's JSON, with its id and type. Undefined if it does not parse. */
function parseRow({ id, type, data }: Row): Row | undefined {
  try {
    return { id, type, ...JSON.parse(String(data)) };
  } catch {
    return undefined;
  }
}

function withShell(event: ConversationEvent, exit: unknown, folder: string): TranscriptEvent {
  if (event.kind !== "result" || event.result.isError || !/^(?:bash|shell)$/.test(event.result.call.name)) return event;
  const split = splitShellResult(event.result.text, typeof exit === "number" ? exit : undefined);
  const cwd = path.resolve(folder, String(event.result.call.args.workdir ?? "."));
  return { ...event, shell: split && { ...split, cwd } };
}

function* messagesV1(database: Database, session: unknown): Generator<unknown> {
  const parts = database.prepare("SELECT id, data FROM part WHERE message_id = ? ORDER BY id");
  for (const row of database
    .prepare("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id")
    .all(session)) {
    const [info, parsed] = [parseRow(row), parts.all(row.id).map(parseRow)];
    yield* parsed.filter((part) => !part);
    yield info && { info, parts: parsed.filter(Boolean) };
  }
}

const readerV1 =
  (folder: string): RecordReader =>
  (record) => {
    if (!isRecord(record)) return undefined;
    const message = record as unknown as MessageV1;
    const { info, parts } = message;
    if (info.role === "user") return [userEventOf(message)];
    if (info.role !== "assistant") return undefined;
    const said = parts.flatMap((part) =>
      eventsOfPart(part).map((event) => withShell(event, part.state?.metadata?.exit, folder)),
    );
    const request = [{ kind: "request", atSeconds: secondsOf(info.time) } as const, ...usageEventsOf(info.tokens)];
    return [...request, ...(info.summary === true ? [{ kind: "compaction" } as const] : []), ...said];
  };

function* messagesV2(database: Database, session: unknown): Generator<unknown> {
  const rows = database
    .prepare("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq")
    .all(session);
  for (const row of rows) yield parseRow(row);
}

function eventsOfBlockV2(block: unknown, id: string, folder: string): TranscriptEvent[] {
  const field = (...names: string[]) => valueAt(block, names);
  const text = String(field("text") ?? "");
  if (field("type") === "reasoning" && isSigned({ state: field("state") })) return [{ kind: "thinking", id, text }];
  if (field("type") !== "tool") return [{ kind: "answer", text }];
  const content = [field("state", "content") ?? []].flat();
  const result = {
    call: describeCall(id, String(field("name")), field("state", "input")),
    text: content.map((each) => valueAt(each, ["text"]) ?? "").join("\n"),
    isError: field("state", "status") !== "completed" || content.some((each) => valueAt(each, ["type"]) !== "text"),
    isNumbered: true,
  };
  return [withShell({ kind: "result", result }, field("state", "metadata", "exit"), folder)];
}

function eventsOfMessageV2(message: Row, folder: string): TranscriptEvent[] | undefined {
  const { id, type, tokens, content, status, summary = "", text = "" } = message;
  const atSeconds = Number(valueAt(message, ["time", "created"])) / 1000;
  switch (type) {
    case "user":
      return [{ kind: "user", text: String(text), atSeconds }];
    case "assistant": {
      const said = [content ?? []].flat().flatMap((block, index) => eventsOfBlockV2(block, `${id} ${index}`, folder));
      return [{ kind: "request", atSeconds }, ...usageEventsOf(tokens), ...said];
    }
    case "compaction":
      return status === "completed" ? [{ kind: "compaction" }, { kind: "note", text: String(summary) }] : [];
    case "synthetic":
    case "system":
    case "skill":
      return [{ kind: "note", text: String(text) }];
    default:
      return /^(?:idle|shell|[\w-]+-switched)$/.test(String(type)) ? [] : undefined;
  }
}

const readerV2 =
  (folder: string): RecordReader =>
  (record) =>
    isRecord(record) ? eventsOfMessageV2(record, folder) : undefined;

/** The newer layout comes first, because a session that version 2 has taken over is in both. */
const LAYOUTS = [
  { table: "session_v2", messagesOf: messagesV2, readerFor: readerV2 },
  { table: "session", messagesOf: messagesV1, readerFor: readerV1 },
];

function listSessions(database: Database, { project, sinceMs }: TranscriptQuery): Transcript[] {
  const tables = database
    .prepare("SELECT name FROM sqlite_master")
    .all()
    .map(({ name }) => name);
  const layouts = LAYOUTS.filter(({ table }) => tables.includes(table));
  if (layouts.length === 0) throw new Error("no such table: session");
  const sessions = new Map<string, Transcript>();
  for (const { table, messagesOf, readerFor } of layouts) {
    const rows = database
      .prepare(`SELECT id, directory FROM ${table} WHERE time_updated >= ? ORDER BY time_created`)
      .all(sinceMs);
    for (const { id, directory } of rows) {
      const name = String(id);
      if (sessions.has(name) || (project !== undefined && !isInProject(directory, project))) continue;
      sessions.set(name, {
        name,
        format: TITLE,
        records: messagesOf(database, id),
        read: readerFor(String(directory)),
      });
    }
  }
  return [...sessions.values()];
}

async function* readSessions(file: string, query: TranscriptQuery): AsyncGenerator<Transcript> {
  const database = openDatabase(file);
  try {
    const sessions = listSessions(database, query);
    for (const session of sessions) yield { ...session, shareOfFile: 1 / sessions.length };
  } finally {
    database.close();
  }
}

export const openCodeTranscripts: TranscriptSource = {
  title: TITLE,
  dialect: { numbersReads: true, splitShellResult },
  findFiles({ machine: { env, home } }) {
    return [path.join(env.XDG_DATA_HOME || path.join(home, ".local", "share"), "opencode", "opencode.db")].filter(
      existsSync,
    );
  },
  openDatabase: readSessions,
};
