/** Finds Thresh's server among OpenCode's, and uses its command line for what the guard cannot do itself. */
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { stringsIn, valueAt } from "../../system/values.ts";
import type { HookContext } from "../hooks/context.ts";
import { type HostRead, hasOutline } from "../hooks/read.ts";

const OUTLINE_TIMEOUT_MS = 10_000;

export interface OurServer {
  /** Its key in the user's config, which starts its tools' names. */
  key: string;
  /** What starts the command line. */
  command: string[];
}

/** Our entry among the user's servers: by its usual key, or by its command. */
export function findOurServer(entries: Iterable<readonly [string, unknown]>): OurServer | undefined {
  for (const [key, entry] of entries) {
    const words = stringsIn(valueAt(entry, ["command"]));
    const isOurs = key === "thresh" || (/thresh/i.test(words.join(" ")) && words.includes("serve"));
    const isOff = valueAt(entry, ["enabled"]) === false || valueAt(entry, ["disabled"]) === true;
    if (isOurs && !isOff)
      return { key, command: words.includes("serve") ? words.slice(0, words.indexOf("serve")) : words };
  }
  return undefined;
}

export interface OutlineRequest {
  server?: OurServer;
  folder: string;
  sessionId: string;
  read: HostRead;
}

/** The outline to show for a first whole read, where that is asked for. The guard has no parser, so the server's command makes it. */
export async function outlineFirstRead(request: OutlineRequest, context: HookContext): Promise<string | undefined> {
  const { server, folder, sessionId, read } = request;
  const { session, settings, toolPrefix } = context;
  const [program, ...words] = server?.command ?? [];
  const isLarge = read.isWhole && read.lineCount > (settings.guard.readReminderLines || 250);
  const isWanted = settings.guard.outlineFirstRead && toolPrefix !== undefined && isLarge && hasOutline(read.file);
  if (!program || !isWanted || !session.isFirst("outlined", read.file)) return undefined;
  const options = { cwd: folder, timeout: OUTLINE_TIMEOUT_MS, env: { ...process.env, THRESH_SESSION: sessionId } };
  // A file that the command refuses, such as a denied one, is read as the host gave it.
  const run = promisify(execFile)(program, [...words, "skeleton", "--", read.file], options);
  const outline = (await run.catch(() => undefined))?.stdout.trimEnd();
  const note = `[thresh: this is the outline. Get definitions with ${toolPrefix}symbol_slice, or read again for the whole file]`;
  return outline && outline.length < read.text.length ? `${outline}\n${note}` : undefined;
}
