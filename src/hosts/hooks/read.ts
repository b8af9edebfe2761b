/** What every host's hook does with a result of the host's own read tool. */
import { readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import { MAX_SOURCE_BYTES } from "../../system/output-limit.ts";
import { decodeText } from "../../text/decode.ts";
import type { HookContext } from "./context.ts";

/** The extensions in grammars/, which the build fills in: a hook has no package around it to look in. */
declare const GRAMMAR_EXTENSIONS: string[];

export interface HostRead {
  /** Absolute. */
  file: string;
  /** What the host is about to show. */
  text: string;
  lineCount: number;
  /** The call named no range. */
  isWhole: boolean;
}

export function hasOutline(file: string): boolean {
  const extensions = [...GRAMMAR_EXTENSIONS, ".md", ".json", ".yaml", ".yml", ".toml"];
  return extensions.includes(path.extname(file).toLowerCase());
}

/** Books the read as the host gave it, and gives the notes to put after it. */
export function noteRead(read: HostRead, { session, settings, toolPrefix, agent = "" }: HookContext): string {
  const file = realpathSync.native(read.file);
  const isOutlined = hasOutline(file) && statSync(file).size <= MAX_SOURCE_BYTES;
  const { readReminderLines } = settings.guard;
  const isLong = readReminderLines > 0 && read.lineCount > readReminderLines;
  const reminder =
    isLong && isOutlined && toolPrefix !== undefined && session.isFirst("reminder", agent, file)
      ? `[thresh: ${read.lineCount} lines read. Cheaper: ${toolPrefix}code_skeleton for the outline, then ${toolPrefix}symbol_slice]`
      : undefined;
  const notes = [reminder, session.announceZone(read.text, settings.zones)].filter(Boolean).join("\n");
  const text = isOutlined ? decodeText(readFileSync(file)) : "";
  session.bookRead({ file, text, isWhole: read.isWhole && isOutlined }, read.text, notes);
  return notes;
}
