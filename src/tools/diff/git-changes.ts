/** Asks git what changed under a path: the patch, the untracked files, and what is staged beside them. */
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { type FileChange, newChange, parsePatch } from "../../reduce/diff/parse-patch.ts";
import { type Git, gitIn, PLAIN_DIFF } from "../../system/git.ts";
import { numberLines } from "../../text/lines.ts";
import { UsageError, UserError } from "../../text/user-error.ts";

export interface ChangeQuery {
  /** Absolute. It may no longer exist. */
  target: string;
  staged: boolean;
  ref?: string;
  context: number;
}

export interface GitChanges {
  git: Git;
  /** What the paths are relative to. */
  folder: string;
  files: FileChange[];
  /** Whether the new side is the files on disk. */
  isWorkingTree: boolean;
  /** Changes that this diff does not hold, but that an agent must not take for absent. */
  otherSide?: { kind: "staged" | "unstaged"; paths: string[] };
  /** What plain `git diff` prints. */
  plain: string;
}

const splitNames = (text: string) => [...new Set(text.split("\0").filter(Boolean))];

function nearestFolder(target: string): string {
  return existsSync(target) && statSync(target).isDirectory() ? target : nearestFolder(path.dirname(target));
}

/** Only commits and trees pass, so that a ref can be neither an option nor a way to a refused file's contents. */
async function checkRef(git: Git, ref: string): Promise<void> {
  const advice = "Pass a branch, tag or commit, A..B or A...B.";
  if (/^-|\.\.-|[:\0]/.test(ref)) throw new UsageError(`ref ${ref} is refused. ${advice}`);
  for (const side of ref.split(/\.{2,3}/).filter(Boolean)) {
    await git(["rev-parse", "--verify", "--quiet", `${side}^{tree}`]).catch(() => {
      throw new UserError(`ref ${side} is not in this repository. ${advice}`);
    });
  }
}

/** By the stages that the index holds: 1 is the base, 2 ours and 3 theirs. */
const ONE_SIDED: Record<string, string> = {
  12: "deleted by them",
  13: "deleted by us",
  1: "deleted by both",
  2: "added by us",
  3: "added by them",
};

/** A conflict in which one side has no file leaves no markers to show. */
async function explainConflicts(git: Git, files: readonly FileChange[], scope: readonly string[]): Promise<void> {
  const stages = new Map<string, string>();
  for (const row of splitNames(await git(["ls-files", "--unmerged", "-z", ...scope]))) {
    const [, stage = "", name = ""] = / (\d)\t(.*)$/s.exec(row) ?? [];
    stages.set(name, (stages.get(name) ?? "") + stage);
  }
  for (const file of files) {
    const note = ONE_SIDED[stages.get(file.path) ?? ""];
    if (note) file.notes.push(note);
  }
}

export async function findChanges(query: ChangeQuery, name: string, signal: AbortSignal): Promise<GitChanges> {
  const { target, staged, ref, context } = query;
  const folder = nearestFolder(target);
  const git = gitIn(folder, signal);
  await git(["rev-parse", "--show-toplevel"]).catch((error) => {
    if (!/not a git repository/i.test(String(error))) throw error;
    throw new UserError(`${name} is not in a git repository. To compare two files, pass path and against.`);
  });
  const isRange = ref?.includes("..") ?? false;
  if (ref !== undefined) await checkRef(git, ref);
  if (isRange && staged) throw new UsageError("staged and a range of commits exclude each other. Leave one out.");

  // Before the first commit, all that is staged is new to the working tree too.
  const isUnborn = !ref && !staged && !(await git(["rev-parse", "--verify", "--quiet", "HEAD"]).catch(() => ""));
  const base = isUnborn ? (await git(["hash-object", "-t", "tree", "--stdin"])).trim() : ref;
  const scope = ["--", path.relative(folder, target) || "."];
  const sides = [...(staged ? ["--cached"] : []), ...(base ? [base] : []), ...scope];
  const isWorkingTree = !staged && !isRange;
  const [patch, plain, untracked, others] = await Promise.all([
    git([...PLAIN_DIFF, `-U${context}`, ...sides]),
    git([...PLAIN_DIFF, "-U3", ...sides]).catch(() => ""),
    isRange ? "" : git(["ls-files", "--others", "--exclude-standard", "-z", ...scope]),
    base ? "" : git([...PLAIN_DIFF, "--name-only", "-z", ...(staged ? [] : ["--cached"]), ...scope]),
  ]);
  const files = parsePatch(numberLines(patch));
  if (files.length === 0 && !existsSync(target) && !others && !isRange && !(await git(["ls-files", ...scope]))) {
    const advice = "Leave path out to see all changes. A branch, commit or range goes in ref.";
    throw new UserError(`${name} not found: no such file, on disk or in git. ${advice}`);
  }
  const fresh = splitNames(untracked);
  const conflicts = new Set(files.filter((file) => file.notes.includes("conflict")).map((file) => file.path));
  if (conflicts.size > 0) await explainConflicts(git, files, scope);
  const paths = [...splitNames(others), ...(staged ? fresh : [])].filter((each) => !conflicts.has(each));
  return {
    git,
    folder,
    files: isWorkingTree ? [...files, ...fresh.map((each) => newChange(each, "untracked"))] : files,
    isWorkingTree,
    otherSide: paths.length > 0 ? { kind: staged ? "unstaged" : "staged", paths } : undefined,
    plain,
  };
}
