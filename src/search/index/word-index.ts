/**
 * The index of words for one root. It keeps the set of searchable files equal to what is on disk. A file that changed leaves
 * the set at once, and comes back when it has been read again.
 */
import { once } from "node:events";
import { availableParallelism } from "node:os";
import path from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Worker } from "node:worker_threads";
import type { Unlisted } from "../../system/unlisted.ts";
import { startWorker } from "../../system/worker.ts";
import type { Workspace } from "../../system/workspace.ts";
import { buildEntry, type EntryJob, type EntryResult } from "./build-entry.ts";
import { ENTRY_REVISION, type IndexEntry } from "./entry.ts";
import { FileSet } from "./file-set.ts";
import { hasSameFiles, hasSameRules, makeListing, type RootListing } from "./listing.ts";
import { isUnchanged, stampOf } from "./stamp.ts";
import { SHARD_COUNT, Shards, shardOf, shardsInTurn } from "./store.ts";
import { inTurns } from "./turns.ts";
import { Watch } from "./watch.ts";

/** Workers are few because each holds its own grammars, about 120 MB. */
const MAX_WORKERS = 3;
/** Up to this much text is read on the main thread, which is quicker than starting a worker. */
const INLINE_BYTES = 150_000;
const BYTES_PER_WORKER = 400_000;
const BATCH_FILES = 16;
/** Stamps of folders and watches miss a few changes, such as an edit of the user's global ignore file. */
const RELIST_MS = 60_000;

export class WordIndex {
  readonly files: FileSet;
  readonly shards: Shards<IndexEntry>;
  /** Settles when no file is waiting. Undefined when none is. */
  work?: Promise<void>;
  /** For each shard, the files that wait to be read, with their earlier entries. */
  readonly #waiting = Array.from({ length: SHARD_COUNT }, () => new Map<string, IndexEntry | undefined>());
  readonly #unsaved = new Set<number>();
  #listing?: RootListing;
  #watch?: Watch;
  #checking: Promise<unknown> = Promise.resolve();
  #isStopped = false;

  constructor(root: string) {
    this.files = new FileSet(root);
    this.shards = new Shards(root, "words");
  }

  get waitingCount(): number {
    return this.#waiting.reduce((sum, waiting) => sum + waiting.size, 0);
  }

  /** What lies under the root and is not in the index. */
  get unlisted(): Unlisted[] {
    return this.#listing ? [this.#listing.unlisted] : [];
  }

  /** Finds what changed, and takes what is still good from the stored index. It parses and writes nothing. */
  check(workspace: Workspace): Promise<void> {
    return this.#inOrder(() => this.#check(workspace));
  }

  /** Lists the files again if the listing is old. It runs after a search, so that the next sees changes that no folder's stamp showed. */
  relistIfOld(workspace: Workspace): void {
    void this.#inOrder(async () => {
      if (Date.now() - (this.#listing?.madeMs ?? 0) > RELIST_MS) await this.#relist(workspace);
    });
  }

  /** Starts reading the files that wait. */
  update(): void {
    if (this.work || (this.waitingCount === 0 && this.#unsaved.size === 0)) return;
    this.work = this.#readAll().finally(() => {
      this.work = undefined;
    });
    // A failure is reported to the search that waits for it, and the next search tries again.
    this.work.catch(() => {});
  }

  /** Takes a file out of searches until it has been read again. */
  withdraw(name: string): void {
    const entry = this.files.byName.get(name)?.entry;
    if (!entry) return;
    this.#waitingFor(name).set(name, entry);
    this.files.remove(name);
  }

  /** Saves what has been read so far, and ends the workers. */
  async stop(): Promise<void> {
    this.#isStopped = true;
    this.#unwatch();
    await this.work?.catch(() => {});
  }

  #inOrder(step: () => Promise<void>): Promise<void> {
    const done = this.#checking.then(step);
    this.#checking = done.catch(() => {});
    return done;
  }

  async #check(workspace: Workspace): Promise<void> {
    const listing = this.#listing;
    const isRuledAlike = listing !== undefined && hasSameRules(listing, workspace);
    if (isRuledAlike) {
      this.#watch ??= new Watch(
        this.files.root,
        listing.folders.map(([folder]) => folder),
      );
      if (!(await this.#watch.mayHaveChanged())) return;
    }
    if (!isRuledAlike || !hasSameFiles(listing)) await this.#relist(workspace);
    const changed: string[] = [];
    await inTurns(
      this.files.byName.values(),
      ({ file, name, entry }) => isUnchanged(file, entry.stamp) || changed.push(name),
    );
    for (const name of changed) this.withdraw(name);
    await inTurns(this.#waiting.keys(), (shard) => (!listing || this.#waiting[shard]?.size) && this.#adopt(shard));
  }

  async #relist(workspace: Workspace): Promise<void> {
    this.#unwatch();
    const before = this.#listing?.names;
    this.#listing = await makeListing(workspace, this.files.root);
    const { names } = this.#listing;
    for (const name of before ?? []) {
      if (names.has(name)) continue;
      this.files.remove(name);
      this.#waitingFor(name).delete(name);
      this.#unsaved.add(shardOf(name));
    }
    for (const name of names) if (!before?.has(name)) this.#waitingFor(name).set(name, undefined);
  }

  #unwatch(): void {
    this.#watch?.close();
    this.#watch = undefined;
  }

  #waitingFor(name: string): Map<string, IndexEntry | undefined> {
    return this.#waiting[shardOf(name)] as Map<string, IndexEntry | undefined>;
  }

  /** Takes the entries that an earlier run, or another process, has stored. */
  #adopt(shard: number): void {
    for (const entry of this.shards.readNew(shard)) {
      const waiting = this.#waitingFor(entry.name);
      if (!this.#listing?.names.has(entry.name)) this.#unsaved.add(shard);
      if (!waiting.has(entry.name) || entry.revision !== ENTRY_REVISION) continue;
      if (isUnchanged(path.join(this.files.root, entry.name), entry.stamp)) {
        waiting.delete(entry.name);
        this.files.add(entry);
      } else waiting.set(entry.name, entry);
    }
  }

  #countWorkers(): number {
    const most = Math.min(MAX_WORKERS, availableParallelism());
    let bytes = 0;
    for (const name of this.#waiting.flatMap((waiting) => [...waiting.keys()])) {
      bytes += stampOf(path.join(this.files.root, name))[0];
      if (bytes > most * BYTES_PER_WORKER) break;
    }
    return bytes <= INLINE_BYTES ? 0 : Math.min(most, Math.ceil(bytes / BYTES_PER_WORKER));
  }

  async #readAll(): Promise<void> {
    while (this.waitingCount > 0 && !this.#isStopped) {
      const workers = Array.from({ length: this.#countWorkers() }, () => startWorker("index"));
      const shards = shardsInTurn().filter((shard) => this.#waiting[shard]?.size);
      const lanes = (workers.length > 0 ? workers : [undefined]).map(async (worker) => {
        try {
          for (let shard = shards.shift(); shard !== undefined; shard = shards.shift())
            await this.#readShard(shard, worker);
        } finally {
          await worker?.terminate();
        }
      });
      await Promise.allSettled(lanes);
      await Promise.all(lanes);
    }
    await inTurns(this.#unsaved, (shard) => this.#save(shard));
  }

  async #readShard(shard: number, worker?: Worker): Promise<void> {
    const waiting = this.#waiting[shard] as Map<string, IndexEntry | undefined>;
    if (!this.#isStopped) this.#adopt(shard);
    const queue = [...waiting];
    while (queue.length > 0 && !this.#isStopped) {
      const batch = queue.splice(0, worker ? BATCH_FILES : 1);
      const jobs = batch.map(([name, earlier]) => ({ root: this.files.root, name, knownHash: earlier?.hash }));
      const results = await runJobs(jobs, worker);
      for (const [position, [name, earlier]] of batch.entries()) {
        const result = results[position] as EntryResult;
        // A file that was deleted or denied meanwhile no longer waits.
        if (waiting.delete(name)) this.files.add("data" in result ? result : { ...(earlier as IndexEntry), ...result });
      }
      this.#unsaved.add(shard);
    }
    if (this.#unsaved.has(shard)) this.#save(shard);
  }

  #save(shard: number): void {
    const entries = [...(this.#waiting[shard]?.values() ?? [])].filter((entry) => entry !== undefined);
    for (const { name, entry } of this.files.byName.values()) if (shardOf(name) === shard) entries.push(entry);
    this.shards.write(shard, entries);
    this.#unsaved.delete(shard);
  }
}

async function runJobs(jobs: EntryJob[], worker?: Worker): Promise<EntryResult[]> {
  if (!worker) {
    await setImmediate();
    return Promise.all(jobs.map(buildEntry));
  }
  worker.postMessage(jobs);
  const [results] = await once(worker, "message");
  return results;
}
