/**
 * The disk as the resolver sees it during one call. Every source is read through here, so here it is decided what may
 * be read: the project, and the source of the installed packages that imports have led to. Deny patterns hold for both.
 */
import path from "node:path";
import type { OpenedPackage } from "../../../store/opened-packages.ts";
import { childrenOf, foldersUpFrom, isFile, isFolder, isInside, realPathOf } from "../../../system/paths.ts";
import { readTextFile } from "../../../system/text-file.ts";
import { isSourceOf, type Workspace } from "../../../system/workspace.ts";
import { groupBy } from "../../group-by.ts";
import { describeProblem, readSource, type Source } from "../../source.ts";
import { MANIFEST_NAMES, type ProjectPackage, readPackage } from "./packages.ts";

const MAX_CONFIG_BYTES = 2 * 1024 ** 2;

/** `a` for `src/a.py` and `src/a.d.ts`. */
export function stemOf(file: string): string {
  return path.basename(file).replace(/(?<=.)(?:\.d)?\.\w+$/, "");
}

/** True for a file that stands for its folder. */
export function isFolderFile(file: string): boolean {
  return /^(?:index|__init__|mod|init)$/.test(stemOf(file));
}

export class ProjectTree {
  readonly workspace: Workspace;
  /** The project's files, absolute. */
  readonly files: readonly string[];
  /** False when imports of installed packages are only recognised as such, which spares their parse. */
  readonly opensPackages: boolean;
  readonly #opened = new Map<string, OpenedPackage>();
  readonly #known = new Map<string, unknown>();

  constructor(workspace: Workspace, files: readonly string[], { opensPackages = false } = {}) {
    this.workspace = workspace;
    this.files = files;
    this.opensPackages = opensPackages;
  }

  /** Works out the value for `key` once. */
  remember<Value>(key: string, workOut: () => Value): Value {
    if (!this.#known.has(key)) this.#known.set(key, workOut());
    return this.#known.get(key) as Value;
  }

  /** The names in a folder. One listing answers the many probes that a module's possible extensions call for. */
  namesIn(folder: string): ReadonlySet<string> {
    return this.remember(`names ${folder}`, () => new Set(childrenOf(folder).map(({ name }) => name)));
  }

  isFile(file: string): boolean {
    return (
      this.namesIn(path.dirname(file)).has(path.basename(file)) && this.remember(`file ${file}`, () => isFile(file))
    );
  }

  isFolder(folder: string): boolean {
    return this.remember(`folder ${folder}`, () => isFolder(folder));
  }

  /** The files in `folder` itself that end in `extension`. */
  filesIn(folder: string, extension: string): string[] {
    return [...this.namesIn(folder)].filter((name) => name.endsWith(extension)).map((name) => path.join(folder, name));
  }

  filesWithStem(stem: string): readonly string[] {
    return this.remember("by stem", () => groupBy(this.files, (file) => [stemOf(file)])).get(stem) ?? [];
  }

  /** The folders of that name that hold a file of the project, at any depth. */
  foldersNamed(name: string): readonly string[] {
    const index = this.remember("by folder", () => {
      const folders = new Set([...new Set(this.files.map((file) => path.dirname(file)))].flatMap(foldersUpFrom));
      return groupBy(folders, (folder) => [path.basename(folder)]);
    });
    return index.get(name) ?? [];
  }

  /** The nearest file of one of these names, in the folder of `from` or above it. */
  findUp(from: string, ...names: string[]): string | undefined {
    const folder = path.dirname(from);
    return this.remember(`up ${folder} ${names}`, () =>
      foldersUpFrom(folder)
        .flatMap((each) => names.map((name) => path.join(each, name)))
        .find((file) => this.isFile(file)),
    );
  }

  /** A manifest or a config. It may lie above the roots, so none of its text may go into a reply. */
  readConfig(file: string): string | undefined {
    return this.remember(`config ${file}`, () => {
      if (!this.isFile(file) || this.#isDenied(file)) return undefined;
      return orNothing(() => readTextFile(file, file, MAX_CONFIG_BYTES));
    });
  }

  /** Undefined for a file that is refused, too large or no text. */
  readSource(file: string): Source | undefined {
    return this.remember(`source ${file}`, () => {
      const real = this.realPathOf(file);
      const isPermitted = (this.workspace.contains(real) || this.packageHolding(real)) && !this.#isDenied(file);
      return isPermitted ? orNothing(() => readSource(this.workspace, real)) : undefined;
    });
  }

  realPathOf(file: string): string {
    return this.remember(`real ${file}`, () => realPathOf(file));
  }

  /** The packages whose manifests are among the project's files. */
  get packages(): readonly ProjectPackage[] {
    return this.remember("packages", () =>
      this.files
        .filter((file) => MANIFEST_NAMES.has(path.basename(file)))
        .flatMap((file) => this.packageAt(file) ?? []),
    );
  }

  packageAt(manifest: string | undefined): ProjectPackage | undefined {
    if (manifest === undefined) return undefined;
    return this.remember(`package ${manifest}`, () => readPackage(manifest, (file) => this.readConfig(file)));
  }

  /**
   * Makes the source of an installed package readable, and says whether it did. A project may come from a stranger and
   * link to any folder, so `isInstalledAt` must accept the real path of one that lies outside the project.
   */
  openPackage(named: string, extensions: string[], isInstalledAt: (realPath: string) => boolean): boolean {
    const real = this.realPathOf(named);
    if (!this.opensPackages || this.#isDenied(named)) return false;
    if (!this.workspace.contains(real) && !isInstalledAt(real)) return false;
    this.#opened.set(named, { path: real, extensions });
    return true;
  }

  packageHolding(realPath: string): OpenedPackage | undefined {
    return [...this.#opened.values()].find((opened) => isSourceOf(opened, realPath));
  }

  /** A pattern may name a file as it is reached, as it really lies, or through the link by which its package is installed. */
  #isDenied(file: string): boolean {
    const real = this.realPathOf(file);
    const linked = [...this.#opened]
      .filter(([, opened]) => isInside(opened.path, real))
      .map(([named, opened]) => path.join(named, path.relative(opened.path, real)));
    return [file, real, ...linked].some((each) => this.workspace.isDenied(each));
  }
}

function orNothing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    return void describeProblem(error);
  }
}
