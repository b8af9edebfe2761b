/** Adds what a patch does not tell: untracked contents, which files are secret or generated, and hunks' symbols. */
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import { enclosingDefinition, qualifiedName } from "../../code/definitions.ts";
import { languageOf, outlineText } from "../../code/outline.ts";
import type { ShownChange } from "../../reduce/diff/compact.ts";
import { generatedKind } from "../../reduce/diff/generated.ts";
import { firstChangedLine } from "../../reduce/diff/narrow-context.ts";
import { type FileDiff, isWholeFile } from "../../reduce/diff/parse-patch.ts";
import type { Workspace } from "../../system/workspace.ts";
import { decodeOutput, decodeText, isBinary } from "../../text/decode.ts";
import { splitLines } from "../../text/lines.ts";
import { formatBytes } from "../../text/words.ts";
import { readBlobStarts, readFileStart } from "./file-starts.ts";
import { type GitChanges, pathOfChange } from "./git-changes.ts";
import { hideIfDenied, hideKeysAndCopies } from "./hide-secrets.ts";

const HEAD_BYTES = 1000;
const MAX_UNTRACKED_BYTES = 1024 * 1024;
/** Untracked files past this total, as in a forgotten dependency folder, are only listed. */
const MAX_UNTRACKED_TOTAL_BYTES = 16 * 1024 * 1024;
/** A hunk's symbol is a convenience, so only so much is parsed for it. */
const MAX_NAMED_FILES = 30;
const MAX_NAMED_BYTES = 256 * 1024;

const PLAIN_MODE = "100644";

export const gitModeOf = ({ mode }: Stats) => (mode & 0o100 ? "100755" : PLAIN_MODE);

function showAsAdded(change: FileDiff, text: string): void {
  const texts = splitLines(text).map((line) => `+${line}`);
  change.added = texts.length;
  if (!text.endsWith("\n")) texts.push("\\ No newline at end of file");
  change.hunks = [{ startLine: 1, texts }];
}

/** Gives the number of bytes that it read. */
function readUntracked(change: FileDiff, file: string, maxBytes: number): number {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) {
    if (!stats) change.notes.push("not readable");
    else change.notes.push(stats.isSymbolicLink() ? `link to ${readlinkSync(file)}` : "repository");
    return 0;
  }
  const bytes = readFileStart(file, stats.size <= maxBytes ? maxBytes : 0);
  if (gitModeOf(stats) !== PLAIN_MODE) change.notes.push(`mode ${gitModeOf(stats)}`);
  if (bytes.length < stats.size) change.notes.push(`${formatBytes(stats.size)}, not shown`);
  else if (isBinary(bytes)) change.notes.push(`binary, ${formatBytes(stats.size)}`);
  else if (bytes.length === 0) change.notes.push("empty");
  else showAsAdded(change, decodeOutput(bytes));
  return bytes.length;
}

async function markedGenerated({ git, files }: GitChanges): Promise<Set<string>> {
  const names = files.map((file) => `${file.path}\0`).join("");
  const fields = (await git(["check-attr", "-z", "--stdin", "linguist-generated"], names)).split("\0");
  return new Set(fields.filter((_, index) => index % 3 === 0 && /^(?:set|true)$/.test(fields[index + 2] ?? "")));
}

/** Reads untracked files, hides secrets and folds generated files. A file that is itself the `target` is never folded. */
export async function inspectChanges(
  changes: GitChanges,
  target: string,
  { workspace, signal }: { workspace: Workspace; signal: AbortSignal },
): Promise<ShownChange[]> {
  let roomBytes = MAX_UNTRACKED_TOTAL_BYTES;
  for (const change of changes.files) {
    if (!hideIfDenied(change, changes, workspace) && change.notes[0] === "untracked") {
      roomBytes -= readUntracked(change, pathOfChange(changes, change), Math.min(MAX_UNTRACKED_BYTES, roomBytes));
    }
  }
  const [marked] = await Promise.all([markedGenerated(changes), hideKeysAndCopies(changes, workspace, signal)]);
  return changes.files.map((change) => {
    const file = pathOfChange(changes, change);
    if (file === target) return change;
    const kind = marked.has(change.path)
      ? "generated"
      : generatedKind(change, decodeText(readFileStart(file, HEAD_BYTES)));
    return kind ? { ...change, notes: [...change.notes, kind], isFolded: true } : change;
  });
}

/** `text` is the new version of the file. */
export async function nameHunks(change: FileDiff, text: string): Promise<void> {
  const outline = await outlineText(text, change.path).catch(() => undefined);
  for (const hunk of change.hunks) {
    const nested = enclosingDefinition(outline?.definitions ?? [], firstChangedLine(hunk));
    hunk.symbol = nested && qualifiedName(nested);
  }
}

export async function nameEditedHunks(changes: GitChanges, files: readonly ShownChange[]): Promise<void> {
  const named = files
    .filter((change) => change.hunks.length > 0 && !change.isFolded && !isWholeFile(change) && languageOf(change.path))
    .slice(0, MAX_NAMED_FILES);
  const ids = changes.isWorkingTree ? [] : named.map(({ blob }) => blob);
  const blobs = await readBlobStarts(changes.git, ids, MAX_NAMED_BYTES);
  for (const change of named) {
    const bytes = changes.isWorkingTree
      ? readFileStart(pathOfChange(changes, change), MAX_NAMED_BYTES)
      : blobs.get(change.blob);
    if (bytes && bytes.length < MAX_NAMED_BYTES) await nameHunks(change, decodeText(bytes));
  }
}
