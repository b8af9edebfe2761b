/** Adds what a patch does not tell: untracked contents, which files are secret or generated, and hunks' symbols. */
import { closeSync, lstatSync, openSync, readlinkSync, readSync } from "node:fs";
import path from "node:path";
import { enclosingDefinition, qualifiedName } from "../../code/definitions.ts";
import { languageOf, outlineText } from "../../code/outline.ts";
import type { ShownChange } from "../../reduce/diff/compact.ts";
import { generatedKind } from "../../reduce/diff/generated.ts";
import type { FileChange } from "../../reduce/diff/parse-patch.ts";
import { isPrivateKey } from "../../system/secrets.ts";
import type { Workspace } from "../../system/workspace.ts";
import { decodeText, isBinary } from "../../text/decode.ts";
import { splitLines } from "../../text/lines.ts";
import { formatBytes } from "../../text/words.ts";
import type { GitChanges } from "./git-changes.ts";

const HEAD_BYTES = 1000;
const MAX_UNTRACKED_BYTES = 1024 * 1024;
/** Past this, as with a forgotten dependency folder, untracked files are only listed. */
const MAX_UNTRACKED_TOTAL_BYTES = 16 * 1024 * 1024;
/** A hunk's symbol is a convenience, so only so much is parsed for it. */
const MAX_NAMED_FILES = 30;
const MAX_NAMED_BYTES = 256 * 1024;

/** Empty for what is missing, unreadable or not a regular file. */
function readStart(file: string, maxBytes: number): Buffer {
  try {
    const stats = lstatSync(file);
    if (!stats.isFile()) return Buffer.alloc(0);
    const descriptor = openSync(file, "r");
    const bytes = Buffer.alloc(Math.min(stats.size, maxBytes));
    readSync(descriptor, bytes);
    closeSync(descriptor);
    return bytes;
  } catch {
    return Buffer.alloc(0);
  }
}

/** Gives the number of bytes that it read. */
function readUntracked(change: FileChange, file: string, maxBytes: number): number {
  const stats = lstatSync(file, { throwIfNoEntry: false });
  const bytes = stats && stats.size <= maxBytes ? readStart(file, maxBytes) : undefined;
  if (stats?.isSymbolicLink()) change.notes.push(`link to ${readlinkSync(file)}`);
  else if (!stats?.isFile()) change.notes.push("repository");
  else if (!bytes || bytes.length < stats.size) change.notes.push(`${formatBytes(stats.size)}, not shown`);
  else if (isBinary(bytes)) change.notes.push(`binary, ${formatBytes(stats.size)}`);
  else if (bytes.length === 0) change.notes.push("empty");
  else change.hunks = [{ startLine: 1, texts: splitLines(decodeText(bytes)).map((text) => `+${text}`) }];
  change.added = change.hunks[0]?.texts.length ?? 0;
  return bytes?.length ?? 0;
}

export async function nameHunks(change: FileChange, text: string): Promise<void> {
  const outline = await outlineText(text, change.path).catch(() => undefined);
  for (const hunk of change.hunks) {
    const context = hunk.texts.findIndex((each) => !each.startsWith(" "));
    const nested = enclosingDefinition(outline?.definitions ?? [], hunk.startLine + Math.max(0, context));
    hunk.symbol = nested && qualifiedName(nested);
  }
}

async function markedGenerated({ git, files }: GitChanges): Promise<Set<string>> {
  const names = files.map((file) => `${file.path}\0`).join("");
  const fields = (await git(["check-attr", "-z", "--stdin", "linguist-generated"], names)).split("\0");
  return new Set(fields.filter((_, index) => index % 3 === 0 && /^(?:set|true)$/.test(fields[index + 2] ?? "")));
}

/** The changes with their paths as replies spell them. A file that is itself the `target` is never folded. */
export async function inspectChanges(
  changes: GitChanges,
  target: string,
  workspace: Workspace,
): Promise<ShownChange[]> {
  const { folder, git, isWorkingTree } = changes;
  const marked = await markedGenerated(changes);
  const shown: ShownChange[] = [];
  let [untrackedRoom, named] = [MAX_UNTRACKED_TOTAL_BYTES, 0];
  for (const change of changes.files) {
    const file = path.join(folder, change.path);
    const oldFile = change.oldPath && path.join(folder, change.oldPath);
    const head = decodeText(readStart(file, HEAD_BYTES));
    const patched = (change.hunks[0]?.texts ?? []).slice(0, 20).map((text) => text.slice(1));
    const isSecret =
      workspace.isDenied(file) || workspace.isDenied(oldFile || file) || [head, patched.join("\n")].some(isPrivateKey);
    if (isSecret) Object.assign(change, { hunks: [], notes: [...change.notes, "secret file, contents not shown"] });
    else if (change.notes[0] === "untracked")
      untrackedRoom -= readUntracked(change, file, Math.min(MAX_UNTRACKED_BYTES, untrackedRoom));

    const kind = file === target ? undefined : marked.has(change.path) ? "generated" : generatedKind(change, head);
    if (kind) change.notes.push(kind);
    const isEdit = change.hunks.length > 0 && change.notes.every((note) => /^(?:mode|conflict)/.test(note));
    if (isEdit && languageOf(change.path) && named++ < MAX_NAMED_FILES) {
      const text = isWorkingTree
        ? decodeText(readStart(file, MAX_NAMED_BYTES))
        : await git(["cat-file", "blob", change.blob ?? ""]).catch(() => "");
      if (text.length < MAX_NAMED_BYTES) await nameHunks(change, text);
    }
    shown.push({
      ...change,
      path: workspace.display(file),
      oldPath: oldFile && workspace.display(oldFile),
      isFolded: !!kind,
    });
  }
  return shown;
}
