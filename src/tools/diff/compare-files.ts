/** Compares two files on disk, byte for byte, for `against`. */
import { readFileSync, statSync } from "node:fs";
import type { StructuredPatchHunk } from "diff";
import { compareTexts } from "../../reduce/diff/compare-texts.ts";
import { addHunkLine, type FileDiff, newChange } from "../../reduce/diff/parse-patch.ts";
import { readTextFile } from "../../system/text-file.ts";
import { runInWorker } from "../../system/worker.ts";
import { decodeOutput, decoderFor, isBinary } from "../../text/decode.ts";
import { countLines } from "../../text/lines.ts";
import { spellBytes } from "../../text/spell-bytes.ts";
import { UserError } from "../../text/user-error.ts";
import type { ToolContext } from "../tool.ts";
import { refuseSecretCopy } from "./hide-secrets.ts";
import { gitModeOf } from "./inspect.ts";

const MAX_FILE_BYTES = 5 * 1024 * 1024;
/** Up to this many lines in all, the slowest comparison takes less time than starting a worker. */
const MAX_INLINE_LINES = 1000;

interface ComparedFile {
  name: string;
  bytes: Buffer;
  mode: string;
  encoding: string;
}

export interface FileComparison {
  names: [string, string];
  /** Absent when the files have the same bytes and the same mode. */
  change?: FileDiff;
  /** The second file's text. */
  text: string;
}

async function readCompared(input: string, context: ToolContext): Promise<ComparedFile> {
  const file = context.workspace.resolve(input);
  const [name, stats] = [context.workspace.display(file), statSync(file)];
  const bytes = stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
  // This refuses folders, large files and private keys, in the words that every file tool uses.
  if (!bytes || !isBinary(bytes)) readTextFile(file, name, MAX_FILE_BYTES);
  const contents = bytes ?? readFileSync(file);
  await refuseSecretCopy(file, contents, context);
  return { name, bytes: contents, mode: gitModeOf(stats), encoding: decoderFor(contents).encoding.toUpperCase() };
}

/** One character for each byte of the text in UTF-8, so that lines are equal only when their bytes are. */
function toByteString({ bytes, encoding }: ComparedFile): string {
  return (encoding === "UTF-8" ? bytes : Buffer.from(decodeOutput(bytes))).toString("latin1");
}

function addHunks(change: FileDiff, hunks: readonly StructuredPatchHunk[]): void {
  for (const { newStart, newLines, lines } of hunks) {
    change.hunks.push({ startLine: newStart - (newLines === 0 ? 1 : 0), texts: [] });
    for (const line of lines) addHunkLine(change, spellBytes(Buffer.from(line, "latin1")));
  }
}

export async function compareFiles(
  [first, second]: [string, string],
  contextLines: number,
  context: ToolContext,
): Promise<FileComparison> {
  const [before, after] = [await readCompared(first, context), await readCompared(second, context)];
  const comparison = { names: [before.name, after.name] as [string, string], text: decodeOutput(after.bytes) };
  const change = newChange(second);
  if (before.mode !== after.mode) change.notes.push(`mode ${before.mode} → ${after.mode}`);
  if (before.bytes.equals(after.bytes)) return change.notes.length > 0 ? { ...comparison, change } : comparison;
  if (isBinary(before.bytes) || isBinary(after.bytes)) {
    change.notes.push("binary");
    return { ...comparison, change };
  }
  if (before.encoding !== after.encoding) change.notes.push(`${before.encoding} → ${after.encoding}`);
  const job = { before: toByteString(before), after: toByteString(after), contextLines };
  const hunks =
    countLines(job.before) + countLines(job.after) <= MAX_INLINE_LINES
      ? compareTexts(job)
      : await runInWorker<StructuredPatchHunk[] | undefined>("compare", job, context.signal);
  if (!hunks) {
    const both = comparison.names.join(" and ");
    throw new UserError(`${both} differ too much to compare in time. Run git diff --no-index on them.`);
  }
  addHunks(change, hunks);
  return { ...comparison, change };
}
