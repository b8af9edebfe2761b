/** Answers `diff_compact`. Loaded on first use. */

import path from "node:path";
import { viewText } from "../../deliver/baseline.ts";
import type { Reply } from "../../deliver/reply.ts";
import { deliverText } from "../../deliver/text.ts";
import { compactChanges, formatLineCounts, type ShownChange } from "../../reduce/diff/compact.ts";
import { narrowContext } from "../../reduce/diff/narrow-context.ts";
import { isWholeFile } from "../../reduce/diff/parse-patch.ts";
import type { Workspace } from "../../system/workspace.ts";
import { keep } from "../../text/reduction.ts";
import { bodyRoom, DEFAULT_REPLY_LIMIT } from "../../text/reply-limit.ts";
import { minus, type Size, sizeOfRow } from "../../text/size.ts";
import { estimateTokens } from "../../text/tokens.ts";
import { UsageError } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import type { ToolContext } from "../tool.ts";
import { compareFiles } from "./compare-files.ts";
import { findChanges, type GitChanges, PLAIN_CONTEXT_LINES } from "./git-changes.ts";
import { inspectChanges, nameEditedHunks, nameHunks } from "./inspect.ts";

export interface DiffCall {
  path?: string;
  staged?: boolean;
  ref?: string;
  context?: number;
  against?: string;
  max_tokens?: number;
}

const MAX_OTHER_PATHS = 8;
/** A diff that edits no more lines than this is small. Context in a larger one would undo much of the saving. */
const MAX_SMALL_DIFF_LINES = 50;
/** What a reply holds beyond its files' lines: the status line, and the symbols that are not yet named. */
const SPARE_TOKENS = 100;

/** Without `context`, changes come bare, except that the short ones of a small diff get a line on each side. */
function withDefaultContext(files: readonly ShownChange[], call: DiffCall): readonly ShownChange[] {
  if (call.context !== undefined) return files;
  const isEdit = (file: ShownChange) => file.hunks.length > 0 && !isWholeFile(file);
  const narrow = (placesShortChanges: boolean) =>
    files.map((file) => {
      if (!isEdit(file)) return file;
      return {
        ...file,
        hunks: file.hunks.flatMap((hunk) => narrowContext(hunk, placesShortChanges && !file.isFolded)),
      };
    });
  const edits = files.filter((file) => isEdit(file) && !file.isFolded);
  if (edits.reduce((sum, file) => sum + file.added + file.removed, 0) > MAX_SMALL_DIFF_LINES) return narrow(false);
  const placed = narrow(true);
  if (call.max_tokens === undefined) return placed;
  // Context must not push a changed line out of the budget.
  const shown = placed.filter((file) => !file.isFolded);
  const tokens = estimateTokens(compactChanges(shown, DEFAULT_REPLY_LIMIT).whole);
  return tokens + SPARE_TOKENS <= call.max_tokens ? placed : narrow(false);
}

function deliverChanges(
  files: readonly ShownChange[],
  call: DiffCall,
  replyLimit: Size,
  empty: string,
  note?: string,
): string {
  const total = (key: "added" | "removed") => files.reduce((sum, file) => sum + file[key], 0);
  const counts = formatLineCounts({ added: total("added"), removed: total("removed") });
  const status =
    files.length > 0 ? [`${plural(files.length, "file")} changed`, counts].filter(Boolean).join(", ") : empty;
  const room = { ...bodyRoom(replyLimit), tokens: call.max_tokens ?? Infinity };
  const { whole, reduction } = compactChanges(files, note ? minus(room, sizeOfRow(note)) : room);
  return deliverText(status, note ? [...reduction, keep(note)] : reduction, whole, replyLimit);
}

async function showTwoFiles(call: DiffCall, against: string, context: ToolContext): Promise<Reply> {
  if (call.path === undefined) throw new UsageError("against needs path: the two files to compare.");
  if (call.staged || call.ref) {
    throw new UsageError("against compares two files without git. Leave out staged and ref.");
  }
  const { names, change, text } = await compareFiles([call.path, against], call.context ?? 1, context);
  const files = withDefaultContext(change ? [change] : [], call);
  for (const file of files) if (file.hunks.length > 0) await nameHunks(file, text);
  const shown = files.map((file) => ({ ...file, path: names.join(" → ") }));
  const empty = `no changes: ${names.join(" and ")} are identical`;
  return { text: deliverChanges(shown, call, context.session.limits.reply, empty) };
}

function describeOtherSide({ otherSide, folder }: GitChanges, workspace: Workspace): string | undefined {
  if (!otherSide) return undefined;
  const { kind, paths } = otherSide;
  const listed = paths.slice(0, MAX_OTHER_PATHS).map((each) => workspace.display(path.join(folder, each)));
  const more = paths.length > listed.length ? ` and ${paths.length - listed.length} more` : "";
  return `${kind} changes, shown ${kind === "staged" ? "with" : "without"} staged=true: ${listed.join(", ")}${more}`;
}

function describeNoChanges({ staged, ref }: DiffCall, { otherSide }: GitChanges): string {
  if (staged) return "nothing staged";
  if (otherSide) return "nothing unstaged";
  return ref ? `no changes against ${ref}` : "no changes";
}

async function showGitChanges(call: DiffCall, context: ToolContext): Promise<Reply> {
  const { workspace, session, signal } = context;
  const target = call.path ?? workspace.requireBase();
  const name = target === workspace.base ? target : workspace.display(target);
  const { staged = false, ref, context: contextLines = PLAIN_CONTEXT_LINES } = call;
  const changes = await findChanges({ target, staged, ref, contextLines }, name, signal);
  const files = withDefaultContext(await inspectChanges(changes, target, context), call);
  await nameEditedHunks(changes, files);

  const display = (each: string) => workspace.display(path.join(changes.folder, each));
  const shown = files.map((file) => ({
    ...file,
    path: display(file.path),
    oldPath: file.oldPath && display(file.oldPath),
  }));
  const note = describeOtherSide(changes, workspace) ?? changes.repository.note;
  // The baseline includes untracked files, since each would have taken a read of its own.
  const untracked = shown.filter((file) => file.notes[0] === "untracked" && !file.isFolded);
  const plain = [changes.plain, ...untracked.map((file) => file.hunks[0]?.texts.join("\n") ?? file.path)].join("\n");
  return {
    text: deliverChanges(shown, call, session.limits.reply, describeNoChanges(call, changes), note),
    baseline: viewText(plain, session.limits.shell, "tail"),
  };
}

export function showDiff(call: DiffCall, context: ToolContext): Promise<Reply> {
  return call.against === undefined ? showGitChanges(call, context) : showTwoFiles(call, call.against, context);
}
