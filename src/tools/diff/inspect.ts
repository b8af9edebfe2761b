/** Adds what a patch does not tell: untracked contents, which files are secret or generated, and hunks' symbols. */
import { lstatSync, readlinkSync, type Stats } from "node:fs";
import path from "node:path";
import { enclosingDefinition, qualifiedName } from "../../code/definitions.ts";
import { languageOf, outlineText } from "../../code/outline.ts";
import type { ShownChange } from "../../reduce/diff/compact.ts";
import { generatedKind } from "../../reduce/diff/generated.ts";
import { firstChangedLine } from "../../reduce/diff/narrow-context.ts";
import { type FileDiff, isWholeFile, kindOfLine } from "../../reduce/diff/parse-patch.ts";
import { isPrivateKey } from "../../system/secrets.ts";
import type { Workspace } from "../../system/workspace.ts";
import { decodeOutput, decodeText, isBinary } from "../../text/decode.ts";
import { splitLines } from "../../text/lines.ts";
import { formatBytes } from "../../text/words.ts";
import { readBlobStarts, readFileStart } from "./file-starts.ts";
import type { GitChanges } from "./git-changes.ts";
import { COMPARED_BYTES, findSecretCopies, type Suspect } from "./secret-copies.ts";

const HEAD_BYTES = 1000;
const MAX_UNTRACKED_BYTES = 1024 * 1024;
/** Untracked files past this total, as in a forgotten dependency folder, are only listed. */
const MAX_UNTRACKED_TOTAL_BYTES = 16 * 1024 * 1024;
/** A hunk's symbol is a convenience, so only so much is parsed for it. */
const MAX_NAMED_FILES = 30;
const MAX_NAMED_BYTES = 256 * 1024;

const PLAIN_MODE = "100644";

export const gitModeOf = ({ mode }: Stats) => (mode & 0o100 ? "100755" : PLAIN_MODE);

const fileOf = ({ folder }: GitChanges, change: FileDiff) => path.join(folder, change.path);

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

function hide(change: FileDiff, ...reasons: string[]): void {
  change.hunks = [];
  change.notes.push(...reasons, "secret file, contents not shown");
}

/** The file's start as far as its first hunk holds it, which for a new or deleted file is all of it. */
function startInPatch({ hunks: [hunk] }: FileDiff): string {
  let text = "";
  for (const line of hunk?.texts ?? []) {
    if (text.length >= COMPARED_BYTES) break;
    if (kindOfLine(line, hunk) !== "remark") text += `${line.slice(1)}\n`;
  }
  return text.slice(0, COMPARED_BYTES);
}

/** Reads both versions of each file, since a hunk from the middle of a key or a copy does not show what the file is. */
async function readSuspects(changes: GitChanges, files: readonly FileDiff[]): Promise<Map<FileDiff, Suspect>> {
  const edited = files.filter((change) => !isWholeFile(change));
  const ids = edited.flatMap(({ oldBlob, blob }) => [oldBlob, blob]);
  const blobs = await readBlobStarts(changes.git, ids, COMPARED_BYTES);
  const toSuspect = (change: FileDiff): Suspect => {
    const file = fileOf(changes, change);
    if (isWholeFile(change))
      return { file, texts: [startInPatch(change)], isDeleted: change.notes.includes("deleted") };
    const after = changes.isWorkingTree ? readFileStart(file, COMPARED_BYTES) : blobs.get(change.blob);
    return { file, texts: [blobs.get(change.oldBlob), after].map((bytes) => (bytes ? decodeOutput(bytes) : "")) };
  };
  return new Map(files.map((change) => [change, toSuspect(change)]));
}

async function hideKeysAndCopies(changes: GitChanges, workspace: Workspace, signal: AbortSignal): Promise<void> {
  const open = changes.files.filter((change) => change.hunks.length > 0);
  const suspects = await readSuspects(changes, open);
  const copies = await findSecretCopies([...suspects.values()], { repository: changes.repository, workspace, signal });
  for (const [change, { file, texts }] of suspects) {
    const original = copies.get(file);
    if (original) hide(change, `matches ${workspace.display(original)}`);
    else if ([...texts, startInPatch(change)].some(isPrivateKey)) hide(change);
  }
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
    const names = [change.path, change.oldPath ?? change.path];
    if (names.some((name) => workspace.isDenied(path.join(changes.folder, name)))) hide(change);
    else if (change.notes[0] === "untracked") {
      roomBytes -= readUntracked(change, fileOf(changes, change), Math.min(MAX_UNTRACKED_BYTES, roomBytes));
    }
  }
  const [marked] = await Promise.all([markedGenerated(changes), hideKeysAndCopies(changes, workspace, signal)]);
  return changes.files.map((change) => {
    const file = fileOf(changes, change);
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
      ? readFileStart(fileOf(changes, change), MAX_NAMED_BYTES)
      : blobs.get(change.blob);
    if (bytes && bytes.length < MAX_NAMED_BYTES) await nameHunks(change, decodeText(bytes));
  }
}
