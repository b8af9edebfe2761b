/** Keeps the contents of secret and denied files out of a diff. `secret-copies.ts` finds them under other names. */
import path from "node:path";
import { type FileDiff, isWholeFile, kindOfLine } from "../../reduce/diff/parse-patch.ts";
import { gitIn } from "../../system/git.ts";
import { isPrivateKey } from "../../system/secrets.ts";
import type { Workspace } from "../../system/workspace.ts";
import { decodeOutput } from "../../text/decode.ts";
import { UserError } from "../../text/user-error.ts";
import type { ToolContext } from "../tool.ts";
import { readBlobStarts, readFileStart } from "./file-starts.ts";
import { findTop, type GitChanges, pathOfChange } from "./git-changes.ts";
import { COMPARED_BYTES, findSecretCopies, type Suspect } from "./secret-copies.ts";

function hide(change: FileDiff, ...reasons: string[]): void {
  change.hunks = [];
  change.notes.push(...reasons, "secret file, contents not shown");
}

/** Hides a change to a file that is secret or denied under its old or its new name. Gives whether it did. */
export function hideIfDenied(change: FileDiff, { folder }: GitChanges, workspace: Workspace): boolean {
  const names = [change.path, change.oldPath ?? change.path];
  const isDenied = names.some((name) => workspace.isDenied(path.join(folder, name)));
  if (isDenied) hide(change);
  return isDenied;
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
    const file = pathOfChange(changes, change);
    if (isWholeFile(change))
      return { file, texts: [startInPatch(change)], isDeleted: change.notes.includes("deleted") };
    const after = changes.isWorkingTree ? readFileStart(file, COMPARED_BYTES) : blobs.get(change.blob);
    return { file, texts: [blobs.get(change.oldBlob), after].map((bytes) => (bytes ? decodeOutput(bytes) : "")) };
  };
  return new Map(files.map((change) => [change, toSuspect(change)]));
}

/** Hides private keys, and secret or denied files under other names. Untracked files must have been read. */
export async function hideKeysAndCopies(changes: GitChanges, workspace: Workspace, signal: AbortSignal): Promise<void> {
  const open = changes.files.filter((change) => change.hunks.length > 0);
  const suspects = await readSuspects(changes, open);
  const copies = await findSecretCopies([...suspects.values()], { repository: changes.repository, workspace, signal });
  for (const [change, { file, texts }] of suspects) {
    const original = copies.get(file);
    if (original) hide(change, `matches ${workspace.display(original)}`);
    else if ([...texts, startInPatch(change)].some(isPrivateKey)) hide(change);
  }
}

/** For a comparison of two files, which has nothing to show once one of them is hidden. */
export async function refuseSecretCopy(file: string, bytes: Buffer, { workspace, signal }: ToolContext): Promise<void> {
  const top = await findTop(gitIn(path.dirname(file), signal)).catch(() => undefined);
  const repository = top === undefined ? undefined : { top, sides: ["HEAD"] };
  const suspect = { file, texts: [decodeOutput(bytes.subarray(0, COMPARED_BYTES))] };
  const original = (await findSecretCopies([suspect], { repository, workspace, signal })).get(file);
  if (original === undefined) return;
  const [name, secret] = [file, original].map((each) => workspace.display(each));
  throw new UserError(`${name} is refused: it matches the secret file ${secret}. Ask the user instead.`);
}
