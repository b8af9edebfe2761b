/**
 * What the hooks leave for `doctor`: when each last loaded and fired, and its last fault. A hook that fails leaves the
 * result as it was and prints nothing, so this is the only trace of the fault.
 */
import { realpathSync, statSync } from "node:fs";
import { isRecord } from "../system/values.ts";
import { codeOf, UserError } from "../text/user-error.ts";
import { keyOf, readStateJson, statePath, writeStateFile } from "./state.ts";

export type HookEvent = "loaded" | "fired";

export interface HookFault {
  at: Date;
  /** The kind of error, and the function that threw it. */
  cause: string;
}

const MAX_CAUSE_CHARACTERS = 300;
const ENGINE_ERRORS = [TypeError, RangeError, ReferenceError, SyntaxError];

function recordPath(hook: string, event: HookEvent | "fault", folder?: string): string {
  return statePath("hooks", [hook, event, ...(folder ? [keyOf(realpathSync.native(folder))] : [])].join("-"));
}

/** Writes one record for the hook as a whole, and one for the project `folder`. */
function record(hook: string, event: HookEvent | "fault", folder: string, content: () => string): void {
  try {
    writeStateFile(recordPath(hook, event), content());
    writeStateFile(recordPath(hook, event, folder), content());
  } catch {
    // `doctor` reports a state folder that cannot be written.
  }
}

/** An error's message may quote a command's output, so only the parts that never do are kept. */
function describeCause(error: unknown): string {
  if (!(error instanceof Error)) return "an unknown error";
  if (error instanceof UserError) return error.message.split("\n", 1).join().slice(0, MAX_CAUSE_CHARACTERS);
  // The engine's own messages put what they quote after a colon, or in quotes or brackets.
  const opening = ENGINE_ERRORS.some((kind) => error instanceof kind) ? /^[\w .]*/.exec(error.message)?.[0] : "";
  const frames = error.stack?.slice(error.stack.indexOf(error.message) + error.message.length) ?? "";
  const thrower = /^\s+at (?:async )?([\w$.#]+) \(/m.exec(frames)?.[1];
  const detail = codeOf(error) ?? opening?.trim().slice(0, MAX_CAUSE_CHARACTERS);
  return `${error.name}${detail ? `: ${detail}` : ""}${thrower ? `, in ${thrower}` : ""}`;
}

/** `hook` is the name that the hook has in its host's descriptor. Never throws. */
export function recordBeat(hook: string, event: HookEvent, folder: string): void {
  record(hook, event, folder, () => "");
}

/** Never throws. The message is kept only for a `UserError`, which must therefore quote no output. */
export function recordHookFault(hook: string, error: unknown, folder: string): void {
  record(hook, "fault", folder, () => JSON.stringify({ at: new Date(), cause: describeCause(error) }));
}

/** Without `folder`, the latest event in any project. */
export function lastBeat(hook: string, event: HookEvent, folder?: string): Date | undefined {
  return statSync(recordPath(hook, event, folder), { throwIfNoEntry: false })?.mtime;
}

/** Without `folder`, the latest fault in any project. */
export function lastHookFault(hook: string, folder?: string): HookFault | undefined {
  const stored = readStateJson(recordPath(hook, "fault", folder));
  return isRecord(stored) ? { at: new Date(String(stored.at)), cause: String(stored.cause) } : undefined;
}
