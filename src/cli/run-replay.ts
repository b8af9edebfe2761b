/** Finds the transcripts, replays them with progress shown, and prints the result. */
import { HOSTS } from "../hosts/list.ts";
import { type FileToReplay, findProjectFiles, listGivenFiles } from "../replay/files.ts";
import { NotATranscript, openTranscripts, type TranscriptSources } from "../replay/open.ts";
import type { Change } from "../replay/playback.ts";
import { ReplaySummary } from "../replay/summary.ts";
import type { TranscriptQuery, TranscriptSource } from "../replay/transcript.ts";
import { thisMachine } from "../system/folders.ts";
import { loadSettings } from "../system/settings.ts";
import { messageOf, UsageError, UserError } from "../text/user-error.ts";
import { formatBytes, plural } from "../text/words.ts";
import { describeReplay, replayAsJson } from "./print-replay.ts";

interface ReplayFlags {
  days?: number;
  clear: boolean;
  json?: boolean;
  changes?: boolean;
}

const DAY_MS = 86_400_000;

/** Work that is over sooner than this shows no progress. */
const QUIET_MS = 1000;

async function loadTranscriptSources(): Promise<TranscriptSources> {
  const sources = new Map<string, TranscriptSource>();
  for (const { name, transcripts } of HOSTS) if (transcripts) sources.set(name, await transcripts());
  return sources;
}

function progressFor(files: readonly FileToReplay[]): { onBytes(count: number): void; end(): void } {
  const { isTTY } = process.stderr;
  const totalBytes = files.reduce((sum, { bytes }) => sum + bytes, 0);
  let doneBytes = 0;
  let nextMs = performance.now() + QUIET_MS;
  return {
    onBytes(count) {
      doneBytes += count;
      if (performance.now() < nextMs) return;
      nextMs = performance.now() + (isTTY ? 100 : 2000);
      const line = `Replaying ${formatBytes(totalBytes)}: ${Math.min(99, Math.floor((100 * doneBytes) / totalBytes))}%`;
      process.stderr.write(isTTY ? `\r${line}` : `${line}\n`);
    },
    end: () => void (isTTY && process.stderr.write("\r\x1b[K")),
  };
}

/** A database holds many conversations, so from its second on a change says which one it is in. */
function changePrinter(): (name: string) => (change: Change) => void {
  let count = 0;
  return (name) => {
    const which = count++ > 0 ? { transcript: name } : {};
    return (change) => void process.stdout.write(`${JSON.stringify({ ...change, ...which })}\n`);
  };
}

interface ReplayJob {
  summary: ReplaySummary;
  sources: TranscriptSources;
  query: TranscriptQuery;
  printsChanges?: boolean;
}

function describeFault(file: string, error: unknown): string {
  return error instanceof UserError ? error.message : `${file} could not be read: ${messageOf(error)}`;
}

function describeUnread(unread: readonly { file: string; error: unknown }[]): string[] {
  const faults = unread.filter(({ error }) => !(error instanceof NotATranscript));
  const strangers = unread.length - faults.length;
  return [
    ...faults.map(({ file, error }) => describeFault(file, error)),
    ...(strangers > 0 ? [`Passed over ${plural(strangers, "file")} in no known format.`] : []),
  ];
}

/** Gives what the user should know of the files that were found but not read. */
async function replayFiles(files: readonly FileToReplay[], { summary, sources, query, printsChanges }: ReplayJob) {
  const { onBytes, end } = progressFor(files);
  const printerFor = printsChanges ? changePrinter() : undefined;
  const unread: { file: string; error: unknown }[] = [];
  for (const { file, bytes, isNamed } of files) {
    try {
      for await (const transcript of openTranscripts(file, sources, { query, onBytes })) {
        await summary.replay(transcript, printerFor?.(transcript.name));
        onBytes(bytes * (transcript.shareOfFile ?? 0));
      }
    } catch (error) {
      if (isNamed) throw new UserError(describeFault(file, error));
      unread.push({ file, error });
    }
  }
  end();
  return describeUnread(unread);
}

/** `--changes` is about the one file that was named, whatever its age, and not about its subagents. */
function listOnlyFile(paths: readonly string[], sources: TranscriptSources): FileToReplay[] {
  const files = listGivenFiles(paths, sources, 0).filter(({ isNamed }) => isNamed);
  if (paths.length !== 1 || files.length !== 1) throw new UsageError("--changes takes exactly one file.");
  return files;
}

function listFiles(paths: readonly string[], sources: TranscriptSources, query: TranscriptQuery) {
  const { project, sinceMs } = query;
  return project ? findProjectFiles(sources, { ...query, project }) : listGivenFiles(paths, sources, sinceMs);
}

export async function runReplay(paths: string[], flags: ReplayFlags): Promise<void> {
  const project = process.cwd();
  const [sources, settings] = await Promise.all([loadTranscriptSources(), loadSettings(project)]);
  const sinceMs = flags.days ? Date.now() - flags.days * DAY_MS : 0;
  const isSearch = paths.length === 0;
  const query = { machine: thisMachine(), sinceMs, project: isSearch ? project : undefined };
  const files = flags.changes ? listOnlyFile(paths, sources) : await listFiles(paths, sources, query);

  const summary = new ReplaySummary(
    flags.clear ? settings : { ...settings, guard: { ...settings.guard, tombstones: "off" } },
    sinceMs,
  );
  const job = { summary, sources, query, printsChanges: flags.changes };
  const problems = await replayFiles(files, job);
  if (flags.changes) return;
  if (summary.transcripts.length === 0) {
    const titles = [...sources.values()].map(({ title }) => title).join(", ");
    const where = `${isSearch ? `for ${project}` : `in ${paths.join(", ")}`}${flags.days ? ` from the last ${plural(flags.days, "day")}` : ""}`;
    const advice = `It reads transcripts of ${titles}, and the neutral format. Run it in the folder where you start your agent, or pass a file or a folder.`;
    throw new UserError([`No conversation found ${where}.`, ...problems, advice].join(" "));
  }
  const formats = new Set(summary.transcripts.map(({ format }) => format));
  const caveats = [...sources.values()].flatMap(({ title, caveat }) => (formats.has(title) && caveat) || []);
  const notes = [...caveats, ...problems];
  console.log(flags.json ? JSON.stringify(replayAsJson(summary, notes), null, 2) : describeReplay(summary, notes));
}
