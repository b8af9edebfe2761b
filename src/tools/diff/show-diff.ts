/** Answers `diff_compact`. Loaded on first use. */
import path from "node:path";
import type { StructuredPatchHunk } from "diff";
import { viewText } from "../../deliver/baseline.ts";
import type { Reply } from "../../deliver/reply.ts";
import { deliverText } from "../../deliver/text.ts";
import { compactChanges, formatCounts, type ShownChange } from "../../reduce/diff/compact.ts";
import { newChange } from "../../reduce/diff/parse-patch.ts";
import { readTextFile } from "../../system/text-file.ts";
import { runInWorker } from "../../system/worker.ts";
import { keep } from "../../text/reduction.ts";
import { UsageError, UserError } from "../../text/user-error.ts";
import { plural } from "../../text/words.ts";
import type { ToolContext } from "../tool.ts";
import { findChanges } from "./git-changes.ts";
import { inspectChanges, nameHunks } from "./inspect.ts";

export interface DiffCall {
  path?: string;
  staged?: boolean;
  ref?: string;
  context?: number;
  against?: string;
  max_tokens?: number;
}

const MAX_COMPARED_BYTES = 5 * 1024 * 1024;
const COMPARE_TIMEOUT_MS = 10_000;
const MAX_OTHER_PATHS = 8;

function deliverChanges(files: readonly ShownChange[], call: DiffCall, empty: string, note?: string): string {
  const total = (key: "added" | "removed") => files.reduce((sum, file) => sum + file[key], 0);
  const counts = formatCounts({ added: total("added"), removed: total("removed") });
  const status =
    files.length > 0 ? [`${plural(files.length, "file")} changed`, counts].filter(Boolean).join(", ") : empty;
  const { whole, reduction } = compactChanges(files, call.max_tokens ?? Infinity);
  return deliverText(status, note ? [...reduction, keep(note)] : reduction, whole);
}

async function compareFiles(first: string, second: string, call: DiffCall, { workspace, signal }: ToolContext) {
  const names = [first, second].map((file) => workspace.display(workspace.resolve(file)));
  const [before = "", after = ""] = [first, second].map((file, index) =>
    readTextFile(file, names[index] ?? file, MAX_COMPARED_BYTES),
  );
  const job = { before, after, context: call.context ?? 0, timeoutMs: COMPARE_TIMEOUT_MS };
  const hunks = await runInWorker<StructuredPatchHunk[] | null>("compare", job, signal);
  if (!hunks)
    throw new UserError(`${names.join(" and ")} differ too much to compare in time. Run git diff --no-index on them.`);
  const change = newChange(second);
  change.hunks = hunks.map((hunk) => ({ startLine: hunk.newStart - (hunk.newLines === 0 ? 1 : 0), texts: hunk.lines }));
  const count = (sign: string) => hunks.flatMap((hunk) => hunk.lines).filter((text) => text.startsWith(sign)).length;
  await nameHunks(change, after);
  const shown = { ...change, path: names.join(" → "), added: count("+"), removed: count("-") };
  return {
    text: deliverChanges(hunks.length > 0 ? [shown] : [], call, `no changes: ${names.join(" and ")} are identical`),
  };
}

export async function showDiff(call: DiffCall, context: ToolContext): Promise<Reply> {
  const { workspace, session, signal } = context;
  const { staged = false, ref, against } = call;
  if (against !== undefined) {
    if (call.path === undefined) throw new UsageError("against needs path: the two files to compare.");
    if (staged || ref) throw new UsageError("against compares two files without git. Leave out staged and ref.");
    return compareFiles(call.path, against, call, context);
  }
  const target = call.path ?? workspace.requireBase();
  const name = target === workspace.base ? target : workspace.display(target);
  const changes = await findChanges({ target, staged, ref, context: call.context ?? 0 }, name, signal);
  const files = await inspectChanges(changes, target, workspace);

  const { kind, paths = [] } = changes.otherSide ?? {};
  const listed = paths.slice(0, MAX_OTHER_PATHS).map((each) => workspace.display(path.join(changes.folder, each)));
  const more = paths.length > listed.length ? ` and ${paths.length - listed.length} more` : "";
  const note = kind && `${kind} changes, shown ${staged ? "without" : "with"} staged=true: ${listed.join(", ")}${more}`;
  const empty = staged ? "nothing staged" : kind ? "nothing unstaged" : `no changes${ref ? ` against ${ref}` : ""}`;
  // An untracked file would have taken a read of its own.
  const untracked = files.filter((file) => file.notes[0] === "untracked" && !file.isFolded);
  const plain = [changes.plain, ...untracked.map((file) => file.hunks[0]?.texts.join("\n") ?? file.path)].join("\n");
  return { text: deliverChanges(files, call, empty, note), baseline: viewText(plain, session.limits.shell, "tail") };
}
