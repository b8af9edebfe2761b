/** Turns a `ref` in any of git's revision forms into the two trees to compare. */
import type { Git } from "../../system/git.ts";
import { splitLines } from "../../text/lines.ts";
import { UsageError, UserError } from "../../text/user-error.ts";

export interface Revisions {
  /** An object id. */
  from: string;
  /** Absent when the other side is the working tree or the index. */
  to?: string;
  /** What the reader must know about how the ref was taken. */
  note?: string;
}

const ADVICE = "Pass a branch, tag or commit, A..B, A...B, or A^! for one commit's own changes.";

/** `A:path` names a file or a folder. A colon is also part of `:/message`, and may stand in `A@{date}` or `A^{/message}`. */
const namesPath = (ref: string) => ref.replace(/\{[^}]*\}|^:\/.*/g, "").includes(":");

export async function emptyTree(git: Git): Promise<string> {
  return (await git(["hash-object", "-t", "tree", "--stdin"])).trim();
}

/** The object ids that `words` stand for, with `^` before those that they exclude. Empty when git knows no such thing. */
async function expand(git: Git, words: readonly string[]): Promise<string[]> {
  if (words.some((word) => word.startsWith("-"))) return [];
  const lines = splitLines(await git(["rev-parse", ...words, "--"]).catch(() => ""));
  const ids = lines.filter((line) => /^\^?[\da-f]{40,}$/.test(line));
  const trees = ids.map((id) => `${id.replace("^", "")}^{tree}\n`).join("");
  const types = splitLines(await git(["cat-file", "--batch-check=%(objecttype)"], trees));
  return types.every((type) => type === "tree") ? ids : [];
}

/** Git would compare a first commit with the working tree, and show nothing for a clean merge. */
async function ownChanges(git: Git, commit: string, parents: readonly string[]): Promise<Revisions> {
  const note = parents.length > 1 ? "a merge, compared with its first parent" : undefined;
  return { from: parents[0] ?? (await emptyTree(git)), to: commit, note };
}

/** Only commits and trees pass, so that a ref can be neither an option nor a way to a refused file's contents. */
export async function resolveRevisions(git: Git, ref: string): Promise<Revisions> {
  if (/^-|\.\.-|\0/.test(ref) || namesPath(ref)) throw new UsageError(`ref ${ref} is refused. ${ADVICE}`);
  const whole = await expand(git, [ref]);
  // Two commits are also written side by side, as on git's command line.
  const ids = whole.length > 0 || ref.startsWith(":/") ? whole : await expand(git, ref.trim().split(/\s+/));
  const [first, second, ...others] = ids.filter((id) => !id.startsWith("^"));
  const excluded = ids.filter((id) => id.startsWith("^")).map((id) => id.slice(1));
  if (first === undefined) throw new UserError(`ref ${ref} is not in this repository. ${ADVICE}`);
  if (others.length > 0) throw new UsageError(`ref ${ref} names more than two commits. ${ADVICE}`);
  if (second === undefined && ref.trim().endsWith("^!")) return ownChanges(git, first, excluded);
  if (excluded[0] !== undefined) return { from: excluded[0], to: first };
  if (second && ref.includes("...")) throw new UserError(`ref ${ref} has no common ancestor. Pass A..B instead.`);
  return { from: first, to: second };
}
