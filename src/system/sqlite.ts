/** Opens another program's SQLite file for reading, with Node's own module. */
import { UserError } from "../text/user-error.ts";

/** What is used of `node:sqlite`, which the types of Node 20 lack. */
export interface Database {
  prepare(query: string): { all(...values: unknown[]): Record<string, unknown>[] };
  exec(query: string): void;
  close(): void;
}

type SqliteModule = { DatabaseSync: new (file: string, options: { readOnly: boolean }) => Database };

export function openDatabase(file: string): Database {
  // Node 22 warns that the module is experimental, which is nothing that a user can act on.
  process.removeAllListeners("warning");
  const sqlite = process.getBuiltinModule("node:sqlite") as SqliteModule | undefined;
  if (!sqlite) {
    throw new UserError(
      `${file} is a SQLite file, and reading it needs Node 22.13 or later. This is Node ${process.versions.node}. Run thresh replay with a newer one.`,
    );
  }
  const database = new sqlite.DatabaseSync(file, { readOnly: true });
  database.exec("PRAGMA busy_timeout = 5000");
  return database;
}
