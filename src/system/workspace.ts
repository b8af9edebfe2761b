/** The roots that file tools stay inside, and the files within them that they refuse. */
import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import picomatch from "picomatch";
import { UserError } from "../text/user-error.ts";
import { nearNames } from "../text/words.ts";
import { expandHome } from "./folders.ts";
import { isSecretName } from "./secrets.ts";

export interface PathRules {
  mayBeMissing?: boolean;
  /** For a tool that lists a refused file without its contents. */
  mayBeDenied?: boolean;
}

export function isInside(folder: string, file: string, paths: path.PlatformPath = path): boolean {
  const relative = paths.relative(folder, file);
  return relative !== ".." && !relative.startsWith(`..${paths.sep}`) && !paths.isAbsolute(relative);
}

export function toForwardSlashes(file: string): string {
  return file.split(path.sep).join("/");
}

/** Follows the links in as much of `file` as exists. */
export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    const parent = path.dirname(file);
    return parent === file ? file : path.join(realPathOf(parent), path.basename(file));
  }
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
  return glob === "" ? [] : [anchored, `${anchored}/**`];
}

export class Workspace {
  /** Real, absolute folders. Empty when no root is known. */
  readonly roots: readonly string[];
  /** The folder that relative paths start from, in arguments and in replies. */
  readonly base: string;
  readonly deny: readonly string[];
  readonly #matchesDeny: (file: string) => boolean;

  constructor(roots: readonly string[], deny: readonly string[] = [], base = roots[0] ?? process.cwd()) {
    this.roots = roots.map((root) => realPathOf(path.resolve(root)));
    this.base = realPathOf(path.resolve(base));
    this.deny = deny;
    this.#matchesDeny = picomatch(deny.flatMap(denyGlobs), { dot: true, nocase: true, nonegate: true });
  }

  /** The base, for a call that names no path. */
  requireBase(): string {
    if (this.roots.length > 0) return this.base;
    throw new UserError(`No project folder is known (${this.base} is too wide for one). Start Thresh with --root DIR.`);
  }

  contains(realPath: string): boolean {
    return this.roots.some((root) => isInside(root, realPath));
  }

  /** True for a secret file or one that a deny pattern matches. `file` is absolute. */
  isDenied(file: string): boolean {
    if (isSecretName(path.basename(file))) return true;
    if (this.deny.length === 0) return false;
    const relative = this.roots.filter((root) => isInside(root, file)).map((root) => path.relative(root, file));
    const names = [...relative, ...relative.map((name) => path.sep + name), file];
    return names.some((name) => this.#matchesDeny(toForwardSlashes(name)));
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
    if (!this.contains(real)) {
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

  #describeMissing(input: string, file: string): string {
    const folder = path.dirname(file);
    const isListable = this.contains(folder) && existsSync(folder) && statSync(folder).isDirectory();
    const near = nearNames(path.basename(file), isListable ? readdirSync(folder) : [], 3)
      .map((name) => path.join(folder, name))
      .filter((sibling) => !this.isDenied(sibling))
      .map((sibling) => this.display(sibling));
    const next = near.length > 0 ? `Did you mean ${near.join(", ")}?` : `Relative paths start at ${this.base}.`;
    return `${input} not found: no such file or folder. ${next}`;
  }
}
