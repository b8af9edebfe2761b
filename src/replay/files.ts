/** Lists the files to replay, from the paths that were given or from where the hosts keep this project's. */
import { readdirSync, statSync } from "node:fs";
import path from "node:path";
import { isFolder } from "../system/paths.ts";
import { UserError } from "../text/user-error.ts";
import type { TranscriptSources } from "./open.ts";
import type { TranscriptQuery } from "./transcript.ts";

export interface FileToReplay {
  file: string;
  bytes: number;
  /** The user named this very file, so it is an error if it cannot be read. */
  isNamed: boolean;
}

const MAY_BE_TRANSCRIPT = /\.(?:jsonl(?:\.br)?|db)$/i;

/** The files at any depth in `folder` that may be transcripts. None if it does not exist. */
export function transcriptFilesIn(folder: string): string[] {
  if (!isFolder(folder)) return [];
  const entries = readdirSync(folder, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  return entries.flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (!entry.isDirectory()) return MAY_BE_TRANSCRIPT.test(entry.name) ? file : [];
    return entry.name === "node_modules" || entry.name === ".git" ? [] : transcriptFilesIn(file);
  });
}

/** Whether `folder`, as a transcript recorded it, is `project` or lies in it. */
export function isInProject(folder: unknown, project: string): boolean {
  return typeof folder === "string" && (folder === project || folder.startsWith(project + path.sep));
}

function describeFiles(files: readonly string[], named: ReadonlySet<string>, sinceMs: number): FileToReplay[] {
  return [...new Set(files)].flatMap((file) => {
    const stats = statSync(file, { throwIfNoEntry: false });
    // A database's changes go to a log beside it, so its own time says nothing.
    const isRecent = stats && (stats.mtimeMs >= sinceMs || /\.db$/i.test(file));
    return isRecent ? { file, bytes: stats.size, isNamed: named.has(file) } : [];
  });
}

export function listGivenFiles(paths: readonly string[], sources: TranscriptSources, sinceMs: number): FileToReplay[] {
  const given = paths.map((each) => path.resolve(each));
  const files = given.flatMap((each, index) => {
    const stats = statSync(each, { throwIfNoEntry: false });
    if (stats?.isDirectory()) return transcriptFilesIn(each);
    if (stats?.isFile()) return [each, ...[...sources.values()].flatMap((source) => source.companionsOf?.(each) ?? [])];
    const problem = stats ? "is not a regular file" : "does not exist";
    throw new UserError(
      `${paths[index]} ${problem}. Pass a transcript or a folder, or no path to find this project's.`,
    );
  });
  return describeFiles(files, new Set(given), sinceMs);
}

export async function findProjectFiles(
  sources: TranscriptSources,
  query: TranscriptQuery & { project: string },
): Promise<FileToReplay[]> {
  const found = await Promise.all([...sources.values()].map((source) => source.findFiles(query)));
  return describeFiles(found.flat(), new Set(), query.sinceMs);
}
