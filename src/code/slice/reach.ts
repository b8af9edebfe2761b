/** Where one `symbol_slice` call looks: for definitions, for callers, and for the files that imports lead to. */
import { type FileScope, listFiles } from "../../system/list-files.ts";
import { isFile } from "../../system/paths.ts";
import { ProjectTree } from "../resolve/modules/project-tree.ts";
import type { ReadContext } from "../source.ts";

export class Reach {
  /** What the call's `path` names, or else the roots. */
  readonly scopes: readonly FileScope[];
  readonly hasPath: boolean;
  /** Set when the call names exactly one file. */
  readonly file: string | undefined;
  readonly #reader: ReadContext;
  readonly #listings = new Map<string, Promise<string[]>>();

  constructor(scopes: readonly FileScope[] | undefined, reader: ReadContext) {
    reader.workspace.requireBase();
    this.#reader = reader;
    this.hasPath = scopes !== undefined;
    this.scopes = scopes ?? this.projectAround(undefined);
    this.file = scopes?.length === 1 ? scopes.map((scope) => scope.path).find(isFile) : undefined;
  }

  /** The project as `file` sees it, which is its own worktree if it is in one. */
  projectAround(file: string | undefined): readonly FileScope[] {
    const { workspace } = this.#reader;
    return (file === undefined ? workspace.roots : workspace.projectAround(file)).map((folder) => ({ path: folder }));
  }

  /** A path that names one file says where the definition is and not where its callers are, unless the symbol says that. */
  callersOf(file: string | undefined, symbolNamesFile: boolean): readonly FileScope[] {
    return this.hasPath && (symbolNamesFile || !this.file) ? this.scopes : this.projectAround(file);
  }

  /** Each question gets a tree of its own, so that a package which one of them opened is not readable to the next. */
  async newTree(file: string | undefined, options: { opensPackages: boolean }): Promise<ProjectTree> {
    const { workspace, signal } = this.#reader;
    const listings = this.projectAround(file).map((scope) => {
      const listing = this.#listings.get(scope.path) ?? listFiles(workspace, scope, signal);
      this.#listings.set(scope.path, listing);
      return listing;
    });
    return new ProjectTree(workspace, (await Promise.all(listings)).flat(), options);
  }
}
