/**
 * Spares a search the `lstat` of every file when nothing has happened. Only on Linux's local file systems: inotify
 * queues an event before the write returns, whereas other systems' events come late or, over a network, never.
 */
import { type FSWatcher, readFileSync, statfsSync, watch } from "node:fs";
import { setImmediate } from "node:timers/promises";

/** ext2-4, XFS, Btrfs, ZFS, F2FS, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x58465342, 0x9123683e, 0x2fc12fc1, 0xf2f52010, 0x01021994, 0x794c7630];

/** Linux limits each user's inotify watches, and their editor needs some too, so an index takes at most this share. */
const SHARE_OF_WATCHES = 0.2;

function mayWatch(root: string, folderCount: number): boolean {
  if (process.platform !== "linux" || !LOCAL_FILE_SYSTEMS.includes(statfsSync(root).type)) return false;
  return folderCount <= SHARE_OF_WATCHES * Number(readFileSync("/proc/sys/fs/inotify/max_user_watches", "utf8"));
}

export class Watch {
  #watchers: FSWatcher[] = [];
  #hasEvents = true;

  constructor(root: string, folders: readonly string[]) {
    try {
      for (const folder of mayWatch(root, folders.length) ? folders : []) {
        const watcher = watch(folder, { persistent: false }, () => {
          this.#hasEvents = true;
        });
        this.#watchers.push(watcher.on("error", () => this.close()));
      }
    } catch {
      this.close();
    }
  }

  /** False only if nothing in the folders has changed since the last call. */
  async mayHaveChanged(): Promise<boolean> {
    // Two turns span a whole poll phase of the event loop, in which queued events are delivered.
    await setImmediate();
    await setImmediate();
    const hadEvents = this.#hasEvents;
    this.#hasEvents = false;
    return hadEvents || this.#watchers.length === 0;
  }

  close(): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close();
  }
}
