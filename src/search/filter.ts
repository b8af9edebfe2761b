/** The `filter` argument: a folder prefix, an extension, a language name, a glob or a part of a path. */
import path from "node:path";
import picomatch from "picomatch";
import { DOCUMENT_FORMATS } from "../code/documents/formats.ts";
import { allLanguages } from "../code/syntax/languages.ts";
import { isInside, realPathOf, toForwardSlashes } from "../system/paths.ts";
import type { Workspace } from "../system/workspace.ts";
import { UsageError } from "../text/user-error.ts";
import type { IndexedFile } from "./index/file-set.ts";

type Test = (file: IndexedFile) => boolean;

const MAX_FILTER_CHARACTERS = 1000;

/** Language names that users write and that are no folder in `grammars/`, or that cover two. */
const LANGUAGE_NAMES = new Map(
  Object.entries({ typescript: "typescript tsx", "c++": "cpp", "c#": "csharp", golang: "go", shell: "bash" }),
);

function languagesNamed(word: string): string[] {
  const isKnown = allLanguages().has(word) || DOCUMENT_FORMATS.some(({ name }) => name === word);
  return LANGUAGE_NAMES.get(word)?.split(" ") ?? (isKnown ? [word] : []);
}

/** The readings of one pattern, the most exact first. Paths are compared without regard to case. */
function readingsOf(input: string, workspace: Workspace): Test[] {
  const pattern = input.replaceAll("\\", "/").replace(/^\.\//, "").toLowerCase();
  const baseOf = (root: string) => toForwardSlashes(path.relative(root, workspace.base)).toLowerCase();
  const bases = new Map(workspace.roots.map((root) => [root, baseOf(root)]));
  const onPaths = (test: (name: string) => boolean): Test => {
    if (path.isAbsolute(input))
      return ({ file, name }) => test(toForwardSlashes(file).toLowerCase()) || test(`/${name.toLowerCase()}`);
    return ({ name, set }) => {
      const [lower, base] = [name.toLowerCase(), bases.get(set.root)];
      return test(lower) || (Boolean(base) && lower.startsWith(`${base}/`) && test(lower.slice(`${base}/`.length)));
    };
  };
  if (pattern === "" || pattern === ".") return [() => true];
  const folder = pattern.replace(/\/+$/, "");
  const languages = languagesNamed(pattern);
  const extension = pattern.startsWith(".") ? pattern : `.${pattern}`;
  const isUnder = onPaths((name) => name === folder || name.startsWith(`${folder}/`));
  const isOfLanguage: Test = ({ entry }) => languages.includes(entry.language ?? "");
  const hasPart = onPaths((name) => name.includes(pattern));
  if (picomatch.scan(pattern).isGlob || pattern.includes("?")) {
    const atDepth = (prefix: string) => onPaths(picomatch([prefix + folder, `${prefix}${folder}/**`], { dot: true }));
    // `app/[id]` is a real folder in some frameworks.
    return [isUnder, ...(folder.includes("/") ? [atDepth("")] : []), atDepth("**/"), hasPart];
  }
  if (languages.length > 0) return [isOfLanguage, isUnder];
  const hasExtension = onPaths((name) => name.endsWith(extension));
  return /^\.\w{1,4}$/.test(pattern) ? [hasExtension, isUnder] : [isUnder, hasExtension, hasPart];
}

function splitPatterns(filter: string): string[] {
  if (filter.length > MAX_FILTER_CHARACTERS)
    throw new UsageError(`filter is over ${MAX_FILTER_CHARACTERS} characters.`);
  return filter
    .split(/,(?![^{]*\})/)
    .map((each) => each.trim())
    .filter(Boolean);
}

/** The other worktree that a pattern is a path into, and the filter as it reads from inside that. */
export function findWorktreeFilter(
  filter: string,
  workspace: Workspace,
): { worktree: string; filter: string } | undefined {
  const patterns = splitPatterns(filter).map((pattern) => {
    const [, mark = "", written = ""] = /^(!?)(.*)$/s.exec(pattern) ?? [];
    // A bare word is a language or a part of a path, whatever a worktree is called.
    const real = /[\\/]/.test(written) ? realPathOf(workspace.locate(written)) : workspace.base;
    const [folder = ""] = workspace.projectAround(real);
    if (workspace.roots.includes(folder) || !isInside(folder, real)) return { pattern };
    return { pattern: mark + toForwardSlashes(real), worktree: mark ? undefined : folder };
  });
  const [worktree, ...others] = new Set(patterns.flatMap((each) => each.worktree ?? []));
  if (others.length > 0) throw new UsageError("filter names several worktrees. Search one at a time.");
  return worktree === undefined ? undefined : { worktree, filter: patterns.map(({ pattern }) => pattern).join(",") };
}

/** Several patterns go by commas, and `!` leaves files out. Each is read in the first way that matches any file. */
export function selectFiles(filter: string, files: readonly IndexedFile[], workspace: Workspace): IndexedFile[] {
  const patterns = splitPatterns(filter);
  const testOf = (pattern: string) => readingsOf(pattern, workspace).find((test) => files.some(test)) ?? (() => false);
  const wanted = patterns.filter((each) => !each.startsWith("!")).map(testOf);
  const unwanted = patterns.filter((each) => /^!./.test(each)).map((each) => testOf(each.slice(1)));
  return files.filter(
    (file) => (wanted.length === 0 || wanted.some((test) => test(file))) && !unwanted.some((test) => test(file)),
  );
}
