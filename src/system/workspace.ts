/** The roots that file tools stay inside, what else counts as the project, and the files that they refuse. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { type OpenedPackage, readOpenedPackages } from "../store/opened-packages.ts";
import { UserError } from "../text/user-error.ts";
import { nearNames } from "../text/words.ts";
import { expandHome } from "./folders.ts";
import { realGlobOf } from "./globs.ts";
import { childrenOf, isInside, realPathOf, toForwardSlashes } from "./paths.ts";
import { isSecretName } from "./secrets.ts";
import { projectSettingsPath } from "./settings.ts";
import { findWorktreeTop, listOtherWorktrees } from "./worktrees.ts";

export interface PathRules {
  mayBeMissing?: boolean;
  /** For a tool that lists a refused file without its contents. */
  mayBeDenied?: boolean;
  /** For a tool that also reads the source of an installed package which has been sliced from. */
  mayBeInPackage?: boolean;
}

/** Another worktree of a root's repository. */
export interface Worktree {
  top: string;
  /** The folder in it that stands where `root` does. A root may be one folder of its repository on purpose. */
  folder: string;
  root: string;
}

function worktreesOf(root: string): Worktree[] {
  const ownTop = findWorktreeTop(root);
  if (!ownTop) return [];
  return listOtherWorktrees(ownTop)
    .map((top) => ({ top, folder: path.join(top, path.relative(ownTop, root)), root }))
    .filter(({ folder }) => !isTooWideForRoot(folder));
}

/** True for a source file of the package itself, and not for one of a package that is installed inside it. */
export function isSourceOf({ path: top, extensions }: OpenedPackage, realPath: string): boolean {
  const isNested = path.relative(top, realPath).split(path.sep).includes("node_modules");
  return isInside(top, realPath) && !isNested && extensions.includes(path.extname(realPath).toLowerCase());
}

/** `/` and the home folder become roots only when the user names them. */
export function isTooWideForRoot(folder: string): boolean {
  const real = realPathOf(folder);
  return real === path.parse(real).root || real === realPathOf(homedir());
}

/** As in .gitignore: a bare name matches at any depth, and a folder's pattern covers what is in it. */
function denyGlobs(pattern: string): string[] {
  const glob = toForwardSlashes(expandHome(pattern)).replace(/\/+$/, "");
  const anchored = glob.includes("/") ? glob.replace(/^\.\//, "") : `**/${glob}`;
  if (glob === "") return [];
  // Files are compared by their real paths, and a pattern may name a folder by a link, as `/tmp` is on macOS.
  const spellings = new Set([anchored, path.isAbsolute(glob) ? realGlobOf(glob) : anchored]);
  return [...spellings].filter(Boolean).flatMap((each) => [each, `${each}/**`]);
}

/** True for `NAME`, and for `NAME` between `**` folders: such a pattern says nothing of where the name stands. */
function isBareName(pattern: string): boolean {
  return /^(?:[^/\\~][^/\\]*\/*|\*\*\/[^/\\]+(?:\/+|\/\*\*)?)$/.test(pattern);
}

const matcherOf = (patterns: readonly string[]) =>
  picomatch(patterns.flatMap(denyGlobs), { dot: true, nocase: true, nonegate: true });

/** Where bare names start to count outside a repository. Without a settings file above it, the root's own name does. */
function plainProjectTopOf(root: string): string {
  const settingsFolder = path.dirname(projectSettingsPath(root));
  return settingsFolder === root ? path.dirname(root) : settingsFolder;
}

const pathFrom = (top: string | undefined, file: string) =>
  top !== undefined && isInside(top, file) ? path.relative(top, file) : file;

export class Workspace {
  /** Real, absolute folders. Empty when no root is known. */
  readonly roots: readonly string[];
  /** The folder that relative paths start from, in arguments and in replies. */
  readonly base: string;
  readonly deny: readonly string[];
  readonly #matchesName: (file: string) => boolean;
  readonly #matchesPlace: (file: string) => boolean;
  #worktrees?: Worktree[];
  #tops?: { repository?: string; plain?: string };

  constructor(roots: readonly string[], deny: readonly string[] = [], base = roots[0] ?? process.cwd()) {
    this.roots = roots.map((root) => realPathOf(path.resolve(root)));
    this.base = realPathOf(path.resolve(base));
    this.deny = deny;
    this.#matchesName = matcherOf(deny.filter(isBareName));
    this.#matchesPlace = matcherOf(deny.filter((pattern) => !isBareName(pattern)));
  }

  /** The base, for a call that names no path. */
  requireBase(): string {
    if (this.roots.length > 0) return this.base;
    throw new UserError(`No project folder is known (${this.base} is too wide for one). Start Thresh with --root DIR.`);
  }

  get worktrees(): readonly Worktree[] {
    this.#worktrees ??= this.roots.flatMap(worktreesOf);
    return this.#worktrees;
  }

  contains(realPath: string): boolean {
    return this.roots.some((root) => isInside(root, realPath)) || this.#worktreeOf(realPath) !== undefined;
  }

  /** The folders that make up the project as `realPath` sees it: its own worktree, or else the roots. */
  projectAround(realPath: string): readonly string[] {
    const worktree = this.#worktreeOf(realPath);
    return worktree ? [worktree.folder] : this.roots;
  }

  /** True for a secret file or one that a deny pattern matches. `file` is absolute. */
  isDenied(file: string): boolean {
    if (isSecretName(path.basename(file))) return true;
    if (this.deny.length === 0) return false;
    // What is denied in a root is denied at the same place in each of its worktrees.
    const worktree = this.#worktreeOf(file);
    const twin = worktree && path.join(worktree.root, path.relative(worktree.folder, file));
    return this.#matchesPattern(file) || (twin !== undefined && this.#matchesPattern(twin));
  }

  /** Makes a caller's path absolute, unchecked. A relative one may lie under any root, the base first. */
  locate(input: string): string {
    const candidates = [this.base, ...this.roots].map((folder) => path.resolve(folder, expandHome(input)));
    return candidates.find((file) => existsSync(file)) ?? path.resolve(this.base, expandHome(input));
  }

  /** The real, absolute path for a caller's path, or an error that says why it is refused. */
  resolve(input: string, rules: PathRules = {}): string {
    this.requireBase();
    const named = this.locate(input);
    const real = realPathOf(named);
    if (!this.contains(real) && !(rules.mayBeInPackage && this.#isOpenedSource(real))) {
      throw new UserError(
        `${input} is outside the roots (${this.roots.join(", ")}). Use a path inside them, or start Thresh with --root.`,
      );
    }
    if (!rules.mayBeDenied && (this.isDenied(named) || this.isDenied(real))) {
      throw new UserError(`${input} is refused: it is a secret file or matches a deny pattern. Ask the user instead.`);
    }
    if (!rules.mayBeMissing && !existsSync(real)) throw new UserError(this.#describeMissing(input, real));
    return real;
  }

  /** How replies spell an absolute path. */
  display(file: string): string {
    return toForwardSlashes(isInside(this.base, file) ? path.relative(this.base, file) || "." : file);
  }

  #matchesPattern(file: string): boolean {
    const relative = this.roots.filter((root) => isInside(root, file)).map((root) => path.relative(root, file));
    const { repository, plain } = this.#topsAround(file);
    // The folders above the project do not count for a bare name.
    const names = [...relative, pathFrom(repository ?? plain, file)];
    const places = [...relative, ...relative.map((name) => path.sep + name), pathFrom(repository, file), file];
    return (
      names.some((name) => this.#matchesName(toForwardSlashes(name))) ||
      places.some((place) => this.#matchesPlace(toForwardSlashes(place)))
    );
  }

  /** Where the first root's project starts, in whichever of its worktrees holds `file`. */
  #topsAround(file: string): { repository?: string; plain?: string } {
    const [root] = this.roots;
    if (root === undefined) return {};
    const worktree = this.#worktreeOf(file);
    this.#tops ??= { repository: findWorktreeTop(root), plain: plainProjectTopOf(root) };
    return worktree?.root === root ? { repository: worktree.top } : this.#tops;
  }

  /** A worktree may lie inside a root, and a root inside a worktree. The innermost holds the file. */
  #worktreeOf(file: string): Worktree | undefined {
    const holders = this.worktrees.filter(({ folder }) => isInside(folder, file));
    const [innermost] = holders.sort((a, b) => b.folder.length - a.folder.length);
    if (!innermost) return undefined;
    const isInInnerRoot = this.roots.some((root) => root.length > innermost.folder.length && isInside(root, file));
    return isInInnerRoot ? undefined : innermost;
  }

  #isOpenedSource(realPath: string): boolean {
    return readOpenedPackages(this.roots).some((opened) => isSourceOf(opened, realPath));
  }

  #describeMissing(input: string, file: string): string {
    const folder = path.dirname(file);
    const siblings = this.contains(folder) ? childrenOf(folder).map(({ name }) => name) : [];
    const near = nearNames(path.basename(file), siblings, 3)
      .map((name) => path.join(folder, name))
      .filter((sibling) => !this.isDenied(sibling))
      .map((sibling) => this.display(sibling));
    const next = near.length > 0 ? `Did you mean ${near.join(", ")}?` : `Relative paths start at ${this.base}.`;
    return `${input} not found: no such file or folder. ${next}`;
  }
}
