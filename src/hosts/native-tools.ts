/** What every host's hook does with a result of the host's own read tool, and what it books for a session. */
import { readFileSync, realpathSync, statSync } from "node:fs";
import path from "node:path";
import type { Session } from "../deliver/session.ts";
import type { Settings } from "../system/settings.ts";
import { decodeText } from "../text/decode.ts";

/** The extensions in grammars/, which the build fills in: a hook has no package around it to look in. */
declare const GRAMMAR_EXTENSIONS: string[];

/** About what the server's definitions and instructions cost, booked until the server books its own figure. */
export const DEFINITION_TOKENS = 650;

/** No tool outlines a larger file, so no read of one was ever spared. */
const MAX_OUTLINED_BYTES = 5 * 1024 ** 2;

export interface HostRead {
  /** Absolute. */
  file: string;
  /** What the host is about to show. */
  text: string;
  lineCount: number;
  /** The call named no range. */
  isWhole: boolean;
}

export interface HookContext {
  session: Session;
  settings: Settings;
  /** What precedes the names of the server's tools. Absent when the model does not have them. */
  toolPrefix?: string;
  /** A subagent that shares its parent's session. */
  agent?: string;
}

export function hasOutline(file: string): boolean {
  const extensions = [...GRAMMAR_EXTENSIONS, ".md", ".json", ".yaml", ".yml", ".toml"];
  return extensions.includes(path.extname(file).toLowerCase());
}

export function bookDefinitions(session: Session, tokens = DEFINITION_TOKENS): void {
  if (session.account.definitionTokens < tokens / 2) session.record({ kind: "definitions", tokens });
}

/** Books the read, which stays as it is, and gives the notes to put after it. */
export function noteRead(read: HostRead, { session, settings, toolPrefix, agent = "" }: HookContext): string {
  const file = realpathSync.native(read.file);
  const isOutlined = hasOutline(file) && statSync(file).size <= MAX_OUTLINED_BYTES;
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
