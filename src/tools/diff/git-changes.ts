/** Asks git what changed under a path: the patch, the untracked files, and what is staged beside them. */
import { existsSync, statSync } from "node:fs";
import path from "node:path";
import { type FileDiff, newChange, parsePatch } from "../../reduce/diff/parse-patch.ts";
import { type Git, gitIn, PLAIN_DIFF, splitFields } from "../../system/git.ts";
import { numberLines } from "../../text/lines.ts";
import { UsageError, UserError } from "../../text/user-error.ts";
import { emptyTree, type Revisions, resolveRevisions } from "./revisions.ts";

/** Git's default. */
export const PLAIN_CONTEXT_LINES = 3;

export interface ChangeQuery {
  /** Absolute. It may no longer exist. */
  target: string;
  staged: boolean;
  ref?: string;
  contextLines: number;
}

/** What a diff compares. */
export interface ComparedSides extends Partial<Revisions> {
  /** The repository's top folder. */
  top: string;
  /** The arguments of `git diff` that choose the two sides. */
  sides: string[];
}

export interface GitChanges {
  git: Git;
  repository: ComparedSides;
  /** What the paths are relative to. */
  folder: string;
  files: FileDiff[];
  /** Whether the new side is the files on disk. */
  isWorkingTree: boolean;
  /** Changes that this diff does not hold, but that an agent must not take for absent. */
  otherSide?: { kind: "staged" | "unstaged"; paths: string[] };
  /** What plain `git diff` prints. */
  plain: string;
}

/** The absolute path of a changed file. */
export const pathOfChange = ({ folder }: GitChanges, change: FileDiff) => path.join(folder, change.path);

const splitNames = (text: string) => [...new Set(splitFields(text))];

function nearestFolder(target: string): string {
  return existsSync(target) && statSync(target).isDirectory() ? target : nearestFolder(path.dirname(target));
}

/** Conflicts by the stages that the index holds for the file: 1 is the base, 2 ours and 3 theirs. */
const ONE_SIDED: Record<string, string> = {
  12: "deleted by them",
  13: "deleted by us",
  1: "deleted by both",
  2: "added by us",
  3: "added by them",
};

/** A conflict in which one side has no file leaves no markers to show. */
async function explainConflicts(git: Git, files: readonly FileDiff[], scope: readonly string[]): Promise<void> {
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

/** The top folder of the repository that `git` runs in, or undefined outside any. */
export async function findTop(git: Git): Promise<string | undefined> {
  try {
    return path.resolve((await git(["rev-parse", "--show-toplevel"])).replace(/\n$/, ""));
  } catch (error) {
    if (/not a git repository/i.test(String(error))) return undefined;
    throw error;
  }
}

async function chooseRevisions(git: Git, { ref, staged }: ChangeQuery): Promise<Partial<Revisions>> {
  if (ref !== undefined && ref !== "") return resolveRevisions(git, ref);
  if (staged || (await git(["rev-parse", "--verify", "--quiet", "HEAD"]).catch(() => ""))) return {};
  // Before the first commit, all that is staged is new to the working tree too.
  return { from: await emptyTree(git) };
}

async function chooseSides(git: Git, query: ChangeQuery, name: string): Promise<ComparedSides> {
  const top = await findTop(git);
  if (top === undefined) {
    throw new UserError(`${name} is not in a git repository. To compare two files, pass path and against.`);
  }
  const revisions = await chooseRevisions(git, query);
  const { from, to } = revisions;
  if (to && query.staged) throw new UsageError("staged and a range of commits exclude each other. Leave one out.");
  const sides = [query.staged ? "--cached" : undefined, from, to].filter((word) => word !== undefined);
  return { ...revisions, top, sides };
}

/** The patch with `contextLines` of context, and the one that plain `git diff` prints. */
async function readPatches(git: Git, words: readonly string[], contextLines: number): Promise<[string, string]> {
  const diff = (lines: number) => git([...PLAIN_DIFF, `-U${lines}`, ...words]);
  const patch = diff(contextLines);
  return Promise.all([patch, contextLines === PLAIN_CONTEXT_LINES ? patch : diff(PLAIN_CONTEXT_LINES).catch(() => "")]);
}

/** The untracked files, and those that have changes on the other side of the index. */
async function listBeside(git: Git, { from, to }: ComparedSides, staged: boolean, scope: readonly string[]) {
  const [untracked, otherSide] = await Promise.all([
    to ? "" : git(["ls-files", "--others", "--exclude-standard", "-z", ...scope]),
    from ? "" : git([...PLAIN_DIFF, "--name-only", "-z", ...(staged ? [] : ["--cached"]), ...scope]),
  ]);
  return { untracked: splitNames(untracked), otherSide: splitNames(otherSide) };
}

/** `name` is the target as replies spell it. */
export async function findChanges(query: ChangeQuery, name: string, signal: AbortSignal): Promise<GitChanges> {
  const { target, staged } = query;
  const folder = nearestFolder(target);
  const git = gitIn(folder, signal);
  const repository = await chooseSides(git, query, name);
  const scope = ["--", path.relative(folder, target) || "."];
  const [[patch, plain], { untracked, otherSide }] = await Promise.all([
    readPatches(git, [...repository.sides, ...scope], query.contextLines),
    listBeside(git, repository, staged, scope),
  ]);
  const files = parsePatch(numberLines(patch));
  const isUnheardOf = files.length + otherSide.length === 0 && !repository.to && !existsSync(target);
  if (isUnheardOf && !(await git(["ls-files", ...scope]))) {
    const advice = "Leave path out to see all changes. A branch, commit or range goes in ref.";
    throw new UserError(`${name} not found: no such file, on disk or in git. ${advice}`);
  }
  const conflicts = new Set(files.filter((file) => file.notes.includes("conflict")).map((file) => file.path));
  if (conflicts.size > 0) await explainConflicts(git, files, scope);
  const isWorkingTree = !staged && !repository.to;
  const paths = [...otherSide, ...(staged ? untracked : [])].filter((each) => !conflicts.has(each));
  return {
    git,
    repository,
    folder,
    files: isWorkingTree ? [...files, ...untracked.map((each) => newChange(each, "untracked"))] : files,
    isWorkingTree,
    otherSide: paths.length > 0 ? { kind: staged ? "unstaged" : "staged", paths } : undefined,
    plain,
  };
}
