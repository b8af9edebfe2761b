/** Reads the neutral format, which belongs to no host. docs/replay.md describes it. */
import { describeCall } from "../conversation/calls.ts";
import { CALL_KINDS, type ToolCall } from "../conversation/events.ts";
import { isRecord } from "../system/values.ts";
import type { RecordedResult, RecordReader, ResultDialect, TranscriptEvent } from "./transcript.ts";

export const NEUTRAL_TITLE = "neutral format";

/** For a host that has no transcripts of its own. */
const PLAIN_DIALECT: ResultDialect = {
  numbersReads: true,
  splitShellResult: (output, code) => (code === undefined ? undefined : { output, ending: { kind: "exit", code } }),
};

const numberOf = (value: unknown) => (typeof value === "number" ? value : undefined);

const isEvent = (record: unknown) => isRecord(record) && ["user", "assistant", "tool"].includes(String(record.kind));

function callOf(record: Record<string, unknown>, id: string): ToolCall {
  const own = describeCall(id, String(record.name ?? record.tool), record.args ?? record.input);
  const common = describeCall(id, "", record.input);
  const kind = CALL_KINDS.find((each) => each === record.tool && each !== "other") ?? own.kind;
  const { path = own.path, command = own.command, offset = own.offset, limit = own.limit } = common;
  return { ...own, kind, path, command, offset, limit };
}

function resultOf(record: Record<string, unknown>, eventNumber: number, dialect: ResultDialect): RecordedResult {
  const call = callOf(record, `${eventNumber}`);
  const text = String(record.output ?? "");
  const shell = record.tool === "shell" ? dialect.splitShellResult(text, numberOf(record.exit)) : undefined;
  const isError = record.error === true && !shell;
  return { kind: "result", result: { call, text, isError, isNumbered: dialect.numbersReads }, shell, eventNumber };
}

/** The host that the file's first line names, if the records are of this format. */
export function neutralHostOf([head, ...events]: readonly unknown[]): string | undefined {
  if (!isRecord(head) || "kind" in head || "type" in head) return undefined;
  const isOurs = events.length === 0 ? typeof head.host === "string" : events.some(isEvent);
  return isOurs ? String(head.host) : undefined;
}

function eventsOfUser({ text = "", compaction, at }: Record<string, unknown>): TranscriptEvent[] {
  if (compaction) return [{ kind: "compaction" }, { kind: "note", text: String(text) }];
  return [{ kind: "user", text: String(text), atSeconds: numberOf(at) }];
}

export function neutralReader(dialect = PLAIN_DIALECT): RecordReader {
  // The first line describes the file, and the events after it are numbered from 0.
  let eventNumber = -2;
  let lastRequest = -1;
  const requestOf = ({ request, at }: Record<string, unknown>): TranscriptEvent[] => {
    const requestNumber = numberOf(request) ?? lastRequest + 1;
    if (requestNumber <= lastRequest) return [];
    lastRequest = requestNumber;
    return [{ kind: "request", atSeconds: numberOf(at), requestNumber }];
  };
  return (record) => {
    if (++eventNumber < 0) return [];
    if (!isRecord(record) || !isEvent(record)) return undefined;
    if (record.kind === "user") return eventsOfUser(record);
    const answer = { kind: "answer", text: String(record.text ?? "") } as const;
    return [...requestOf(record), record.kind === "tool" ? resultOf(record, eventNumber, dialect) : answer];
  };
}
