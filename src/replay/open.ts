/** Tells a file's format, and opens the transcripts in it. */
import path from "node:path";
import { rawOutputOf, readBytes } from "../store/capture.ts";
import { codeOf, UserError } from "../text/user-error.ts";
import { readFirstRecords, readJsonLines } from "./json-lines.ts";
import { NEUTRAL_TITLE, neutralHostOf, neutralReader } from "./neutral.ts";
import type { Transcript, TranscriptQuery, TranscriptSource } from "./transcript.ts";

/** By their hosts' names. */
export type TranscriptSources = ReadonlyMap<string, TranscriptSource>;

export class NotATranscript extends UserError {
  constructor(file: string, sources: TranscriptSources) {
    const titles = [...sources.values()].map(({ title }) => title).join(", ");
    super(
      `${file} is not a transcript. thresh replay reads those of ${titles}, and the ${NEUTRAL_TITLE} of docs/replay.md. Run it with no path to find this project's.`,
    );
  }
}

const isDatabase = (file: string) => readBytes(rawOutputOf(file), 0, 15).toString() === "SQLite format 3";

async function* openDatabase(file: string, sources: TranscriptSources, query: TranscriptQuery) {
  const source = [...sources.values()].find((each) => each.openDatabase);
  try {
    yield* source?.openDatabase?.(file, query) ?? [];
  } catch (error) {
    throw /no such (?:table|column)/.test(String(error)) ? new NotATranscript(file, sources) : error;
  }
}

export async function* openTranscripts(
  file: string,
  sources: TranscriptSources,
  { query, onBytes }: { query: TranscriptQuery; onBytes(count: number): void },
): AsyncGenerator<Transcript> {
  if (isDatabase(file)) return yield* openDatabase(file, sources, query);
  const first = await readFirstRecords(file).catch((error) => {
    throw /^(?:Z_|ERR_)/.test(codeOf(error) ?? "") ? new NotATranscript(file, sources) : error;
  });
  const opened = { name: path.basename(file), records: readJsonLines(file, onBytes) };
  const host = neutralHostOf(first);
  if (host !== undefined) {
    const dialect = sources.get(host)?.dialect;
    const read = neutralReader(dialect);
    return yield { ...opened, format: NEUTRAL_TITLE, limits: dialect?.limits, hasRelativeTimes: true, read };
  }
  for (const { title, dialect, readerFor } of sources.values()) {
    const read = readerFor?.(first);
    if (read) return yield { ...opened, format: title, limits: dialect.limits, read };
  }
  throw new NotATranscript(file, sources);
}
