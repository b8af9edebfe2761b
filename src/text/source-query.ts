/** How a reducer, which has no disk, asks where a file that a test runner named really is. */

export interface SourceQuery {
  /** The relative paths that the file may have within its module, likeliest first. */
  candidates: readonly string[];
  /** Where the runner ran, from the command's folder. */
  folder: string;
  /** The Go package or the Rust crate that holds the file, where the runner tells. */
  importPath?: string;
  crate?: string;
}

/** Gives the file's path from the command's folder, or absolute outside it. Undefined when no one file fits. */
export type LocateSource = (query: SourceQuery) => string | undefined;
