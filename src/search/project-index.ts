/** The indexes of words and of meaning over all of a workspace's roots. A server keeps each root's index in memory between searches. */
import { isInside } from "../system/paths.ts";
import type { Workspace } from "../system/workspace.ts";
import { messageOf, UserError } from "../text/user-error.ts";
import { type Embedder, openEmbedder } from "./embeddings/embedder.ts";
import { VectorIndex } from "./embeddings/vector-index.ts";
import type { FileSet, IndexedFile } from "./index/file-set.ts";
import { markUsed } from "./index/store.ts";
import { WordIndex } from "./index/word-index.ts";

interface RootIndex {
  words: WordIndex;
  vectors: VectorIndex;
  markedMs: number;
}

const MARK_EVERY_MS = 3_600_000;
/** After the model failed, searches go by words for this long before it is tried again. */
const RETRY_MODEL_MS = 30_000;

const opened = new Map<string, RootIndex>();
let embedder: Promise<Embedder> | undefined;
let modelFailure: { reason: string; atMs: number } | undefined;

/** A root inside another is searched as part of it. */
export function rootsOf(workspace: Workspace): string[] {
  workspace.requireBase();
  const roots = [...new Set(workspace.roots)];
  return roots.filter((root) => !roots.some((other) => other !== root && isInside(other, root)));
}

function openRoot(root: string): RootIndex {
  const known = opened.get(root);
  if (known) return known;
  const words = new WordIndex(root);
  const index = { words, vectors: new VectorIndex(words.files), markedMs: 0 };
  opened.set(root, index);
  return index;
}

export function noteModelFailure(error: unknown): string {
  if (!(error instanceof UserError)) throw error;
  embedder = undefined;
  if (modelFailure?.reason !== error.message) modelFailure = { reason: messageOf(error), atMs: Date.now() };
  return error.message;
}

export function sharedEmbedder(): Promise<Embedder> {
  if (modelFailure && Date.now() - modelFailure.atMs < RETRY_MODEL_MS)
    return Promise.reject(new UserError(modelFailure.reason));
  modelFailure = undefined;
  embedder ??= openEmbedder();
  return embedder;
}

const allOf = (works: (Promise<void> | undefined)[]) => (works.some(Boolean) ? Promise.all(works) : undefined);

export class ProjectIndex {
  readonly workspace: Workspace;
  readonly roots: readonly RootIndex[];

  /** With `worktree`, the folder of another worktree is searched in place of the roots. */
  constructor(workspace: Workspace, worktree?: string) {
    this.workspace = workspace;
    const ownRoots = rootsOf(workspace);
    const roots = worktree === undefined ? ownRoots : [worktree];
    for (const [root, { words, vectors }] of opened) {
      if (ownRoots.includes(root) || workspace.worktrees.some(({ folder }) => folder === root)) continue;
      opened.delete(root);
      void Promise.all([words.stop(), vectors.stop()]);
    }
    this.roots = roots.map(openRoot);
  }

  get sets(): FileSet[] {
    return this.roots.map(({ words }) => words.files);
  }

  /** The files that have something to search. */
  files(): IndexedFile[] {
    const files: IndexedFile[] = [];
    for (const set of this.sets)
      for (const file of set.byName.values()) if (file.entry.chunkCount > 0) files.push(file);
    return files;
  }

  get waitingCount(): number {
    return this.roots.reduce((sum, { words }) => sum + words.waitingCount, 0);
  }

  get writeProblem(): string | undefined {
    return this.roots.map(({ words }) => words.shards.writeProblem).find(Boolean);
  }

  async check(): Promise<void> {
    await Promise.all(this.roots.map(({ words }) => words.check(this.workspace)));
  }

  /** Starts what the index of words has left to do. Undefined when that is nothing. */
  updateWords(): Promise<unknown> | undefined {
    for (const index of this.roots) {
      if (Date.now() - index.markedMs > MARK_EVERY_MS) {
        markUsed(index.words.files.root);
        index.markedMs = Date.now();
      }
      index.words.update();
    }
    return allOf(this.roots.map(({ words }) => words.work));
  }

  withdraw(file: IndexedFile): void {
    this.#indexOf(file)?.words.withdraw(file.name);
  }

  vectorsOf = (file: IndexedFile) => this.#indexOf(file)?.vectors.vectorsOf(file);

  async filesWithoutVectors(): Promise<IndexedFile[]> {
    await Promise.all(this.roots.map(({ vectors }) => vectors.load()));
    return this.roots.flatMap(({ vectors }) => vectors.missing());
  }

  updateVectors(model: Embedder): Promise<unknown> | undefined {
    for (const { vectors } of this.roots) vectors.update(model);
    const work = allOf(this.roots.map(({ vectors }) => vectors.work));
    work?.catch((error) => error instanceof UserError && noteModelFailure(error));
    return work;
  }

  async stopVectors(): Promise<void> {
    await Promise.all(this.roots.map(({ vectors }) => vectors.stop()));
  }

  /** For a process that is about to exit: saves the work done so far, and starts no more. */
  async close(): Promise<void> {
    await Promise.all([...this.roots.map(({ words }) => words.stop()), this.stopVectors()]);
    opened.clear();
  }

  #indexOf(file: IndexedFile): RootIndex | undefined {
    return this.roots.find(({ words }) => words.files === file.set);
  }
}
