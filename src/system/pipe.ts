/**
 * A real pipe for a command's stdout and stderr. Node's own "pipes" are two sockets: they lose the order between
 * the streams, and on Linux `echo x > /dev/stderr` fails on them. A plain file would be truncated by that line.
 */
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { constants, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { promisify } from "node:util";

export interface Pipe {
  readDescriptor: number;
  writeDescriptor: number;
}

/** Pipes are made several at a time, because starting `mkfifo` takes as long as a short command. */
const BATCH = 8;

const spares: Pipe[] = [];

async function makePipes(): Promise<void> {
  const files = Array.from({ length: BATCH }, () => path.join(tmpdir(), `thresh-${randomUUID()}`));
  try {
    await promisify(execFile)("mkfifo", ["-m", "600", ...files]);
    for (const file of files) {
      const readDescriptor = openSync(file, constants.O_RDONLY | constants.O_NONBLOCK);
      spares.push({ readDescriptor, writeDescriptor: openSync(file, constants.O_WRONLY) });
    }
  } finally {
    for (const file of files) rmSync(file, { force: true });
  }
}

/** Undefined on Windows and where no temporary file can be made. The caller closes both ends. */
export async function takePipe(): Promise<Pipe | undefined> {
  if (spares.length === 0 && process.platform !== "win32") await makePipes().catch(() => {});
  return spares.pop();
}
