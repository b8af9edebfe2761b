/** Pi's transcripts: a file of JSON lines for each session, whose entries form a tree. */
import { readdirSync } from "node:fs";
import path from "node:path";
import type { ConversationEvent } from "../../conversation/events.ts";
import { Branches } from "../../replay/branches.ts";
import { isInProject, transcriptFilesIn } from "../../replay/files.ts";
import { readFirstRecords } from "../../replay/json-lines.ts";
import type { RecordReader, TranscriptEvent, TranscriptSource } from "../../replay/transcript.ts";
import { isFolder } from "../../system/paths.ts";
import { isRecord, valueAt } from "../../system/values.ts";
import type { ConfigOwner } from "../configs.ts";
import { PI_LIMITS } from "./limits.ts";
import { type PiMessage, PiReader, splitPiShellResult } from "./messages.ts";

const BOOKKEEPING = /^(?:session|session_info|model_change|thinking_level_change|usage|custom|label|context_edit)$/;

type Entry = Record<string, unknown>;

function readerFor(cwd: string): RecordReader {
  const reader = new PiReader();
  const branches = new Branches();
  /** The entries since the last compaction, of which the next one keeps some. */
  let recent: { id: unknown; events: TranscriptEvent[] }[] = [];

  const withShell = (event: ConversationEvent, { isError }: PiMessage): TranscriptEvent => {
    if (event.kind !== "result" || event.result.call.name !== "bash") return event;
    const split = splitPiShellResult(event.result.text, isError ? undefined : 0);
    return { ...event, shell: split && { ...split, cwd } };
  };
  const compact = ({ firstKeptEntryId, summary = "" }: Entry): TranscriptEvent[] => {
    const firstKept = recent.findIndex(({ id }) => id === firstKeptEntryId);
    recent = firstKept === -1 ? [] : recent.slice(firstKept);
    const kept = recent.flatMap(({ events }) => events).filter(({ kind }) => kind !== "request" && kind !== "usage");
    return [{ kind: "compaction" }, { kind: "note", text: String(summary) }, ...kept];
  };
  const eventsOf = (entry: Entry): TranscriptEvent[] | undefined => {
    if (entry.type === "compaction") return compact(entry);
    if (!/^(?:message|custom_message|branch_summary)$/.test(String(entry.type))) {
      return BOOKKEEPING.test(String(entry.type)) ? [] : undefined;
    }
    const message = (isRecord(entry.message) ? entry.message : entry) as unknown as PiMessage;
    return reader.eventsOf(message).map((event) => withShell(event, message));
  };
  return (entry) => {
    if (!isRecord(entry)) return undefined;
    const events = eventsOf(entry);
    if (events && entry.type !== "compaction") recent.push({ id: entry.id, events });
    const followed = branches.follow(entry.id, entry.parentId, events ?? []);
    return events && followed;
  };
}

async function filesOfProject(sessions: string, project: string): Promise<string[]> {
  const opening = `--${project.replace(/^[/\\]/, "").replace(/[/\\:]/g, "-")}-`;
  const folders = isFolder(sessions) ? readdirSync(sessions).filter((name) => name.startsWith(opening)) : [];
  const files: string[] = [];
  for (const file of folders.flatMap((name) => transcriptFilesIn(path.join(sessions, name)))) {
    const [header] = await readFirstRecords(file, 1).catch(() => []);
    if (isInProject(valueAt(header, ["cwd"]), project)) files.push(file);
  }
  return files;
}

export function piTranscripts(host: ConfigOwner): TranscriptSource {
  return {
    title: host.title,
    dialect: { numbersReads: false, limits: PI_LIMITS, splitShellResult: splitPiShellResult },
    findFiles: ({ machine, project }) => filesOfProject(path.join(host.userFolder(machine), "sessions"), project),
    readerFor: ([header]) =>
      valueAt(header, ["type"]) === "session" ? readerFor(String(valueAt(header, ["cwd"]))) : undefined,
  };
}
